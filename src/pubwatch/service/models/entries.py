"""A user's folder, indexed for searching and paging, with the user's marks and edits."""

from uuid import UUID

from django.db import models
from django.utils import timezone

from pubwatch.service.models.publications import Citation, Publication
from pubwatch.service.models.sites import Subscription
from pubwatch.service.models.users import User

MARKS = ("is_present", "is_hidden", "is_doubtful", "is_read", "is_starred", "is_added")
IN_ORDER = ("user", "-rank", "id", *MARKS, "year", "type", "status", "changed_at")
WITH_WORDS = (*IN_ORDER, "words", "authors")


class Entry(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="entries", db_index=False)
    publication = models.ForeignKey(Publication, models.PROTECT, related_name="entries")
    subscriptions = models.ManyToManyField(Subscription, related_name="entries", through="Listing")

    #: Whose id and key the user sees, if not its publication's. Those first given out outlast any regrouping.
    shown_as = models.ForeignKey(Publication, models.PROTECT, null=True, related_name="+")
    #: The entry that stands for this one, since the user or pubwatch found that they are one paper.
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="merged_entries")
    #: The marks and edits that it has passed to that entry. Undoing the merge takes them back.
    passed_on = models.JSONField(null=True)

    is_read = models.BooleanField(default=True)
    is_starred = models.BooleanField(default=False)
    is_hidden = models.BooleanField(default=False)
    #: The user has said that it is a paper, however doubtful its citations are.
    is_confirmed = models.BooleanField(default=False)
    #: The fields of its citation that the user has corrected.
    edits = models.JSONField(default=dict)
    #: The user added it, from a reference or a DOI. It stays in the folder though no site lists it.
    is_added = models.BooleanField(default=False)
    #: The citation, without the edits, of an added paper, or of a starred one whose sites the user no longer follows.
    kept = models.JSONField(null=True)

    # `folder.sync` derives the remaining fields from the citations, events and completions of its paper.
    #: False if it is merged, or neither on a followed page nor starred. The row is kept for its marks and edits.
    is_present = models.BooleanField(default=True)
    #: It waits for the user to confirm or dismiss it.
    is_doubtful = models.BooleanField(default=False)
    #: It is recent, and was looked up but not found.
    is_not_in_crossref = models.BooleanField(default=False)
    first_seen = models.DateTimeField()
    #: When it was announced to this user. None if it was already listed when they began to follow its site.
    announced_at = models.DateTimeField(null=True)
    year = models.IntegerField(null=True)
    #: Its type and status as exported, or empty if unknown.
    type = models.CharField(max_length=20, blank=True, default="")
    status = models.CharField(max_length=20, blank=True, default="")
    #: When its exported record last changed, or it entered or left the folder, or was hidden or shown.
    changed_at = models.DateTimeField(default=timezone.now)
    #: A hash of all that, by which a sync sees a change.
    digest = models.CharField(max_length=16, blank=True, default="")
    #: It has been in the folder as a paper, so a repository may hold it.
    was_shown = models.BooleanField(default=False)
    #: The sort key, highest first: the timestamp of its announcement, or else its year.
    rank = models.BigIntegerField(default=0)
    #: The text that `folder.search` reads: title, venue, year, identifiers and researchers, and apart, the authors.
    words = models.TextField(blank=True)
    authors = models.TextField(blank=True, default="")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("user", "publication"), name="one_entry_for_a_publication"),)
        # Each view is counted and sorted from an index alone. Only a search reads `search_of_a_folder`.
        indexes = (
            models.Index(fields=WITH_WORDS, name="search_of_a_folder"),
            # SQLite may estimate both at one cost, and then takes the later one.
            models.Index(fields=IN_ORDER, name="folder"),
            models.Index(fields=("user", "year", "is_present"), name="years_of_a_folder"),
            models.Index(fields=("user", "changed_at", "id"), name="changes_of_a_folder"),
            models.Index(fields=WITH_WORDS, condition=models.Q(is_read=False), name="unread_entries"),
            models.Index(fields=WITH_WORDS, condition=models.Q(is_hidden=True), name="hidden_entries"),
            models.Index(fields=WITH_WORDS, condition=models.Q(is_doubtful=True), name="doubtful_entries"),
            models.Index(
                fields=(*WITH_WORDS, "is_not_in_crossref"),
                condition=models.Q(is_not_in_crossref=True),
                name="entries_not_in_crossref",
            ),
            models.Index(fields=("user",), condition=models.Q(digest=""), name="unsynced_entries"),
            models.Index(
                fields=("user", "merged_into", "publication"),
                condition=models.Q(merged_into__isnull=False),
                name="merged_entries",
            ),
        )

    @property
    def shown_id(self) -> UUID:
        """The id that the user sees."""
        return self.shown_as_id or self.publication_id


class Parting(models.Model):
    """One user has parted a citation from its publication. For them it belongs to a publication of its own."""

    user = models.ForeignKey(User, models.CASCADE, related_name="partings", db_index=False)
    citation = models.ForeignKey(Citation, models.CASCADE, related_name="partings")
    publication = models.ForeignKey(Publication, models.PROTECT, related_name="partings")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("user", "citation"), name="one_parting_of_a_citation"),)


class Listing(models.Model):
    """Records that a followed site lists an entry, or once did."""

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="listings")
    subscription = models.ForeignKey(Subscription, models.CASCADE, related_name="listings", db_index=False)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("subscription", "entry"), name="one_listing_on_a_site"),)
