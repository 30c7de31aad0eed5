"""From the tagger's probabilities for each token to the stretches of text that are fields."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pubwatch.citations.tagger import Tag
from pubwatch.models.layers import Floats
from pubwatch.page import ICON

BRACKETS = dict(zip('([{（［【〈《「『“‘«»„"$', ')]}）］】〉》」』”’»«“"$', strict=True))
EDGE_MARKS = " ,;:.，、．。：；·•|/–—-"
SURE = 1 - 1e-4


class Mark(NamedTuple):
    """Where a field stands in a citation's `text`."""

    field: str  # the name of a field of `Citation`
    start: int
    end: int


class Tagged:
    """An item's tokens with the probability of each tag. A token that one field has taken is closed to the rest."""

    def __init__(self, pieces: Sequence[str], chances: Floats) -> None:
        self.pieces, self.chances = pieces, chances
        self.free = np.ones(len(pieces), bool)

    def text(self, span: range) -> str:
        return "".join(self.pieces[span.start : span.stop]).replace(ICON, "").strip()

    def take(self, start: Tag, inside: Sequence[Tag], *, required: bool = False) -> range | None:
        """The likeliest span that begins with `start` and goes on with `inside`, if it is likelier than none."""
        begins, goes_on = self.chances[:, start], self.chances[:, inside].sum(axis=1)
        neither = np.log(1 - np.minimum(begins + self.chances[:, inside[0]], SURE))
        begins = np.where(self.free, np.log(begins + 0.1 * self.chances[:, inside[0]] + 1e-6) - neither, -1e3)
        goes_on = np.where(
            self.free, np.log(np.minimum(goes_on + 0.1 * self.chances[:, start], 1) + 1e-6) - neither, -1e3
        )
        sums = np.cumsum(goes_on, dtype=float)
        totals = np.maximum.accumulate(begins - sums) + sums
        last = int(totals.argmax())
        if totals[last] < (-100 if required else 0):
            return None
        span = range(int((begins - sums)[: last + 1].argmax()), last + 1)
        self.free[span.start : span.stop] = False
        return span

    def stretches(self, tag: Tag) -> list[range]:
        """Each unbroken run of free tokens whose likeliest tag is `tag`."""
        chosen = np.flatnonzero((self.chances.argmax(axis=1) == tag) & self.free).tolist()
        runs: list[range] = []
        for at in chosen:
            runs.append(range(runs.pop().start if runs and runs[-1].stop == at else at, at + 1))
        return runs

    def phrase(self, span: range) -> str:
        """A span's text with the marks that belong to it, such as a closing "?" or ")", and without the others."""
        first, stop = span.start, span.stop
        text = self.text(span)
        for _ in range(4):
            before = self.pieces[first - 1].strip() if first else ""
            after = self.pieces[stop].strip() if stop < len(self.pieces) else ""
            if after and ((after in "?!？！+" and self.pieces[stop][0] != " ") or _awaits(text, after)):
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
    if mark in "‘’" and not re.search(r"(?<!\w)[‘’]", text):  # only apostrophes
        return False
    return any(text.count(mark) % 2 if half == mark else text.count(half) > text.count(mark) for half in halves)


def _trimmed(text: str) -> str:
    text = text.strip(EDGE_MARKS)
    if text[:1] in BRACKETS and text[0] != "$":
        closer = BRACKETS[text[0]]
        if text.find(closer, 1) in (-1, len(text) - 1):
            return text[1:].removesuffix(closer).strip(EDGE_MARKS)
    for opener, closer in BRACKETS.items():
        if text.endswith(closer) and closer != "’" and opener not in text[:-1]:
            return text[:-1].strip(EDGE_MARKS)
    return text
