"""The routes of all parts."""

from django.urls import include, path

PARTS = ("folder", "corrections", "researchers", "reports", "sites", "discover", "accounts", "feeds", "oai", "api")

urlpatterns = [path("", include(f"pubwatch.web.{part}.urls")) for part in PARTS]
