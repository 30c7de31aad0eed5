"""A page with a form that is posted back to it."""

from django.http import HttpRequest, QueryDict
from django.views.decorators.http import require_http_methods

get_or_post = require_http_methods(["GET", "HEAD", "POST"])


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind the form to: None while it is only shown."""
    return request.POST if request.method == "POST" else None
