"""Infers a citation's type and status from its words and from the heading above it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, cast, get_args

from pubwatch.citations.citation import Status, Type
from pubwatch.text import words

TYPES = frozenset(get_args(Type))
ACRONYM = re.compile(r"[A-Z][\w&-]*[A-Z]\w*(?:\W*\d+)?")  # "ICSE", "EuroSys 2021"
#: What joins the parts of a heading such as "Published & Forthcoming".
HEADING_JOINER = re.compile(r"[,&/+;、・及和与與]|\b(?:and|or|und|oder|et|ou|y|e|и)\b", re.IGNORECASE)
UNPUBLISHED = frozenset({"preprint", "progress"})  # kinds of heading
ATTACHMENTS = frozenset({"code", "data", "video", "slides", "project"})  # kinds of link
WORD = re.compile(r"\w+")


@dataclass
class PublicationDetails:
    """What an item says about its venue and its publication status."""

    venue: str | None
    publisher: str | None
    has_editors: bool
    volume: str | None
    has_number: bool  # of an issue or an article
    pages: str | None
    rest: str  # its text without the title and the authors
    heading: str
    has_article_number: bool = False
    is_within: bool = False  # the venue follows "In"
    has_place: bool = False
    has_doi: bool = False  # a publisher's, not a preprint server's
    has_arxiv: bool = False

    def __post_init__(self) -> None:
        self.is_numbered = bool(self.volume and (self.has_number or self.pages))
        self.status = _own_status(self.rest)
        if not self.status and not self.is_numbered:
            self.status = _read_heading(self.heading).status
            if "submitted" in self.status and not self.venue:
                self.status -= {"to_appear"}

    def cues(self, table: str) -> frozenset[str]:
        return words.merge_kinds(words.find_matches(table, self.rest))


class HeadingClaims(NamedTuple):
    """What a heading says of every item under it."""

    types: frozenset[str]
    status: frozenset[str]
    is_published: bool


def infer_status(details: PublicationDetails, kind: Type | None) -> Status | None:
    is_paged = details.volume and (details.pages or details.has_article_number)
    if details.status and not is_paged and (kind != "thesis" or "in_preparation" in details.status):
        return "to_appear" if "to_appear" in details.status else "submitted" if "submitted" in details.status else None
    if kind == "preprint" or (kind == "report" and _read_heading(details.heading).types == {"preprint"}):
        return None
    is_shown = kind or details.venue or details.publisher or details.pages or details.volume or details.has_doi
    return "published" if is_shown or _read_heading(details.heading).is_published else None


def infer_type(details: PublicationDetails) -> Type | None:
    """Infer the type from, in order: the venue's words, the rest of the item, the heading, and which fields exist."""
    cues, listed = details.cues("cue"), _read_heading(details.heading).types
    is_submitted = "submitted" in details.status and "to_appear" not in details.status
    if is_submitted and not details.is_numbered and "thesis" not in cues:
        return "preprint"
    kind = _type_by_venue(details, listed) or _type_by_wording(details, cues, listed)
    return cast("Type | None", kind or _type_by_heading(details, listed) or _type_by_fields(details, cues))


def _type_by_venue(details: PublicationDetails, listed: frozenset[str]) -> str | None:
    venue = words.find_kinds("cue", details.venue or "")
    if "conference" in venue and _is_journal_of_proceedings(details, listed):
        return "article"
    if kind := next((kind for kind in ("thesis", "report", "conference") if kind in venue), None):
        return kind
    if "preprint" in venue and not details.is_numbered:
        return "preprint"
    is_in_book = details.has_editors or ("chapter" in venue and not details.is_numbered and listed != {"book"})
    if details.venue and is_in_book and ("article" not in venue or (details.publisher and not details.volume)):
        return "conference" if listed == {"conference"} else "chapter"
    return "article" if "article" in venue else None


def _is_journal_of_proceedings(details: PublicationDetails, listed: frozenset[str]) -> bool:
    """Return whether the venue is like "Proceedings of the Geological Society", which names no meeting."""
    venue = details.venue or ""
    found = words.find_matches("cue", venue)
    meetings = {venue[start:end].lower() for start, end, kinds in found if "conference" in kinds}
    if details.has_editors or listed == {"conference"} or meetings - words.keywords("detail", "proceedings"):
        return False
    if details.is_within or not details.volume:
        return False
    is_named = "society" in words.find_kinds("detail", venue) or "article" in words.merge_kinds(found)
    return is_named or (details.has_number and not details.has_article_number) or listed == {"article"}


def _type_by_wording(details: PublicationDetails, cues: frozenset[str], listed: frozenset[str]) -> str | None:
    if details.is_numbered:
        return None
    # Beside a venue and a heading that agree, "Technical report" is the text of a link to a longer version.
    is_placed = details.venue and listed in ({"article"}, {"conference"}) and not details.publisher
    if not is_placed and (kind := next((kind for kind in ("thesis", "report") if kind in cues), None)):
        return kind
    is_bare = not (details.venue or details.publisher or details.pages or details.has_doi or details.status)
    if is_bare and "preprint" in cues and not cues & {"article", "conference"} and listed <= {"article"}:
        return "preprint"
    # A journal is cited without a place. Only under a heading of articles is the place known not to be a meeting's.
    has_imprint = details.publisher or (details.has_place and listed == {"article"})
    is_in_book = "chapter" in cues or (details.is_within and has_imprint and not ACRONYM.fullmatch(details.venue or ""))
    if details.venue and is_in_book and not details.volume and "conference" not in cues | listed:
        return "chapter" if details.is_within or details.pages else None
    return None


def _type_by_heading(details: PublicationDetails, listed: frozenset[str]) -> str | None:
    if len(listed) != 1:
        return None
    kind = min(listed)
    if kind == "preprint" and (details.is_numbered or "to_appear" in details.status):
        return None
    is_in_journal = details.venue and details.volume and details.has_number and details.pages and not details.publisher
    if is_in_journal and kind != "conference":
        return "article"
    return "chapter" if kind == "book" and details.venue and (details.pages or details.is_within) else kind


def _type_by_fields(details: PublicationDetails, cues: frozenset[str]) -> str | None:
    if not details.venue:
        if details.is_numbered and not details.publisher:
            return "article"
        if "conference" in cues and not details.publisher:
            return "conference"
        if "preprint" in cues or (details.has_arxiv and not details.has_doi and not details.publisher):
            return None if "to_appear" in details.status else "preprint"
        return "book" if details.publisher or "book" in cues else None
    if "conference" in cues or (ACRONYM.fullmatch(details.venue) and not details.volume and not details.has_number):
        return "conference"
    if "book" in words.find_kinds("cue", details.venue) and not details.volume and not details.pages:
        return "book"
    return "chapter" if "chapter" in cues or (details.publisher and not details.volume) else "article"


def _own_status(text: str) -> frozenset[str]:
    """Return the statuses that an item gives itself, as opposed to a file ("accepted version", "code coming soon")."""
    found = []
    for start, end, kinds in words.find_matches("status", text):
        before, after = text[max(0, start - 20) : start].split()[-1:], WORD.match(text, end + 1)
        is_of_file = after and text[end] == " " and after[0].lower() in words.keywords("detail", "version")
        is_of_attachment = "in_preparation" in kinds and before and words.find_kinds("link", before[0]) & ATTACHMENTS
        if not is_of_file and not is_of_attachment:
            found.append((start, end, kinds))
    if found and _is_published_later(text[found[-1][1] :]):
        return words.NO_KINDS
    return words.merge_kinds(found)


def _is_published_later(text: str) -> bool:
    """Return whether a status is the start of a history, as in "Accepted 2 May 2020; published 9 June 2020"."""
    starts = (start for start, _, kinds in words.find_matches("detail", text) if "published" in kinds)
    return any(map(str.isdigit, text[: next(starts, 0)]))


@lru_cache(maxsize=1024)
def _read_heading(heading: str) -> HeadingClaims:
    """A heading that covers several states, such as "Publications and working papers", settles none for an item."""
    types, status = words.find_kinds("heading", heading) & TYPES, words.find_kinds("status", heading)
    parts = [
        (words.find_kinds("heading", part), words.find_kinds("status", part)) for part in HEADING_JOINER.split(heading)
    ]
    in_print = [named for named, states in parts if named & words.LIST_KINDS and not states and not named & UNPUBLISHED]
    if len(parts) > 1 and in_print:
        status, types = words.NO_KINDS, types - UNPUBLISHED
        if any(not named & TYPES for named in in_print):
            types = words.NO_KINDS
    is_published = len(parts) == 1 and "published" in words.find_kinds("detail", heading)
    return HeadingClaims(types, status, is_published)
