"""The routes of researchers and their credits."""

from django.urls import path

from pubwatch.web.researchers import actions, pages

urlpatterns = [
    path("researchers", pages.list_page, name="researchers"),
    path("researchers/<int:id_>", pages.researcher_page, name="researcher"),
    path("researchers/<int:id_>/edit", actions.edit, name="edit-researcher"),
    path("researchers/<int:id_>/decide", actions.decide, name="decide-papers"),
    path("researchers/<int:id_>/merge", actions.merge, name="merge-researcher"),
    path("sites/<int:id_>/part", actions.part, name="part-site"),
    path("papers/<slug:publication>/credit", actions.credit, name="credit-paper"),
]
