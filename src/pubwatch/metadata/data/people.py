"""Reads the authors of a record: one string, a list of names or objects, or ids into another table."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from pubwatch.citations.names.cjk import is_cjk
from pubwatch.metadata.data.keys import field_of
from pubwatch.metadata.data.values import MAX_NESTING, plain_text, unwrap
from pubwatch.text import words

INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?[ -]?){1,4}")
#: Marks of affiliation and contribution, "(Corresponding author)", DBLP's "0001", and dots for omitted names.
MARKS = re.compile(r"[*∗†‡§¶#^✉⋆★¹²³⁴⁵…]+|\.{3,}| 0\d{3}\b|(?<=[^\W\d])\d(?:,\d)*\b|\([^()]* [^()]*\)")
RAISED = re.compile(r"(?i)<sup>[^<]*</sup>")
SEPARATOR = re.compile(r"[;；、，|·•]")
ID = re.compile(r"\d+|[a-z\d]+[_\d][\w-]*")


class People(NamedTuple):
    names: list[str]
    et_al: bool = False
    are_coauthors: bool = False


@cache
def _pattern(kind: str, template: str) -> re.Pattern[str]:
    listed = sorted((word for word in words.keywords("name", kind) if min(word) < words.UNSPACED), key=len)
    return re.compile(template.format("|".join(map(re.escape, reversed(listed)))))


def read_people(value: object, names_by_id: Mapping[str, str]) -> People:
    text = "; ".join(_texts(value, names_by_id)).strip()
    text, withs = _pattern("with", r"^\(?(?i:{})[: ]+(?=\w\w|\w\.)").subn("", text)
    text, cuts = _pattern("et_al", r"\b(?:{}|others)\b\.?").subn("", text.rstrip(")") if withs else text)
    names = [name for part in SEPARATOR.split(MARKS.sub("", text)) for name in _split(part)]
    return People([name for name in names if not ID.fullmatch(name)], bool(cuts), bool(withs))


def name_of(person: Mapping[str, object]) -> str:
    """Return the name in an object, whether it is whole or in parts."""
    parts = {field_of(key)[0] or key: value for key, value in person.items()}
    if family := plain_text(parts.get("family")):
        given = plain_text(parts.get("given") or parts.get("name"))
        particles = [plain_text(parts.get(key)) for key in ("middle", "dropping-particle", "non-dropping-particle")]
        ordered = [family, given] if is_cjk(family) else [given, *particles, family]
        return " ".join(filter(None, [*ordered, plain_text(parts.get("suffix"))]))
    return plain_text(parts.get("name"))


def _texts(value: object, names_by_id: Mapping[str, str], depth: int = 0) -> list[str]:
    if isinstance(value, dict):
        value = name_of(value) or unwrap(value)
        if isinstance(value, dict):  # {"id": 3}, or names with their homepages
            value = value.get("id") or [key for key in value if " " in key]
    if isinstance(value, list):
        return [text for each in value for text in _texts(each, names_by_id, depth + 1)] if depth < MAX_NESTING else []
    text = plain_text(RAISED.sub("", value) if isinstance(value, str) else value)
    ids = [part.strip() for part in text.split(",")]
    return [names_by_id[each] for each in ids] if all(each in names_by_id for each in ids) else [text] * bool(text)


def _split(text: str) -> list[str]:
    """Split at "and" and at commas, but not inside "Lima, A. B." or "de la Mar, Ana"."""
    text = text.strip()
    if text.endswith(",") and text.count(",") == 1 and "organisations" in words.find_kinds("name", text):
        return [text[:-1]]
    names: list[str] = []
    for chunk in _split_at_and(text):
        parts = [part for part in (part.strip() for part in chunk.split(",")) if any(map(str.isalnum, part))]
        if (
            len(parts) == 3
            and parts[1].lower().rstrip(".") in words.keywords("name", "suffixes")
            and " " not in parts[0]
        ):
            names.append(", ".join(parts))  # "King, Jr., Ben"
            continue
        if len(parts) % 2 == 0 and all(map(_is_family_name, parts[::2])):
            names += [f"{family}, {given}" for family, given in zip(parts[::2], parts[1::2], strict=True)]
            continue
        for at, part in enumerate(parts):
            is_initials = part.isupper() and INITIALS.fullmatch(part) and (len(part) < 3 or "." in part)
            is_given = len(parts) == 2 and " " not in part and max(part) < words.UNSPACED
            if at and (is_initials or is_given or part.lower().rstrip(".") in words.keywords("name", "suffixes")):
                names[-1] += f", {part}"
            else:
                names.append(part)
    return [name.removesuffix(".") if name[-4:-1].islower() and name[-4:-1].isalpha() else name for name in names]


def _split_at_and(text: str) -> list[str]:
    """A conjunction of one letter may be part of a name, as in "Ortega y Vega", so a whole name must follow it."""
    return _pattern("and", r"(?:^|\s)(?=\w\w|&|\w \S+ [A-Z])(?:{}|AND)\s").split(text)


def _is_family_name(text: str) -> bool:
    rest = [word for word in text.split() if word.lower() not in words.keywords("name", "particles")]
    return len(rest) == 1 and (max(text) < words.UNSPACED or len(text) == 1)


def looks_like_names(text: str) -> bool:
    """Return whether a text is a row of two or more people's names."""
    if len(text) > 1000 or any(map(str.isdigit, text)) or words.find_matches("cue", text):
        return False
    people = read_people(text, {})
    return len(people.names) + people.are_coauthors > 1 and all(map(_is_name, people.names))


def _is_name(name: str) -> bool:
    parts = [part for part in name.split() if part not in words.keywords("name", "particles")]
    is_topic = any(part.lower() in words.keywords("owner", "other") for part in parts)
    return 2 <= len(parts) <= 4 and all(part[0].isupper() for part in parts) and not is_topic
