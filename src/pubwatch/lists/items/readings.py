"""Keeps how each item of a list was read, so that the next scan need not parse an unchanged item again.

The readings are one compressed string, which costs nothing to load with a page that has not changed. They leave out
what the page's verdict already holds. Raise `EXTRACTOR_REVISION` when their format changes.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any, NamedTuple

from pubwatch.citations.citation import Citation, Resource
from pubwatch.lists.items.headings import Stack, keyword_heading, section_and_year
from pubwatch.lists.items.segmenter import ItemSpan
from pubwatch.lists.results import Item, Reading, Verdict
from pubwatch.page import ICON, Page
from pubwatch.page.memo import once_per_page

#: The text is in the page, and the owner is never part of a reading.
KEPT_FIELDS = tuple(field.name for field in fields(Citation) if field.name not in ("text", "owner"))
BLANK = Citation()


class KeptItem(NamedTuple):
    """One item's place and reading."""

    start: int
    stop: int
    #: These two are counted from `start`.
    cited: list[int]
    title_line: int
    confidence: float
    is_bare_title: bool
    headings_key: int
    dropped: str | None
    #: The page's verdict has a citation with this item's text.
    is_shown: bool
    #: The fields in which the reading differs from that citation, which metadata may have completed, or else from
    #: `BLANK`. None if the item must be parsed again, because it repeats the authors of the one above it.
    differences: dict[str, Any] | None

    def span(self, shift: int = 0) -> ItemSpan:
        """Return its span after it has moved down by `shift` lines."""
        start = self.start + shift
        lines, cited = range(start, self.stop + shift), tuple([start + offset for offset in self.cited])
        return ItemSpan(lines, cited, start + self.title_line, self.confidence, self.is_bare_title)


def keep_readings(page: Page, items: Iterable[Item], verdict: Verdict) -> str:
    """Return what to store with a list's verdict. It means something only beside that verdict."""
    readings = [item.reading for item in items if item.reading and item.lines]
    if not (readings and verdict.index) or page.is_document:
        return ""
    shown = _by_text(verdict)
    kept = [_pack(reading, shown.get(reading.citation.text)) for reading in readings]
    text = json.dumps([line_keys(page), kept], separators=(",", ":"), default=lambda link: [link.kind, link.url])
    return b64encode(zlib.compress(text.encode(), level=1)).decode()


class LastReadings:
    """A list's readings from its last scan, which must have been made by today's extractor."""

    def __init__(self, kept: str, verdict: Verdict) -> None:
        keys, items = json.loads(zlib.decompress(b64decode(kept)))
        self.line_keys: tuple[int, ...] = tuple(keys)
        self.items = list(map(KeptItem._make, items))
        self._shown = _by_text(verdict)
        self._by_content = {(self.line_keys[item.start : item.stop], item.headings_key): item for item in self.items}

    def recall(self, page: Page, span: ItemSpan, headings: Stack) -> Reading | None:
        """Return the reading of an item that had the same lines under the same headings."""
        start, key = span.lines.start, headings_key(headings)
        item = self._by_content.get((line_keys(page)[start : span.lines.stop], key))
        if not item or item.differences is None or item.cited != [number - start for number in span.cited]:
            return None
        text = " ".join([page.lines[number].text for number in span.cited]).replace(ICON, "").strip()
        if (citation := self._shown.get(text) if item.is_shown else Citation(text=text)) is None:
            return None
        if item.differences or citation.owner:
            citation = replace(citation, owner=None, **_from_json(item.differences))
        return Reading(span, key, citation, item.dropped)


@once_per_page
def line_keys(page: Page) -> tuple[int, ...]:
    """Return a checksum of each line's text, styles and links, and of the address that those are relative to."""
    seed = _checksum(f"{page.url} {page.base_url}")
    runs = ("".join(map("%s\0%d\0%s\0%s\0%s\0".__mod__, line.runs)) for line in page.lines)
    return tuple([_checksum(text, seed + line.heading) for line, text in zip(page.lines, runs, strict=True)])


@lru_cache(maxsize=256)
def headings_key(headings: Stack) -> int:
    """Return a checksum of all that an item's reading takes from the headings above it."""
    named = keyword_heading(headings)
    return _checksum(repr((*section_and_year(headings), named and (named.text, sorted(named.kinds)))))


def _pack(reading: Reading, shown: Citation | None) -> KeptItem:
    span, citation, start, base = reading.span, reading.citation, reading.span.lines.start, shown or BLANK
    names = KEPT_FIELDS if citation is not base else ()
    differences = {name: value for name in names if (value := getattr(citation, name)) != getattr(base, name)}
    return KeptItem(
        start,
        span.lines.stop,
        [number - start for number in span.cited],
        span.title_line - start,
        round(span.confidence, 4),
        span.is_bare_title,
        reading.headings_key,
        reading.dropped,
        shown is not None,
        None if reading.repeats_names else differences,
    )


def _from_json(differences: dict[str, Any]) -> dict[str, Any]:
    return {name: _to_tuple(name, value) if isinstance(value, list) else value for name, value in differences.items()}


def _to_tuple(name: str, values: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(Resource(*link) for link in values) if name == "links" else tuple(values)


def _by_text(verdict: Verdict) -> dict[str, Citation]:
    return {citation.text: citation for citation in verdict.citations}


def _checksum(text: str, seed: int = 0) -> int:
    return zlib.crc32(text.encode(errors="replace"), seed)
