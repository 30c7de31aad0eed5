"""The leases that processes hold."""

from django.db import models


class Lease(models.Model):
    #: What is leased, as in "host example.org" or "digest 12".
    name = models.TextField(primary_key=True)
    holder = models.UUIDField(db_index=True)
    expires_at = models.DateTimeField()
