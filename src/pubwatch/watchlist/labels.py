"""Read the names and tags that people give their sites, in a form, a file, the API or a command."""

import re
from collections.abc import Iterable

from pubwatch.errors import InputError
from pubwatch.formats.records import one_line

MAX_TAGS = 100
#: The maximum length of a researcher's name or a tag.
MAX_LABEL_LENGTH = 200
#: A tag in quotation marks, in which a quotation mark is doubled: "Earth, Ocean and Space".
QUOTED = r'"((?:[^"]|"")*+)"'
SEPARATORS, WEAK_SEPARATORS = r";；|\n", ",，、"


def clean_name(raw: str) -> str:
    if len(name := one_line(raw)) > MAX_LABEL_LENGTH:
        raise InputError(f"The name is longer than {MAX_LABEL_LENGTH} characters, the limit.")
    return name


def clean_tags(raw: Iterable[str]) -> list[str]:
    tags = distinct_tags(map(one_line, raw))
    if len(tags) > MAX_TAGS:
        raise InputError(f"A site can have at most {MAX_TAGS} tags.")
    if any(len(tag) > MAX_LABEL_LENGTH for tag in tags):
        raise InputError(f"A tag is longer than {MAX_LABEL_LENGTH} characters, the limit.")
    return tags


def distinct_tags(tags: Iterable[str]) -> list[str]:
    """Sort tags. Of those that differ only in case, the first is kept."""
    return sorted({tag.casefold(): tag for tag in reversed(list(tags)) if tag}.values())


def split_tags(text: str) -> list[str]:
    """Split at semicolons if there are any, or else at commas. Quotation marks keep a tag whole."""
    ends = SEPARATORS if re.search("[;；]", re.sub(QUOTED, "", text)) else SEPARATORS + WEAK_SEPARATORS
    found = re.findall(rf" *+(?:{QUOTED} *(?=[{ends}]|$)|([^{ends}]+))", one_line(text.replace("\n", "|")))
    return [tag for quoted, bare in found if (tag := quoted.replace('""', '"') or bare.strip())]


def join_tags(tags: Iterable[str], separator: str = ", ") -> str:
    """Join tags so that `split_tags` gives them back."""
    needs_quotes = re.compile(f'["{SEPARATORS}{WEAK_SEPARATORS}]').search
    return separator.join('"' + tag.replace('"', '""') + '"' if needs_quotes(tag) else tag for tag in tags)
