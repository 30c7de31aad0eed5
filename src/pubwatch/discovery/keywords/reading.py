"""A user's own keyword file: TOML, with a table for each list."""

import tomllib
from pathlib import Path

from w3lib.encoding import html_to_unicode

from pubwatch.discovery.keywords.matching import MAX_LISTS, KeywordList, Keywords
from pubwatch.discovery.keywords.texts import normalised
from pubwatch.errors import InputError

#: The automaton takes several hundred bytes for each byte of a keyword.
MAX_BYTES = 200_000
MAX_KEYWORD_LENGTH = 100
SHAPE = 'a list is a line such as [grading], then words = ["exam*", "homework"]'


def read_keywords(path: Path) -> Keywords:
    """Raises `InputError`, which names the file and the list at fault."""
    tables = _tables(path)
    if not tables:
        raise InputError(f"{path} has no keyword list: {SHAPE}.")
    if len(tables) > MAX_LISTS:
        raise InputError(f"{path} has {len(tables)} keyword lists, and the limit is {MAX_LISTS}.")
    return Keywords(_keyword_list(name, table, path) for name, table in tables.items())


def _tables(path: Path) -> dict[str, object]:
    try:
        with path.open("rb") as file:
            body = file.read(MAX_BYTES + 1)
    except OSError as problem:
        raise InputError(f"Cannot read {path}: {problem.strerror}.") from None
    if len(body) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 1000} KB, the limit for a keyword file.")
    _, text = html_to_unicode("text/plain; charset=utf-8", body)
    if "\0" in text or "\N{REPLACEMENT CHARACTER}" in text:
        raise InputError(f"{path} has letters that cannot be read: save it as plain text in UTF-8.")
    try:
        return tomllib.loads("\n".join(text.replace("\ufeff", "").splitlines()))
    except (ValueError, RecursionError) as problem:
        raise InputError(f"{path} is not TOML ({problem}): {SHAPE}, with straight quotes.") from None


def _keyword_list(name: str, table: object, path: Path) -> KeywordList:
    if not isinstance(table, dict):
        raise InputError(f"In {path}, {name!r} is no keyword list: {SHAPE}.")
    place = f"In {path}, the list [{name}]"
    if unknown := sorted(table.keys() - {"words", "organisation"}):
        raise InputError(f"{place} has the key {unknown[0]!r}: its keys can only be words and organisation.")
    words, is_organisation = table.get("words"), table.get("organisation", False)
    if not isinstance(is_organisation, bool):
        raise InputError(f"{place} needs organisation = true or false, without quotes.")
    if not words or not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise InputError(f'{place} needs its words in brackets and quotes, as in words = ["exam*", "homework"].')
    return KeywordList(name, is_organisation, tuple(dict.fromkeys(_keyword(word.strip(), place) for word in words)))


def _keyword(word: str, place: str) -> str:
    if len(word) > MAX_KEYWORD_LENGTH:
        raise InputError(f"{place} has a keyword of more than {MAX_KEYWORD_LENGTH} characters: {word[:30]!r}….")
    if not any(letter.isalnum() for letter in b"".join(normalised(word)).decode()):
        raise InputError(f"{place} has the keyword {word!r}, which has no letter or digit to look for.")
    if "*" in word[:-1]:
        raise InputError(f"{place} has the keyword {word!r}, but a * can only end a keyword.")
    return word
