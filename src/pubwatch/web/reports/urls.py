"""The routes."""

from django.urls import path

from pubwatch.web.reports import views

urlpatterns = [path("report", views.report_page, name="report")]
