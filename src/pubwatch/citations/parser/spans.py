"""Finds the spans of an item's fields from the tag probabilities of its tokens."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from math import exp, log
from typing import NamedTuple

import numpy as np

from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import Tokens
from pubwatch.inference.layers import Floats
from pubwatch.page import ICON
from pubwatch.text.words import UNSPACED

BRACKETS = dict(zip('([{（［【〈《「『“‘«»„"$', ')]}）］】〉》」』”’»«“"$', strict=True))
CLOSERS = frozenset(BRACKETS.values())
PAIRED = re.compile(f"[{re.escape(''.join({*BRACKETS, *CLOSERS}))}]")
EDGE_MARKS = " ,;:.，、．。：；،؛।۔·•|/–—-"
#: Marks that may close a field: "Why?", "CD4+", "Et alors ?".
ENDING = re.compile(r" ?[?!？！]+|[+%]+")
OPENING_APOSTROPHE = re.compile(r"(?<!\w)[‘’]")
#: The penalty, in log-probability, for starting or ending a field at a gap with no punctuation or change of style.
BOUNDARY_PENALTIES = {" ": 2.5, "": 5.0, "-": 5.0, "'": 5.0, "’": 5.0}
#: If every token is below the first probability or above the second, as in most items, the search is skipped.
NEGLIGIBLE, DECISIVE = 0.03, 0.8
#: The probability of a tag that a rule has set.
OVERRULED = 0.98
#: The fields that have one tag for their start and one for their rest. Each has a row that marks those two tags.
FIELD_STARTS = (Tag.TITLE_START, Tag.NAME_START, Tag.VENUE_START)
FIELD_TAGS = np.array([[tag in (start, start + 1) for tag in Tag] for start in FIELD_STARTS], np.float32)


class FieldPosition(NamedTuple):
    """Where a field stands in a citation's `text`."""

    field: str  # the name of a field of `Citation`
    start: int
    end: int


class ScoredSpan(NamedTuple):
    tokens: range
    odds: float  # log-odds against the item having no such field
    share: float  # its probability among all spans


class TaggedItem:
    """An item's tokens with their tag probabilities. Once a field claims a token, no other field can use it."""

    def __init__(self, tokens: Tokens, numbers: Sequence[int], probabilities: Floats) -> None:
        self.source = ""
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.restyled: list[int] = []
        self.features: list[int] = []  # the `Tokens.marks` of each token
        self.printed: list[str] = []  # each token
        for lines in _consecutive_ranges(numbers):
            first, stop = tokens.line_starts.item(lines.start), tokens.line_starts.item(lines.stop)
            start, end = tokens.line_offsets.item(lines.start), tokens.line_offsets.item(lines.stop)
            shift = len(self.source) - start
            self.starts += (tokens.starts[first:stop] + shift).tolist()
            self.ends += (tokens.ends[first:stop] + shift).tolist()
            self.restyled += tokens.run_starts[first:stop].tolist()
            self.features += tokens.marks[first:stop].tolist()
            self.printed += tokens.words[first:stop]
            self.source += tokens.text[start:end].replace("\n", " ")
        #: The tokens in lower case.
        self.words = list(map(str.lower, self.printed))
        self.vocabulary = frozenset(self.words)
        self.has_unspaced = not self.source.isascii() and max(self.words) >= UNSPACED
        self.probabilities = probabilities
        #: `probability(at, tag)` returns the probability of a tag on a token.
        self.probability: Callable[[int, int], float] = probabilities.item
        #: The likeliest tag of each token. Bytes are searched much more quickly than a list.
        self.best = bytearray(probabilities.argmax(1).tolist())
        self.free = bytearray([True]) * len(self.starts)
        self.spans: list[tuple[str, range]] = []
        self._in_fields: list[list[float]] = []

    def retag(self, span: range, first: int, rest: int | None = None) -> None:
        """Overrule the tagger: tag the first token of `span` as `first`, and the others as `rest` or else alike."""
        self._in_fields = []
        for at in span:
            self.best[at] = tag = first if rest is None or at == span.start else rest
            self.probabilities[at] *= 1 - OVERRULED
            self.probabilities[at, tag] += OVERRULED

    def rule_out(self, span: range, tag: int) -> None:
        """Give each token of `span` its likeliest tag but this one."""
        self._in_fields = []
        for at in span:
            row = self.probabilities[at]
            row[tag] = 0
            row += 1e-6
            row /= row.sum()
            self.best[at] = int(row.argmax())

    def token_at(self, offset: int) -> int:
        """Return the first token that starts at or after an offset in `source`."""
        return bisect_left(self.starts, offset)

    def field_probabilities(self, start: int) -> list[float]:
        """Return each token's probability of being in a field: the tag `start`, plus the tag that continues it."""
        self._in_fields = self._in_fields or FIELD_TAGS.dot(self.probabilities.T).tolist()
        return self._in_fields[FIELD_STARTS.index(start)]

    def min_probability(self, start: int, span: range) -> float:
        """Return the lowest of the `field_probabilities` within a span."""
        return min(self.field_probabilities(start)[span.start : span.stop], default=0)

    def text(self, span: range) -> str:
        """Return the text from the first token of `span` to its last."""
        ends = self.ends[span.start : span.stop]
        return self.source[self.starts[span.start] : ends[-1]] if ends else ""

    def word(self, at: int) -> str:
        return self.printed[at] if 0 <= at < len(self.printed) else ""

    def gap(self, at: int) -> str:
        """Return the punctuation and spaces before a token, or after the last one."""
        return self.source[self.ends[at - 1] if at else 0 : self.starts[at] if at < len(self.starts) else None]

    def before(self, at: int, length: int) -> str:
        return self.source[max(0, self.starts[at] - length) : self.starts[at]]

    def after(self, at: int, length: int) -> str:
        return self.source[self.ends[at] : self.ends[at] + length]

    def claim(self, field: str, span: range) -> None:
        self.free[span.start : span.stop] = bytes(len(span))
        self.spans.append((field, span))

    def unclaimed(self) -> str:
        parts, done = [], 0
        for start, stop in sorted([(span.start, span.stop) for _, span in self.spans]):
            parts.append(self.source[done : self.starts[start]])
            done = self.ends[stop - 1]
        return " ".join([*parts, self.source[done:]])

    def marks(self) -> tuple[FieldPosition, ...]:
        """Return the positions of the claimed fields in the item's text."""
        marks, source, starts, ends = [], self.source, self.starts, self.ends
        indent = len(shown := source.replace(ICON, "")) - len(shown.lstrip())
        for field, span in self.spans:
            start, end = starts[span.start], ends[span.stop - 1]
            if (after := source[end]) == ".":
                end += field == "authors" and end - starts[span.stop - 1] == 1  # an initial
            elif after == ")":
                end += "(" in source[start:end]
            if len(shown) < len(source):
                start, end = start - source.count(ICON, 0, start), end - source.count(ICON, 0, end)
            marks.append(FieldPosition(field, start - indent, end - indent))
        return tuple(sorted(marks, key=lambda mark: mark.start))

    def boundary_penalty(self, at: int) -> float:
        """Return the penalty for starting or ending a field just before a token."""
        if not 0 < at < len(self.starts):
            return 0
        source, end, start = self.source, self.ends[at - 1], self.starts[at]
        if (gap := source[end:start]) not in BOUNDARY_PENALTIES:
            return 0
        edges = source[end - 1] + source[start]
        if self.restyled[at]:
            return BOUNDARY_PENALTIES[" "] * (not gap and edges[1].isdigit() and edges.isascii())  # an exponent
        if not edges.isascii() and max(edges) >= UNSPACED:
            return BOUNDARY_PENALTIES[" "] * (not gap and edges.isalpha())
        return BOUNDARY_PENALTIES[gap] * (edges.isalpha() or gap != " ")

    def likeliest_span(self, start: int, inside: int, also: int | None = None) -> ScoredSpan:
        """Return the likeliest span of free tokens that starts with `start` and continues with `inside` or `also`."""
        in_field = self.field_probabilities(start)
        positions = [at for at, probability in enumerate(in_field) if probability > NEGLIGIBLE]
        if not positions:
            return ScoredSpan(range(0), -np.inf, 0)
        within = range(positions[0], positions[-1] + 1)
        lowest = min(in_field[within.start : within.stop])
        if lowest > DECISIVE and self.best[within.start] == start and all(self.free[within.start : within.stop]):
            has_clear_edges = not self.boundary_penalty(within.start) and not self.boundary_penalty(within.stop)
            if has_clear_edges and start not in self.best[within.start + 1 : within.stop]:
                return ScoredSpan(within, np.inf, lowest)
        return self._search(within, start, inside, also)

    def _search(self, within: range, start: int, inside: int, also: int | None) -> ScoredSpan:
        best, best_odds, total = range(0), -np.inf, 1e-300
        # The start and log-odds of the best span that reaches the current token, and the summed odds of all such spans.
        first, odds, running = 0, -np.inf, 0.0
        closing = self.boundary_penalty(within.start)
        for at, row in enumerate(self.probabilities[within.start : within.stop].tolist(), within.start):
            opening, closing = closing, self.boundary_penalty(at + 1)
            if not self.free[at]:
                odds, running = -np.inf, 0
                continue
            neither = 1.0001 - row[start] - row[inside]
            begins = (row[start] + 0.1 * row[inside] + 1e-6) / neither * exp(-opening)
            continues = (row[inside] + 0.1 * row[start] + (row[also] if also else 0) + 1e-6) / neither
            odds += log(continues)
            if odds <= (restart_odds := log(begins)):
                first, odds = at, restart_odds
            running = min(running * continues + begins, 1e300)
            total += running * exp(-closing)
            if odds - closing > best_odds:
                best, best_odds = range(first, at + 1), odds - closing
        return ScoredSpan(best, best_odds, exp(min(0, best_odds - log(total))))

    def runs_of(self, tag: int) -> list[range]:
        """Return each run of free tokens whose likeliest tag is `tag`."""
        if tag not in self.best:
            return []
        within = range(self.best.index(tag), self.best.rindex(tag) + 1)
        return _consecutive_ranges([at for at in within if self.best[at] == tag and self.free[at]])

    def phrase(self, span: range) -> str:
        """Return a span's text with the punctuation that belongs to it, such as a closing "?" or ")"."""
        if not span:
            return ""
        text, before, after = self.text(span), self.gap(span.start), self.gap(span.stop)
        if ending := ENDING.match(after):
            text, after = text + ending[0], after[ending.end() :]
        if PAIRED.search(text):
            for mark in PAIRED.finditer(after):
                if mark[0] in CLOSERS and _has_unmatched(text, mark[0]):
                    text = self.text(span) + self.gap(span.stop)[: len(self.gap(span.stop)) - len(after) + mark.end()]
            for at in reversed(range(len(before))):
                if before[at] in BRACKETS and _has_unmatched(text, before[at], backwards=True):
                    text, before = before[at:] + text, before[:at]
        if before.endswith(("¿", "¡", "#")):
            text = before[-1] + text
        return " ".join(text.replace(ICON, "").split()).strip(EDGE_MARKS)


def _consecutive_ranges(numbers: Sequence[int]) -> list[range]:
    runs: list[range] = []
    for number in numbers:
        runs.append(range(runs.pop().start if runs and runs[-1].stop == number else number, number + 1))
    return runs


def _has_unmatched(text: str, mark: str, *, backwards: bool = False) -> bool:
    """Return whether `text` has an unmatched bracket or quotation mark that `mark` would match."""
    halves = [BRACKETS[mark]] if backwards else [opener for opener, closer in BRACKETS.items() if closer == mark]
    if mark in "‘’" and not (re.search(r"’(?!\w)", text) if backwards else OPENING_APOSTROPHE.search(text)):
        return False
    return any(text.count(mark) % 2 if half == mark else text.count(half) > text.count(mark) for half in halves)
