"""Read plain-text lists: an address on each line, optionally with a name before or after it."""

import re
from collections.abc import Sequence

from pubwatch.watchlist.addresses import is_orcid, split_addresses
from pubwatch.watchlist.entries import Watchlist

COMMENT = re.compile(r"^\s*(#|//\s).*|\s#(\s.*|$)")  # "# physics", "example.org  # moved in May"
BULLET = re.compile(r"^\s*([-*+•]|\d+[.)])\s+")  # "- ", "12. "


def read_text(lines: Sequence[str]) -> Watchlist:
    found, has_begun = Watchlist(), False
    for number, line in enumerate(lines, 1):
        text = BULLET.sub("", COMMENT.sub("", line)).strip()
        if not any(map(str.isalnum, text)):
            continue
        addresses, name = split_addresses(text)
        ids = sum(map(is_orcid, addresses))
        is_one_person = ids <= 1 and len(addresses) - ids <= 1
        for address in addresses:
            found.take(number, address, name if is_one_person else "")
        if addresses:
            has_begun = True
        elif has_begun or "/" in text:
            found.refuse(number, f"There is no web address in {text[:80]!r}.", text)
        else:
            found.warn(number, f"{text[:80]!r} has no web address, and was taken for a title.", text)
    return found
