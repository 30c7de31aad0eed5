"""Recognises names, and the keywords around them, among an item's tokens."""

import re
from functools import cache, lru_cache

from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import COMBINING, TOKEN
from pubwatch.text import words

NAME_TAGS = (Tag.NAME_START, Tag.NAME)
TITLE_TAGS = (Tag.TITLE_START, Tag.TITLE)
#: Marks of equal contribution, correspondence or affiliation, and whatever else is no part of a name. "3rd" stays.
MARKS = re.compile(r"(?:[*†‡#^∗§¶✉+○◯★☆♯\ufffc]|\d(?!(?:nd|rd|th)\b))+|\(\W*\)")
EDGES = re.compile(rf"^[\W_]+|(?<![^\w.)）{COMBINING}])[^\w.)）{COMBINING}]+$")
#: A full stop that ends the list and not an initial: "Ana Lima." or "Lima AB."
FINAL_STOP = re.compile(r"(?:(?<=[^\W\d]{2})(?<![JS]r)|(?<=[^\W\d]) )\.+$")
WITHIN_NAME = frozenset({" ", "-", "‐", "'", "’"})
SPACED_DASH = re.compile(r" [-‒–—] ")
BETWEEN_NAMES = re.compile(rf" ?(?:[,،;/]|,? ?&) ?|{SPACED_DASH.pattern}")
_INITIALS = r"(?:[^\W\d_a-z]\.[ -]?){1,3}"
_WORD = r"[^\W\d_a-z][\w'’-]{1,30}"
_CAPITALS = r"[^\W\d_a-z]{2}(?:[^\W\d_a-z]|['’-]){1,30}"
#: A name whose form shows that it is whole: "Roe, J.", "J. Roe", "ROE, Jane", "Jane ROE".
_WHOLE_NAME = (
    rf"(?:{_WORD}, {_INITIALS}|{_INITIALS}{_WORD}"
    rf"|{_CAPITALS}, {_WORD}(?: {_INITIALS})?|{_WORD} (?:{_INITIALS})?{_CAPITALS})"
)
ENDS_IN_NAME, STARTS_WITH_NAME = re.compile(rf"\b{_WHOLE_NAME} ?$"), re.compile(rf"{_WHOLE_NAME}(?![^\W\d])")
MAX_LIST_TOKENS, MAX_CONJUNCTION_LENGTH, MAX_NAME_LENGTH = 60, 3, 48


@lru_cache(maxsize=4096)
def clean_name(text: str, next_mark: str) -> str:
    """Return a name without honorifics and marks, or "" if nothing is left."""
    if next_mark == "." or (next_mark == ")" and "(" in text):
        text += next_mark
    if text.endswith(".") and text.count("(") > text.count(")"):  # "Roe (J."
        text += ")"
    if MARKS.search(text) and "organisations" not in words.find_kinds("name", text):
        text = MARKS.sub("", text)
    first, _, rest = text.strip().partition(" ")
    if " " in rest and first.istitle() and first.lower().rstrip(".") in words.keywords("name", "honorifics"):
        text = rest
    name = FINAL_STOP.sub("", EDGES.sub("", " ".join(text.split())))
    return name if sum(map(str.isalpha, name)) > 1 and name.lower() not in _not_names() else ""


def is_capitalised(word: str) -> bool:
    """Return whether a word starts with a capital, or with a letter of a script that has none."""
    return word[:1].isalpha() and not word[0].islower()


def is_conjunction(word: str) -> bool:
    return word in words.keywords("name", "and")


def is_foreign_conjunction(item: TaggedItem, at: int) -> bool:
    """Return whether a word that no list has means "and": it is short, and stands between two whole names."""
    word = item.word(at)
    is_short = word.isalpha() and word.islower() and len(word) <= MAX_CONJUNCTION_LENGTH and word < words.UNSPACED
    if not is_short or word in words.keywords("name", "particles") or word in words.keywords("detail", "within"):
        return False
    after = item.after(at, MAX_NAME_LENGTH).removeprefix(".").removeprefix(" ")
    return bool(STARTS_WITH_NAME.match(after) and ENDS_IN_NAME.search(item.before(at, MAX_NAME_LENGTH)))


def end_of_names(item: TaggedItem, first: int, *, is_list: bool = False) -> int:
    """Return where the tokens from `first` stop being written like names.

    The name after "and" is the last, unless `is_list` says that a comma may still follow, as in "and Lill, M.".
    """
    stop, is_last = first, False
    for at in range(first, min(first + MAX_LIST_TOKENS, len(item.best))):
        word, gap = item.word(at), item.gap(at)
        if at > first:
            if len(previous := item.words[at - 1]) == 1 or previous in ("jr", "sr", "st"):
                gap = gap.removeprefix(".") or " "
            if gap not in WITHIN_NAME:
                is_initial = len(word) == 1 and word.isupper()
                if not BETWEEN_NAMES.fullmatch(gap) or (is_last and not is_list and not is_initial):
                    break
            is_last |= "&" in gap
        if is_capitalised(word):
            stop = at + 1
        elif is_conjunction(word):
            is_last = True
        elif word not in words.keywords("name", "particles"):
            break
    return stop


def keyword_spans(
    item: TaggedItem, kinds: frozenset[str], start: int = 0, stop: int | None = None
) -> list[tuple[range, frozenset[str]]]:
    """Return the tokens and the kinds of each longest keyword of these kinds."""
    phrases = _phrases(kinds)
    if item.vocabulary.isdisjoint(_first_words(kinds)):
        return []
    spans, done = [], 0
    for at in [at for at, word in enumerate(item.words[start:stop], start) if word in phrases]:
        for phrase, found in phrases[item.words[at]] if at >= done else ():
            if item.words[at : at + len(phrase)] == phrase:
                spans.append((range(at, done := at + len(phrase)), found))
                break
    return spans


def may_have_keyword(item: TaggedItem, table: str, kind: str) -> bool:
    """Return False if the item surely has no keyword of this kind. That is much quicker than a search of its text."""
    return item.has_unspaced or not item.vocabulary.isdisjoint(_longest_words(table, kind))


@cache
def _longest_words(table: str, kind: str) -> frozenset[str]:
    return frozenset(max(TOKEN.findall(keyword), key=len) for keyword in words.keywords(table, kind))


@cache
def _first_words(kinds: frozenset[str]) -> frozenset[str]:
    return frozenset(_phrases(kinds))


@cache
def _phrases(kinds: frozenset[str]) -> dict[str, list[tuple[list[str], frozenset[str]]]]:
    """Index the keywords, as tokens, by their first. Scripts without spaces are left to the tagger."""
    phrases: dict[str, list[tuple[list[str], frozenset[str]]]] = {}
    keywords = {word for kind in kinds for word in words.keywords("name", kind) if word < words.UNSPACED}
    for keyword in sorted(keywords, key=lambda word: (-len(word), word)):
        tokens = TOKEN.findall(keyword)
        found = frozenset(kind for kind in kinds if keyword in words.keywords("name", kind))
        phrases.setdefault(tokens[0], []).append((tokens, found))
    return phrases


@cache
def _not_names() -> frozenset[str]:
    return (
        frozenset({"al"})
        | words.keywords("name", "and")
        | words.keywords("name", "et_al")
        | words.keywords("name", "with")
    )
