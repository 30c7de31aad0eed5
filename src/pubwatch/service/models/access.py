"""The ways in besides a password, and the attempts at one."""

from django.db import models

from pubwatch.service.models.users import User


class Token(models.Model):
    class Kind(models.TextChoices):
        API = "api"
        FEED = "feed"
        UNSUBSCRIBE = "unsubscribe"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    kind = models.CharField(max_length=12, choices=Kind)
    name = models.CharField(max_length=100, blank=True)
    #: Of an API token, only the SHA-256 digest. The others stand in links that must be shown again.
    secret = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)


class Attempt(models.Model):
    """Something that may be tried only so often, such as a log-in."""

    #: The name of the limit, and a digest of what it counts against.
    key = models.CharField(max_length=200, db_index=True)
    at = models.DateTimeField(db_index=True)
