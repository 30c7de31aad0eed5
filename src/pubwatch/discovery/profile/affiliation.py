"""Finds the department and institution that a homepage names first, ignoring the researcher's past ones."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from pubwatch.discovery.profile.wording import ADDRESS, listed
from pubwatch.page.facts import BREAK
from pubwatch.page.lines import strip_invisible
from pubwatch.text import words

#: How many characters are read on each side of a keyword.
WINDOW = 90
#: How many characters may lie between a department and its institution.
MAX_GAP = 120
MAX_MENTIONS = 12
#: A word, or any other single character.
TOKEN = re.compile(r"[\w@][\w@.'’-]*|\S")
CAPITALISED = re.compile(r"(?:[^\W\d_]['’]|dell['’])?([^\W\d_])(?:[^\W\d_]|['’.-])*")  # "Texas", "d'Études", "St."
UNSPACED_RUN = re.compile(r"[々ァ-ヺー・\u4e00-\u9fff\uac00-\ud7af]+")
#: The words before an institution in a Chinese or Japanese sentence: "现任职于", "現在".
UNSPACED_LEAD = re.compile(r".*(?:[于於是在年月]|现任|現任|现为|目前|所属)")
#: "Austin" in "University of Texas at Austin".
CAMPUS = re.compile(r" at [A-Z][a-z]+(?: [A-Z][a-z]+)?(?=[,.\0]|$)")
PAST_YEAR = re.compile(r"\b(?:19|20)\d\d\b(?!\s*[-–~〜]\s*(?:[^\d\s]|$))")
SENTENCE_END = re.compile(r"(?:[a-z]{5}|[\0)\d])[.!](?=[ \0])|。|[)）]\0")


class _Organisation(NamedTuple):
    start: int
    end: int
    text: str
    is_institution: bool


def find_affiliation(opening: str, title: str, name: str | None) -> str | None:
    """Return a text such as "Department of Physics, University of Otago", without any digit or address."""
    text = f"{opening}{BREAK}{title[: 2 * WINDOW]}"
    unit = institution = None
    for mention in _find_organisations(text):
        if institution and mention.start > institution.end + MAX_GAP // 4:
            break
        if name and name in mention.text:
            continue
        if not mention.is_institution:
            if not unit or mention.start > unit.end + MAX_GAP or (_is_lab(unit) and not _is_lab(mention)):
                unit = mention
        elif not institution:
            institution = mention
        elif _may_be_subunit(institution) and not _may_be_subunit(mention):
            unit, institution = unit or institution, mention
        if unit and institution and not _may_be_subunit(institution) and unit.end + MAX_GAP >= institution.start:
            break
    found = sorted(filter(None, (unit, institution)))
    return strip_invisible(", ".join(mention.text for mention in found)) or None


def _is_lab(unit: _Organisation) -> bool:
    """A department is preferred to a lab."""
    return "lab" in unit.text.lower()


def _may_be_subunit(institution: _Organisation) -> bool:
    """An institute or a college may be part of a university."""
    return institution.text.lower().startswith(("institut", "istitut", "институт", "college of"))


def _find_organisations(text: str) -> Iterator[_Organisation]:
    lower, done = text.replace("İ", "i").lower(), 0
    for start, end, keyword in islice(_find_words("institution", "unit", text=lower), MAX_MENTIONS):
        if start < done:
            continue
        first, last = (_unspaced_span if keyword >= words.UNSPACED else _span)(text, start, end, done)
        phrase = " ".join(text[first:last].replace(BREAK, " ").split()).rstrip(".")
        if len(phrase) <= end - start + 1 and not phrase.isupper():
            continue
        done = last
        if not ADDRESS.search(phrase) and not _is_past(text, lower, first, last):
            is_institution = any(_find_words("institution", text=lower[first:last]))
            yield _Organisation(first, last, phrase, is_institution)


def _span(text: str, start: int, end: int, done: int) -> tuple[int, int]:
    """Return the span of the capitalised words around a keyword, with the small words that join them."""
    if text[start].islower() and text[start].isascii():
        return start, start
    last = end
    is_open = False
    for token in TOKEN.finditer(text, end + text.startswith(".", end) * (end - start <= 4), end + WINDOW):
        word = token[0]
        if word in listed("joiners") and (word != "in" or last > end) and (word != "the" or is_open):
            is_open = True
        elif word == BREAK and is_open:
            continue
        elif last == end and not is_open and text[start:end].lower() in listed("closing"):
            break
        elif (
            _is_name_word(word)
            and token.end() < end + WINDOW
            and not (last > end and _begins_another(text, token, is_open))
        ):
            last, is_open = token.end(), False
            if word.endswith(".") and len(word) > 5:
                break
        else:
            break
    if campus := CAMPUS.match(text, last):
        last = campus.end() if "Univ" in text[start:last] and " of " in text[start:last] else last
    first = start
    if not text.startswith((" of", ". of"), end) or text.startswith(("Univ", "Inst"), start):
        for token in reversed(list(TOKEN.finditer(text, max(done, start - WINDOW), start))):
            word = token[0]
            if word in ("and", "&") and first < start:
                continue
            if not _is_name_word(word) or (word.endswith(".") and len(word) > 5) or token.start() == start - WINDOW:
                break
            first = token.start()
    return first, last


def _begins_another(text: str, token: re.Match[str], is_joined: bool) -> bool:
    """Return whether another organisation begins here: "Department of Physics of the University of Otago"."""
    is_and = text.endswith(("and the ", f"and the{BREAK}", f"and{BREAK}", "in the "), 0, token.start())
    return is_and or (
        token[0].lower() in listed("institution", "unit") and (is_joined or text.startswith(" of", token.end()))
    )


@lru_cache(maxsize=8192)
def _is_name_word(word: str) -> bool:
    found, plain = CAPITALISED.fullmatch(word), word.lower().rstrip(".")
    if not found or ADDRESS.search(word) or plain in listed("roles", "stops"):
        return False
    return found[1].isupper() or ("а" <= found[1] <= "я" and len(plain) > 3)  # Russian names have one capital


def _unspaced_span(text: str, start: int, end: int, done: int) -> tuple[int, int]:
    runs = UNSPACED_RUN.finditer(text, max(done, start - WINDOW // 4), end + WINDOW // 4)
    run = next(run for run in runs if run.end() >= end)
    lead = UNSPACED_LEAD.match(text, run.start(), start)
    ends = [start + stop for _, stop, _ in _find_words("institution", "unit", text=text[start : run.end()])]
    return lead.end() if lead else run.start(), max(ends, default=end)


def _is_past(text: str, lower: str, first: int, last: int) -> bool:
    """Return whether the nearest cue in its sentence or row is a degree, an earlier post or a past year."""
    before = SENTENCE_END.split(lower[max(0, first - WINDOW) : first])[-1]
    after = text[last : last + WINDOW // 6].partition(BREAK)[0]
    marks = [word for *_, word in _find_words("past", "present", text=before)]
    if marks:
        return marks[-1] in listed("past")
    is_dated = PAST_YEAR.search(f"{before[-WINDOW // 3 :]} {after}") and "©" not in before
    return bool(is_dated) or any(_find_words("past", text=after.lower()[:6]))


def _find_words(*kinds: str, text: str) -> Iterable[tuple[int, int, str]]:
    """Yield the start, end and text of each word of these kinds. `text` must be in lower case."""
    for _, start, end in _automaton(kinds).find_matches_as_indexes(text):
        word = text[start:end]
        if word >= words.UNSPACED or not (text[start - 1 : start].isalpha() or text[end : end + 1].isalpha()):
            yield start, end, word


@cache
def _automaton(kinds: tuple[str, ...]) -> AhoCorasick:
    return AhoCorasick(sorted(listed(*kinds)), matchkind=MatchKind.LeftmostLongest)
