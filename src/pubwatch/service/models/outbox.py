"""What is still to be told to whom, and what has been."""

import uuid

from django.db import models

from pubwatch.service.models.events import Event
from pubwatch.service.models.users import User


class Digest(models.Model):
    """One message to one user on one channel. It is worded once, so every attempt sends the same."""

    user = models.ForeignKey(User, models.CASCADE, related_name="digests")
    channel = models.CharField(max_length=40)
    #: The mail's Message-ID is made of this.
    token = models.UUIDField(default=uuid.uuid4)
    created_at = models.DateTimeField()
    subject = models.TextField()
    #: The bodies are emptied once it is sent.
    text = models.TextField(blank=True)
    html = models.TextField(blank=True)

    #: When it is next to be tried. None once the other side has accepted it.
    due_at = models.DateTimeField(null=True, db_index=True)
    sent_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    #: Why the last attempt failed, or empty.
    trouble = models.TextField(blank=True)


class News(models.Model):
    """An event that one user is to hear of on one channel. It is kept afterwards, so that nothing is told twice."""

    class Kind(models.TextChoices):
        NEW = "new"
        PUBLISHED = "published"
        FAILING = "failing"
        RECOVERED = "recovered"
        #: No site at all can be read, and then some can again. The event is that of any one site.
        OFFLINE = "offline"
        ONLINE = "online"

    user = models.ForeignKey(User, models.CASCADE, related_name="news")
    channel = models.CharField(max_length=40)
    kind = models.CharField(max_length=10, choices=Kind)
    event = models.ForeignKey(Event, models.CASCADE, related_name="news")
    at = models.DateTimeField()
    #: None until a digest takes it up.
    digest = models.ForeignKey(Digest, models.CASCADE, null=True, related_name="news")
