"""Reads a researcher's details from a homepage. It runs on many pages, so it uses outlines rather than lines."""

from pubwatch.discovery.homepages.records import Profile
from pubwatch.discovery.profile.affiliation import find_affiliation
from pubwatch.discovery.profile.list_pages import find_list_pages
from pubwatch.discovery.profile.name import find_name
from pubwatch.discovery.profile.orcid import find_orcid
from pubwatch.discovery.profile.wording import opening_text
from pubwatch.page import Page


def read_profile(page: Page) -> Profile:
    """Read the profile. The page is assumed to be a homepage, so a likely name is accepted."""
    opening = opening_text(page)
    name = find_name(page, opening)
    return Profile(
        name, find_affiliation(opening, page.title, name), find_orcid(page, name), find_list_pages(page, name)
    )
