"""Which citations of a site are copies of one paper."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pubwatch.citations import Citation
from pubwatch.identity.evidence import (
    are_apart,
    are_namesakes,
    authors_agree,
    is_preprint,
    numbers,
    pages_differ,
    venues_differ,
    years_differ,
)
from pubwatch.identity.merging import merge
from pubwatch.text.titles import (
    content_words,
    is_generic,
    is_respelling,
    is_truncated,
    letters_only,
    numbers_differ,
    stem_overlap,
)

#: A citation is compared with so many papers for each of its keys, which keeps a long list linear.
CANDIDATES = 24
#: So many letters at either edge of a title are a key. A typo or a cut spares one of the two.
EDGE = 14
ALIKE_TITLES = 0.6
#: Works that often share their title with a paper, and are not that paper.
LONG_FORMS = ("thesis", "book")
#: Cyrillic, kana, ideographs and Hangul. Greek is left out, since its letters serve as symbols.
NOT_LATIN = re.compile("[\u0400-\u04ff\u3040-\ud7af]")

Copies = list[Citation]


def distinct(citations: Sequence[Citation]) -> list[Citation]:
    """Each paper once, in first-seen order, with the best fields of its copies."""
    return [merge(copies) for copies in group(citations)]


def group(citations: Sequence[Citation]) -> list[Copies]:
    papers: list[Copies] = []
    by_key: defaultdict[object, dict[int, None]] = defaultdict(dict)  # a dict is a set that keeps order
    shared = _shared_numbers(citations)
    for citation in citations:
        keys = list(_keys(citation, shared))
        near = sorted({at for key in keys for at, _ in zip(reversed(by_key[key]), range(CANDIDATES), strict=False)})
        fitting = [at for at in near if _fits(citation, papers[at], shared)]
        at = min(fitting, key=lambda at: _distance(citation, papers[at]), default=len(papers))
        if at == len(papers):
            papers.append([])
        papers[at].append(citation)
        for key in keys:
            by_key[key][at] = None
    return papers


def _shared_numbers(citations: Sequence[Citation]) -> set[str]:
    """The DOIs and arXiv numbers that one page gives to several titles: a book's, or pasted in by mistake."""
    titles = defaultdict(set)
    for citation in citations:
        for number in numbers(citation):
            titles[number, citation.source].add(citation.title or "")
    return {number for (number, _), (first, *rest) in titles.items() if not all(is_respelling(first, t) for t in rest)}


def _keys(citation: Citation, shared: set[str]) -> Iterator[object]:
    title = letters_only(citation.title) or citation.text
    yield from (title, (title, citation.text), title[:EDGE], title[-EDGE:], *(numbers(citation) - shared))
    if citation.text:
        yield letters_only(citation.text)
    if citation.pages:
        yield citation.year, citation.pages


def _fits(citation: Citation, copies: Copies, shared: set[str]) -> bool:
    compared = copies[:CANDIDATES]
    if citation in compared:
        return True
    return any(_is_one_work(citation, copy, shared) for copy in compared) and not any(
        _are_two(citation, copy, shared) for copy in compared
    )


def _is_one_work(a: Citation, b: Citation, shared: set[str]) -> bool:
    first, second = a.title or "", b.title or ""
    if (letters_only(first) or a.text) == (letters_only(second) or b.text):
        return True
    if a.source != b.source and letters_only(a.text) == letters_only(b.text) != "":  # one item, read in two ways
        return True
    if _are_numbered_apart(a, b) or pages_differ(a, b):
        return False
    if (numbers(a) & numbers(b)) - shared:  # retitled on acceptance, or translated
        return stem_overlap(first, second) >= ALIKE_TITLES or _have_one_place(a, b) or _could_be_retitled(a, b)
    if a.source == b.source or are_apart(a, b):
        return False
    if _have_one_place(a, b) and (
        stem_overlap(first, second) >= ALIKE_TITLES or (_is_translated(a, b) and _has_one_volume(a, b))
    ):
        return True
    return authors_agree(a, b) and (is_respelling(first, second) or _is_shortened(a, b) or _is_shortened(b, a))


def _are_two(a: Citation, b: Citation, shared: set[str]) -> bool:
    """Whether two citations of what may be one work are of two publications, as in a workshop and then a journal."""
    if letters_only(a.text) == letters_only(b.text) != "" and not years_differ(a, b):
        return False
    if a.doi and b.doi and not (is_preprint(a) or is_preprint(b)):
        is_same = a.doi.lower() == b.doi.lower()
        if not is_same or numbers(a).isdisjoint(shared):
            return not is_same
    if are_namesakes(a, b) or (
        a.type and b.type and (a.type in LONG_FORMS) != (b.type in LONG_FORMS) and _differences(a, b)
    ):
        return True
    if a.source == b.source or is_generic(a.title or ""):
        return bool(_differences(a, b))
    # Pages go stale and shorten venues each in its own way, so across pages one difference is too few.
    return _differences(a, b) >= 2 and not (is_preprint(a) or is_preprint(b) or _have_same_pages(a, b))


def _are_numbered_apart(a: Citation, b: Citation) -> bool:
    """Whether one is "Part II" and the other is not. A title that was cut short may have lost its number."""
    return numbers_differ(a.title or "", b.title or "") and not any(is_truncated(c.title or "", c.text) for c in (a, b))


def _could_be_retitled(a: Citation, b: Citation) -> bool:
    if _is_translated(a, b):
        return not years_differ(a, b)
    return authors_agree(a, b) and not (a.doi and b.doi and _differences(a, b))


def _is_translated(a: Citation, b: Citation) -> bool:
    """Whether only one title is in Latin letters, so that neither the titles nor the names can be compared."""
    return bool(NOT_LATIN.search(a.title or "")) != bool(NOT_LATIN.search(b.title or ""))


def _have_one_place(a: Citation, b: Citation) -> bool:
    return bool(a.year) and a.year == b.year and _have_same_pages(a, b)


def _have_same_pages(a: Citation, b: Citation) -> bool:
    """Too many papers start at page 1 for that to count."""
    return bool(a.pages and a.pages == b.pages and not a.pages.startswith("1-"))


def _has_one_volume(a: Citation, b: Citation) -> bool:
    return bool(a.volume) and a.volume == b.volume and not (a.issue and b.issue and a.issue != b.issue)


def _is_shortened(short: Citation, long: Citation) -> bool:
    """Whether a title is another cut off, or without its subtitle. Without an ellipsis, all else must agree."""
    title = short.title or ""
    if is_generic(title) or not letters_only(long.title).startswith(letters_only(title)) or years_differ(short, long):
        return False
    if is_truncated(title, short.text):
        return True
    is_whole_words = content_words(long.title or "")[: len(content_words(title))] == content_words(title)
    return is_whole_words and bool(short.venue and long.venue) and not venues_differ(short, long)


def _differences(a: Citation, b: Citation) -> int:
    return years_differ(a, b) + venues_differ(a, b) + pages_differ(a, b)


def _distance(citation: Citation, copies: Copies) -> tuple[bool, bool, int]:
    """The least is the likeliest."""
    first = copies[0]
    return (
        citation not in copies[:CANDIDATES],
        letters_only(citation.title) != letters_only(first.title),
        _differences(citation, first),
    )
