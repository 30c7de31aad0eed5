"""Parse the folder's query string into a view: a tab and its filters."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.db.models import Max, QuerySet
from django.http import HttpRequest

from pubwatch.errors import InputError
from pubwatch.service.folder import entries
from pubwatch.service.folder.filters import EntryFilter, StatusChoice, TypeChoice, parse_time
from pubwatch.service.models import Entry, Researcher, Subscription, User
from pubwatch.web.ownership import current_user, own_researcher, own_site

TABS: dict[entries.Tab, str] = {
    "all": "All",
    "unread": "Unread",
    "starred": "Starred",
    "not-in-crossref": "Not in Crossref yet",
    "doubtful": "Doubtful",
    "hidden": "Hidden",
}
TYPES: dict[TypeChoice, str] = {
    "article": "Article",
    "conference": "Conference paper",
    "preprint": "Preprint",
    "book": "Book",
    "chapter": "Chapter",
    "thesis": "Thesis",
    "report": "Report",
    "none": "No type",
}
STATUSES: dict[StatusChoice, str] = {
    "published": "Published",
    "to_appear": "To appear",
    "submitted": "Submitted",
    "none": "No status",
}


class _YearField(forms.IntegerField):
    def clean(self, value: object) -> object:
        return value if value == "none" else super().clean(value)


class _FolderFilterForm(forms.Form):
    """A feed's id is made from these fields in this order."""

    show = forms.ChoiceField(required=False, choices=list(TABS.items()))
    site = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    tag = forms.CharField(required=False, max_length=500)
    q = forms.CharField(required=False, max_length=500)
    year = _YearField(required=False, min_value=1, max_value=9999)
    researcher = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    type = forms.ChoiceField(required=False, choices=list(TYPES.items()))
    status = forms.ChoiceField(required=False, choices=list(STATUSES.items()))
    changed_since = forms.CharField(required=False, max_length=50)


@dataclass(frozen=True, slots=True)
class FolderView:
    user: User
    shown: entries.Tab
    #: The filters that are set, as query parameters.
    filters: dict[str, str | int]
    site: Subscription | None
    researcher: Researcher | None
    wanted: EntryFilter

    @property
    def query(self) -> str:
        return self.wanted.query

    @property
    def tag(self) -> str:
        return str(self.filters.get("tag", ""))

    def rows(self, shown: entries.Tab | None = None) -> QuerySet[Entry]:
        """Return the rows that pass the filters, in the view's own tab or in another."""
        return entries.select(self.user, shown or self.shown, self.wanted)

    def count_undated(self) -> int:
        """Count the papers that the filter by year leaves out for having none."""
        return entries.select_undated(self.user, self.shown, self.wanted).count()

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
    return build_view(user, form.cleaned_data)


def build_view(user: User, given: Mapping[str, Any]) -> FolderView:
    """Return the view for the validated parameters of the folder or the API. Another user's id gives a 404."""
    site = own_site(user, given["site"]) if given["site"] else None
    researcher = own_researcher(user, given["researcher"]) if given["researcher"] else None
    try:
        changed_since = parse_time(given["changed_since"]) if given["changed_since"] else None
    except InputError as error:
        raise BadRequest(str(error)) from None
    wanted = EntryFilter(
        query=given["q"],
        subscriptions=entries.subscription_ids(user, site.id if site else None, given["tag"]),
        tags=[given["tag"]] if given["tag"] and not site else (),
        researchers=[researcher.id] if researcher else None,
        types=[given["type"]] if given["type"] else (),
        statuses=[given["status"]] if given["status"] else (),
        year=given["year"],
        changed_since=changed_since,
    )
    filters = {name: value for name, value in given.items() if value and name != "show"}
    return FolderView(user, given["show"] or "all", filters, site, researcher, wanted)
