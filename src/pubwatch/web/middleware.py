"""Middleware for security headers, the host check and the time zone."""

from collections.abc import Callable
from datetime import datetime

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from pubwatch.web.config import current

Handler = Callable[[HttpRequest], HttpResponse]
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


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
