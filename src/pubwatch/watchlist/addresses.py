"""Distinguish web addresses from the names, dates and numbers beside them."""

import re

from pubwatch.fetch import looks_like_url

#: A prefix that only a URL can have: "https://", "www.".
EXPLICIT_START = re.compile(r"[a-z]{2,10}://|www\.", re.IGNORECASE)
#: A host without a scheme, "example.org" or "10.0.0.7", but not "3.14", "1.2.2024", "9:30" or "J.Smith".
BARE_HOST = re.compile(
    r"(([\w-]+\.)+([a-z]{2,}|xn--[\w-]+|[а-я]{2,})|([A-Z\d-]{2,}\.)+[A-Z]{2,}|(\d{1,3}\.){3}\d{1,3}|localhost"
    r"|\[[\da-f:.]+\]|[a-z][\w-]*(?=:\d))\.?(:\d+)?($|[/?#])"
)


def is_address(text: str) -> bool:
    return is_explicit_address(text) or bool(BARE_HOST.match(text) and looks_like_url(text))


def is_explicit_address(text: str) -> bool:
    return bool(EXPLICIT_START.match(text))
