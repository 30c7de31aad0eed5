"""Computes the segmenter's features for each line: boundaries, repeated markup and headings."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from pubwatch.inference.layers import Floats, Ints
from pubwatch.lists.items.headings import Heading, find_headings, group_by_headings, heading_stacks, section_kinds
from pubwatch.page import Line, Page
from pubwatch.text import words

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
#: Thresholds and line offsets. Each number gives one feature.
COUNT_THRESHOLDS, LEVEL_THRESHOLDS = np.array([0, 1, 2])[:, None], np.array([0, 2, 3])[:, None]
BOUNDARY_SHIFTS = np.array([-3, -2, -1, 1, 2, 3])[:, None]
MARKUP_SHIFTS = np.array([-4, -3, -2, -1, 1, 2, 3, 4])[:, None]


@dataclass(frozen=True, slots=True)
class Layout:
    features: Floats
    headings: list[Heading | None]
    bibtex: NDArray[np.bool_]  # the lines of BibTeX entries, which are parsed as metadata instead
    boundaries: Ints  # the strength of the boundary before each line
    shared_depths: Ints  # how many blocks enclose both each line and the one before it
    alike: Ints  # a number shared by the lines of the same markup
    sections: Ints  # a number shared by the lines under the same keyword heading
    above: Ints  # the line of the nearest heading above each line


def compute_layout(page: Page) -> Layout:
    lines, numbers = page.lines, np.arange(len(page.lines))
    texts, runs, paths, tags, *amounts = zip(*lines, strict=True)
    breaks, ruled, pictured, levels = np.array(amounts)
    headings = find_headings(lines)
    shares = [0, *map(Line.shared_depth, lines, lines[1:])]
    depths, shared = np.array([list(map(len, paths)), shares])
    opened, closed = depths - shared, depths[numbers - 1] - shared
    boundaries = -8 * shared + 2 * (opened + closed > 0) + np.minimum(breaks, 3) + 2 * ruled
    inner = [names[-3:] for names in tags]
    styles = [(first.style, first.mark, not first.href) for first in map(itemgetter(0), runs)]
    alike = _group_ids(zip(inner, styles, np.minimum(opened, 3).tolist(), np.minimum(breaks, 2).tolist(), strict=True))
    blocks = _group_ids([path[: depth + 1] for path, depth in zip(paths, shares, strict=True)])
    sections, nearest, under_date, under_keyword, kinds_above = _heading_features(headings)
    bibtex = np.array(list(_in_bibtex(texts)))
    counts = [np.bincount(n)[n] for n in (alike, sections, blocks, _group_ids(texts))]
    counts += [np.array(list(map(len, texts))), numbers - nearest, np.full(len(lines), len(lines))]
    own = np.zeros((3, len(lines)), int)
    for heading in filter(None, headings):
        own[:, heading.line] = True, heading.is_date, _kind_bits(heading.kinds)
    rows = [
        *(amount > COUNT_THRESHOLDS for amount in (opened, closed, breaks)),
        np.sign(boundaries - boundaries[(numbers - BOUNDARY_SHIFTS) % len(lines)]),
        alike == alike[(numbers - MARKUP_SHIFTS) % len(lines)],
        np.log1p(counts) / 3,
        levels > LEVEL_THRESHOLDS,
        np.array([bibtex, ruled, pictured, own[0], own[1], under_date, under_keyword]),
        _bits([_tag_bits(names[depth:]) for names, depth in zip(tags, shares, strict=True)], TAG_BITS),
        _bits(list(map(_tag_bits, inner)), TAG_BITS),
        _bits(own[2], len(KINDS)),
        _bits(kinds_above, len(KINDS)),
        _bits(np.full(len(lines), _kind_bits(words.find_kinds("heading", page.title))), len(KINDS)),
    ]
    features = np.ascontiguousarray(np.concatenate(rows, dtype=np.float32).T)
    return Layout(features, headings, bibtex, boundaries, shared, alike, sections, nearest)


def _heading_features(headings: Sequence[Heading | None]) -> Ints:
    """Return five rows with a value for each line.

    They are its section, the line of its nearest heading, whether that heading is a date, whether it has a keyword, and
    the kinds of the nearest heading that has one.
    """
    above, sizes = group_by_headings(heading_stacks(headings))
    sections = _group_ids([next((h.line for h in reversed(stack) if h.kinds), None) for stack in above])
    nearest = [(stack[-1].line, stack[-1].is_date, bool(stack[-1].kinds)) if stack else (0, 0, 0) for stack in above]
    kinds = [_kind_bits(section_kinds(stack)) for stack in above]
    return np.array([sections, *zip(*nearest, strict=True), kinds]).repeat(sizes, axis=1)


def _in_bibtex(texts: Sequence[str]) -> Iterator[bool]:
    is_inside = False
    for text in texts:
        is_inside = bool(BIBTEX_FIELD.match(text) if is_inside else "@" in text and BIBTEX_START.match(text))
        yield is_inside


def _group_ids(keys: Iterable[Hashable]) -> Ints:
    """Number the keys in order of first appearance. Equal keys get the same number."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _bits(values: Sequence[int] | Ints, count: int) -> Ints:
    bits: Ints = np.asarray(values) >> np.arange(count)[:, None] & 1
    return bits


@lru_cache(maxsize=4096)
def _tag_bits(tags: tuple[str, ...]) -> int:
    names = {tag.partition(".")[0] for tag in tags}
    found = [tag in names for tag in TAGS] + [any(map(pattern.search, tags)) for pattern in CLASS_WORDS]
    return sum(bit << place for place, bit in enumerate(found))


@lru_cache(maxsize=1024)
def _kind_bits(kinds: frozenset[str]) -> int:
    return sum(1 << place for place, group in enumerate(KINDS) if kinds & group)
