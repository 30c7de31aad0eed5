"""Remember what a session has removed, so that a form that is sent twice does not end in a 404."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

REMOVALS_KEPT = 20


def redirect_after_removal(request: HttpRequest, url: str) -> HttpResponse:
    earlier = list(request.session.get("removals", {}).items())
    request.session["removals"] = dict([*earlier, (request.path, url)][-REMOVALS_KEPT:])
    return redirect(url)


def redirect_if_repeated(request: HttpRequest) -> HttpResponse | None:
    url = request.session.get("removals", {}).get(request.path)
    return redirect(url) if url else None
