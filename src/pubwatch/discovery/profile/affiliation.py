"""The department and institution that a homepage names first, leaving out those of the researcher's past."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from pubwatch.discovery.profile.wording import ADDRESS, BREAK, listed
from pubwatch.page.lines import visible
from pubwatch.text import words

#: How many characters are looked at on each side of a keyword, and may lie between a department and its institution.
REACH, NEAR = 90, 120
MOST_MENTIONS = 12
#: A word, or any other single character.
TOKEN = re.compile(r"[\w@][\w@.'’-]*|\S")
CAPITALISED = re.compile(r"(?:[^\W\d_]['’]|dell['’])?([^\W\d_])(?:[^\W\d_]|['’.-])*")  # "Texas", "d'Études", "St."
UNSPACED_RUN = re.compile(r"[々ァ-ヺー・\u4e00-\u9fff\uac00-\ud7af]+")
#: What leads up to an institution in a Chinese or Japanese sentence: "现任职于", "現在".
UNSPACED_LEAD = re.compile(r".*(?:[于於是在年月]|现任|現任|现为|目前|所属)")
#: "Austin" in "University of Texas at Austin".
CAMPUS = re.compile(r" at [A-Z][a-z]+(?: [A-Z][a-z]+)?(?=[,.\0]|$)")
PAST_YEAR = re.compile(r"\b(?:19|20)\d\d\b(?!\s*[-–~〜]\s*(?:[^\d\s]|$))")
SENTENCE_END = re.compile(r"(?:[a-z]{5}|[\0)\d])[.!](?=[ \0])|。|[)）]\0")


class Mention(NamedTuple):
    start: int
    end: int
    text: str
    is_institution: bool


def affiliation_in(opening: str, title: str, name: str | None) -> str | None:
    """As in "Department of Physics, University of Otago". It holds no digit and no address."""
    text = f"{opening}{BREAK}{title[: 2 * REACH]}"
    unit = institution = None
    for mention in _mentions(text):
        if institution and mention.start > institution.end + NEAR // 4:
            break
        if name and name in mention.text:
            continue
        if not mention.is_institution:
            if not unit or mention.start > unit.end + NEAR or (_is_lab(unit) and not _is_lab(mention)):
                unit = mention
        elif not institution:
            institution = mention
        elif _is_inner(institution) and not _is_inner(mention):
            unit, institution = unit or institution, mention
        if unit and institution and not _is_inner(institution) and unit.end + NEAR >= institution.start:
            break
    found = sorted(filter(None, (unit, institution)))
    return visible(", ".join(mention.text for mention in found)) or None


def _is_lab(unit: Mention) -> bool:
    """A department says more than a lab."""
    return "lab" in unit.text.lower()


def _is_inner(institution: Mention) -> bool:
    """An institute or a college may be part of a university."""
    return institution.text.lower().startswith(("institut", "istitut", "институт", "college of"))


def _mentions(text: str) -> Iterator[Mention]:
    lower, done = text.replace("İ", "i").lower(), 0
    for start, end, keyword in islice(_found("institution", "unit", text=lower), MOST_MENTIONS):
        if start < done:
            continue
        first, last = (_unspaced_span if keyword >= words.UNSPACED else _span)(text, start, end, done)
        phrase = " ".join(text[first:last].replace(BREAK, " ").split()).rstrip(".")
        if len(phrase) <= end - start + 1 and not phrase.isupper():
            continue
        done = last
        if not ADDRESS.search(phrase) and not _is_past(text, lower, first, last):
            is_institution = any(_found("institution", text=lower[first:last]))
            yield Mention(first, last, phrase, is_institution)


def _span(text: str, start: int, end: int, done: int) -> tuple[int, int]:
    """The capitalised words around a keyword, with the small words that join them."""
    if text[start].islower() and text[start].isascii():
        return start, start
    last = end
    is_open = False
    for token in TOKEN.finditer(text, end + text.startswith(".", end) * (end - start <= 4), end + REACH):
        word = token[0]
        if word in listed("joiners") and (word != "in" or last > end) and (word != "the" or is_open):
            is_open = True
        elif word == BREAK and is_open:
            continue
        elif last == end and not is_open and text[start:end].lower() in listed("closing"):
            break
        elif (
            _is_part(word) and token.end() < end + REACH and not (last > end and _begins_another(text, token, is_open))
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
        for token in reversed(list(TOKEN.finditer(text, max(done, start - REACH), start))):
            word = token[0]
            if word in ("and", "&") and first < start:
                continue
            if not _is_part(word) or (word.endswith(".") and len(word) > 5) or token.start() == start - REACH:
                break
            first = token.start()
    return first, last


def _begins_another(text: str, token: re.Match[str], is_joined: bool) -> bool:
    """Whether an institution begins in the midst of a unit: "Department of Physics of the University of Otago"."""
    is_and = text.endswith(("and the ", f"and the{BREAK}", f"and{BREAK}", "in the "), 0, token.start())
    return is_and or (
        token[0].lower() in listed("institution", "unit") and (is_joined or text.startswith(" of", token.end()))
    )


@lru_cache(maxsize=8192)
def _is_part(word: str) -> bool:
    found, plain = CAPITALISED.fullmatch(word), word.lower().rstrip(".")
    if not found or ADDRESS.search(word) or plain in listed("roles", "stops"):
        return False
    return found[1].isupper() or ("а" <= found[1] <= "я" and len(plain) > 3)  # Russian names have one capital


def _unspaced_span(text: str, start: int, end: int, done: int) -> tuple[int, int]:
    runs = UNSPACED_RUN.finditer(text, max(done, start - REACH // 4), end + REACH // 4)
    run = next(run for run in runs if run.end() >= end)
    lead = UNSPACED_LEAD.match(text, run.start(), start)
    ends = [start + stop for _, stop, _ in _found("institution", "unit", text=text[start : run.end()])]
    return lead.end() if lead else run.start(), max(ends, default=end)


def _is_past(text: str, lower: str, first: int, last: int) -> bool:
    """Whether its sentence or row speaks last of a degree, an earlier post or a year gone by."""
    before = SENTENCE_END.split(lower[max(0, first - REACH) : first])[-1]
    after = text[last : last + REACH // 6].partition(BREAK)[0]
    marks = [word for *_, word in _found("past", "present", text=before)]
    if marks:
        return marks[-1] in listed("past")
    is_dated = PAST_YEAR.search(f"{before[-REACH // 3 :]} {after}") and "©" not in before
    return bool(is_dated) or any(_found("past", text=after.lower()[:6]))


def _found(*kinds: str, text: str) -> Iterable[tuple[int, int, str]]:
    """The start and end of each listed word in a text in lower case, and the word."""
    for _, start, end in _automaton(kinds).find_matches_as_indexes(text):
        word = text[start:end]
        if word >= words.UNSPACED or not (text[start - 1 : start].isalpha() or text[end : end + 1].isalpha()):
            yield start, end, word


@cache
def _automaton(kinds: tuple[str, ...]) -> AhoCorasick:
    return AhoCorasick(sorted(listed(*kinds)), matchkind=MatchKind.LeftmostLongest)
