"""From the tagger's probabilities for each token to the stretches of text that are fields."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from pubwatch.citations.tagger import Tag
from pubwatch.citations.tokens import RUN_START, Tokens
from pubwatch.models.layers import Floats
from pubwatch.page import ICON
from pubwatch.words import UNSPACED

BRACKETS = dict(zip('([{（［【〈《「『“‘«»„"$', ')]}）］】〉》」』”’»«“"$', strict=True))
CLOSERS = frozenset(BRACKETS.values())
EDGE_MARKS = " ,;:.，、．。：；·•|/–—-"
OPENING_APOSTROPHE = re.compile(r"(?<!\w)[‘’]")
#: What it costs, in log-probability, for a field to start or end between two plain words, or inside one.
BETWEEN_WORDS, INSIDE_WORD = 2.5, 5.0
TAKEN = -1e3


class Mark(NamedTuple):
    """Where a field stands in a citation's `text`."""

    field: str  # the name of a field of `Citation`
    start: int
    end: int


def seams(tokens: Tokens) -> Floats:
    """For each token, the cost of a field's edge before it. Marks and changes of style make an edge free."""
    firsts = np.array([piece[0] for piece in tokens.pieces], "U1")
    is_word, is_spaced = (tokens.ids[:, 0] & 1).astype(bool), firsts == " "
    is_unspaced_script = np.array([piece[-1] for piece in tokens.pieces], "U1") >= UNSPACED
    joins = is_word | (firsts == "-")
    costs = np.where(is_spaced, BETWEEN_WORDS * ~is_unspaced_script, INSIDE_WORD) * (joins & np.roll(joins, 1))
    free: Floats = np.where(tokens.marks >> RUN_START & 1, 0, costs).astype(np.float32)
    return free


class Tagged:
    """An item's tokens with the probability of each tag. A token that one field has taken is closed to the rest."""

    def __init__(self, pieces: Sequence[str], chances: Floats, seams: Floats) -> None:
        self.pieces, self.chances = pieces, chances
        self.best: list[int] = chances.argmax(axis=1).tolist()
        self.free = np.ones(len(pieces), bool)
        self.seams = np.append(seams, np.float32(0))
        self.seams[0] = 0
        self.spans: list[tuple[str, range]] = []

    def text(self, span: range) -> str:
        return "".join(self.pieces[span.start : span.stop]).replace(ICON, "").strip()

    def piece(self, at: int) -> str:
        return self.pieces[at].strip() if 0 <= at < len(self.pieces) else ""

    def claim(self, field: str, span: range) -> None:
        self.free[span.start : span.stop] = False
        self.spans.append((field, span))

    def marks(self) -> tuple[Mark, ...]:
        pieces = [piece.replace(ICON, "") for piece in self.pieces]
        text = "".join(pieces)
        offsets = list(accumulate(map(len, pieces), initial=len(text.lstrip()) - len(text)))
        marks = (Mark(name, offsets[s.start] + (pieces[s.start][:1] == " "), offsets[s.stop]) for name, s in self.spans)
        return tuple(sorted(marks, key=lambda mark: mark.start))

    def likeliest(self, start: Tag, inside: Tag, *, also: Tag | None = None) -> tuple[range, float, float]:
        """The likeliest free span of a field, its log-odds against no such field, and its share among all spans."""
        begins, goes_on = self.chances[:, start], self.chances[:, inside]
        neither = np.log(1.0001 - begins - goes_on)
        if also is not None:
            goes_on = goes_on + self.chances[:, also]
        closed = np.where(self.free, neither, -TAKEN)
        sums = np.cumsum(np.log(goes_on + 0.1 * begins + 1e-6) - closed, dtype=float)
        openings = np.log(begins + 0.1 * self.chances[:, inside] + 1e-6) - closed - self.seams[:-1] - sums
        sums -= self.seams[1:]
        totals = np.maximum.accumulate(openings) + sums
        last = int(totals.argmax())
        share = np.exp(totals[last] - np.logaddexp.reduce(np.logaddexp.accumulate(openings) + sums))
        return range(int(openings[: last + 1].argmax()), last + 1), float(totals[last]), float(share)

    def stretches(self, tag: Tag) -> list[range]:
        """Each run of free tokens whose likeliest tag is `tag`, unbroken but for marks."""
        runs: list[range] = []
        for at in [at for at, best in enumerate(self.best) if best == tag and self.free[at]]:
            gap = self.pieces[runs[-1].stop : at] if runs else ["gap"]
            runs.append(range(at if any(piece[-1].isalnum() for piece in gap) else runs.pop().start, at + 1))
        return runs

    def phrase(self, span: range) -> str:
        """A span's text with the marks that belong to it, such as a closing "?" or ")", and without the others."""
        first, stop = span.start, span.stop
        text = self.text(span)
        for _ in range(4):
            before, after = self.piece(first - 1), self.piece(stop)
            is_attached = after in ("?", "!", "？", "！", "+") and self.pieces[stop][0] != " "
            if is_attached or (after in CLOSERS and _awaits(text, after)):
                stop += 1
            elif before in ("¿", "¡", "#") or (before in BRACKETS and _awaits(text[::-1], before, backwards=True)):
                first -= 1
            else:
                break
            text = self.text(range(first, stop))
        return _trimmed(text)


def _awaits(text: str, mark: str, *, backwards: bool = False) -> bool:
    """Whether `text` holds one half of a pair, of which `mark` is the other."""
    halves = [BRACKETS[mark]] if backwards else [opener for opener, closer in BRACKETS.items() if closer == mark]
    if mark in "‘’" and not OPENING_APOSTROPHE.search(text):
        return False
    return any(text.count(mark) % 2 if half == mark else text.count(half) > text.count(mark) for half in halves)


def _trimmed(text: str) -> str:
    text = text.strip(EDGE_MARKS)
    if text[:1] in BRACKETS and text[0] != "$":
        closer = BRACKETS[text[0]]
        if text.find(closer, 1) in (-1, len(text) - 1):
            return text[1:].removesuffix(closer).strip(EDGE_MARKS)
    last = text[-1:]
    if last in CLOSERS and last != "’" and not any(BRACKETS.get(mark) == last for mark in text[:-1]):
        return text[:-1].strip(EDGE_MARKS)
    return text
