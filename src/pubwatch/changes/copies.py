"""The copies of a paper that a site prints, merged into one citation."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace

from pubwatch.changes.evidence import are_namesakes, is_preprint, is_published, venues_differ, years_differ
from pubwatch.citations import Citation
from pubwatch.titles import is_generic, letters

UNKNOWN = (None, "", ())
FIELDS = tuple(field.name for field in fields(Citation))
#: What holds for a paper wherever it appeared. Pages or a DOI belong to one venue.
FIELDS_OF_ANY_VENUE = ("authors", "pdf_url", "arxiv")


def distinct(citations: Sequence[Citation]) -> list[Citation]:
    """Each paper once, in first-seen order, with the best fields of its copies."""
    papers: list[list[Citation]] = []
    by_title: defaultdict[str, list[list[Citation]]] = defaultdict(list)
    for citation in citations:
        titled = by_title[letters(citation.title) or citation.text]
        fitting = [copies for copies in titled if all(_is_copy(citation, copy) for copy in copies)]
        if fitting:
            min(fitting, key=lambda copies: _differences(citation, copies[0])).append(citation)
        else:
            titled.append([citation])
            papers.append(titled[-1])
    return [merge(copies) for copies in papers]


def merge(copies: Sequence[Citation]) -> Citation:
    """The best of the copies, its gaps filled from the others."""
    best, *others = sorted(copies, key=_worth, reverse=True)
    for other in others:
        same_venue = not _differences(best, other) and (is_published(other) or not is_published(best))
        names = FIELDS if same_venue or not other.venue else FIELDS_OF_ANY_VENUE
        # A status is left out because "to appear" on a stale copy says nothing of a finished one.
        gaps = [name for name in names if getattr(best, name) in UNKNOWN and name != "status"]
        best = replace(best, **{name: getattr(other, name) for name in gaps})
        if same_venue and len(other.authors) > len(best.authors):  # "et al." on one page, all names on another
            best = replace(best, authors=other.authors)
    return best


def _is_copy(a: Citation, b: Citation) -> bool:
    """Whether two citations of one title say the same thing twice."""
    if are_namesakes(a, b):
        return False
    if a.source == b.source or is_generic(a.title or ""):
        return not _differences(a, b)
    # Pages go stale and shorten venues each in its own way, so across pages one difference is too few.
    return _differences(a, b) < 2 or is_preprint(a) or is_preprint(b)


def _differences(a: Citation, b: Citation) -> int:
    return years_differ(a, b) + venues_differ(a, b)


def _worth(citation: Citation) -> tuple[bool, bool, int]:
    known = sum(getattr(citation, name) not in UNKNOWN for name in FIELDS)
    return is_published(citation), not is_preprint(citation), known
