"""The routes."""

from django.urls import path

from pubwatch.service.web.accounts import entering

urlpatterns = [
    path("login", entering.log_in, name="login"),
    path("logout", entering.log_out, name="logout"),
]
