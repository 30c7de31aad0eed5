"""The database models."""

from pubwatch.service.models.access import Attempt, Token
from pubwatch.service.models.completions import Completion
from pubwatch.service.models.corrections import AddedIdentifier, SheetImport
from pubwatch.service.models.crawls import Crawl
from pubwatch.service.models.departments import Department, Member, MemberPage
from pubwatch.service.models.entries import Entry, Listing, Parting
from pubwatch.service.models.events import Event
from pubwatch.service.models.imports import SiteImport
from pubwatch.service.models.last_settings import LastSetting
from pubwatch.service.models.leases import Lease
from pubwatch.service.models.outbox import Digest, News
from pubwatch.service.models.pages import Page
from pubwatch.service.models.publications import Citation, Identifier, Publication
from pubwatch.service.models.researchers import Credit, NameKey, Researcher
from pubwatch.service.models.sites import Site, Subscription
from pubwatch.service.models.users import User

__all__ = [
    "AddedIdentifier",
    "Attempt",
    "Citation",
    "Completion",
    "Crawl",
    "Credit",
    "Department",
    "Digest",
    "Entry",
    "Event",
    "Identifier",
    "LastSetting",
    "Lease",
    "Listing",
    "Member",
    "MemberPage",
    "NameKey",
    "News",
    "Page",
    "Parting",
    "Publication",
    "Researcher",
    "SheetImport",
    "Site",
    "SiteImport",
    "Subscription",
    "Token",
    "User",
]
