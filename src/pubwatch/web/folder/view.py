"""Parse the folder's query string into a view: a tab and its filters."""

from dataclasses import dataclass

from django import forms
from django.core.exceptions import BadRequest
from django.db.models import Max, QuerySet
from django.http import HttpRequest

from pubwatch.service.folder import entries
from pubwatch.service.models import Entry, Subscription, User
from pubwatch.web.ownership import current_user, own_site

TABS: dict[entries.Tab, str] = {
    "all": "All",
    "unread": "Unread",
    "starred": "Starred",
    "not-in-crossref": "Not in Crossref yet",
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
    #: The ids of the subscriptions that the site and the tag select, or None for all.
    subscriptions: list[int] | None

    @property
    def is_filtered(self) -> bool:
        return bool(self.query or self.site or self.tag or self.year)

    @property
    def filters(self) -> dict[str, str | int]:
        """The filters as query parameters."""
        given = {"site": self.site.id if self.site else None, "tag": self.tag, "q": self.query, "year": self.year}
        return {name: value for name, value in given.items() if value}

    def rows(self, shown: entries.Tab | None = None) -> QuerySet[Entry]:
        """Return the rows that pass the filters, in the view's own tab or in another."""
        return entries.select(
            self.user, shown or self.shown, query=self.query, subscriptions=self.subscriptions, year=self.year
        )

    def count_unread(self) -> int:
        """Count the papers that the tab Unread has with these filters."""
        return self.rows("unread").count()

    def newest_unread(self) -> int | None:
        """Return the highest id of an unread paper in this view, if it has any."""
        newest: int | None = self.rows().filter(is_read=False).aggregate(newest=Max("id"))["newest"]
        return newest


def parse_view(request: HttpRequest, user: User | None = None) -> FolderView:
    """Return the view of this user's folder, by default the logged-in user's."""
    user, form = user or current_user(request), _FolderFilterForm(request.GET)
    if not form.is_valid():
        raise BadRequest("This is no view of the folder.")
    given = form.cleaned_data
    site = own_site(user, given["site"]) if given["site"] else None
    subscriptions = entries.subscription_ids(user, site.id if site else None, given["tag"])
    return FolderView(user, given["show"] or "all", given["q"], site, given["tag"], given["year"], subscriptions)
