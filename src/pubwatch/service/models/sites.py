"""Sites and subscriptions."""

from typing import cast

from django.db import models

from pubwatch import scan
from pubwatch.service.models.users import User
from pubwatch.settings import MAX_PAGES, ScopeName


class Site(models.Model):
    """A canonical URL and a scope. It is fetched once, however many users follow it."""

    LEASE_PREFIX = "host "

    url = models.TextField()
    #: Empty if the scope is inferred from the URL.
    scope = models.CharField(max_length=10, blank=True)
    external = models.BooleanField(default=True)
    max_pages = models.PositiveBigIntegerField(default=MAX_PAGES)
    #: Its pages are loaded in a browser, since scripts fill its list.
    render = models.BooleanField(default=False)
    #: The host name and port, which a check leases.
    host = models.TextField(db_index=True)

    #: Whether a check has succeeded. The first successful check raises no alerts.
    has_baseline = models.BooleanField(default=False)
    #: Pages that no check has fetched yet, although the first one tried. They have no baseline.
    unread = models.JSONField(default=list)
    checked_at = models.DateTimeField(null=True)
    #: When the whole site was last crawled, and not only its lists and the pages that lead to them.
    crawled_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(db_index=True)
    #: Why the last check failed, or empty.
    trouble = models.TextField(blank=True)
    #: The number of consecutive failed checks. `strikes` leaves out those when this machine seemed offline.
    failures = models.PositiveIntegerField(default=0)
    strikes = models.PositiveIntegerField(default=0)
    #: Why the site has no readable list, if the last check could tell.
    notice = models.TextField(blank=True)

    #: The version of the rules by which its citations were grouped into publications.
    identity_version = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("url", "scope"), name="one_site_for_a_url_and_scope"),)

    @property
    def target(self) -> scan.Site:
        scope = cast("ScopeName | None", self.scope or None)
        return scan.Site(self.url, scope, self.external, self.max_pages, self.render)

    @property
    def lease(self) -> str:
        """The name of the lease that a check of this site needs."""
        return self.LEASE_PREFIX + self.host

    def count_publications(self) -> int:
        return self.citations.filter(listed=True).values("publication").distinct().count()


class Subscription(models.Model):
    """A user follows a site."""

    user = models.ForeignKey(User, models.CASCADE, related_name="subscriptions")
    site = models.ForeignKey(Site, models.CASCADE, related_name="subscriptions")
    #: The URL as typed.
    url = models.TextField()
    researcher = models.TextField(blank=True)
    tags = models.JSONField(default=list)
    added_at = models.DateTimeField(auto_now_add=True)
    #: The site is not checked for this user, and their digests leave it out.
    is_paused = models.BooleanField(default=False)
    #: The URLs of the pages that the user has marked as not being lists.
    not_lists = models.JSONField(default=list)
    #: The parent subscription, if this is a single page that the user has marked as one of its lists.
    part_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="marked_lists")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("user", "site"), name="one_subscription_to_a_site"),)

    @property
    def name(self) -> str:
        return self.researcher or short_url(self.url)


def short_url(url: str) -> str:
    return (url.partition("://")[2] or url).removeprefix("www.").removesuffix("/")
