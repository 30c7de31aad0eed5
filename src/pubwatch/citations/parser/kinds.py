"""A citation's type and status, from the words in it and in the heading above it."""

import re
from dataclasses import dataclass
from typing import cast, get_args

from pubwatch.citations.citation import Status, Type
from pubwatch.text import words

TYPES = frozenset(get_args(Type))
ACRONYM = re.compile(r"[A-Z][\w&-]*[A-Z]\w*(?:\W*\d+)?")  # "ICSE", "EuroSys 2021"


@dataclass
class Said:
    """What an item says of where and how far it is published."""

    venue: str | None
    publisher: str | None
    has_editors: bool
    volume: str | None
    has_number: bool  # of an issue or an article
    pages: str | None
    rest: str  # its text without the title and the authors
    heading: str

    def __post_init__(self) -> None:
        self.status = self.cues("status") or words.kinds_in("status", self.heading)
        self.is_numbered = bool(self.volume and (self.has_number or self.pages))

    def cues(self, table: str) -> frozenset[str]:
        return words.kinds_of(words.matches(table, self.rest))


def status_of(said: Said, kind: Type | None) -> Status | None:
    if said.status and not (said.volume and said.pages):
        return "to_appear" if "to_appear" in said.status else "submitted" if "submitted" in said.status else None
    return "published" if (said.venue or said.publisher or said.pages) and kind != "preprint" else None


def type_of(said: Said) -> Type | None:
    """The venue's own words count most, then the rest of the item, then the heading, then which fields there are."""
    venue, listed = words.kinds_in("cue", said.venue or ""), words.kinds_in("heading", said.heading) & TYPES
    if "submitted" in said.status and "to_appear" not in said.status and not said.is_numbered:
        return "preprint"
    if kind := next((kind for kind in ("thesis", "report", "conference") if kind in venue), None):
        return cast("Type", kind)
    if "preprint" in venue and not said.is_numbered:
        return "preprint"
    if said.venue and said.has_editors and "article" not in venue:
        return "conference" if listed == {"conference"} else "chapter"
    if "article" in venue:
        return "article"
    cues = said.cues("cue")
    if kind := next((kind for kind in ("thesis", "report") if kind in cues and not said.is_numbered), None):
        return cast("Type", kind)
    if len(listed) == 1 and not (listed == {"preprint"} and (said.is_numbered or "to_appear" in said.status)):
        is_part = listed == {"book"} and said.venue and (said.pages or said.publisher)
        return "chapter" if is_part else cast("Type", min(listed))
    if not said.venue:
        return "preprint" if "preprint" in cues else "book" if said.publisher or "book" in cues else None
    if "conference" in cues or (ACRONYM.fullmatch(said.venue) and not said.volume and not said.has_number):
        return "conference"
    if "book" in venue and not said.volume and not said.pages:
        return "book"
    return "chapter" if "chapter" in cues or (said.publisher and not said.volume) else "article"
