"""Tells how well two names fit. It is strict, since a match credits somebody with a paper."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from pubwatch.citations.names import split_names
from pubwatch.citations.names.families import family_names
from pubwatch.identity.people import WORD, fold_word
from pubwatch.text import words
from pubwatch.text.titles import letters_only

#: Parts given names. A hyphen does not: "Wei-Ming" is one name.
GAP = re.compile(r"[\s.]+")


class Fit(IntEnum):
    NONE = 0
    #: "A. Lima" or "Ana Lima Costa" may be Ana Lima.
    POSSIBLE = 1
    #: "Lima, Ana" and "Ana B. Lima" are Ana Lima.
    PLAIN = 2


class _Parts(NamedTuple):
    #: The folded words of the family name, without particles.
    family: tuple[str, ...]
    #: The folded given names. An initial is one letter.
    given: tuple[str, ...]

    @property
    def is_full(self) -> bool:
        return bool(self.given) and len(self.given[0]) > 1


@lru_cache(maxsize=1 << 15)
def fit_names(a: str, b: str) -> Fit:
    if _are_unrelated(a, b):
        return Fit.NONE
    one, other = _split(a), _split(b)
    if not (one and other):
        return Fit.NONE
    if one.family[0] >= words.UNSPACED:
        return Fit.PLAIN if _joined(one) == _joined(other) else Fit.NONE
    fit = _fit_parts(one, other)
    if other.is_full:  # "Wang Wei" does not show which is the family name
        fit = max(fit, _fit_parts(one, _Parts(other.given, other.family)))
    if one.is_full:
        fit = max(fit, _fit_parts(_Parts(one.given, one.family), other))
    return fit


def is_spelled_alike(a: str, b: str) -> bool:
    """Return whether two names have the same parts, which may be initials: "Lima AB" and "A. B. Lima"."""
    return (parts := _split(a)) is not None and parts == _split(b)


def is_full_name(name: str) -> bool:
    return fit_names(name, name) == Fit.PLAIN


def _are_unrelated(a: str, b: str) -> bool:
    """Return whether no word of either name is found in the other. That is much quicker than splitting them."""
    one, other = ([fold_word(word) for word in WORD.findall(name) if len(word) > 1] for name in (a, b))
    if not (one and other and a.isascii() and b.isascii()):
        return False
    return not any(x in y or y in x for x in one for y in other)


def _fit_parts(a: _Parts, b: _Parts) -> Fit:
    if not (a.given and b.given):
        return Fit.NONE
    if "".join(a.family) != "".join(b.family):
        return Fit.POSSIBLE if _shortens(a, b) or _shortens(b, a) else Fit.NONE
    if a.is_full and b.is_full and "".join(a.given) == "".join(b.given):
        return Fit.PLAIN
    if not all(map(_may_abbreviate, a.given, b.given)):
        # "R. Anne Roy" may go by her second name.
        return Fit.POSSIBLE if any(x.is_full and y.given[1:] == x.given for x, y in ((a, b), (b, a))) else Fit.NONE
    if not (a.is_full and a.given[0] == b.given[0]):
        return Fit.POSSIBLE
    # In Chinese and Korean names, a second given word is no middle name: Wei Ming Wang is not Wei Wang.
    is_longer = any(len(word) > 1 for word in (*a.given[1:], *b.given[1:]))
    return Fit.POSSIBLE if is_longer and a.family[-1] in family_names("romanised") else Fit.PLAIN


def _may_abbreviate(a: str, b: str) -> bool:
    """Return whether one given name is the other, its initial, or its beginning, as "Chris" is of "Christopher"."""
    short, long = sorted((a, b), key=len)
    return short == long or (long.startswith(short) and (len(short) == 1 or len(short) > 3))


def _shortens(short: _Parts, long: _Parts) -> bool:
    """Return whether a name is the other with only one of two surnames: "J. García" and "Juan García López"."""
    surnames = (*long.given[1:], *long.family)
    return _may_abbreviate(short.given[0], long.given[0]) and set(short.family) <= {w for w in surnames if len(w) > 1}


def _joined(parts: _Parts) -> str:
    return "".join((*parts.family, *parts.given))


@lru_cache(maxsize=1 << 14)
def _split(printed: str) -> _Parts | None:
    names = split_names([printed])
    if not names or names[0].is_organisation:
        return None
    [name] = names
    if name.family >= words.UNSPACED:
        return _Parts((letters_only(name.family + name.given),), ())
    particles = words.keywords("name", "particles")
    family = WORD.findall(name.family)
    family = [word for word in family if word.lower() not in particles] or family
    given = [part for word in GAP.split(name.given) for part in _given_parts(word, is_shouted=printed.isupper())]
    parts = _Parts(tuple(filter(None, map(fold_word, family))), tuple(filter(None, map(fold_word, given))))
    return parts if parts.family else None


def _given_parts(word: str, *, is_shouted: bool) -> list[str]:
    """Part "MJ" and "J-L" into initials."""
    letters = [letter for letter in word if letter.isalpha()]
    are_initials = word.isupper() and len(letters) <= (2 if is_shouted else 3)
    return letters if are_initials else [word]
