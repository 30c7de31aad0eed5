"""The copies of a paper, merged into one citation with the best fields of each."""

from collections.abc import Sequence
from dataclasses import fields, replace

from pubwatch.citations import Citation
from pubwatch.identity.evidence import is_preprint, is_published, venues_differ, years_differ
from pubwatch.text.titles import is_truncated, letters_only

UNKNOWN = (None, "", ())
#: What holds for a paper wherever it appeared.
OF_THE_PAPER = ("title", "pdf_url", "arxiv")
#: These go together, so they are all taken from one copy.
AUTHORSHIP = ("authors", "et_al", "omits_owner", "owner")
#: What describes one copy and no other. "To appear" on a stale copy says nothing of a finished one.
OF_THE_COPY = ("status", "text", "confidence", "source", "links")
#: What belongs to one venue, as pages and a DOI do.
OF_THE_VENUE = tuple(f.name for f in fields(Citation) if f.name not in (*OF_THE_PAPER, *AUTHORSHIP, *OF_THE_COPY))


def merge(copies: Sequence[Citation]) -> Citation:
    """The best of the copies, its gaps filled from the others."""
    if len(copies) == 1:
        return copies[0]
    best, *others = sorted(copies, key=_worth, reverse=True)
    for other in others:
        is_same_venue = _is_same_venue(best, other)
        names = OF_THE_PAPER + OF_THE_VENUE if is_same_venue else OF_THE_PAPER
        taken = {name: getattr(other, name) for name in names if getattr(best, name) in UNKNOWN}
        if best.pages or best.article_number:
            taken |= {"pages": best.pages, "article_number": best.article_number}
        if years_differ(best, other):
            taken.pop("month", None)
        if _is_cut(best) and letters_only(other.title).startswith(letters_only(best.title)) and not _is_cut(other):
            taken["title"] = other.title
        if _has_better_authors(other, best, is_same_venue):
            taken |= {name: getattr(other, name) for name in AUTHORSHIP}
        elif best.omits_owner and other.omits_owner:
            taken["owner"] = best.owner or other.owner
        links = {link.url: link for link in (*other.links, *best.links)}
        urls = dict.fromkeys(link.url for link in (*best.links, *other.links))
        merged = replace(best, links=tuple(links[url] for url in urls), **taken)
        best = replace(merged, confidence=_confidence(merged, best, other))
    return best


def _worth(citation: Citation) -> tuple[bool, bool, bool, float, int]:
    """A published copy beats a preprint, and then one that was surely read beats one with more fields."""
    known = sum(getattr(citation, name) not in UNKNOWN for name in (*OF_THE_PAPER, *OF_THE_VENUE, "authors"))
    sure = round(citation.confidence or 0, 1)
    return is_published(citation), not is_preprint(citation), bool(citation.text), sure + known / 20, known


def _is_same_venue(best: Citation, other: Citation) -> bool:
    if not other.venue or (best.doi and other.doi and best.doi.lower() == other.doi.lower()):
        return not years_differ(best, other) or bool(other.venue)
    is_earlier = is_preprint(other) and not is_preprint(best)
    return not (years_differ(best, other) or venues_differ(best, other) or is_earlier)


def _is_cut(citation: Citation) -> bool:
    return is_truncated(citation.title or "", citation.text)


def _has_better_authors(other: Citation, best: Citation, is_same_venue: bool) -> bool:
    """All names beat "et al." and "(with X)". Of two whole lists, the longer wins only if it was as surely read."""
    if len(other.authors) <= len(best.authors):
        return False
    if not best.authors or ((best.et_al or best.omits_owner) and not other.omits_owner):
        return True
    return is_same_venue and (other.confidence or 0) >= (best.confidence or 0)


def _confidence(merged: Citation, best: Citation, other: Citation) -> float | None:
    """That of the surest copy with the same title, authors and year. Copies err alike, so they do not add up."""
    known = [copy for copy in (best, other) if copy.confidence is not None]
    whole = [copy.confidence or 0 for copy in known if _essentials(copy) == _essentials(merged)]
    return max(whole) if whole else min((copy.confidence or 0 for copy in known), default=None)


def _essentials(citation: Citation) -> tuple[str, list[str], int | None]:
    return letters_only(citation.title), [letters_only(name) for name in citation.authors], citation.year
