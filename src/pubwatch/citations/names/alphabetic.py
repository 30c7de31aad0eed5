"""Names in Latin, Cyrillic and other alphabets."""

import re
from collections.abc import Sequence
from itertools import takewhile

from pubwatch.citations.names.families import families, folded
from pubwatch.citations.names.habits import Habits, is_russian_family_first
from pubwatch.citations.names.initials import LETTER, are_initials, are_joined, spaced
from pubwatch.citations.names.name import Name
from pubwatch.text.words import keywords

COMMA = ","
#: The place where a space is missing in "S.Ebisu".
AFTER_INITIAL = re.compile(rf"(?<=\.)(?={LETTER}{{2,}}(?![\w.])|{LETTER}{{4}}|{LETTER}['’])")
#: Before initials, "LI" and "Xu." are family names, though they look like initials themselves.
SHORT_WORD = re.compile(rf"{LETTER}{{2,}}\.?")
ORDINAL = re.compile(r"(?i)[js]r\.|[iv]+\.?|\d\w+|мл\.?")

Words = Sequence[str]


def words_of(printed: str) -> list[str]:
    """A comma is a word of its own. Titles such as "Dr." are left out."""
    words = AFTER_INITIAL.sub(" ", printed).replace(COMMA, f" {COMMA} ").split()
    while len(words) > 2 and _is("honorifics", words[0]) and not words[0].isupper() and words[1] != COMMA:
        del words[0]
    return words


def split_alphabetic(words: Words, habits: Habits) -> Name:
    words, suffix = _without_suffix(words)
    family, given = _divide(words, habits)
    if suffix and not ORDINAL.fullmatch(suffix):  # a word of kinship is filed with the family: "Moura Filho, Rui"
        family, suffix = [*family, suffix], ""
    particles = list(takewhile(_is_particle, family[:-1]))
    shouted = all(word.isupper() for word in words if word != COMMA)
    return Name(
        family=" ".join(map(_uncapitalised, family[len(particles) :])).removesuffix("."),
        given=" ".join(_given(word, shouted) for word in given),
        particle=" ".join(particles),
        suffix=suffix,
    )


def _without_suffix(words: Words) -> tuple[Words, str]:
    """A suffix needs a whole name beside it, or it is the initials of "Ivanov IV" or the family of "Ana Neto"."""
    for at, word in enumerate(words):
        if at and _is("suffixes", word) and word not in ("JR", "SR"):
            rest = [*words[:at], *words[at + 1 :]]
            names = [other for other in rest if other != COMMA and not _is("particles", other)]
            if len(names) > 1 and not all(map(are_initials, names)) and words[at - 1].lower() not in ("de", "da"):
                return rest, word.capitalize().rstrip(".") + "." if folded(word) in ("jr", "sr") else word
    return words, ""


def _divide(words: Words, habits: Habits) -> tuple[Words, Words]:
    """The words of the family name, and those of the given names."""
    before = list(takewhile(COMMA.__ne__, words))
    after = [word for word in words[len(before) :] if word != COMMA]
    if before and after and not all(len(folded(word)) == 1 for word in before):
        particles = list(takewhile(_is_particle, after[:0:-1]))[::-1]  # "Berg, Nils van der"
        return particles + before, after[: len(after) - len(particles)]
    words = before + after
    if len(words) < 2 or all(map(_is_particle, words[:-1])):
        return words, []
    if capitals := _family_in_capitals(words, habits):
        return words[capitals.start : capitals.stop], words[: capitals.start] + words[capitals.stop :]
    if cut := _end_of_leading_family(words, habits):
        return words[:cut], words[cut:]
    cut = _start_of_trailing_family(words, habits)
    return words[cut:], words[:cut]


def _family_in_capitals(words: Words, habits: Habits) -> range | None:
    """As in "SMITH John" and "Jean de LA FONTAINE"."""
    places = [
        at
        for at, word in enumerate(words)
        if word.isupper() and (not are_initials(word) or (habits.capitals and word.isalpha() and are_joined(word)))
    ]
    if not places or not any(word.istitle() and not are_initials(word) for word in words):
        return None
    start = places[0]
    while start and _is_particle(words[start - 1]):
        start -= 1
    return range(start, places[-1] + 1) if start == 0 or places[-1] == len(words) - 1 else None


def _end_of_leading_family(words: Words, habits: Habits) -> int | None:
    """As in "Smith JR", "Иванов И. И." and "Wang Xiaoming"."""
    initials = len(list(takewhile(are_initials, words[:0:-1])))
    is_word = not are_initials(words[0]) or bool(SHORT_WORD.fullmatch(words[0]))
    if initials and is_word:
        return len(words) - initials
    is_chinese = habits.family_first and len(words) == 2 and folded(words[0]) in families("romanised")
    return 1 if is_chinese or is_russian_family_first(words) else None


def _start_of_trailing_family(words: Words, habits: Habits) -> int:
    last = len(words) - 1
    for at in range(1, last):
        word = words[at]
        if _is_particle(word) and word not in ("y", "i"):
            return at
        # The "Bin" of "Xiao Bin Li" and the "DE" of "A DE Smith" are no particles.
        if _is("particles", word) and word.istitle() and folded(words[-1]) not in families("romanised"):
            return at
        if words[at + 1] in ("y", "i") and at + 1 < last:  # "Ortega y Gasset"
            return at
    if last > 1 and not are_initials(words[-2]) and _is_spanish_family(words[-2]):
        return last - 1
    after_initials = max((at + 1 for at in range(last) if are_initials(words[at])), default=last)
    # After a middle initial the given names are over. After a first one they may not be: "F. Scott Fitzgerald".
    return after_initials if habits.initials or not are_initials(words[0]) else last


def _is_spanish_family(word: str) -> bool:
    return folded(word) in families("spanish") or (len(word) > 4 and folded(word).endswith("ez"))


def _is_particle(word: str) -> bool:
    return word.islower() and (_is("particles", word) or word in ("'t", "’t", "y", "i"))


def _is(kind: str, word: str) -> bool:
    return word.lower().rstrip(".") in keywords("name", kind)


def _given(word: str, shouted: bool) -> str:
    """In a name that is all capitals, "ANA" is a word and no initials."""
    is_word = shouted and len(word) > 2 and word.isalpha() and bool(re.search("[AEIOU]", word))
    return spaced(word) if are_initials(word) and not is_word else _uncapitalised(word)


def _uncapitalised(word: str) -> str:
    """As "McCann" for "MCCANN"."""
    return re.sub(r"^Mc\w", lambda found: "Mc" + found[0][2].upper(), word.title()) if word.isupper() else word
