"""Validate the URLs, names and tags that users enter."""

from collections.abc import Iterable

from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url
from pubwatch.formats.records import one_line
from pubwatch.watchlist.entries import MAX_TAGS, MAX_URL_LENGTH

#: The maximum length of a researcher's name or a tag.
MAX_LABEL_LENGTH = 200


def clean_url(raw: str) -> str:
    """Validate a URL that a user entered, and return its canonical form."""
    if len(raw) > MAX_URL_LENGTH:
        raise InputError(f"The address is longer than {MAX_URL_LENGTH:,} characters, the limit.")
    if not raw.strip().isprintable():
        raise InputError("The address has a line break or an invisible character in it.")
    return canonical_url(raw)


def clean_name(raw: str) -> str:
    if len(name := one_line(raw)) > MAX_LABEL_LENGTH:
        raise InputError(f"The name is longer than {MAX_LABEL_LENGTH} characters, the limit.")
    return name


def clean_tags(raw: Iterable[str]) -> list[str]:
    tags = sorted(set(filter(None, map(one_line, raw))))
    if len(tags) > MAX_TAGS:
        raise InputError(f"A site can have at most {MAX_TAGS} tags.")
    if any(len(tag) > MAX_LABEL_LENGTH for tag in tags):
        raise InputError(f"A tag is longer than {MAX_LABEL_LENGTH} characters, the limit.")
    return tags
