"""Pending and sent notifications."""

import uuid

from django.db import models

from pubwatch.service.models.events import Event
from pubwatch.service.models.users import User


class Digest(models.Model):
    """One message to one user on one channel. It is rendered once, so every retry sends the same text."""

    user = models.ForeignKey(User, models.CASCADE, related_name="digests")
    channel = models.CharField(max_length=40)
    #: Used in the mail's Message-ID.
    token = models.UUIDField(default=uuid.uuid4)
    created_at = models.DateTimeField()
    subject = models.TextField()
    #: The bodies are emptied once it is sent.
    text = models.TextField(blank=True)
    html = models.TextField(blank=True)

    #: The time of the next attempt. None once it has been accepted, or refused for good.
    due_at = models.DateTimeField(null=True, db_index=True)
    sent_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    #: Why the last attempt failed, or empty.
    trouble = models.TextField(blank=True)
    #: How many characters of the text have been accepted, if it goes in several messages.
    sent_length = models.PositiveIntegerField(default=0)
    #: The user's address when the mail was refused for good. It is sent again once they have another.
    refused_address = models.TextField(blank=True, default="")
    #: The server refused the address, not the content, so it is also sent again once the address accepts a mail.
    is_recipient_refused = models.BooleanField(default=False)


class News(models.Model):
    """An event to report to one user on one channel. It is kept after sending, to prevent duplicates."""

    #: The channel of news that was stored outside a check. The outbox routes it to the user's channels.
    UNROUTED = ""

    class Kind(models.TextChoices):
        NEW = "new"
        #: An item was added that waits for the user to confirm it.
        DOUBTFUL = "doubtful"
        PUBLISHED = "published"
        #: An older paper was added. The next digest counts it, but it causes none.
        OLDER = "older"
        FAILING = "failing"
        RECOVERED = "recovered"
        #: All sites are unreachable, or some are reachable again. The event belongs to any one of them.
        OFFLINE = "offline"
        ONLINE = "online"

    user = models.ForeignKey(User, models.CASCADE, related_name="news")
    channel = models.CharField(max_length=40)
    kind = models.CharField(max_length=10, choices=Kind)
    event = models.ForeignKey(Event, models.CASCADE, related_name="news")
    at = models.DateTimeField()
    #: None until it is included in a digest.
    digest = models.ForeignKey(Digest, models.CASCADE, null=True, related_name="news")
