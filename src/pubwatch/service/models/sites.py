"""Sites and subscriptions."""

import hashlib
import re
from collections.abc import Iterable
from typing import cast

from django.db import models

from pubwatch import scan
from pubwatch.codec import from_json
from pubwatch.fetch.orcid_ids import id_at
from pubwatch.fetch.urls import PageKey, site_key
from pubwatch.scan.losses import Loss
from pubwatch.service.models.users import User
from pubwatch.settings import MAX_PAGES, ScopeName

#: An ending that a site may drop from its links: "/reading.html" is also "/reading".
PAGE_SUFFIX = re.compile(r"\.(s?html?|php|aspx?)$", re.IGNORECASE)


class Site(models.Model):
    """A canonical URL and a scope. It is fetched once, however many users follow it."""

    LEASE_PREFIX = "host "

    #: The spelling of its address that is fetched.
    url = models.TextField()
    #: See `make_key`. It is None for a site of an earlier release, until `catalogue.upgrade` has merged its duplicates.
    key = models.CharField(max_length=64, null=True, unique=True)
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
    #: Why the site has no readable list, if the last check could tell, or where it says that it has moved.
    notice = models.TextField(blank=True)
    #: A `Loss`, while its main list is gone and smaller lists remain.
    lost_list = models.JSONField(null=True)

    #: The address to which it says that it has moved, and when a check last looked at that address.
    moved_to = models.TextField(blank=True, default="")
    probed_at = models.DateTimeField(null=True)
    #: The move is decided: the next check reads `moved_to`, whose host is now `host`, and completes it.
    is_moving = models.BooleanField(default=False)

    #: A migration sets this when the rules of identity change. `catalogue.upgrade` clears it.
    needs_regrouping = models.BooleanField(default=False)

    @staticmethod
    def make_key(url: str, scope: str | None) -> str:
        """Return what all spellings of an address share, with a scope. It is a hash, as a long URL fits no index."""
        parts = [url] if url.startswith("file:") else site_key(url)
        return hashlib.sha256("\n".join([*parts, scope or ""]).encode()).hexdigest()

    @property
    def is_file(self) -> bool:
        """Whether it is a file on this machine, which only the command line can add."""
        return self.url.startswith("file:")

    @property
    def orcid(self) -> str | None:
        """Its iD, if it is an ORCID record."""
        return id_at(self.url)

    @property
    def target(self) -> scan.Site:
        scope = cast("ScopeName | None", self.scope or None)
        return scan.Site(
            self.moved_to if self.is_moving else self.url, scope, self.external, self.max_pages, self.render
        )

    @property
    def loss(self) -> Loss | None:
        return from_json(Loss, self.lost_list) if self.lost_list else None

    @property
    def lease(self) -> str:
        """The name of the lease that a check of this site needs."""
        return self.LEASE_PREFIX + self.host


class Subscription(models.Model):
    """A user follows a site."""

    user = models.ForeignKey(User, models.CASCADE, related_name="subscriptions")
    site = models.ForeignKey(Site, models.CASCADE, related_name="subscriptions")
    #: The URL as typed.
    url = models.TextField()
    #: The name that the user gave it, which may be a person's or a group's.
    researcher = models.TextField(blank=True)
    #: Whose own site it is. None for a group's site, or if nobody is known. `researchers.people` sets it.
    person = models.ForeignKey("Researcher", models.SET_NULL, null=True, related_name="subscriptions")
    #: The name for which `person` was chosen. Empty if none was found, and None until it is looked for.
    person_name = models.TextField(null=True)
    tags = models.JSONField(default=list)
    added_at = models.DateTimeField(auto_now_add=True)
    #: The site is not checked for this user, and their digests leave it out.
    is_paused = models.BooleanField(default=False)
    #: The URLs of the pages that the user has marked as not being lists.
    not_lists = models.JSONField(default=list)
    #: The user has accepted that the site's main list is gone for good.
    accepts_loss = models.BooleanField(default=False)
    #: The addresses that the site had before it moved. They still name it.
    former_urls = models.JSONField(default=list)
    #: The ids of the subscriptions that were merged into this one. Links and feeds may still name them.
    former_ids = models.JSONField(default=list)
    #: The parent subscription, if this is a single page that the user has marked as one of its lists.
    part_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="marked_lists")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("user", "site"), name="one_subscription_to_a_site"),)

    @property
    def name(self) -> str:
        return self.researcher or short_url(self.current_url)

    @property
    def current_url(self) -> str:
        """The URL as typed, unless the site has moved since."""
        return self.site.url if self.former_urls else self.url

    @property
    def trouble(self) -> str:
        """Why the site cannot be relied on to tell this user of new papers, or empty."""
        loss = None if self.accepts_loss else self.site.loss
        return self.site.trouble or (loss.sentence if loss else "")

    def excludes(self, page_url: str | None) -> bool:
        """Return whether the user has marked this page as not being a list, under any spelling of its URL."""
        return is_among(page_url, self.not_lists)


def is_among(page_url: str | None, marked: Iterable[str]) -> bool:
    """Return whether a URL is a spelling of one of the marked pages."""
    return bool(page_url and any(_mark_key(page_url) == _mark_key(url) for url in marked))


def _mark_key(url: str) -> PageKey:
    key = site_key(url)
    return key._replace(path=PAGE_SUFFIX.sub("", key.path))


def short_url(url: str) -> str:
    return (url.partition("://")[2] or url).removeprefix("www.").removesuffix("/")
