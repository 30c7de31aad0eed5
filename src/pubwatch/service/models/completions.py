"""What the open indexes have answered about each publication."""

from functools import cached_property

from django.db import models

from pubwatch import citations
from pubwatch.codec import from_json
from pubwatch.indexes import Lookup
from pubwatch.service.models.publications import Publication


class Completion(models.Model):
    """It is stored apart from the sites' citations, and applied to them when they are shown."""

    publication = models.OneToOneField(Publication, models.CASCADE, primary_key=True, related_name="completion")
    #: The citation that was looked up.
    question = models.JSONField()
    answer = models.JSONField()
    #: The names of the indexes that were set, sorted and parted by commas.
    indexes = models.TextField()
    asked_at = models.DateTimeField()
    due_at = models.DateTimeField(db_index=True)
    #: How often in a row all indexes have answered about this citation. The intervals grow with it.
    attempts = models.PositiveIntegerField(default=0)
    #: An index could not be asked, so the look-up is to be repeated.
    is_partial = models.BooleanField(default=False)
    #: The publication's citations have changed since, so the answer may no longer fit.
    is_stale = models.BooleanField(default=False)
    #: Crossref has answered, and no index had the published paper. It is news when one does.
    is_awaited = models.BooleanField(default=False)

    @cached_property
    def asked(self) -> citations.Citation:
        return from_json(citations.Citation, self.question)

    @cached_property
    def lookup(self) -> Lookup:
        return from_json(Lookup, self.answer)
