"""Return the user to the view from which they opened a paper. Links and forms pass it on as `next`."""

from uuid import UUID

from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme


def next_url(request: HttpRequest) -> str:
    """Return the address in `next` if it is within the app, or else ""."""
    url = request.POST.get("next") or request.GET.get("next", "")
    return url if url.startswith("/") and url.isprintable() and url_has_allowed_host_and_scheme(url, None) else ""


def paper_url(request: HttpRequest, id_: UUID) -> str:
    """Return the address of a paper's page, with the way back."""
    return reverse("paper", args=[id_], query={"next": back} if (back := next_url(request)) else None)
