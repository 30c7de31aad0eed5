"""Support for views that show a form and handle its POST."""

from django.http import HttpRequest, QueryDict
from django.views.decorators.http import require_http_methods

get_or_post = require_http_methods(["GET", "HEAD", "POST"])


def post_data(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind the form to, or None if the request is not a POST."""
    return request.POST if request.method == "POST" else None
