"""Normalise the URLs that users type, and tell when two URLs name the same page."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from ada_url import URL

from pubwatch.errors import InputError
from pubwatch.fetch.orcid_ids import parse_id, record_url

SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)  # https://
#: How an address without a scheme starts: "lab.example.org/", "localhost", "wiki:8080" or "[::1]".
HOST = re.compile(r"(([\w-]+\.)+[\w-]+\.?(:\d+)?|localhost|[\w-]+:\d+|\[[\da-f:.]+\](:\d+)?)($|[/?#])", re.IGNORECASE)
#: A file name that could be mistaken for a host: "papers.html".
FILE_NAME = re.compile(r"[^/]*\.([sx]?html?|php|aspx?|pdf|txt|bib|tex|xml|json|csv|docx?|gz)$", re.IGNORECASE)
#: Tracking and session parameters, which do not select a page: "utm_source=mail", "PHPSESSID=4f2a".
TRACKING_PARAMETER = re.compile(r"(utm_\w+|fbclid|gclid|phpsessid|jsessionid)=", re.IGNORECASE)
#: A byte that is not UTF-8, as from "%F6". It stays escaped in a key, since a surrogate cannot be encoded as text.
UNDECODED_BYTE = re.compile(r"[\udc80-\udcff]")
#: The page that a server gives for a folder: "/index.php", "/default.aspx".
INDEX_PAGE = re.compile(r"/(index|default)\.(s?html?|php|aspx?)$", re.IGNORECASE)


class PageKey(NamedTuple):
    """The parts of a URL that identify a page."""

    host: str
    path: str
    query: str


def looks_like_url(typed: str) -> bool:
    return bool(SCHEME.match(typed) or (HOST.match(typed) and not FILE_NAME.match(typed)))


def canonical_url(typed: str) -> str:
    """Return a typed URL in absolute form. The default scheme is http, which a secure site redirects to https.

    An ORCID iD, however it is written, gives the address of its record.
    """
    text = typed.strip()
    if orcid := parse_id(text):
        return record_url(orcid)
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
    """Return the host and port of a canonical URL. Rate limits and leases apply to this."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    """Return the scheme and host of a canonical URL, as in "https://example.org". A robots.txt applies to this."""
    return f"{url.partition(':')[0]}://{host_of(url)}"


@lru_cache(maxsize=4096)
def page_key(url: str) -> PageKey:
    """Return a page's key.

    `http://www.example.org/%7Eli/index.html?utm_source=x` and `https://example.org/~li/` have the same key.
    """
    address, _, query = url.partition("?")
    _, _, host, path = address.split("/", 3)
    path = "/" + unquote(path.partition(";jsessionid=")[0], errors="surrogateescape")
    path = UNDECODED_BYTE.sub(lambda byte: quote(byte[0], errors="surrogateescape"), path)
    parameters = sorted(part for part in query.split("&") if part and not TRACKING_PARAMETER.match(part))
    folded = path.removesuffix("index.html") if path.endswith("/index.html") else path
    return PageKey(host.removeprefix("www."), folded, "&".join(parameters))


def site_key(url: str) -> PageKey:
    """Return a key that every spelling of a site's address shares: `/~li`, `/~li/` and `/%7Eli/index.php`."""
    key = page_key(url)
    return key._replace(path=INDEX_PAGE.sub("", key.path).rstrip("/"))
