"""A crawl that a user has asked for and is waiting on."""

from django.db import models

from pubwatch.service.models.departments import Department
from pubwatch.service.models.sites import Subscription
from pubwatch.service.models.users import User


class Crawl(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    user = models.ForeignKey(User, models.CASCADE, related_name="crawls")
    #: The site to check. Without one, `url` is a department to discover.
    subscription = models.ForeignKey(Subscription, models.CASCADE, null=True, related_name="crawls")
    url = models.TextField()
    #: The department that a discovery found.
    department = models.ForeignKey(Department, models.CASCADE, null=True, related_name="crawls")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    asked_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)
    #: How many pages have been read, and the last of them.
    pages = models.PositiveIntegerField(default=0)
    last_page = models.TextField(blank=True)
    #: The result, as a message for the user.
    outcome = models.TextField(blank=True)
