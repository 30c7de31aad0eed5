"""Users and their notification preferences."""

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    class Frequency(models.TextChoices):
        EACH_CHECK = "each-check"
        WEEKLY = "weekly"
        NEVER = "never"

    frequency = models.CharField(max_length=10, choices=Frequency, default=Frequency.EACH_CHECK)
    #: If not empty, digests include only the papers that match one of these.
    keywords = models.JSONField(default=list)
    #: Whether digests also report that a known paper has been published.
    wants_published = models.BooleanField(default=False)
    #: Their researchers are out of date. `researchers.people` sets and clears it.
    has_stale_people = models.BooleanField(default=False)
    #: The address that replaces `email` once the user confirms it.
    pending_email = models.CharField(max_length=254, blank=True, default="")
    #: Why the last invitation, password link or confirmation link could not be mailed, or empty.
    link_error = models.TextField(blank=True, default="")
