"""Middleware for security headers, the host check, the log-in check and the time zone."""

from collections.abc import Callable
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from pubwatch.web.config import base_url, current

Handler = Callable[[HttpRequest], HttpResponse]
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
#: The pages whose forms post to addresses below their own.
SECTIONS = ("/settings", "/users", "/sites", "/discover")


class LoginRequired(LoginRequiredMiddleware):
    """After a POST without a log-in, the user returns to the form's page: the POST's own address may have none."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> HttpResponseRedirect:
        if request.method in ("GET", "HEAD"):
            return redirect_to_login(request.get_full_path())
        messages.warning(request, "You were logged out, so that was not done. Log in and try again.")
        return redirect_to_login(_form_page(request))


def _form_page(request: HttpRequest) -> str:
    referrer = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(referrer, {request.get_host(), urlsplit(base_url()).netloc}):
        return urlsplit(referrer)._replace(scheme="", netloc="").geturl()
    return next((section for section in SECTIONS if request.path.startswith(section)), "/")


def content_security(handle: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = handle(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def no_store(handle: Handler) -> Handler:
    """Disable caching, so that neither a shared cache nor a logged-out browser shows a user's pages."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = handle(request)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def known_host(handle: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            request.get_host()
        except DisallowedHost:
            return render(request, "wrong_host.html", status=400)
        return handle(request)

    return middleware


def local_time(handle: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(current().time_zone or datetime.now().astimezone().tzinfo):
            return handle(request)

    return middleware
