"""The routes of the folder and its papers."""

from django.urls import path

from pubwatch.web.folder import browsing, exporting, papers

urlpatterns = [
    path("", browsing.folder_page, name="folder"),
    path("read", browsing.read_all, name="read-all"),
    path("export", exporting.export_view, name="export"),
    path("papers/<uuid:publication>", papers.paper_page, name="paper"),
    path("papers/<uuid:publication>/mark", papers.mark, name="mark-paper"),
    path("papers/<uuid:publication>.bib", exporting.bibtex, name="paper-bibtex"),
]
