"""Bring the researchers up to date after a request that may have added, renamed or removed sites."""

from django.http import HttpRequest, HttpResponse

from pubwatch.service.researchers import people
from pubwatch.web.middleware import Handler


def update_people(handle: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = handle(request)
        if request.method not in ("GET", "HEAD") and response.status_code < 400 and request.user.pk:
            people.update_stale(request.user.pk)
        return response

    return middleware
