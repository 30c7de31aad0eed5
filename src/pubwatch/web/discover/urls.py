"""The routes."""

from django.urls import path

from pubwatch.web.discover import members, surveys

urlpatterns = [
    path("discover", surveys.discover_page, name="discover"),
    path("discover/crawls/<int:id_>", surveys.crawl_page, name="discovery"),
    path("discover/<int:id_>", members.department_page, name="department"),
    path("discover/<int:id_>/settle", members.follow_or_reject, name="settle-members"),
    path("discover/<int:id_>/shared", members.follow_shared_lists, name="follow-shared-lists"),
    path("discover/<int:id_>/again", surveys.survey_again, name="survey-again"),
    path("discover/<int:id_>/forget", surveys.forget, name="forget-department"),
]
