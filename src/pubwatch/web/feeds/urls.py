"""The routes."""

from django.urls import path

from pubwatch.web.feeds import views

urlpatterns = [path("feeds/<slug:secret>/folder.atom", views.feed, name="feed")]
