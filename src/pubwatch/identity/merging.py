"""Merges the citations of one publication into one, with the best fields of each."""

from collections.abc import Sequence
from dataclasses import fields, replace

from pubwatch.citations import Citation
from pubwatch.identity.features import is_preprint, is_published
from pubwatch.identity.fields import venues_differ, years_differ
from pubwatch.metadata.record import has_editors_as_authors
from pubwatch.text.garbling import is_garbled
from pubwatch.text.titles import is_truncated, letters_only

MIN_TITLE_CONFIDENCE = 0.9
UNKNOWN = (None, "", ())
#: Fields that hold for a paper wherever it appeared.
PAPER_FIELDS = ("title", "pdf_url", "arxiv", "abstract")
#: These go together, so they are all taken from one copy.
AUTHOR_FIELDS = ("authors", "et_al", "omits_owner", "owner")
#: Fields that describe one copy and no other. "To appear" on a stale copy says nothing of a finished one.
COPY_FIELDS = ("status", "text", "confidence", "source", "links", "is_retracted", "completed_from")
#: Fields that belong to one venue, as pages and a DOI do.
VENUE_FIELDS = tuple(f.name for f in fields(Citation) if f.name not in (*PAPER_FIELDS, *AUTHOR_FIELDS, *COPY_FIELDS))


def merge(copies: Sequence[Citation]) -> Citation:
    """Return the best of the copies, with its gaps filled from the others."""
    if len(copies) == 1:
        return copies[0]
    best, *others = sorted(copies, key=_rank, reverse=True)
    for other in others:
        is_same_venue = _is_same_venue(best, other)
        names = PAPER_FIELDS + VENUE_FIELDS if is_same_venue else PAPER_FIELDS
        taken = {name: getattr(other, name) for name in names if getattr(best, name) in UNKNOWN}
        if best.pages or best.article_number:
            taken |= {"pages": best.pages, "article_number": best.article_number}
        if years_differ(best, other):
            taken.pop("month", None)
        if _has_fuller_title(other, best):
            taken["title"] = other.title
        if has_editors_as_authors(best, other):
            taken |= {name: getattr(other, name) for name in (*AUTHOR_FIELDS, "editors", "type")}
        elif _has_better_authors(other, best, is_same_venue):
            taken |= {name: getattr(other, name) for name in AUTHOR_FIELDS}
        elif best.omits_owner and other.omits_owner:
            taken["owner"] = best.owner or other.owner
        origins = {name: index for name, index in other.completed_from if taken.get(name) not in UNKNOWN}
        if other.is_retracted and is_same_venue:
            taken["is_retracted"] = True
            origins |= {name: index for name, index in other.completed_from if name == "is_retracted"}
        taken["completed_from"] = tuple((dict(best.completed_from) | origins).items())
        links = {link.url: link for link in (*other.links, *best.links)}
        urls = dict.fromkeys(link.url for link in (*best.links, *other.links))
        merged = replace(best, links=tuple(links[url] for url in urls), **taken)
        best = replace(merged, confidence=_confidence(merged, best, other))
    return best


def _rank(citation: Citation) -> tuple[bool, bool, bool, bool, float, int]:
    """A published copy beats a preprint, and then one that was surely read beats one with more fields."""
    known = sum(getattr(citation, name) not in UNKNOWN for name in (*PAPER_FIELDS, *VENUE_FIELDS, "authors"))
    sure = round(citation.confidence or 0, 1)
    is_legible = not is_garbled(citation.text)
    return is_legible, is_published(citation), not is_preprint(citation), bool(citation.text), sure + known / 20, known


def _is_same_venue(best: Citation, other: Citation) -> bool:
    if not other.venue or (best.doi and other.doi and best.doi.lower() == other.doi.lower()):
        return not years_differ(best, other) or bool(other.venue)
    is_earlier = is_preprint(other) and not is_preprint(best)
    return not (years_differ(best, other) or venues_differ(best, other) or is_earlier)


def _has_fuller_title(other: Citation, best: Citation) -> bool:
    """The best copy's title may end in an ellipsis, or the parser may have stopped before its end."""
    title = letters_only(other.title)
    if title == letters_only(best.title) or not title.startswith(letters_only(best.title)):
        return False
    if is_truncated(best.title or "", best.text):
        return not is_truncated(other.title or "", other.text)
    return title in letters_only(best.text) and (other.confidence or 0) > MIN_TITLE_CONFIDENCE


def _has_better_authors(other: Citation, best: Citation, is_same_venue: bool) -> bool:
    """All names beat "et al." and "(with X)". Of two whole lists, the longer wins only if it was as surely read."""
    if len(other.authors) <= len(best.authors) or has_editors_as_authors(other, best):
        return False
    if not best.authors or ((best.et_al or best.omits_owner) and not other.omits_owner):
        return True
    return is_same_venue and (other.confidence or 0) >= (best.confidence or 0)


def _confidence(merged: Citation, best: Citation, other: Citation) -> float | None:
    """Return that of the surest copy with the same title, authors and year. Copies err alike, so they do not add up."""
    known = [copy for copy in (best, other) if copy.confidence is not None]
    whole = [copy.confidence or 0 for copy in known if _essentials(copy) == _essentials(merged)]
    return max(whole) if whole else min((copy.confidence or 0 for copy in known), default=None)


def _essentials(citation: Citation) -> tuple[str, list[str], int | None]:
    return letters_only(citation.title), [letters_only(name) for name in citation.authors], citation.year
