"""Splits names in Latin, Cyrillic and other alphabets."""

import re
from collections.abc import Sequence
from itertools import takewhile

from pubwatch.citations.names.families import family_names, fold_name
from pubwatch.citations.names.initials import LETTER, are_initials, are_joined, format_initials
from pubwatch.citations.names.name import Name
from pubwatch.citations.names.name_format import NameFormat, is_russian_family_first
from pubwatch.text.words import keywords

COMMA = ","
#: The place where a space is missing in "S.Ebisu".
AFTER_INITIAL = re.compile(rf"(?<=\.)(?={LETTER}{{2,}}(?![\w.])|{LETTER}{{4}}|{LETTER}['’])")
#: Before initials, "LI" and "Xu." are family names, though they look like initials themselves.
SHORT_WORD = re.compile(rf"{LETTER}{{2,}}\.?")
ORDINAL = re.compile(r"(?i)[js]r\.|[iv]+\.?|\d\w+|мл\.?")

Words = Sequence[str]


def split_words(printed: str) -> list[str]:
    """Split a name into words, without honorifics such as "Dr.". A comma counts as a word."""
    words = AFTER_INITIAL.sub(" ", printed).replace(COMMA, f" {COMMA} ").split()
    while len(words) > 2 and _is_keyword("honorifics", words[0]) and not words[0].isupper() and words[1] != COMMA:
        del words[0]
    return words


def split_alphabetic(words: Words, name_format: NameFormat) -> Name:
    words, suffix = _split_suffix(words)
    family, given = _split_family(words, name_format)
    if suffix and not ORDINAL.fullmatch(suffix):  # a kinship word is part of the family name: "Moura Filho, Rui"
        family, suffix = [*family, suffix], ""
    particles = list(takewhile(_is_particle, family[:-1]))
    all_capitals = all(word.isupper() for word in words if word != COMMA)
    return Name(
        family=" ".join(map(_to_title_case, family[len(particles) :])).removesuffix("."),
        given=" ".join(_format_given(word, all_capitals) for word in given),
        particle=" ".join(particles),
        suffix=suffix,
    )


def _split_suffix(words: Words) -> tuple[Words, str]:
    """Return the words without the suffix, and the suffix.

    A word counts as a suffix only next to a full name: "IV" in "Ivanov IV" is initials, and "Neto" in "Ana Neto" is the
    family name.
    """
    for at, word in enumerate(words):
        if at and _is_keyword("suffixes", word) and word not in ("JR", "SR"):
            rest = [*words[:at], *words[at + 1 :]]
            names = [other for other in rest if other != COMMA and not _is_keyword("particles", other)]
            if len(names) > 1 and not all(map(are_initials, names)) and words[at - 1].lower() not in ("de", "da"):
                return rest, word.capitalize().rstrip(".") + "." if fold_name(word) in ("jr", "sr") else word
    return words, ""


def _split_family(words: Words, name_format: NameFormat) -> tuple[Words, Words]:
    """Return the words of the family name and the words of the given names."""
    before = list(takewhile(COMMA.__ne__, words))
    after = [word for word in words[len(before) :] if word != COMMA]
    if before and after and not all(len(fold_name(word)) == 1 for word in before):
        particles = list(takewhile(_is_particle, after[:0:-1]))[::-1]  # "Berg, Nils van der"
        return particles + before, after[: len(after) - len(particles)]
    words = before + after
    if len(words) < 2 or all(map(_is_particle, words[:-1])):
        return words, []
    if capitals := _family_in_capitals(words, name_format):
        return words[capitals.start : capitals.stop], words[: capitals.start] + words[capitals.stop :]
    if cut := _end_of_leading_family(words, name_format):
        return words[:cut], words[cut:]
    cut = _start_of_trailing_family(words, name_format)
    return words[cut:], words[:cut]


def _family_in_capitals(words: Words, name_format: NameFormat) -> range | None:
    """Find a family name printed in capitals, as in "SMITH John" and "Jean de LA FONTAINE"."""
    positions = [
        at
        for at, word in enumerate(words)
        if word.isupper() and (not are_initials(word) or (name_format.capitals and word.isalpha() and are_joined(word)))
    ]
    if not positions or not any(word.istitle() and not are_initials(word) for word in words):
        return None
    start = positions[0]
    while start and _is_particle(words[start - 1]):
        start -= 1
    return range(start, positions[-1] + 1) if start == 0 or positions[-1] == len(words) - 1 else None


def _end_of_leading_family(words: Words, name_format: NameFormat) -> int | None:
    """Return where the family name ends if it comes first, as in "Smith JR", "Иванов И. И." and "Wang Xiaoming"."""
    initials = len(list(takewhile(are_initials, words[:0:-1])))
    is_word = not are_initials(words[0]) or bool(SHORT_WORD.fullmatch(words[0]))
    if initials and is_word:
        return len(words) - initials
    is_chinese = name_format.family_first and len(words) == 2 and fold_name(words[0]) in family_names("romanised")
    is_inverted = name_format.inverted and len(words) == 2 and not are_initials(words[0])
    return 1 if is_chinese or is_inverted or is_russian_family_first(words) else None


def _start_of_trailing_family(words: Words, name_format: NameFormat) -> int:
    last = len(words) - 1
    for at in range(1, last):
        word = words[at]
        if _is_particle(word) and word not in ("y", "i"):
            return at
        # The "Bin" of "Xiao Bin Li" and the "DE" of "A DE Smith" are no particles.
        if _is_keyword("particles", word) and word.istitle() and fold_name(words[-1]) not in family_names("romanised"):
            return at
        if words[at + 1] in ("y", "i") and at + 1 < last:  # "Ortega y Gasset"
            return at
    if last > 1 and not are_initials(words[-2]) and _is_spanish_family(words[-2]):
        return last - 1
    after_initials = max((at + 1 for at in range(last) if are_initials(words[at])), default=last)
    # A middle initial ends the given names. A first initial may not: "F. Scott Fitzgerald".
    return after_initials if name_format.initials or not are_initials(words[0]) else last


def _is_spanish_family(word: str) -> bool:
    return fold_name(word) in family_names("spanish") or (len(word) > 4 and fold_name(word).endswith("ez"))


def _is_particle(word: str) -> bool:
    return word.islower() and (_is_keyword("particles", word) or word in ("'t", "’t", "y", "i"))


def _is_keyword(kind: str, word: str) -> bool:
    return word.lower().rstrip(".") in keywords("name", kind)


def _format_given(word: str, all_capitals: bool) -> str:
    """Normalise one given name. In a name that is all capitals, "ANA" is a word, not initials."""
    is_word = all_capitals and len(word) > 2 and word.isalpha() and bool(re.search("[AEIOU]", word))
    return format_initials(word) if are_initials(word) and not is_word else _to_title_case(word)


def _to_title_case(word: str) -> str:
    """Convert a word in capitals to title case: "MCCANN" becomes "McCann"."""
    return re.sub(r"^Mc\w", lambda found: "Mc" + found[0][2].upper(), word.title()) if word.isupper() else word
