"""What the segmenter sees of each line beyond its tokens: boundaries, repeated markup and headings."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pubwatch import words
from pubwatch.lists.headings import Heading, heading_at, kinds_under, stacks
from pubwatch.models.layers import Floats, Ints
from pubwatch.page import Line, Page

TAGS = ("li", "tr", "td", "dt", "dd", "p", "div", "article", "blockquote", "details", "pre", "ul", "ol", "table")
CLASS_WORDS = (re.compile(r"\..*(pub|paper|cit|bib|ref|article)"), re.compile(r"\..*(news|post|talk|event|project)"))
BIBTEX_START = re.compile(r"(?i)(bibtex\W*)?@[a-z]+ ?\{")  # @article{li2020,
BIBTEX_FIELD = re.compile(r"@[a-zA-Z]+ ?\{|[\w-]+ ?= ?[{\"\w]|[^{]*[}\"],$|\}")  # title = {Tides},
TAG_BITS = len(TAGS) + len(CLASS_WORDS)
#: Kinds of heading that the model tells apart.
KINDS = (
    words.LIST_KINDS,
    {"research", "projects"},
    {"progress"},
    {"talks"},
    {"news", "media"},
    {"references"},
    {"people"},
    {"grants", "awards", "teaching", "patents", "software", "service", "career", "contact"},
)


@dataclass(frozen=True, slots=True)
class Layout:
    features: Floats
    headings: list[Heading | None]
    bibtex: NDArray[np.bool_]  # the lines of BibTeX entries, which `stated` reads
    boundaries: Ints  # the strength of the boundary before each line
    alike: Ints  # a number shared by the lines of the same markup
    sections: Ints  # a number shared by the lines under the same keyword heading
    above: Ints  # the line of the nearest heading above each line


def lay_out(page: Page) -> Layout:
    lines = page.lines
    headings = [heading_at(lines, number) for number in range(len(lines))]
    above = stacks(headings)
    depths = np.array([len(line.path) for line in lines])
    shared = np.array([0, *map(Line.shared_depth, lines, lines[1:])])
    breaks = np.array([min(line.breaks, 3) for line in lines])
    opened, closed = depths - shared, np.roll(depths, 1) - shared
    ruled, pictured = np.array([(line.ruled, line.pictured) for line in lines]).T
    boundaries = -8 * shared + 2 * (opened + closed > 0) + breaks + 2 * ruled
    starts = np.minimum(opened, 3).tolist()
    alike = _number(
        (line.tags[-3:], line.runs[0].style, line.runs[0].mark, not line.runs[0].href, start, min(line.breaks, 2))
        for line, start in zip(lines, starts, strict=True)
    )
    sections = _number(next((h.line for h in reversed(stack) if h.kinds), None) for stack in above)
    blocks = _number(line.path[: depth + 1] for line, depth in zip(lines, shared.tolist(), strict=True))
    nearest = np.array([stack[-1].line if stack else 0 for stack in above])
    bibtex = np.array(list(_in_bibtex(lines)))
    levels = np.array([line.heading for line in lines])
    counts = [np.bincount(n)[n] for n in (alike, sections, blocks, _number(line.text for line in lines))]
    counts += [np.array([len(line.text) for line in lines]), np.arange(len(lines)) - nearest, np.array(len(lines))]
    columns = [
        *(amount > least for amount in (opened, closed, breaks) for least in range(3)),
        *(np.sign(boundaries - np.roll(boundaries, shift)) for shift in (-3, -2, -1, 1, 2, 3)),
        *(alike == np.roll(alike, shift) for shift in (-4, -3, -2, -1, 1, 2, 3, 4)),
        *(np.log1p(count) / 3 for count in counts),
        *(levels > least for least in (0, 2, 3)),
        bibtex,
        ruled,
        pictured,
        np.array([heading is not None for heading in headings]),
        np.array([heading is not None and heading.is_date for heading in headings]),
        np.array([bool(stack) and stack[-1].is_date for stack in above]),
        np.array([bool(stack) and bool(stack[-1].kinds) for stack in above]),
    ]
    title_kinds = _kind_bits(words.kinds_in("heading", page.title))
    features = [
        np.stack(np.broadcast_arrays(*columns), axis=1),
        _bits([_tag_bits(line.tags[depth:]) for line, depth in zip(lines, shared.tolist(), strict=True)], TAG_BITS),
        _bits([_tag_bits(line.tags[-3:]) for line in lines], TAG_BITS),
        _bits([_kind_bits(heading.kinds) if heading else 0 for heading in headings], len(KINDS)),
        _bits([_kind_bits(kinds_under(stack)) for stack in above], len(KINDS)),
        _bits([title_kinds] * len(lines), len(KINDS)),
    ]
    return Layout(np.hstack(features, dtype=np.float32), headings, bibtex, boundaries, alike, sections, nearest)


def _in_bibtex(lines: Sequence[Line]) -> Iterator[bool]:
    is_inside = False
    for line in lines:
        is_inside = bool((BIBTEX_FIELD if is_inside else BIBTEX_START).match(line.text))
        yield is_inside


def _number(keys: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _bits(values: Sequence[int], count: int) -> Ints:
    bits: Ints = np.array(values)[:, None] >> np.arange(count) & 1
    return bits


@lru_cache(maxsize=4096)
def _tag_bits(tags: tuple[str, ...]) -> int:
    names = {tag.partition(".")[0] for tag in tags}
    found = [tag in names for tag in TAGS] + [any(map(pattern.search, tags)) for pattern in CLASS_WORDS]
    return sum(bit << place for place, bit in enumerate(found))


@lru_cache(maxsize=1024)
def _kind_bits(kinds: frozenset[str]) -> int:
    return sum(1 << place for place, group in enumerate(KINDS) if kinds & group)
