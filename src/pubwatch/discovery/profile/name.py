"""Finds the name of a homepage's owner, by scoring every text that looks like a name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from pubwatch.discovery.profile.wording import ADDRESS, listed
from pubwatch.lists.owner import NAME_WORD, SCRIPT_CHANGE, SEPARATOR, UNSPACED_NAME, is_common_name, name_key
from pubwatch.page import Page
from pubwatch.page.facts import BREAK
from pubwatch.page.lines import strip_invisible
from pubwatch.text import words
from pubwatch.text.titles import letters_only

#: The points for each place and feature. A name needs `MIN_SCORE`, and the search stops at `DECISIVE_SCORE`.
TITLE, MAIN_HEADING, HEADING, AUTHOR, TEXT = 3, 3, 2, 1, 1
WORDED, COMMON, IN_ADDRESS = 2, 2, 3
MIN_SCORE, DECISIVE_SCORE = 3, 5
MAX_HEADINGS, MAX_TEXTS = 5, 30
MAX_TEXT_LENGTH = 120
#: "Lima, Ana B." at the start of a title or heading.
INVERTED = re.compile(r"([^\s,]+), ([^\s,.]+(?: [^\W\d]\.)*)(?:$|, | [-|(])")
POSSESSIVE = re.compile(r"['’`]s\b|(?<=\w\w)['’](?= )", re.IGNORECASE)
OWNS = "'s"


class PrintedName(NamedTuple):
    text: str
    key: frozenset[str]
    #: The points for its wording, wherever it occurs.
    weight: int


def find_name(page: Page, opening: str) -> str | None:
    address = letters_only(unquote(page.url or "").partition("//")[2])
    scores: Counter[frozenset[str]] = Counter()
    printed: dict[frozenset[str], str] = {}
    for place, (weight, texts) in enumerate(_places(page, opening)):
        for key, name in _distinct_names(texts).items():
            if key not in printed:
                printed[key] = name.text
                scores[key] = name.weight + IN_ADDRESS * any(len(word) > 2 and word in address for word in key)
            elif "," in printed[key]:
                printed[key] = name.text
            scores[key] += weight
        if place and max(scores.values(), default=0) >= DECISIVE_SCORE:  # the title alone may name the head of the lab
            break
    return next((printed[key] for key, score in scores.most_common(1) if score >= MIN_SCORE), None)


def _places(page: Page, opening: str) -> Iterator[tuple[int, list[str]]]:
    yield TITLE, [page.title]
    yield MAIN_HEADING, [_remove_ornament(text) for text in page.outline.headings([1], MAX_HEADINGS, " ")]
    yield HEADING, page.outline.headings([2, 3, 4], MAX_HEADINGS, " ")
    yield AUTHOR, [page.embedded.author]
    yield TEXT, opening.split(BREAK, MAX_TEXTS)[:MAX_TEXTS]


def _remove_ornament(heading: str) -> str:
    """A bar between just two words is an ornament."""
    return heading.replace("|", " ") if len(heading.split()) == 3 else heading


def _distinct_names(texts: Iterable[str]) -> dict[frozenset[str], PrintedName]:
    found: dict[frozenset[str], PrintedName] = {}
    for text in texts:
        for name in find_names(" ".join(text.split())[:MAX_TEXT_LENGTH]):
            found.setdefault(name.key, name)
    return found


@lru_cache(maxsize=8192)
def find_names(text: str) -> tuple[PrintedName, ...]:
    """Return the parts of a short text that look like a person's name."""
    if text.isascii() and " " not in text:
        return ()
    if "@" in text:
        text = " ".join("|" if "@" in word else word for word in text.split())
    if not text.isascii():
        text = SCRIPT_CHANGE.sub("|", strip_invisible(text))
    found = []
    if (inverted := INVERTED.match(text)) and _is_name(f"{inverted[2]} {inverted[1]}".split()):
        found.append(_name(f"{inverted[1]}, {inverted[2]}", f"{inverted[2]} {inverted[1]}", False))
    for part in map(str.strip, SEPARATOR.split(text.replace("Prof.", "Prof").replace("...", "|"))):
        if " " in part or part >= words.UNSPACED:
            found += _unspaced_names(part) if "\ud7b0" > part >= words.UNSPACED else _spaced_names(part)
    return tuple(found)


def has_non_name_word(text: str) -> bool:
    """Whether a text has a word for a position, an organisation, a subject or a part of a site."""
    if text >= words.UNSPACED:
        return any(len(word) > 1 for word in _unspaced_words().findall(text))
    return not all(_is_name_word(token) for token in text.replace("’", "'").split() if len(token) > 2)


def _spaced_names(part: str) -> Iterator[PrintedName]:
    tokens = POSSESSIVE.sub(f" {OWNS}", part).split()
    plain = [token.lower().strip(".") for token in tokens]
    names_organisation = not _organisation_words().isdisjoint(plain)
    start = 0
    for end, token in enumerate([*tokens, ""]):
        if token and _is_name_word(token):
            continue
        run, before = tokens[start:end], plain[start - 1] if start else ""
        while run and run[0].islower():  # a particle that joins no names
            run = run[1:]
        is_worded = token == OWNS or before in words.keywords("name", "honorifics") or before == "i'm"
        if (is_worded or token in ("is", "at") or not names_organisation) and _is_name(run):
            text = " ".join(run).removesuffix(".")
            yield _name(text, text, is_worded or any(word.endswith(".") for word in run[:-1]))
        start = end + 1


def _unspaced_names(part: str) -> Iterator[PrintedName]:
    pieces = _unspaced_words().split(part)
    for piece, after in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        if (
            UNSPACED_NAME.fullmatch(text := piece.strip())
            and after not in _organisation_words()
            and is_common_name(text)
        ):
            yield _name(text, text, False)
        elif UNSPACED_NAME.fullmatch(text) and " " in text and min(map(len, text.split())) + len(text) > 4:
            yield PrintedName(text, name_key(text), 0)


def _name(printed: str, in_order: str, is_worded: bool) -> PrintedName:
    return PrintedName(printed, name_key(in_order), WORDED * is_worded + COMMON * is_common_name(in_order))


def _is_name(tokens: list[str]) -> bool:
    capitals = sum(token[0].isupper() for token in tokens)
    if not 2 <= capitals <= 5 or not all(map(_is_name_word, tokens)):
        return False
    return tokens[-1][0].isupper() and any(len(token) > 1 and "." not in token[:-1] for token in tokens)


@lru_cache(maxsize=16384)
def _is_name_word(token: str) -> bool:
    if token in words.keywords("name", "particles"):
        return True
    if not token[0].isupper() or not NAME_WORD.fullmatch(token) or ADDRESS.search(token):
        return False
    return (len(token) == 2 and token[1] == ".") or token.lower().strip(".") not in _non_name_words()


@cache
def _organisation_words() -> frozenset[str]:
    """Return the words that make a phrase the name of a group, a place or a subject."""
    found = words.keywords("owner", "group") | words.keywords("owner", "other") | listed("institution", "unit")
    return (found | listed("subjects")) - listed("roles", "plain", "surnames")


@cache
def _non_name_words() -> frozenset[str]:
    headings = (word for tables in words.languages().values() for kind in tables["heading"].values() for word in kind)
    phrases = [*headings, *words.keywords("owner", "of"), *words.keywords("owner", "site")]
    titles = words.keywords("name", "honorifics") | words.keywords("name", "suffixes") | listed("roles", "plain")
    single = {word for phrase in phrases for word in phrase.split()} - words.keywords("name", "particles")
    return (titles | single | _organisation_words()) - listed("surnames")


@cache
def _unspaced_words() -> re.Pattern[str]:
    unspaced = sorted(
        (word for word in _non_name_words() if word >= words.UNSPACED), key=lambda word: (-len(word), word)
    )
    return re.compile(f"({'|'.join(map(re.escape, unspaced))})")
