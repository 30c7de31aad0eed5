"""From the tagger's probabilities for each word to the stretches of text that are fields."""

import re
from collections.abc import Callable, Sequence
from math import exp, log
from operator import add, attrgetter
from typing import NamedTuple

import numpy as np

from pubwatch.citations.parser.tokens import Tokens
from pubwatch.inference.layers import Floats
from pubwatch.page import ICON
from pubwatch.text.words import UNSPACED

BRACKETS = dict(zip('([{（［【〈《「『“‘«»„"$', ')]}）］】〉》」』”’»«“"$', strict=True))
CLOSERS = frozenset(BRACKETS.values())
PAIRED = re.compile(f"[{re.escape(''.join({*BRACKETS, *CLOSERS}))}]")
EDGE_MARKS = " ,;:.，、．。：；·•|/–—-"
#: Marks that may close a field: "Why?", "CD4+", "Et alors ?".
ENDING = re.compile(r" ?[?!？！]+|[+%]+")
OPENING_APOSTROPHE = re.compile(r"(?<!\w)[‘’]")
#: What it costs, in log-probability, for a field to start or end at a gap that holds no mark and no change of style.
SEAMS = {" ": 2.5, "": 5.0, "-": 5.0, "'": 5.0, "’": 5.0}
#: Most items leave no doubt, with each word below the one probability or above the other. They need no search.
NEGLIGIBLE, DECISIVE = 0.03, 0.8
BY_START = attrgetter("start")


class Mark(NamedTuple):
    """Where a field stands in a citation's `text`."""

    field: str  # the name of a field of `Citation`
    start: int
    end: int


class Span(NamedTuple):
    tokens: range
    odds: float  # in logs, against the item having no such field
    share: float  # its probability among all spans


class Tagged:
    """An item's words with the probability of each tag. A word that one field has claimed is closed to the rest."""

    __slots__ = ("best", "chance", "chances", "ends", "free", "restyled", "source", "spans", "starts")

    def __init__(self, tokens: Tokens, numbers: Sequence[int], chances: Floats) -> None:
        self.source = ""
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.restyled: list[int] = []
        for lines in _unbroken(numbers):
            first, stop = tokens.line_starts.item(lines.start), tokens.line_starts.item(lines.stop)
            start, end = tokens.line_offsets.item(lines.start), tokens.line_offsets.item(lines.stop)
            shift = len(self.source) - start
            self.starts += (tokens.starts[first:stop] + shift).tolist()
            self.ends += (tokens.ends[first:stop] + shift).tolist()
            self.restyled += tokens.run_starts[first:stop].tolist()
            self.source += tokens.text[start:end].replace("\n", " ")
        self.chances = chances
        #: The probability of a tag on a word: `chance(at, tag)`.
        self.chance: Callable[[int, int], float] = chances.item
        self.best: list[int] = chances.argmax(1).tolist()
        self.free = [True] * len(self.starts)
        self.spans: list[tuple[str, range]] = []

    def either(self, start: int) -> list[float]:
        """For each word, the probability of a tag that starts a field or of the next, which continues it."""
        return list(map(add, self.chances[:, start].tolist(), self.chances[:, start + 1].tolist()))

    def weakest(self, start: int, span: range) -> float:
        """The least of those probabilities within a span."""
        return min(map(sum, self.chances[span.start : span.stop, start : start + 2].tolist()), default=0)

    def text(self, span: range) -> str:
        """From the first word of `span` to its last."""
        ends = self.ends[span.start : span.stop]
        return self.source[self.starts[span.start] : ends[-1]] if ends else ""

    def word(self, at: int) -> str:
        return self.source[self.starts[at] : self.ends[at]] if 0 <= at < len(self.starts) else ""

    def gap(self, at: int) -> str:
        """The marks and spaces before a word, or after the last one."""
        return self.source[self.ends[at - 1] if at else 0 : self.starts[at] if at < len(self.starts) else None]

    def before(self, at: int, length: int) -> str:
        return self.source[max(0, self.starts[at] - length) : self.starts[at]]

    def after(self, at: int, length: int) -> str:
        return self.source[self.ends[at] : self.ends[at] + length]

    def claim(self, field: str, span: range) -> None:
        self.free[span.start : span.stop] = [False] * len(span)
        self.spans.append((field, span))

    def unclaimed(self) -> str:
        parts, done = [], 0
        for start, stop in sorted([(span.start, span.stop) for _, span in self.spans]):
            parts.append(self.source[done : self.starts[start]])
            done = self.ends[stop - 1]
        return " ".join([*parts, self.source[done:]])

    def marks(self) -> tuple[Mark, ...]:
        """Where the claimed fields stand in the item's text."""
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
            marks.append(Mark(field, start - indent, end - indent))
        marks.sort(key=BY_START)
        return tuple(marks)

    def seam(self, at: int) -> float:
        if not 0 < at < len(self.starts):
            return 0
        source, end, start = self.source, self.ends[at - 1], self.starts[at]
        if (gap := source[end:start]) not in SEAMS:
            return 0
        edges = source[end - 1] + source[start]
        if self.restyled[at]:
            return SEAMS[" "] * (not gap and edges[1].isdigit() and edges.isascii())  # an exponent
        if not edges.isascii() and max(edges) >= UNSPACED:
            return SEAMS[" "] * (not gap and edges.isalpha())
        return SEAMS[gap] * (edges.isalpha() or gap != " ")

    def likeliest(self, start: int, inside: int, also: int | None = None) -> Span:
        """The likeliest span of free words that begins with the tag `start` and goes on with `inside` or `also`."""
        masses = self.either(start)
        places = [at for at, mass in enumerate(masses) if mass > NEGLIGIBLE]
        if not places:
            return Span(range(0), -np.inf, 0)
        within = range(places[0], places[-1] + 1)
        weakest = min(masses[within.start : within.stop])
        if weakest > DECISIVE and self.best[within.start] == start and all(self.free[within.start : within.stop]):
            is_seamless = not self.seam(within.start) and not self.seam(within.stop)
            if is_seamless and start not in self.best[within.start + 1 : within.stop]:
                return Span(within, np.inf, weakest)
        return self._search(within, start, inside, also)

    def _search(self, within: range, start: int, inside: int, also: int | None) -> Span:
        best, best_odds, total = range(0), -np.inf, 1e-300
        first, odds, running = 0, -np.inf, 0.0  # of the best span that reaches here, and the sum over all of them
        seam = self.seam(within.start)
        for at, row in enumerate(self.chances[within.start : within.stop].tolist(), within.start):
            opening, seam = seam, self.seam(at + 1)
            if not self.free[at]:
                odds, running = -np.inf, 0
                continue
            neither = 1.0001 - row[start] - row[inside]
            begins = (row[start] + 0.1 * row[inside] + 1e-6) / neither * exp(-opening)
            goes_on = (row[inside] + 0.1 * row[start] + (row[also] if also else 0) + 1e-6) / neither
            odds += log(goes_on)
            if odds <= (anew := log(begins)):
                first, odds = at, anew
            running = min(running * goes_on + begins, 1e300)
            total += running * exp(-seam)
            if odds - seam > best_odds:
                best, best_odds = range(first, at + 1), odds - seam
        return Span(best, best_odds, exp(min(0, best_odds - log(total))))

    def stretches(self, tag: int) -> list[range]:
        """Each run of free words whose likeliest tag is `tag`."""
        if tag not in self.best:
            return []
        return _unbroken([at for at, best in enumerate(self.best) if best == tag and self.free[at]])

    def phrase(self, span: range) -> str:
        """A span's text with the marks that belong to it, such as a closing "?" or ")"."""
        if not span:
            return ""
        text, before, after = self.text(span), self.gap(span.start), self.gap(span.stop)
        if ending := ENDING.match(after):
            text, after = text + ending[0], after[ending.end() :]
        if PAIRED.search(text):
            for mark in PAIRED.finditer(after):
                if mark[0] in CLOSERS and _awaits(text, mark[0]):
                    text = self.text(span) + self.gap(span.stop)[: len(self.gap(span.stop)) - len(after) + mark.end()]
            for at in reversed(range(len(before))):
                if before[at] in BRACKETS and _awaits(text, before[at], backwards=True):
                    text, before = before[at:] + text, before[:at]
        if before.endswith(("¿", "¡", "#")):
            text = before[-1] + text
        return " ".join(text.replace(ICON, "").split()).strip(EDGE_MARKS)


def _unbroken(numbers: Sequence[int]) -> list[range]:
    if numbers and numbers[-1] - numbers[0] == len(numbers) - 1:
        return [range(numbers[0], numbers[-1] + 1)]
    runs: list[range] = []
    for number in numbers:
        runs.append(range(runs.pop().start if runs and runs[-1].stop == number else number, number + 1))
    return runs


def _awaits(text: str, mark: str, *, backwards: bool = False) -> bool:
    """Whether `text` holds one half of a pair, of which `mark` is the other."""
    halves = [BRACKETS[mark]] if backwards else [opener for opener, closer in BRACKETS.items() if closer == mark]
    if mark in "‘’" and not (re.search(r"’(?!\w)", text) if backwards else OPENING_APOSTROPHE.search(text)):
        return False
    return any(text.count(mark) % 2 if half == mark else text.count(half) > text.count(mark) for half in halves)
