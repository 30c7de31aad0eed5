"""Read plain-text lists: an address on each line, optionally with a name before or after it."""

import re
from collections.abc import Sequence

from pubwatch.watchlist.addresses import is_address, is_explicit_address
from pubwatch.watchlist.entries import Watchlist

COMMENT = re.compile(r"^\s*(#|//\s).*|\s#(\s.*|$)")  # "# physics", "example.org  # moved in May"
BULLET = re.compile(r"^\s*([-*+•]|\d+[.)])\s+")  # "- ", "12. "
MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\((?=\S)")  # the "[Nils Berg](" of "[Nils Berg](https://example.org)"
#: A separator with no space between it and the next address: the comma of "Berg,https://".
TIGHT_SEPARATOR = re.compile(r"[,;|：](?=https?://|www\.)")
#: Punctuation that may surround an address or a name.
WRAPPING = "<>\"'“”‘’,;:|"
DASHES = "-–—="


def read_text(lines: Sequence[str]) -> Watchlist:
    found, has_begun = Watchlist(), False
    for number, line in enumerate(lines, 1):
        text = BULLET.sub("", COMMENT.sub("", line)).strip()
        if not any(map(str.isalnum, text)):
            continue
        addresses, name = _split(text)
        for address in addresses:
            found.take(number, address, name if len(addresses) == 1 else "")
        if addresses:
            has_begun = True
        elif has_begun or "/" in text:
            found.refuse(number, f"There is no web address in {text[:80]!r}.")
        else:
            found.warn(number, f"{text[:80]!r} has no web address, and was taken for a title.")
    return found


def _split(text: str) -> tuple[list[str], str]:
    """Return the addresses on a line, and the remaining words as a name."""
    words = TIGHT_SEPARATOR.sub(" ", MARKDOWN_LINK.sub(r"\1 (", text)).split()
    bare = {word: _unwrap(word) for word in words}
    is_wanted = is_explicit_address if any(map(is_explicit_address, bare.values())) else is_address
    name = " ".join(word for word in words if not is_wanted(bare[word]))
    return [word for word in bare.values() if is_wanted(word)], name.strip(f" {WRAPPING}{DASHES}")


def _unwrap(word: str) -> str:
    word = word.strip(WRAPPING).rstrip(".")
    return word[1:].removesuffix(")") if word.startswith("(") else word
