"""A citation's type and status, from the words in it and in the heading above it."""

import re
from typing import cast, get_args

from pubwatch import words
from pubwatch.citations.record import Citation, Status, Type

TYPES = frozenset(get_args(Type))
ACRONYM = re.compile(r"[A-Z][\w&-]*[A-Z]\w*(?:\W*\d+)?")  # "ICSE", "EuroSys 2021"


def cues_in(table: str, text: str) -> set[str]:
    return {kind for *_, kinds in words.matches(table, text) for kind in kinds}


def status_of(citation: Citation, rest: str, heading: str) -> Status | None:
    """`rest` is the item's text without its title and authors."""
    said = cues_in("status", rest) or words.kinds_in("status", heading)
    if said and not (citation.volume and citation.pages):
        return "to_appear" if "to_appear" in said else "submitted" if "submitted" in said else None
    is_out = citation.venue or citation.publisher or citation.pages
    return "published" if is_out and citation.type != "preprint" else None


def type_of(citation: Citation, rest: str, heading: str) -> Type | None:
    """The venue's own words count most, then the rest of the item, then the heading, then which fields there are."""
    venue = words.kinds_in("cue", citation.venue or "")
    said, listed = cues_in("cue", rest), words.kinds_in("heading", heading) & TYPES
    status = cues_in("status", rest) or words.kinds_in("status", heading)
    is_numbered = bool(citation.volume and (citation.issue or citation.pages or citation.article_number))
    if "submitted" in status and "to_appear" not in status and not is_numbered:
        return "preprint"
    if kind := next((kind for kind in ("thesis", "report", "conference") if kind in venue), None):
        return cast("Type", kind)
    if "preprint" in venue and not is_numbered:
        return "preprint"
    if citation.venue and citation.editors and "article" not in venue:
        return "conference" if listed == {"conference"} else "chapter"
    if "article" in venue:
        return "article"
    if kind := next((kind for kind in ("thesis", "report") if kind in said and not is_numbered), None):
        return cast("Type", kind)
    if len(listed) == 1 and not (listed == {"preprint"} and (is_numbered or "to_appear" in status)):
        is_part = listed == {"book"} and citation.venue and (citation.pages or citation.publisher)
        return "chapter" if is_part else cast("Type", min(listed))
    if not citation.venue:
        return "preprint" if "preprint" in said else "book" if citation.publisher or "book" in said else None
    if "conference" in said or (ACRONYM.fullmatch(citation.venue) and not citation.volume):
        return "conference"
    if "book" in venue and not citation.volume and not citation.pages:
        return "book"
    return "chapter" if "chapter" in said or (citation.publisher and not citation.volume) else "article"
