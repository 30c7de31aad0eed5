"""Who is checking which host."""

from django.db import models


class Lease(models.Model):
    host = models.TextField(primary_key=True)
    holder = models.UUIDField(db_index=True)
    expires_at = models.DateTimeField()
