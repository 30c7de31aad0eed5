"""The authors and editors of a tagged item, each name as printed."""

import re
from dataclasses import dataclass
from functools import cache

from pubwatch import words
from pubwatch.citations.spans import Tagged
from pubwatch.citations.tagger import Tag

#: Marks of equal contribution, correspondence or affiliation, and whatever else is no part of a name.
MARKS = re.compile(r"[*†‡#^∗§¶✉+○◯★☆♯\d]+|\(\W*\)")
EDGES = re.compile(r"^[\W_]+|[^\w.)）]+$")
#: A full stop that ends the list and not an initial: "Ana Lima." or "Lima AB."
FINAL_STOP = re.compile(r"(?:(?<=[^\W\d]{2})(?<![JS]r)|(?<=[^\W\d]) )\.+$")
INITIALS = re.compile(r"(?:[^\W\d_a-z][. -]*){1,4}")
CUT_SHORT = re.compile(r"\.\.\.|…|\d+ (?:more|other)")  # "Li, ... Sousa", "and 3 more authors"
BETWEEN_EDITORS = re.compile(r"[;、，・/]|,(?! ?(?:[A-Z]\.[ -]?)+(?:[,;(]|$|\w+ |&))|\s(?:and|und|et|&|y|e)\s")


@dataclass(frozen=True, slots=True)
class Authors:
    names: tuple[str, ...] = ()
    et_al: bool = False
    are_coauthors: bool = False  # they follow a word like "with"
    sureness: float = 1.0  # the probability of the least sure decision


def take_authors(item: Tagged) -> Authors:
    starts, inside, between = item.chances[:, Tag.NAME_START : Tag.BETWEEN_NAMES + 1].T * item.free
    named = (starts + inside).tolist()
    places = [at for at, piece in enumerate(item.pieces) if named[at] > 0.02 and piece[-1].isalpha()]
    region = _region(item, named, between.tolist()) if places else range(0)
    sureness = min((named[at] if at in region and named[at] > 0.5 else 1 - named[at] for at in places), default=1.0)
    places = [at for at in places if at in region and named[at] > 0.4]
    if not places:
        return Authors(sureness=sureness)
    spans, cut_sureness = _cut(item, places, (starts / (starts + inside + 1e-9)).tolist())
    spans = _mended(item, spans)
    for span in spans:
        item.claim("authors", span)
    names = tuple(name for span in spans if (name := _name(item, span)))
    first, stop = spans[0].start, spans[-1].stop
    before, after = item.text(range(max(0, first - 5), first))[-24:], item.text(range(stop, stop + 8))
    return Authors(
        names,
        et_al=bool(CUT_SHORT.search(item.text(range(first, stop + 4)))) or _starts_with(after, "et_al"),
        are_coauthors=_ends_with(before, "with") or _starts_with(after.removeprefix("氏").removeprefix("との"), "with"),
        sureness=min(sureness, cut_sureness),
    )


def take_editors(item: Tagged) -> tuple[str, ...]:
    stretches = item.stretches(Tag.EDITOR)
    if not stretches:
        return ()
    item.claim("editors", span := max(stretches, key=len))
    text = item.text(range(span.start, span.stop + (item.piece(span.stop) == ".")))
    for start, end, kinds in reversed(words.matches("name", text)):
        if kinds & {"editors", "et_al"} and not text[start:end].isupper():
            text = text[:start] + ";" + text[end:]
    names = (re.sub(r"(?i)^(in|von|by)\b\W*(?=.* )", "", _clean(part)) for part in BETWEEN_EDITORS.split(text))
    return tuple(name for name in names if len(name) > 1)


def _region(item: Tagged, named: list[float], between: list[float]) -> range:
    """The one stretch that holds the authors. A name further off is an editor's, a host's or a reviewer's."""
    best, best_total, start, total = range(0), 0.0, 0, 0.0
    for at, piece in enumerate(item.pieces):
        if total <= 0:
            start, total = at, 0
        if not item.free[at]:
            total = 0
        elif piece[-1].isalpha() and between[at] < 0.5:
            total += 2 * named[at] - 1 if named[at] > 0.1 else -max(0.8, total / 2)
        if total > best_total:
            best, best_total = range(start, at + 1), total
    return best


def _cut(item: Tagged, places: list[int], starts: list[float]) -> tuple[list[range], float]:
    """The words at `places` grouped into names, going by the tags of each word and of the marks before it."""
    spans, sureness = [range(places[0], places[0] + 1)], 1.0
    has_semicolons = "".join(item.pieces[places[0] : places[-1]]).count(";") > 1
    for at in places[1:]:
        chance, gap = starts[at], "".join(item.pieces[spans[-1].stop : at])
        if ";" in gap or any(map(str.isalpha, gap)):
            chance = 0.5 + chance / 2 if ";" in gap or len(gap.split()) > 1 else 0.3 + 0.7 * chance
        elif "," in gap:
            comma = next(n for n in range(spans[-1].stop, at) if item.pieces[n][-1] in ",") if len(gap) < 9 else at
            chance = (chance + 1 - float(item.chances[comma, Tag.NAME])) / 2 if comma < at else 1
            chance *= 0.5 if has_semicolons and "," not in item.text(spans[-1]) and "." not in gap else 1
        sureness = min(sureness, max(chance, 1 - chance))
        spans.append(range(at if chance > 0.5 else spans.pop().start, at + 1))
    return spans, sureness


def _mended(item: Tagged, spans: list[range]) -> list[range]:
    """Initials alone are no name, and in a list whose names hold no comma, "Wei G, Cui K" is two."""
    mended: list[range] = []
    texts = [item.text(span) for span in spans]
    is_commaless = 2 * sum("," in text for text in texts) < len(texts)
    for span, text in zip(spans, texts, strict=True):
        halves = text.split(",")
        if mended and text.isupper() and INITIALS.fullmatch(text) and "," not in item.text(mended[-1]):
            mended[-1] = range(mended[-1].start, span.stop) if span.start - mended[-1].stop < 2 else mended[-1]
        elif is_commaless and len(halves) == 2 and all(" " in half.strip() and "." not in half for half in halves):
            comma = next((at for at in span if item.piece(at) == ","), span.stop - 1)
            mended += [range(span.start, comma), range(comma + 1, span.stop)]
        else:
            mended.append(span)
    return [span for span in mended if span]


def _name(item: Tagged, span: range) -> str:
    text, after = item.text(span), item.piece(span.stop)
    if after == "." or (after == ")" and "(" in text):
        text += after
    name = _clean(text)
    return name if sum(map(str.isalpha, name)) > 1 and name.lower() not in _not_names() else ""


def _clean(text: str) -> str:
    if MARKS.search(text) and "organisations" not in words.kinds_in("name", text):
        text = MARKS.sub("", text)
    first, _, rest = text.strip().partition(" ")
    if " " in rest and first.istitle() and first.lower().rstrip(".") in words.keywords("name", "honorifics"):
        text = rest
    return FINAL_STOP.sub("", EDGES.sub("", " ".join(text.split())))


def _starts_with(text: str, kind: str) -> bool:
    text = EDGES.sub("", text)
    return any(start == 0 and kind in kinds for start, _, kinds in words.matches("name", text))


def _ends_with(text: str, kind: str) -> bool:
    text = text.rstrip(" :：.*")
    return any(end == len(text) and kind in kinds for _, end, kinds in words.matches("name", text))


@cache
def _not_names() -> frozenset[str]:
    return words.keywords("name", "and") | words.keywords("name", "et_al") | words.keywords("name", "with")
