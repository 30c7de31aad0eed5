"""Infers a citation's type and status from its words and from the heading above it."""

import re
from dataclasses import dataclass
from typing import cast, get_args

from pubwatch.citations.citation import Status, Type
from pubwatch.text import words

TYPES = frozenset(get_args(Type))
ACRONYM = re.compile(r"[A-Z][\w&-]*[A-Z]\w*(?:\W*\d+)?")  # "ICSE", "EuroSys 2021"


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

    def __post_init__(self) -> None:
        self.status = self.cues("status") or words.find_kinds("status", self.heading)
        self.is_numbered = bool(self.volume and (self.has_number or self.pages))

    def cues(self, table: str) -> frozenset[str]:
        return words.merge_kinds(words.find_matches(table, self.rest))


def infer_status(details: PublicationDetails, kind: Type | None) -> Status | None:
    if details.status and not (details.volume and details.pages):
        return "to_appear" if "to_appear" in details.status else "submitted" if "submitted" in details.status else None
    return "published" if (details.venue or details.publisher or details.pages) and kind != "preprint" else None


def infer_type(details: PublicationDetails) -> Type | None:
    """Infer the type from, in order: the venue's words, the rest of the item, the heading, and which fields exist."""
    venue, listed = words.find_kinds("cue", details.venue or ""), words.find_kinds("heading", details.heading) & TYPES
    if "submitted" in details.status and "to_appear" not in details.status and not details.is_numbered:
        return "preprint"
    if kind := next((kind for kind in ("thesis", "report", "conference") if kind in venue), None):
        return cast("Type", kind)
    if "preprint" in venue and not details.is_numbered:
        return "preprint"
    if details.venue and details.has_editors and "article" not in venue:
        return "conference" if listed == {"conference"} else "chapter"
    if "article" in venue:
        return "article"
    cues = details.cues("cue")
    if kind := next((kind for kind in ("thesis", "report") if kind in cues and not details.is_numbered), None):
        return cast("Type", kind)
    if len(listed) == 1 and not (listed == {"preprint"} and (details.is_numbered or "to_appear" in details.status)):
        is_part = listed == {"book"} and details.venue and (details.pages or details.publisher)
        return "chapter" if is_part else cast("Type", min(listed))
    if not details.venue:
        return "preprint" if "preprint" in cues else "book" if details.publisher or "book" in cues else None
    if "conference" in cues or (ACRONYM.fullmatch(details.venue) and not details.volume and not details.has_number):
        return "conference"
    if "book" in venue and not details.volume and not details.pages:
        return "book"
    return "chapter" if "chapter" in cues or (details.publisher and not details.volume) else "article"
