"""The feed of a folder, a tag or a site. The secret in its URL authenticates the user."""

from uuid import NAMESPACE_URL, uuid5

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.cache import get_conditional_response, set_response_etag
from django.utils.http import urlencode
from django.views.decorators.http import require_safe

from pubwatch.service.accounts import tokens
from pubwatch.service.folder import entries
from pubwatch.service.models import Token
from pubwatch.web.config import base_url
from pubwatch.web.feeds.atom import PaperFeed
from pubwatch.web.ownership import own_site

MAX_ENTRIES = 100


class FeedFilterForm(forms.Form):
    site = forms.IntegerField(required=False, min_value=1)
    tag = forms.CharField(required=False)


@login_not_required
@require_safe
def feed(request: HttpRequest, secret: str) -> HttpResponse:
    choice = FeedFilterForm(request.GET)
    if not (user := tokens.authenticate(Token.Kind.FEED, secret)) or not choice.is_valid():
        raise Http404
    site, tag = choice.cleaned_data["site"], choice.cleaned_data["tag"]
    subject = ", ".join(filter(None, [site and own_site(user, site).name, tag]))
    query = urlencode({name: value for name, value in choice.cleaned_data.items() if value})
    home = base_url() + reverse("folder")
    atom = PaperFeed(
        # The feed's id stays the same when the secret or the server's URL changes.
        uuid5(NAMESPACE_URL, f"pubwatch:{user.id}:{int(user.date_joined.timestamp())}:{site}:{tag.casefold()}"),
        title=f"pubwatch: {subject or 'new papers'}",
        link=f"{home}?{query}" if query else home,
    )
    rows = entries.select(user, "new", subscriptions=entries.subscription_ids(user, site, tag))
    for entry in entries.load_by_ids(list(rows.values_list("id", flat=True)[:MAX_ENTRIES])):
        atom.add_paper(entry, base_url() + reverse("paper", args=[entry.id]))
    if not atom.items:
        atom.add_welcome(user.date_joined)
    headers = {"Cache-Control": "private, no-cache", "X-Robots-Tag": "noindex"}
    response = HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type, headers=headers)
    # No Last-Modified: a correction or a new tag changes the feed without changing any of its dates.
    set_response_etag(response)
    return get_conditional_response(request, etag=response["ETag"], response=response) or response
