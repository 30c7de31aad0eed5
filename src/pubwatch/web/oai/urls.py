"""The routes."""

from django.urls import path

from pubwatch.web.oai import views

urlpatterns = [path("oai/<slug:secret>", views.harvest, name="harvest")]
