"""Extracts the venue and the publisher of a tagged item."""

import re
from functools import lru_cache

from pubwatch.citations.parser.brackets import balance
from pubwatch.citations.parser.masking import tokens_between
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.text import words

ABBREVIATED = re.compile(r"\. ?\w{1,6}$")  # "J. Chem. Phys" has lost its last full stop
PREPRINT_SERVER = re.compile(r"\b[A-Za-z]*[rR][xX]iv\b(?![./])")
CODE_GAPS = ("", "-", "–", "/", ".")
#: The lowest log-odds at which a venue is kept. It is negative because a doubtful venue is better than none.
MIN_VENUE_LOG_ODDS = -1.5
MAX_JOURNAL_TOKENS, MAX_ABBREVIATION_LENGTH = 10, 10


def take_venue(item: TaggedItem) -> str | None:
    span, odds, _ = item.likeliest_span(Tag.VENUE_START, Tag.VENUE, Tag.YEAR)
    while len(span) > 1 and item.best[span[-1]] == Tag.YEAR:
        span = span[:-1]
    journal = _words_before_volume(item)
    if odds < MIN_VENUE_LOG_ODDS or _is_part_of_abbreviation(item, span, journal):
        span = journal
    elif PREPRINT_SERVER.match(item.text(span)):
        span = journal or _other_venue(item, span) or span
    span = balance(item, _trim_code(item, _trim_status(item, span)), may_grow=False)
    if not any(map(str.isalpha, venue := item.phrase(span))):
        return None
    item.claim("venue", span)
    return venue + "." if item.gap(span.stop).startswith(".") and ABBREVIATED.search(venue) else venue


def _words_before_volume(item: TaggedItem) -> range:
    """Return the free words that lead up to the volume, which name the journal whatever their tags."""
    volumes = [span for field, span in item.spans if field == "volume"] or item.runs_of(Tag.VOLUME)
    stop = start = volumes[0].start if volumes and Tag.PUBLISHER not in item.best else 0
    while start and item.free[start - 1] and item.word(start - 1).isalpha() and stop - start < MAX_JOURNAL_TOKENS:
        if item.best[start - 1] in (Tag.PUBLISHER, Tag.DATE, Tag.VOLUME):
            break
        start -= 1
        if item.gap(start).strip() not in ("", ".", "&", "-"):
            break
    return range(start, stop) if item.word(start)[:1].isupper() else range(0)


def _is_part_of_abbreviation(item: TaggedItem, span: range, journal: range) -> bool:
    """Return whether the tagger ended the venue at a full stop within a name like "J. Tidal Res."."""
    if not span or span.start not in journal or span[-1] not in journal or len(journal) < 2:
        return False
    return all(
        item.gap(at + 1).startswith(".") and item.word(at).istitle() and len(item.word(at)) <= MAX_ABBREVIATION_LENGTH
        for at in journal
        if at not in span
    )


def _other_venue(item: TaggedItem, server: range) -> range:
    """Return a journal or conference that the item names beside a preprint server."""
    item.free[server.start : server.stop] = bytes(len(server))
    span, odds, _ = item.likeliest_span(Tag.VENUE_START, Tag.VENUE)
    item.free[server.start : server.stop] = [True] * len(server)
    return span if odds > 0 and words.find_kinds("cue", item.text(span)) & {"article", "conference"} else range(0)


def _trim_status(item: TaggedItem, span: range) -> range:
    """Drop "Accepted at" from the start of a venue, or "in press" from its end."""
    text = item.text(span)
    for start, end, _ in _find_statuses(text):
        offset = item.starts[span.start]
        if not start:
            after = tokens_between(item, offset + end, offset + len(text)) if end < len(text) else range(0)
            return after[1:] if after and item.word(after.start).islower() else after
        if end == len(text):
            return tokens_between(item, offset, offset + start)
    return span


@lru_cache(maxsize=1024)
def _find_statuses(venue: str) -> list[tuple[int, int, frozenset[str]]]:
    return words.find_matches("status", venue)


def _trim_code(item: TaggedItem, span: range) -> range:
    """Drop the end of a report number from the start of a span, as the "07" of "TR-91-07, Harlow University"."""
    if not span or not span.start or item.gap(span.start) not in CODE_GAPS:
        return span
    start = next((at for at in span if item.gap(at) not in CODE_GAPS), span.start)
    return range(start, span.stop) if item.word(start - 1).isdecimal() and "," in item.gap(start) else span


def is_within(item: TaggedItem) -> bool:
    """Return whether "In" introduces the venue or its editors."""
    start = min((span.start for field, span in item.spans if field in ("venue", "editors")), default=0)
    return item.word(start - 1).lower() in words.keywords("detail", "within") and bool(item.free[start - 1])


def is_series(venue: str, publisher: str | None) -> bool:
    """Return whether a book's venue names its series: the publisher is plainly one, and the venue is not."""
    return " " in venue and "book" in words.find_kinds("cue", publisher or "") - words.find_kinds("cue", venue)


def take_publisher(item: TaggedItem) -> str | None:
    if not (runs_of := item.runs_of(Tag.PUBLISHER)):
        return None
    item.claim("publisher", span := balance(item, _trim_code(item, max(runs_of, key=len)), may_grow=False))
    publisher = item.phrase(span).rpartition(": ")[2]  # without its place
    is_link_text = "fulltext" in words.find_kinds("link", publisher)
    return publisher if sum(map(str.isalpha, publisher)) > 1 and not is_link_text else None


def find_server(text: str) -> str | None:
    """Return the name of a preprint server in the text."""
    return found[0] if (found := PREPRINT_SERVER.search(text)) else None
