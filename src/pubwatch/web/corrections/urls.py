"""The routes of edited spreadsheets and added papers."""

from django.urls import path

from pubwatch.web.corrections import added, sheets

urlpatterns = [
    path("corrections", sheets.upload_page, name="corrections"),
    path("corrections/<int:id_>", sheets.sheet_page, name="correction"),
    path("corrections/<int:id_>/apply", sheets.apply, name="apply-corrections"),
    path("corrections/<int:id_>/undo", sheets.undo, name="undo-corrections"),
    path("add-paper", added.add_page, name="add-paper"),
    path("papers/<slug:publication>/remove", added.remove, name="remove-paper"),
]
