"""The routes of the folder and its papers."""

from django.urls import path

from pubwatch.web.folder import exports, index, papers

urlpatterns = [
    path("", index.folder_page, name="folder"),
    path("read", index.read_all, name="read-all"),
    path("export", exports.export_view, name="export"),
    path("papers/<uuid:publication>", papers.paper_page, name="paper"),
    path("papers/<uuid:publication>/mark", papers.mark, name="mark-paper"),
    path("papers/<uuid:publication>.bib", exports.bibtex, name="paper-bibtex"),
]
