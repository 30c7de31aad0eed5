"""What the crawl of a department gives. It touches no database."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pubwatch.crawl.scope import PAGE_EXTENSION, PAGE_IN_PATH
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.fetch import page_key
from pubwatch.fetch.failures import Failure
from pubwatch.scan import Site

#: What tells one page of an alphabetical directory from the next: "/k", "-a-f".
LETTER_IN_PATH = re.compile(r"([/_-][a-z]){1,2}$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Researcher:
    #: Their best page, with what all their pages print of them.
    candidate: Candidate
    #: Every page that is about them: a profile, their own site, its translations.
    pages: tuple[str, ...]
    #: What to watch so as to get their papers and nobody else's.
    site: Site
    #: The directory that lists them, if one does.
    listed_on: str = ""


@dataclass(frozen=True, slots=True)
class Survey:
    """One crawl of a department."""

    url: str
    researchers: tuple[Researcher, ...] = ()
    #: The other pages that passed the first stage. Where only that stage is run, all that did.
    others: tuple[Candidate, ...] = ()
    pages: int = 0
    #: The directories and members' pages that could not be fetched.
    failures: tuple[Failure, ...] = ()
    #: Why the entry page could not be fetched.
    error: str | None = None
    budget_spent: bool = False
    #: The `page_id` of all that the directories list, whether or not it could be read.
    listed: frozenset[str] = frozenset()
    #: The `directory_id` of each directory that was read to its end and lists somebody. Empty if one is in trouble.
    whole_directories: frozenset[str] = frozenset()

    def has_dropped(self, pages: Iterable[str], listed_on: str) -> bool:
        """Whether someone whom this directory listed, with these page ids, is certain to be listed no longer."""
        return bool(listed_on) and directory_id(listed_on) in self.whole_directories and self.listed.isdisjoint(pages)


def page_id(url: str) -> str:
    """Equal for the addresses of one page, with or without the last slash."""
    host, path, query = page_key(url)
    return f"{host}{path.rstrip('/')}?{query}".encode(errors="backslashreplace").decode().replace("\0", "%00")


def directory_id(url: str) -> str:
    """Equal for the pages of one directory, between which its members shift."""
    host, path, query = page_key(url)
    kept = [part for part in query.split("&") if not re.fullmatch(r"(\w*page\w*|start|offset)=\d+|\w+=\w?", part)]
    return f"{host}{LETTER_IN_PATH.sub('', PAGE_IN_PATH.sub('', PAGE_EXTENSION.sub('', path)))}?{'&'.join(kept)}"
