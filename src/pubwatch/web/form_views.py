"""Support for views that show a form and handle its POST."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse, QueryDict
from django.views.decorators.csrf import csrf_exempt, csrf_protect, ensure_csrf_cookie
from django.views.decorators.http import require_http_methods

from pubwatch.web import config

get_or_post = require_http_methods(["GET", "HEAD", "POST"])


def accept_stale_token(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Accept a POST from this app's own origin in place of its CSRF token, which every log-in replaces."""
    protected, trusted = csrf_protect(view), ensure_csrf_cookie(view)

    @wraps(view)
    def choose(request: HttpRequest, **arguments: str) -> HttpResponse:
        is_own = request.headers.get("Origin") in (f"{request.scheme}://{request.get_host()}", config.base_url())
        return (trusted if is_own else protected)(request, **arguments)

    return csrf_exempt(choose)


def post_data(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind the form to, or None if the request is not a POST."""
    return request.POST if request.method == "POST" else None
