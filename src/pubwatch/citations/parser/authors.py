"""The authors and editors of a tagged item, each name as printed."""

import re
from functools import cache, lru_cache
from operator import mul
from typing import NamedTuple

from pubwatch.citations.parser.spans import Tagged
from pubwatch.citations.parser.tagger import Tag
from pubwatch.text import words

#: Marks of equal contribution, correspondence or affiliation, and whatever else is no part of a name.
MARKS = re.compile(r"[*†‡#^∗§¶✉+○◯★☆♯\d\ufffc]+|\(\W*\)")
EDGES = re.compile(r"^[\W_]+|[^\w.)）]+$")
#: A full stop that ends the list and not an initial: "Ana Lima." or "Lima AB."
FINAL_STOP = re.compile(r"(?:(?<=[^\W\d]{2})(?<![JS]r)|(?<=[^\W\d]) )\.+$")
INITIALS = re.compile(r"(?:[^\W\d_a-z][. -]*){1,3}")
TWO_INVERTED = re.compile(r"[^,]+, (?:[A-Z]\.[ -]?)+(?=[^\W\d][^,.]+, [A-Z]\b)")  # "Xu, J. Miao, Q"
TWO_UPRIGHT = re.compile(
    r"[^,. ]+(?: [^,. ]+)+ ?,(?= *[^\W\d][^, ]* \w[^,]*$)|[가-힣]{3}, (?=[가-힣]{3}$)"
)  # "Wei G, Cui K"
UNSPACED_REST = re.compile(r"[ぁ-ん一-鿿]{1,2}(?=[,，、・:：.．;( ])")
CUT_SHORT = re.compile(r"\.\.\.|…|\d+ (?:more|other)")  # "Li, ... Sousa", "and 3 more authors"
BETWEEN_EDITORS = re.compile(r"[;、，・/]|,(?! ?(?:[A-Z]\.[ -]?)+(?:[,;(]|$|\w+ |&))|\s(?:and|und|et|&|y|e)\s")
START, INSIDE, BETWEEN = int(Tag.NAME_START), int(Tag.NAME), int(Tag.BETWEEN_NAMES)


class Authors(NamedTuple):
    names: tuple[str, ...] = ()
    et_al: bool = False
    are_coauthors: bool = False  # they come with a word like "with"
    sureness: float = 1.0  # the probability of the least sure decision


def take_authors(item: Tagged) -> Authors:
    named, source, starts = list(map(mul, item.either(START), item.free)), item.source, item.starts
    places = [at for at, chance in enumerate(named) if chance > 0.02 and source[starts[at]].isalpha()]
    region = _region(item, named, range(places[0], places[-1] + 1)) if places else range(0)
    sureness = min([named[at] if named[at] > 0.5 and at in region else 1 - named[at] for at in places], default=1.0)
    places = [at for at in places if at in region and named[at] > 0.4]
    if not places:
        return Authors(sureness=sureness)
    spans, cut_sureness = _cut(item, places)
    spans = _mended(item, spans)
    names = []
    for span in spans:
        item.claim("authors", span)
        end = item.ends[span.stop - 1]
        if name := _name(source[starts[span.start] : end], source[end] if source[end] in ".)" else ""):
            names.append(name)
    after = places[-1] + 1
    is_followed = after < len(named) and item.free[after] and item.best[after] != Tag.YEAR
    following = _first_kinds(item.after(places[-1], 16)) if is_followed else frozenset()
    return Authors(
        tuple(names),
        et_al="et_al" in following or bool(CUT_SHORT.search(item.text(range(places[0], places[-1] + 4)))),
        are_coauthors=("with" in following and item.word(places[-1]) >= words.UNSPACED)
        or _follow_with(item, places[0]),
        sureness=min(sureness, cut_sureness),
    )


def take_editors(item: Tagged) -> tuple[str, ...]:
    stretches = item.stretches(Tag.EDITOR)
    if not stretches:
        return ()
    item.claim("editors", span := max(stretches, key=len))
    text = item.text(span) + "." * item.gap(span.stop).startswith(".")
    for start, end, kinds in reversed(words.matches("name", text)):
        if kinds & {"editors", "et_al"} and not text[start:end].isupper():
            text = text[:start] + ";" + text[end:]
    names = (re.sub(r"(?i)^(in|von|by)\b\W*(?=.* )", "", _name(part, "")) for part in BETWEEN_EDITORS.split(text))
    return tuple(name for name in names if name)


def _region(item: Tagged, named: list[float], within: range) -> range:
    """The one stretch that holds the authors. A name further off is an editor's, a host's or a reviewer's."""
    best, best_total, start, total = range(0), 0.0, 0, 0.0
    for at in within:
        if total <= 0:
            start, total = at, 0
        if not item.free[at]:
            total = 0
        elif named[at] > 0.1:
            total += 2 * named[at] - 1
        elif item.chance(at, BETWEEN) < 0.5 and len(item.word(at)) > 2:
            total -= max(0.8, total / 2)
        if total > best_total:
            best, best_total = range(start, at + 1), total
    return best


def _cut(item: Tagged, places: list[int]) -> tuple[list[range], float]:
    """The words at `places` grouped into names."""
    firsts, lasts, sureness = places[:1], places[:1], 1.0
    has_semicolons = item.text(range(places[0], places[-1] + 1)).count(";") > 1
    source, starts, ends, chance_of = item.source, item.starts, item.ends, item.chance
    for at in places[1:]:
        gap, begins = source[ends[lasts[-1]] : starts[at]], chance_of(at, START)
        chance = begins / (begins + chance_of(at, INSIDE))
        if ";" in gap or "&" in gap or (at > lasts[-1] + 1 and item.best[at - 1] == BETWEEN):
            chance = 1
        elif has_semicolons and gap == ", " and "," not in item.text(range(firsts[-1], at)):
            chance /= 2
        if 1 - sureness < chance < sureness:
            sureness = max(chance, 1 - chance)
        if chance > 0.5:
            firsts.append(at)
            lasts.append(at)
        lasts[-1] = at
    return [range(first, last + 1) for first, last in zip(firsts, lasts, strict=True)], sureness


def _mended(item: Tagged, spans: list[range]) -> list[range]:
    """Undo the cuts that leave no name, and make those that the rest of the list calls for."""
    mended: list[range] = []
    texts = [item.text(span) for span in spans]
    is_commaless = 2 * sum(["," in text for text in texts]) < len(texts)
    for span, text in zip(spans, texts, strict=True):
        if mended and text.isupper() and INITIALS.fullmatch(text) and ";" not in item.gap(span.start):
            if mended[-1].stop == span.start and "," not in item.text(mended[-1]):
                mended[-1] = range(mended[-1].start, span.stop)
        elif "," in text and (two := TWO_INVERTED.match(text) or (is_commaless and TWO_UPRIGHT.match(text))):
            second = next(at for at in span if item.starts[at] >= item.starts[span.start] + two.end())
            mended += [range(span.start, second), range(second, span.stop)]
        elif not mended or span.start >= mended[-1].stop:
            mended.append(range(span.start, _end_of_unspaced(item, span.stop)) if text >= words.UNSPACED else span)
    return mended


def _end_of_unspaced(item: Tagged, stop: int) -> int:
    """A name in ideographs runs on to the next mark, if that is near and no word like 他 or 編 comes first."""
    rest = UNSPACED_REST.match(item.source, item.ends[stop - 1])
    is_part = rest and all(item.free[stop : stop + len(rest[0])]) and not words.kinds_in("name", rest[0])
    return stop + len(rest[0]) if rest and is_part else stop


@lru_cache(maxsize=4096)
def _name(text: str, next_mark: str) -> str:
    """A name without honorifics and marks, or "" if nothing is left."""
    if next_mark == "." or (next_mark == ")" and "(" in text):
        text += next_mark
    if MARKS.search(text) and "organisations" not in words.kinds_in("name", text):
        text = MARKS.sub("", text)
    first, _, rest = text.strip().partition(" ")
    if " " in rest and first.istitle() and first.lower().rstrip(".") in words.keywords("name", "honorifics"):
        text = rest
    name = FINAL_STOP.sub("", EDGES.sub("", " ".join(text.split())))
    return name if sum(map(str.isalpha, name)) > 1 and name.lower() not in _not_names() else ""


@lru_cache(maxsize=1024)
def _first_kinds(text: str) -> frozenset[str]:
    """The kinds of the keyword that a text starts with."""
    found = words.matches("name", text.lstrip(" ,.*†#)(，、").removeprefix("氏").removeprefix("との"))
    return found[0][2] if found and found[0][0] == 0 else frozenset()


def _follow_with(item: Tagged, first: int) -> bool:
    before = item.before(first, 24).rstrip(" :：.*") if first and item.free[first - 1] else ""
    found = words.matches("name", before) if before else []
    return bool(found) and found[-1][1] == len(before) and "with" in found[-1][2]


@cache
def _not_names() -> frozenset[str]:
    return words.keywords("name", "and") | words.keywords("name", "et_al") | words.keywords("name", "with")
