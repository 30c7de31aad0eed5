"""Repairs the ends of the span that the tagger gives to a title."""

import re

from pubwatch.citations.parser.brackets import CLOSERS, OPENERS, balance
from pubwatch.citations.parser.editions import search_edition
from pubwatch.citations.parser.masking import tokens_between
from pubwatch.citations.parser.printed_names import may_have_keyword
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.venues import MAX_JOURNAL_TOKENS
from pubwatch.text import words

CLOSING_QUOTE = re.compile(r'[,.?!)]*[”"],?')
QUOTES = {"“": "”", '"': '"', "‘": "’"}
#: The start of a venue: ". In Proceedings", " in: Festschrift", "’ in Roe".
VENUE_START = re.compile(r"[.,] [Ii]n:? Proc(?:eedings\b|\.)|[.,] [Ii]n: |[’”],? in (?=[A-Z][\w-]+/)")
TYPE_CODE = re.compile(r"(?:[JMCDRNSPAZ]|EB|DB)(?:/OL)?")  # of GB/T 7714: "[J]"
BREAK = re.compile(r"[.,;:?!()\[\]“”\"|]")
MAX_ADDED_TOKENS, MAX_NOTE_TOKENS, MAX_NOTES, MAX_DATE_TOKENS = 12, 16, 3, 3


def repair_title(item: TaggedItem, span: range) -> range:
    if not span:
        return span
    span = _join_at_ampersand(item, _fit_to_quotes(item, span))
    if venue := VENUE_START.search(item.text(span)):
        span = tokens_between(item, item.starts[span.start], item.starts[span.start] + venue.start())
    span = balance(item, _end_at_question(item, span), may_grow=True)
    for _ in range(MAX_NOTES):
        if span == (span := _trim_note(item, span)):
            break
    return _trim_chapter(item, _trim_edition(item, span))


def words_before_legal(item: TaggedItem, span: range) -> range:
    """Return the words from the last comma to the volume, where law puts the title. Failing those, return `span`."""
    stop = min(numbers.start for _, numbers in item.spans)
    stop -= item.word(stop - 1).isdecimal()  # the year
    return (
        range(start, stop) if (start := next((at for at in reversed(range(stop)) if "," in item.gap(at)), 0)) else span
    )


def _fit_to_quotes(item: TaggedItem, span: range) -> range:
    """If the title opens with a quotation mark, end it at the closing mark."""
    opener = item.gap(span.start)[-1:]
    if opener not in QUOTES or QUOTES[opener] in item.gap(span.stop) or CLOSING_QUOTE.match(item.gap(span.stop)):
        return span
    if QUOTES[opener] in item.text(span):
        closed = (at for at in span[3:] if CLOSING_QUOTE.fullmatch(item.gap(at).rstrip(" (")) and "," in item.gap(at))
        return range(span.start, next(closed, span.stop))
    for at in range(span.stop, min(span.stop + MAX_ADDED_TOKENS, len(item.free))):
        if not item.free[at] or item.gap(at).strip() not in ("", ",", "&", ":", "-", "(", ")"):
            break
        if QUOTES[opener] in (gap := item.gap(at + 1)) and " " in gap.partition(QUOTES[opener])[2]:
            return range(span.start, at + 1)
    return span


def _join_at_ampersand(item: TaggedItem, span: range) -> range:
    """No field starts or ends at "&", so the words on its other side, up to any punctuation, are of the title."""
    start, stop = span.start, span.stop
    if item.gap(stop) == " & ":
        ends = range(stop + 1, min(stop + MAX_ADDED_TOKENS, len(item.free)) + 1)
        stop = next((at for at in ends if at == len(item.free) or _is_break(item, at)), stop)
    if item.gap(start) == " & " and item.best[start - 1] not in (Tag.NAME, Tag.NAME_START):
        starts = range(start - 1, max(start - MAX_ADDED_TOKENS, -1), -1)
        start = next((at for at in starts if not at or _is_break(item, at)), start)
    return range(start, stop) if all(item.free[start:stop]) else span


def _end_at_question(item: TaggedItem, span: range) -> range:
    """If a volume follows the title and nothing names the journal, the words after its last "?" or "!" do."""
    if Tag.VENUE_START in item.best or Tag.VOLUME not in item.best[span.stop : span.stop + MAX_DATE_TOKENS + 1]:
        return span
    start = next((at for at in reversed(span[1:][-MAX_JOURNAL_TOKENS:]) if item.gap(at) in ("? ", "! ")), None)
    if start is None or not all(
        item.word(at)[0].isupper() or len(item.words[at]) < 4 for at in range(start, span.stop)
    ):
        return span
    if item.gap(span.stop).startswith(("?", "!")) or not item.word(start)[0].isupper():
        return span
    item.retag(range(start, span.stop), Tag.VENUE_START, Tag.VENUE)
    return range(span.start, start)


def _is_break(item: TaggedItem, at: int) -> bool:
    return bool(item.restyled[at] or BREAK.search(item.gap(at)))


def _trim_note(item: TaggedItem, span: range) -> range:
    """Drop a final note in brackets, or a final "with" that introduces the authors."""
    if len(span) > 2 and item.word(span[-1]) == "with":
        return span[:-1]
    if set(CLOSERS).isdisjoint(item.gap(span.stop)):
        return span
    for at in reversed(span[1:][-MAX_NOTE_TOKENS:]):
        if any(mark in OPENERS for mark in item.gap(at)):
            note = item.text(range(at, span.stop))
            is_code = (
                item.gap(at).endswith(("[", "［")) and TYPE_CODE.fullmatch(note) and _is_closed_by_stop(item, span)
            )
            return range(span.start, at) if is_code or _is_note(note) else span
    return span


def _is_closed_by_stop(item: TaggedItem, span: range) -> bool:
    return item.gap(span.stop)[1:2] in (".", "．", "/")


def _is_note(text: str) -> bool:
    """Return whether text in brackets is like "Best Paper Award", "in press", "in Japanese", "2nd ed." or "PDF"."""
    details = words.find_matches("detail", text)
    if "award" in words.merge_kinds(details) or search_edition(text):
        return True
    if (statuses := words.find_matches("status", text)) and statuses[0][0] == 0:
        return True
    notes = [found for found in details if "note" in found[2]]
    notes += [found for found in words.find_matches("link", text) if found[2] & {"abstract", "fulltext", "bibtex"}]
    return any(end - start > 0.7 * len(text) for start, end, _ in notes)


def _trim_edition(item: TaggedItem, span: range) -> range:
    if not may_have_keyword(item, "detail", "edition"):
        return span
    text = item.text(span)
    if (found := search_edition(text)) and found.end() == len(text):
        return tokens_between(item, item.starts[span.start], item.starts[span.start] + found.start()) or span
    return span


def _trim_chapter(item: TaggedItem, span: range) -> range:
    """Drop "Chapter 7" from either end."""
    chapter = words.keywords("detail", "chapter")
    if item.vocabulary.isdisjoint(chapter):
        return span
    if len(span) > 2 and item.word(span[0]).lower() in chapter and item.word(span[1]).isdecimal():
        return span[2:] if item.gap(span[2]).strip() else span
    for at in span[1:][-3:]:
        if item.word(at).lower() in chapter and item.word(at + 1).isdecimal() and BREAK.search(item.gap(at)):
            return range(span.start, at)
    return span
