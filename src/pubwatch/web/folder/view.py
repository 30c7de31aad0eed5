"""Parse the folder's query string into a view: a tab and its filters."""

from dataclasses import dataclass

from django import forms
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpRequest

from pubwatch.service.folder import entries
from pubwatch.service.models import Entry, Subscription, User
from pubwatch.web.ownership import current_user, own_site

TABS: dict[entries.Tab, str] = {
    "all": "All",
    "unread": "Unread",
    "starred": "Starred",
    "doubtful": "Doubtful",
    "hidden": "Hidden",
}


class _FolderFilterForm(forms.Form):
    show = forms.ChoiceField(required=False, choices=list(TABS.items()))
    q = forms.CharField(required=False, max_length=500)
    site = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    tag = forms.CharField(required=False, max_length=500)
    year = forms.IntegerField(required=False, min_value=1, max_value=9999)


@dataclass(frozen=True, slots=True)
class FolderView:
    user: User
    shown: entries.Tab
    query: str
    site: Subscription | None
    tag: str
    year: int | None

    @property
    def is_filtered(self) -> bool:
        return bool(self.query or self.site or self.tag or self.year)

    def rows(self) -> QuerySet[Entry]:
        sites = entries.subscription_ids(self.user, self.site.id if self.site else None, self.tag)
        return entries.select(self.user, self.shown, query=self.query, subscriptions=sites, year=self.year)


def parse_view(request: HttpRequest) -> FolderView:
    user, form = current_user(request), _FolderFilterForm(request.GET)
    if not form.is_valid():
        raise BadRequest("This is no view of the folder.")
    given = form.cleaned_data
    site = own_site(user, given["site"]) if given["site"] else None
    return FolderView(user, given["show"] or "all", given["q"], site, given["tag"], given["year"])
