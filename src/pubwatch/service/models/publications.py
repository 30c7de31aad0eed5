"""Publications, and their citations on each site."""

import uuid

from django.db import models

from pubwatch import citations
from pubwatch.service.db.codec import from_json
from pubwatch.service.models.sites import Site


class Publication(models.Model):
    """A permanent id that groups the citations of one paper, across pages, sites and years."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    #: The citation key in exports. It never changes, since people cite by it.
    key = models.CharField(max_length=100, unique=True)


class Citation(models.Model):
    """One item as a site prints it, or once did."""

    publication = models.ForeignKey(Publication, models.PROTECT, related_name="citations")
    site = models.ForeignKey(Site, models.CASCADE, related_name="citations")
    #: The start of the title, used to match the same paper on another site.
    title_key = models.CharField(max_length=200, db_index=True)
    data = models.JSONField()
    #: False for an earlier title or a removed paper. Both are kept so that they are recognised if they return.
    listed = models.BooleanField(default=True)
    #: When the site was first seen to list the publication, in any wording.
    first_seen = models.DateTimeField()

    @property
    def printed(self) -> citations.Citation:
        return from_json(citations.Citation, self.data)
