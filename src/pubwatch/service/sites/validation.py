"""The addresses, names and tags that users of the service type, within their limits."""

from collections.abc import Iterable

from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url
from pubwatch.formats.records import one_line
from pubwatch.watchlist.entries import MAX_TAGS, MAX_URL_LENGTH

#: Characters in a researcher's name or in a tag.
MAX_LABEL = 200


def address_of(typed: str) -> str:
    """The canonical URL of what a user has typed."""
    if len(typed) > MAX_URL_LENGTH:
        raise InputError(f"The address is longer than {MAX_URL_LENGTH:,} characters, the limit.")
    if not typed.strip().isprintable():
        raise InputError("The address has a line break or an invisible character in it.")
    return canonical_url(typed)


def name_of(typed: str) -> str:
    if len(name := one_line(typed)) > MAX_LABEL:
        raise InputError(f"The name is longer than {MAX_LABEL} characters, the limit.")
    return name


def tags_of(typed: Iterable[str]) -> list[str]:
    tags = sorted(set(filter(None, map(one_line, typed))))
    if len(tags) > MAX_TAGS:
        raise InputError(f"A site can have at most {MAX_TAGS} tags.")
    if any(len(tag) > MAX_LABEL for tag in tags):
        raise InputError(f"A tag is longer than {MAX_LABEL} characters, the limit.")
    return tags
