"""The departments that a user has surveyed, and the researchers found there."""

from typing import cast

from django.db import models

from pubwatch import scan
from pubwatch.service.models.sites import Subscription
from pubwatch.service.models.users import User
from pubwatch.settings import ScopeName


class Department(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="departments")
    url = models.TextField()
    #: The normalised URL, one for each user. No index says so, since PostgreSQL would refuse a long URL in it.
    key = models.TextField()
    #: The tags for its members' subscriptions.
    tags = models.JSONField(default=list)
    #: What the group calls itself.
    name = models.TextField(blank=True, default="")
    #: The whole group's publication lists. Each has a `url`, a `scope`, and whether it `was_followed` at some time.
    shared_lists = models.JSONField(default=list)
    surveyed_at = models.DateTimeField(auto_now=True)


class Member(models.Model):
    class Status(models.TextChoices):
        #: Certainly a researcher, whom the user has not yet followed or rejected.
        FOUND = "found"
        UNCERTAIN = "uncertain"
        FOLLOWED = "followed"
        REJECTED = "rejected"
        #: The directory lists them, but they have no page that can be followed.
        UNFOLLOWABLE = "unfollowable"

    department = models.ForeignKey(Department, models.CASCADE, related_name="members")
    status = models.CharField(max_length=12, choices=Status)
    #: Why they are uncertain or cannot be followed, as a sentence.
    reason = models.TextField(blank=True, default="")
    subscription = models.ForeignKey(Subscription, models.SET_NULL, null=True, related_name="members")
    #: Who they are once followed, also if they have no site. `researchers.people` sets it.
    person = models.ForeignKey("Researcher", models.SET_NULL, null=True, related_name="members")
    #: When the directory stopped listing them. It is separate from `status`, so that the user's decision is kept.
    left_at = models.DateTimeField(null=True)
    listed_on = models.TextField(blank=True)
    #: They are among the latest to have joined since the first survey, and the user has not decided on them.
    is_new = models.BooleanField(default=False)

    #: Empty, like `site_url`, if the directory links to no page of theirs.
    url = models.TextField()
    score = models.FloatField()
    name = models.TextField(blank=True)
    affiliation = models.TextField(blank=True)
    orcid = models.TextField(blank=True)
    lists = models.JSONField(default=list)

    #: The site that holds their papers and nobody else's.
    site_url = models.TextField()
    scope = models.CharField(max_length=10, blank=True)
    external = models.BooleanField(default=True)

    @property
    def target(self) -> scan.Site:
        return scan.Site(self.site_url, cast("ScopeName | None", self.scope or None), self.external)


class MemberPage(models.Model):
    """A page that identifies a member in later surveys: a profile, their own site or a translation."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="pages")
    key = models.TextField(db_index=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("member", "key"), name="one_page_of_a_member"),)
