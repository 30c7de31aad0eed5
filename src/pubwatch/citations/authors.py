"""The authors of a tagged item, each name as printed."""

import re

import numpy as np

from pubwatch import words
from pubwatch.citations.spans import Tagged
from pubwatch.citations.tagger import Tag

#: Marks of equal contribution, correspondence or affiliation, and whatever else is no part of a name.
MARKS = re.compile(r"[*†‡#^∗§¶✉+○◯★☆♯\d]+|\(\W*\)")
EDGES = re.compile(r"^[\W_]+|[^\w.)]+$")
#: A full stop that ends the list and not an initial: "Ana Lima." or "Lima AB."
FINAL_STOP = re.compile(r"(?:(?<=[^\W\d]{2})(?<![JS]r)|(?<=[^\W\d]) )\.+$")


def take_authors(item: Tagged) -> tuple[str, ...]:
    chances = item.chances
    is_name = (chances[:, Tag.NAME_START] + chances[:, Tag.NAME] > 0.5) & item.free
    is_start = chances[:, Tag.NAME_START] > chances[:, Tag.NAME]
    spans: list[range] = []
    for at in np.flatnonzero(is_name).tolist():
        goes_on = spans and not is_start[at] and at - spans[-1].stop <= 2 and item.free[spans[-1].stop : at].all()
        spans.append(range(spans.pop().start if goes_on else at, at + 1))
    item.free &= ~is_name
    names = (_name(item, span) for span in spans)
    return tuple(name for name in names if sum(map(str.isalpha, name)) > 1 and name.lower() not in _not_names())


def _name(item: Tagged, span: range) -> str:
    text = item.text(span)
    if item.pieces[span.stop : span.stop + 1] in (["."], [")"]) and (item.pieces[span.stop] == "." or "(" in text):
        text += item.pieces[span.stop]
    if "organisations" not in words.kinds_in("name", text):
        text = MARKS.sub("", text)
    return FINAL_STOP.sub("", EDGES.sub("", " ".join(text.split())))


def _not_names() -> frozenset[str]:
    return words.keywords("name", "and") | words.keywords("name", "et_al") | words.keywords("name", "with")
