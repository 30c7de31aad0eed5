"""Who follows sites, and what they want to be told."""

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    class Frequency(models.TextChoices):
        EACH_CHECK = "each-check"
        WEEKLY = "weekly"
        NEVER = "never"

    frequency = models.CharField(max_length=10, choices=Frequency, default=Frequency.EACH_CHECK)
    #: If there are any, digests tell only of the papers that have one of them.
    keywords = models.JSONField(default=list)
    #: Whether digests also tell when a known paper is published.
    wants_published = models.BooleanField(default=False)
