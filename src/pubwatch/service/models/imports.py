"""The report on a list of sites that a user has imported."""

from django.db import models

from pubwatch.service.models.users import User


class SiteImport(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="imports")
    #: The file's name.
    name = models.TextField()
    at = models.DateTimeField(auto_now_add=True)
    #: A hash of what was imported, by which a form that was sent twice is recognised.
    digest = models.CharField(max_length=64)
    #: Sentences about the whole file, such as which columns were read.
    notes = models.JSONField(default=list)
    #: What became of each row: its `place`, `name`, `url`, `outcome`, `remark` and `subscription`.
    rows = models.JSONField(default=list)
