"""Web addresses: as people type them, and when two of them name the same page."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from ada_url import URL

from pubwatch.errors import InputError

SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)  # https://
#: How an address without a scheme starts: "lab.example.org/", "localhost", "wiki:8080" or "[::1]".
HOST = re.compile(r"(([\w-]+\.)+[\w-]+\.?(:\d+)?|localhost|[\w-]+:\d+|\[[\da-f:.]+\](:\d+)?)($|[/?#])", re.IGNORECASE)
#: What looks like a host but is a file: "papers.html".
FILE_NAME = re.compile(r"[^/]*\.([sx]?html?|php|aspx?|pdf|txt|bib|tex|xml|json|csv|docx?|gz)$", re.IGNORECASE)
#: Parameters that say who is visiting rather than which page: "utm_source=mail", "PHPSESSID=4f2a".
VISITOR_PARAMETER = re.compile(r"(utm_\w+|fbclid|gclid|phpsessid|jsessionid)=", re.IGNORECASE)


class PageKey(NamedTuple):
    """What is left of a URL without the parts that do not change which page it names."""

    host: str
    path: str
    query: str


def looks_like_url(typed: str) -> bool:
    return bool(SCHEME.match(typed) or (HOST.match(typed) and not FILE_NAME.match(typed)))


def canonical_url(typed: str) -> str:
    """The absolute URL that someone means. Without a scheme it is http, which a secure site answers by a redirect."""
    text = typed.strip()
    try:
        url = URL(text if SCHEME.match(text) else f"http://{text}")
    except ValueError:
        url = None
    if url is None or not looks_like_url(text) or url.protocol not in ("http:", "https:"):
        raise InputError(f"{typed!r} is not a web address such as https://example.org/lab/.")
    if url.username or url.password:
        raise InputError(f"The address on {url.host} holds a login, and pubwatch reads only public pages.")
    if url.port == "443" and not SCHEME.match(text):
        url.protocol = "https:"
    return url.href.partition("#")[0]


def host_of(url: str) -> str:
    """The host of a canonical URL, with its port: the unit of pacing and of leases."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    """The scheme and host of a canonical URL, as in "https://example.org": the unit of robots.txt."""
    return f"{url.partition(':')[0]}://{host_of(url)}"


@lru_cache(maxsize=4096)
def page_key(url: str) -> PageKey:
    """Equal for `http://www.example.org/%7Eli/index.html?utm_source=x` and `https://example.org/~li/`."""
    address, _, query = url.partition("?")
    _, _, host, path = address.split("/", 3)
    path = "/" + unquote(path.partition(";jsessionid=")[0], errors="surrogateescape")
    parameters = sorted(part for part in query.split("&") if part and not VISITOR_PARAMETER.match(part))
    folded = path.removesuffix("index.html") if path.endswith("/index.html") else path
    return PageKey(host.removeprefix("www."), folded, "&".join(parameters))
