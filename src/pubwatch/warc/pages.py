"""A page as an archive holds it."""

import re
from typing import NamedTuple

from ada_url import normalize_url

from pubwatch.errors import InputError

#: A URL that a parser would leave as it is: "http://www.example.org/~li/cv.html".
PLAIN_URL = re.compile(
    r"https?://(?:www\.)?+(?P<site>(?:(?!xn--)[a-z][a-z\d-]*+\.?)++)"
    r"(?P<folder>/(?:[\w~-][\w.~-]*+/)*+)(?:index\.html|(?P<file>[\w-][\w.~-]*+))?",
    re.ASCII,
)


class Markup(NamedTuple):
    """A page that is decoded, but not parsed."""

    #: Its URL as the input gave it, and as `web_url` does.
    reported: str
    url: str
    html: str


def web_url(url: str) -> str:
    """A URL as a crawl recorded it, in the form that links are resolved against. Old crawls hold ftp: pages too."""
    if PLAIN_URL.fullmatch(url):
        return url
    scheme, is_url, rest = url.partition("://")
    try:
        return normalize_url(f"{'https' if scheme.lower() == 'https' else 'http'}{is_url}{rest}").partition("#")[0]
    except ValueError:
        raise InputError(f"{url!r} is not a web address.") from None
