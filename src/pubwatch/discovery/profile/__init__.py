"""What a homepage prints of its researcher. It is read of many pages, so it looks at little, and builds no lines."""

from pubwatch.discovery.homepages.records import Profile
from pubwatch.discovery.profile.affiliation import affiliation_in
from pubwatch.discovery.profile.list_pages import list_pages_of
from pubwatch.discovery.profile.name import name_of
from pubwatch.discovery.profile.orcid import orcid_of
from pubwatch.discovery.profile.wording import opening_of
from pubwatch.page import Page


def profile_of(page: Page) -> Profile:
    """The page is taken to be a homepage, so a likely name will do."""
    opening = opening_of(page)
    name = name_of(page, opening)
    return Profile(name, affiliation_in(opening, page.title, name), orcid_of(page, name), list_pages_of(page, name))
