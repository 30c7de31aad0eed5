"""The routes."""

from django.urls import path

from pubwatch.web.sites import actions, add, detail, table

urlpatterns = [
    path("sites", table.sites_page, name="sites"),
    path("sites/add", add.add_page, name="add-site"),
    path("sites/import", add.import_page, name="import-sites"),
    path("sites/import/<int:id_>", add.report_page, name="import-report"),
    path("sites/export.opml", table.export_opml, name="sites-opml"),
    path("sites/export.csv", table.export_csv, name="sites-csv"),
    path("sites/<int:id_>", detail.site_page, name="site"),
    path("sites/<int:id_>/edit", actions.edit_page, name="edit-site"),
    path("sites/<int:id_>/check", actions.check, name="check-site"),
    path("sites/<int:id_>/pause", actions.pause, name="pause-site"),
    path("sites/<int:id_>/remove", actions.remove, name="remove-site"),
    path("sites/<int:id_>/move", actions.move, name="move-site"),
    path("sites/<int:id_>/accept-loss", actions.accept_loss, name="accept-loss"),
    path("sites/<int:id_>/mark", actions.mark, name="mark-page"),
]
