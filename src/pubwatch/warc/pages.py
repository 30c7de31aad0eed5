"""Archived pages and their URLs."""

import re
from typing import NamedTuple

from ada_url import normalize_url

from pubwatch.errors import InputError

#: A URL that is already normalised, and so can skip the slower parser: "http://www.example.org/~li/cv.html".
PLAIN_URL = re.compile(
    r"https?://(?:www\.)?+(?P<site>(?:(?!xn--)[a-z][a-z\d-]*+\.?)++)"
    r"(?P<folder>/(?:[\w~-][\w.~-]*+/)*+)(?:index\.html|(?P<file>[\w-][\w.~-]*+))?",
    re.ASCII,
)


class RawPage(NamedTuple):
    """A page that is decoded, but not parsed."""

    #: `reported` is the URL as recorded, and `url` is the result of `normalise_archived_url`.
    reported: str
    url: str
    html: str


def normalise_archived_url(url: str) -> str:
    """Normalise a recorded URL so that links can be resolved against it. The ftp: URLs of old crawls become http:."""
    if PLAIN_URL.fullmatch(url):
        return url
    scheme, separator, rest = url.partition("://")
    try:
        return normalize_url(f"{'https' if scheme.lower() == 'https' else 'http'}{separator}{rest}").partition("#")[0]
    except ValueError:
        raise InputError(f"{url!r} is not a web address.") from None
