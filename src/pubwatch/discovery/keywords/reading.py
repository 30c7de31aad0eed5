"""Read a user's keyword file: TOML with one table for each list."""

import tomllib
from pathlib import Path

from pubwatch.discovery.keywords.matching import MAX_LISTS, KeywordList, Keywords
from pubwatch.discovery.keywords.texts import tokenise
from pubwatch.errors import InputError
from pubwatch.text.decoding import decode

#: The automaton takes several hundred bytes for each byte of a keyword.
MAX_BYTES = 200_000
MAX_KEYWORD_LENGTH = 100
FORMAT_HINT = 'a list is a line such as [grading], then words = ["exam*", "homework"]'


def read_keywords(path: Path) -> Keywords:
    """Read a keyword file. Raises `InputError`, naming the file and the invalid list."""
    tables = _read_tables(path)
    if not tables:
        raise InputError(f"{path} has no keyword list: {FORMAT_HINT}.")
    if len(tables) > MAX_LISTS:
        raise InputError(f"{path} has {len(tables)} keyword lists, and the limit is {MAX_LISTS}.")
    return Keywords(_parse_list(name, table, path) for name, table in tables.items())


def _read_tables(path: Path) -> dict[str, object]:
    try:
        with path.open("rb") as file:
            body = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(body) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 1000} KB, the limit for a keyword file.")
    text = decode(body)
    if "\0" in text or "\N{REPLACEMENT CHARACTER}" in text:
        raise InputError(f"{path} has letters that cannot be read: save it as plain text in UTF-8.")
    try:
        return tomllib.loads("\n".join(text.splitlines()))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not TOML ({error}): {FORMAT_HINT}, with straight quotes.") from None


def _parse_list(name: str, table: object, path: Path) -> KeywordList:
    if not isinstance(table, dict):
        raise InputError(f"In {path}, {name!r} is no keyword list: {FORMAT_HINT}.")
    location = f"In {path}, the list [{name}]"
    if unknown := sorted(table.keys() - {"words", "organisation"}):
        raise InputError(f"{location} has the key {unknown[0]!r}: its keys can only be words and organisation.")
    words, is_organisation = table.get("words"), table.get("organisation", False)
    if not isinstance(is_organisation, bool):
        raise InputError(f"{location} needs organisation = true or false, without quotes.")
    if not words or not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise InputError(f'{location} needs its words in brackets and quotes, as in words = ["exam*", "homework"].')
    return KeywordList(
        name, is_organisation, tuple(dict.fromkeys(_check_keyword(word.strip(), location) for word in words))
    )


def _check_keyword(word: str, location: str) -> str:
    if len(word) > MAX_KEYWORD_LENGTH:
        raise InputError(f"{location} has a keyword of more than {MAX_KEYWORD_LENGTH} characters: {word[:30]!r}….")
    if not any(letter.isalnum() for letter in b"".join(tokenise(word)).decode()):
        raise InputError(f"{location} has the keyword {word!r}, which has no letter or digit to look for.")
    if "*" in word[:-1]:
        raise InputError(f"{location} has the keyword {word!r}, but a * can only end a keyword.")
    return word
