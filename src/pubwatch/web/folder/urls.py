"""The routes of the folder and its papers."""

from django.urls import path

from pubwatch.web.folder import exports, index, papers, regrouping

urlpatterns = [
    path("", index.folder_page, name="folder"),
    path("read", index.read_all, name="read-all"),
    path("export", exports.export_view, name="export"),
    path("papers/<slug:publication>", papers.paper_page, name="paper"),
    path("papers/<slug:publication>/mark", papers.mark, name="mark-paper"),
    path("papers/<slug:publication>/merge", regrouping.merge, name="merge-paper"),
    path("papers/<slug:publication>/unmerge", regrouping.unmerge, name="unmerge-paper"),
    path("papers/<slug:publication>/part", regrouping.part, name="part-paper"),
    path("papers/<slug:publication>/rejoin", regrouping.rejoin, name="rejoin-paper"),
    path("papers/<slug:publication>.bib", exports.bibtex, name="paper-bibtex"),
]
