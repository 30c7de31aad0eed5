"""The routes of all parts."""

from django.urls import include, path

PARTS = ("folder", "sites", "discover", "accounts", "feeds", "api")

urlpatterns = [path("", include(f"pubwatch.web.{part}.urls")) for part in PARTS]
