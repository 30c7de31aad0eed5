"""Publications, and their citations on each site."""

import uuid

from django.db import models

from pubwatch import citations
from pubwatch.codec import from_json
from pubwatch.service.models.sites import Site


class Publication(models.Model):
    """A permanent id that groups the citations of one paper, across pages, sites and years."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    #: The citation key in exports. It never changes, since people cite by it.
    key = models.CharField(max_length=100, unique=True)
    #: Set once it has proved to be the same paper as another. It then has no citations, but its id and key still work.
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="aliases")


class Identifier(models.Model):
    """The hash of a DOI, an arXiv number, a title or the like, by which a new citation finds its publication."""

    value = models.BigIntegerField()
    publication = models.ForeignKey(Publication, models.CASCADE, related_name="identifiers")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("value", "publication"), name="one_identifier_of_a_paper"),)


class Citation(models.Model):
    """One item as a site prints it, or once did. The row stays the same while the item is edited."""

    publication = models.ForeignKey(Publication, models.PROTECT, related_name="citations")
    site = models.ForeignKey(Site, models.CASCADE, related_name="citations")
    data = models.JSONField()
    #: False for an earlier title or a removed paper. Both are kept so that they are recognised if they return.
    listed = models.BooleanField(default=True)
    #: It is in a list of other people's papers, so it is in nobody's folder.
    is_set_aside = models.BooleanField(default=False)
    #: Its page is a group's or about other people, so the name that a user gave the site is not its author.
    is_on_shared_page = models.BooleanField(default=False)
    #: When the site was first seen to list the publication, in any wording.
    first_seen = models.DateTimeField()

    @property
    def printed(self) -> citations.Citation:
        return from_json(citations.Citation, self.data)
