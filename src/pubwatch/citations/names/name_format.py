"""Infers how a list formats its names, which decides how to split the ambiguous ones."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pubwatch.citations.names.families import family_names, fold_name
from pubwatch.citations.names.initials import are_initials

#: One or two syllables, as in "xiaoming".
PINYIN = re.compile(r"(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])?[aeiou]{1,3}(?:ng?)?){1,2}")
#: "Иванов", "Ильина", "Покровский", "Шевченко".
RUSSIAN_FAMILY = re.compile(r".{2,}(?:[оеё]ва?|[иы]н|[сц]к(?:ий|ая)|[ен]ко)|.{2,}(?<![рлт])[иы]на")
PATRONYMIC = re.compile(r".+(?:[вь]ич|[ое]вна|ична)")


@dataclass(frozen=True, slots=True)
class NameFormat:
    #: Family names are in capitals, so "Jue WU" is not "Jue, W. U.".
    capitals: bool
    #: Given names are initials, so "J. Vaughan Reid" has no middle name.
    initials: bool
    #: Family names come first without a comma, so the family name of "Yang Song" is Yang.
    family_first: bool
    #: All initials follow their family names with a full stop, so "Riggs Garrett" beside "Bui M." is Riggs.
    inverted: bool

    @classmethod
    def infer(cls, names: Sequence[Sequence[str]]) -> "NameFormat":
        """Infer the format from the words of each name."""
        styles = Counter(_letter_style(words) for words in names if len(words) > 1)
        orders = Counter(_name_order(words) for words in names if len(words) == 2 and _letter_style(words) == "full")
        abbreviated = [words for words in names if "," in words or any(map(are_initials, words))]
        return cls(
            capitals=styles["capitals"] > styles["initials"],
            initials=styles["initials"] > styles["full"],
            family_first=orders["family first"] > orders["given first"],
            inverted=bool(abbreviated) and all(map(_ends_in_initials, abbreviated)),
        )


def is_russian_family_first(words: Sequence[str]) -> bool:
    """Return whether a Russian name starts with the family name, as in "Иванов Пётр Ильич" and "Иванова Анна"."""
    if len(words) == 3:
        return bool(PATRONYMIC.fullmatch(words[2])) and not PATRONYMIC.fullmatch(words[1])
    return len(words) == 2 and bool(RUSSIAN_FAMILY.fullmatch(words[0])) and not RUSSIAN_FAMILY.fullmatch(words[1])


def _ends_in_initials(words: Sequence[str]) -> bool:
    return "," not in words and not are_initials(words[0]) and are_initials(words[-1]) and words[-1].endswith(".")


def _letter_style(words: Sequence[str]) -> str:
    capitals = [word for word in words if word.isupper() and word.isalpha()]
    has_small_letters = not "".join(words).isupper()
    if has_small_letters and any(not are_initials(word) or _is_short_family(word, 3) for word in capitals):
        return "capitals"
    if any(_is_short_family(word, 2) for word in capitals):
        return "unclear"
    spelt = sum(not are_initials(word) and not word.islower() for word in words)
    if not any(map(are_initials, words)):
        return "full"
    return "initials" if spelt == 1 else "mixed"


def _is_short_family(word: str, letters: int) -> bool:
    return len(word) == letters and word.lower() in family_names("romanised")


def _name_order(words: Sequence[str]) -> str:
    first, last = (fold_name(word) in family_names("romanised") for word in words)
    if first and last:
        return "unclear"
    # A second word of one syllable may be a rare family name, as in "Wei Qu", so it is no evidence.
    is_given = len(fold_name(words[1])) > 5 and PINYIN.fullmatch(fold_name(words[1]))
    return "family first" if first and is_given else "given first"
