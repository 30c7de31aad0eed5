"""The pages of a site, as last fetched without error."""

from dataclasses import replace
from typing import Self

from django.db import models

from pubwatch.codec import from_json, to_json
from pubwatch.scan import PageState
from pubwatch.service.models.sites import Site


class Page(models.Model):
    #: The fields that make up a `PageRow`.
    ROW_FIELDS = ("url", "index", "data", "content")

    site = models.ForeignKey(Site, models.CASCADE, related_name="pages")
    #: One row for each URL of a site. No index says so, since PostgreSQL would refuse a long URL in it.
    url = models.TextField()
    #: "dedicated" or "mixed" for a list, else empty.
    index = models.CharField(max_length=10, blank=True)
    #: A `PageState` without its content.
    data = models.JSONField()
    #: The body of a list.
    content = models.BinaryField(null=True)
    #: Since when checks have failed to find the list that this page held.
    missing_since = models.DateTimeField(null=True)

    @classmethod
    def from_state(cls, site: Site, state: PageState) -> Self:
        data = to_json(replace(state, content=None))
        return cls(site=site, url=state.url, index=state.verdict.index or "", data=data, content=state.content)

    @property
    def state(self) -> PageState:
        return from_json(PageState, self.data | {"content": None if self.content is None else bytes(self.content)})
