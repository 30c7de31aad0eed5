"""The results of crawling a department, as plain data."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pubwatch.crawl.scope import PAGE_EXTENSION, PAGE_IN_PATH
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.fetch import page_key
from pubwatch.fetch.failures import Failure
from pubwatch.scan import Site

#: The part of a path that selects a page of an alphabetical directory: "/k", "-a-f".
LETTER_IN_PATH = re.compile(r"([/_-][a-z]){1,2}$", re.IGNORECASE)
LOW_SCORE = "The page has only some of the signs of a researcher's homepage."


@dataclass(frozen=True, slots=True)
class Researcher:
    #: Their best page, with the details from all their pages.
    candidate: Candidate
    #: Every page that is about them: a profile, their own site, its translations.
    pages: tuple[str, ...]
    #: The site to watch in order to get their papers and nobody else's.
    site: Site
    #: The directory that lists them, if one does.
    listed_on: str = ""
    #: Why the verdict is "uncertain".
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Unfollowable:
    """Somebody whom a directory names, but who has no page that can be followed."""

    name: str
    reason: str
    listed_on: str
    #: The link that should have led to their own page, if there is one.
    url: str = ""
    orcid: str = ""


@dataclass(frozen=True, slots=True)
class Survey:
    """One crawl of a department."""

    url: str
    researchers: tuple[Researcher, ...] = ()
    unfollowable: tuple[Unfollowable, ...] = ()
    #: What the group calls itself. It never reads as a person's name.
    name: str = ""
    #: The publication lists of the whole group.
    shared_lists: tuple[Site, ...] = ()
    #: The other pages that passed the first stage, or all of them if only that stage is run.
    others: tuple[Candidate, ...] = ()
    pages: int = 0
    #: The directories and members' pages that could not be fetched.
    failures: tuple[Failure, ...] = ()
    #: Why the entry page could not be fetched.
    error: str | None = None
    budget_spent: bool = False
    #: The `page_id` of every page that a directory lists, whether or not it could be read.
    listed: frozenset[str] = frozenset()
    #: The `directory_id` of each fully read directory that lists somebody. Empty if any directory failed.
    complete_directories: frozenset[str] = frozenset()

    def has_dropped(self, pages: Iterable[str], listed_on: str) -> bool:
        """Whether the member with these page ids is certainly no longer in the directory `listed_on`."""
        return (
            bool(listed_on) and directory_id(listed_on) in self.complete_directories and self.listed.isdisjoint(pages)
        )


def page_id(url: str) -> str:
    """Return an id that is the same for all spellings of a page's URL, with or without a trailing slash."""
    host, path, query = page_key(url)
    return f"{host}{path.rstrip('/')}?{query}".encode(errors="backslashreplace").decode().replace("\0", "%00")


def directory_id(url: str) -> str:
    """Return an id that is the same for all pages of a directory, since members move between those pages."""
    host, path, query = page_key(url)
    kept = [part for part in query.split("&") if not re.fullmatch(r"(\w*page\w*|start|offset)=\d+|\w+=\w?", part)]
    return f"{host}{LETTER_IN_PATH.sub('', PAGE_IN_PATH.sub('', PAGE_EXTENSION.sub('', path)))}?{'&'.join(kept)}"
