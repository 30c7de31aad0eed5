"""What a homepage prints of its researcher."""

from pubwatch.discovery.records import Profile
from pubwatch.lists.owner import owner_of
from pubwatch.page import Page


def profile_of(page: Page) -> Profile:
    return Profile(name=owner_of(page))
