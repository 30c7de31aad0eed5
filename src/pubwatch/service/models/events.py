"""What changed on a site."""

from django.db import models

from pubwatch import citations
from pubwatch.codec import from_json
from pubwatch.service.models.publications import Publication
from pubwatch.service.models.sites import Site


class ReportedEvents(models.Manager["Event"]):
    """The events that are reported one by one. Older papers are only counted."""

    def get_queryset(self) -> models.QuerySet["Event"]:
        return super().get_queryset().exclude(kind=Event.Kind.OLDER)


class Event(models.Model):
    class Kind(models.TextChoices):
        NEW = "new"
        #: An item was added that may be no paper. It is announced once it reads as one, or a user confirms it.
        DOUBTFUL = "doubtful"
        #: A paper of a back catalogue was added, which is no alert.
        OLDER = "older"
        UPDATED = "updated"
        REMOVED = "removed"
        FAILING = "failing"
        RECOVERED = "recovered"
        #: The site is now followed at another address, which is the event's detail.
        MOVED = "moved"

    #: The detail of an update which says that a paper has appeared.
    PUBLISHED = "published"

    site = models.ForeignKey(Site, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=10, choices=Kind)
    at = models.DateTimeField(db_index=True)
    #: "published" or "retitled" for an update, and the cause for a failing site.
    detail = models.TextField(blank=True)
    publication = models.ForeignKey(Publication, models.PROTECT, null=True, related_name="events")
    #: The paper's best citation at the time.
    data = models.JSONField(null=True)
    #: Whether `check` has printed it. If `serve` found it, or `check` was killed first, the next `check` prints it.
    is_printed = models.BooleanField(default=False)

    objects = ReportedEvents()
    with_older = models.Manager["Event"]()

    class Meta:
        indexes = (models.Index(fields=("site",), condition=models.Q(is_printed=False), name="unprinted_events"),)

    @property
    def citation(self) -> citations.Citation | None:
        return from_json(citations.Citation, self.data) if self.data else None
