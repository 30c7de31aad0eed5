"""Compares two titles."""

from enum import IntEnum

from rapidfuzz.distance import Indel

from pubwatch.identity.features import Features
from pubwatch.identity.fields import are_in_two_scripts
from pubwatch.text.garbling import ascii_skeleton
from pubwatch.text.titles import is_respelling, is_truncated, numbers_differ, stem_overlap

#: The share of word stems that a title keeps when it is reworded.
MIN_REWORDED_OVERLAP = 0.6
MIN_SKELETON_LETTERS = 8


class Likeness(IntEnum):
    UNLIKE = 0
    #: Only one is in Latin letters, so they cannot be compared.
    TRANSLATED = 1
    #: "Part I" and "Part II", or the reports of two years.
    SEQUEL = 2
    REWORDED = 3
    #: One is the other without its subtitle or its short name, or cut off.
    SHORTENED = 4
    #: They differ by a letter, which may be a typo or another word: "nitrate" and "nitrite".
    TYPO = 5
    #: They differ at most in case, punctuation, spelling or encoding.
    EQUAL = 6


def compare_titles(a: Features, b: Features) -> Likeness:
    if not (a.title_letters and b.title_letters):
        return Likeness.UNLIKE
    if a.title_letters == b.title_letters or a.spelled == b.spelled or _differ_in_encoding(a, b):
        return Likeness.EQUAL
    if is_respelling(a.title, b.title):
        return Likeness.TYPO
    short, long = sorted((a, b), key=lambda each: len(each.spelled))
    if is_truncated(short.title, short.citation.text) and long.title_letters.startswith(short.title_letters):
        return Likeness.REWORDED if short.is_generic else Likeness.SHORTENED
    is_part = _is_part(short, long)
    if is_part or stem_overlap(a.title, b.title) >= MIN_REWORDED_OVERLAP:
        if numbers_differ(a.title, b.title) and not (is_part and _adds_no_part_number(short, long)):
            return Likeness.SEQUEL
        return Likeness.SHORTENED if is_part else Likeness.REWORDED
    return Likeness.TRANSLATED if are_in_two_scripts(a.title, b.title) else Likeness.UNLIKE


def differ_by_a_slip(a: Features, b: Features) -> bool:
    """Return whether one long title is the other with a letter left out, even in a short word or at a word's start."""
    short, long = sorted((a.title_letters, b.title_letters), key=len)
    if a.is_generic or b.is_generic or len(long) != len(short) + 1 or numbers_differ(a.title, b.title):
        return False
    return Indel.distance(short, long, score_cutoff=1) == 1


def _differ_in_encoding(a: Features, b: Features) -> bool:
    """A wrong encoding turns an accented letter into other letters, or into a question mark."""
    if not (a.is_garbled or b.is_garbled or "?" in a.title + b.title):
        return False
    skeleton = ascii_skeleton(a.title)
    return skeleton == ascii_skeleton(b.title) and len(skeleton) >= max(MIN_SKELETON_LETTERS, len(a.title) // 4)


def _is_part(short: Features, long: Features) -> bool:
    """Return whether one title is all of the other before or after a colon, a dash or the like."""
    return not short.is_generic and any(short.spelled in parts for parts in long.divisions)


def _adds_no_part_number(short: Features, long: Features) -> bool:
    """A subtitle of several words may have a number in it: "evidence from 40 basins"."""
    return len(long.words) - len(short.words) > 2 and not long.has_part_number
