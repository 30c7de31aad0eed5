"""Access tokens, and the attempts that rate limits count."""

from django.db import models

from pubwatch.service.models.users import User


class Token(models.Model):
    class Kind(models.TextChoices):
        API = "api"
        FEED = "feed"
        HARVEST = "harvest"
        UNSUBSCRIBE = "unsubscribe"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    kind = models.CharField(max_length=12, choices=Kind)
    name = models.CharField(max_length=100, blank=True)
    #: An API token is stored as its SHA-256 digest. Other tokens are stored as is, since their links are shown again.
    secret = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)


class Attempt(models.Model):
    """One use of a rate-limited action, such as a log-in."""

    #: The limit's name and a hash of the key, such as a user or an IP address.
    key = models.CharField(max_length=200, db_index=True)
    at = models.DateTimeField(db_index=True)
