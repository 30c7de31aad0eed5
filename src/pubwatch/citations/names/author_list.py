"""Parses a list of authors as a person types it: one on each line, or parted by commas, semicolons or "and"."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from pubwatch.citations.names.cjk import is_cjk
from pubwatch.citations.names.initials import are_initials
from pubwatch.text.words import find_kinds, keywords

SEMICOLON = re.compile("[;；、，]")


class AuthorList(NamedTuple):
    names: tuple[str, ...]
    #: The list is cut short, as by "et al.".
    et_al: bool


def parse_authors(text: str, known: Collection[str] = ()) -> AuthorList:
    """Split typed text into names. A line that is among the `known` names is not split again."""
    names: list[str] = []
    et_al, known = False, set(known)
    for line in (" ".join(line.split()) for line in text.splitlines()):
        if line in known:
            names.append(line)
            continue
        rest = _strip_et_al(line)
        et_al |= rest != line
        names += (name for piece in SEMICOLON.split(rest) for name in _split_piece(piece.strip(" ,")))
    return AuthorList(tuple(name for name in names if any(map(str.isalpha, name))), et_al)


def _strip_et_al(line: str) -> str:
    bare = line.rstrip(" .,;")
    for ending in sorted(keywords("name", "et_al"), key=len, reverse=True):
        rest, last = bare[: -len(ending)], bare[-len(ending) :]
        # A capital alone, as in "Anna U. A.", is an initial.
        if ending in (last, last[:1].lower() + last[1:]) and not rest[-1:].isalpha():
            return rest
    return line


def _split_piece(piece: str) -> list[str]:
    groups = [[part.strip() for part in group.split(",") if part.strip()] for group in _split_at_and(piece)]
    if not (groups := [parts for parts in groups if parts]):
        return []
    first = groups[0][0]
    # "Food and Agriculture Organization" is one author, but "Mei Li and the Ice Consortium" are two.
    if _is_organisation(piece) and (_is_organisation(first) or (" " not in first and "." not in piece)):
        return [piece]
    return [name for parts in groups for name in _join_inverted(parts)]


def _split_at_and(piece: str) -> Iterator[str]:
    words, start, conjunctions = piece.split(), 0, keywords("name", "and")
    for at, word in enumerate(words):
        is_in_name = len(word) == 1 and word.isalpha() and min(at - start, len(words) - at - 1) < 2  # "Ortega y Gasset"
        if word in conjunctions and not is_in_name:
            yield " ".join(words[start:at])
            start = at + 1
    yield " ".join(words[start:])


def _join_inverted(parts: list[str]) -> list[str]:
    """Join the parts between commas that are one name: "Li, Mei", "Berg, N. K." and "Tom Rao, Jr."."""
    if len(parts) % 2 and all(
        _is_one_name(part) and not _are_initials(part) and not _is_suffix(part) for part in parts
    ):
        return parts  # family names alone
    names: list[list[str]] = []
    for part in parts:
        if names and (_is_suffix(part) or (len(names[-1]) == 1 and _is_inverted(names[-1][0], part))):
            names[-1].append(part)
        else:
            names.append([part])
    return [", ".join(name) for name in names]


def _is_inverted(family: str, given: str) -> bool:
    if is_cjk(family) or _is_organisation(given) or ("." in family and not _are_initials(given)):
        return False
    return _are_initials(given) or _is_one_name(family) or _is_one_name(given)


def _is_one_name(part: str) -> bool:
    """Return whether it is one word, apart from particles such as "van der"."""
    leading = part.split()[:-1]
    has_initials = bool(leading) and not part.isupper() and any(map(are_initials, part.split()))  # "LE Marsh", "Das A"
    return (
        all(word.lower() in keywords("name", "particles") for word in leading) and "." not in part and not has_initials
    )


def _are_initials(part: str) -> bool:
    return all(map(are_initials, part.split()))


def _is_suffix(part: str) -> bool:
    return part.lower().rstrip(".") in keywords("name", "suffixes")


def _is_organisation(text: str) -> bool:
    return "organisations" in find_kinds("name", text)
