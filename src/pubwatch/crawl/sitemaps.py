"""Read page URLs from sitemaps and sitemap indexes, in XML, RSS, Atom or plain text, gzipped or not."""

import html
import re
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from ada_url import join_url

from pubwatch.errors import FetchError, InputError
from pubwatch.fetch.fetcher import Fetcher
from pubwatch.fetch.media import GZIP
from pubwatch.fetch.urls import canonical_url, page_key
from pubwatch.page.limits import MAX_PAGE_BYTES, MAX_URL_LENGTH
from pubwatch.text.decoding import decode

MAX_SITEMAPS = 10
MAX_URLS = 50_000
#: Without an XML parser no entity is expanded, and a file that is truncated or has a bare "&" still works.
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
ROOT = re.compile(r"<(\w[\w.-]*+:)?(\w++)")  # <s:urlset
#: What follows an element's name: its attributes, then its text, as in ' id="1"><![CDATA[https://example.org/a]]>'.
ELEMENT_REST = r"(\s[^<>]*+|/?)>((?:[^<]++|<!\[CDATA\[[^<>]*?\]\]>)*+)"
HREF = re.compile(r"""\shref\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
#: A CDATA section, or a reference that XML knows. HTML would also read the "&sect" in "?id=1&section=all".
ESCAPE = re.compile(r"<!\[CDATA\[(.*?)\]\]>|&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});", re.DOTALL)
SITEMAP_INDEX = re.compile(r"[<:]sitemapindex[\s>]", re.IGNORECASE)
MAX_PREFIX_LENGTH = 100
FEED_ROOTS = ("rss", "feed", "rdf")
PLAIN_LOCATION = re.compile(r"(?<![^\r\n])[ \t]*+(https?://\S+)", re.IGNORECASE)


class Sitemaps:
    """The sitemaps of one host, read once for all the sites on it."""

    def __init__(self) -> None:
        self._pages: dict[tuple[str, ...], list[str]] = {}

    async def pages(self, fetcher: Fetcher, sitemaps: Sequence[str], site: str) -> list[str]:
        """Return the pages listed in the `sitemaps` on the host of `site`. A sitemap that fails is skipped."""
        host = page_key(site).host
        own = tuple(url for url in _valid_urls(sitemaps) if page_key(url).host == host)
        if own not in self._pages:
            self._pages[own] = await _read_sitemaps(fetcher, own, host)
        return self._pages[own]


async def _read_sitemaps(fetcher: Fetcher, sitemaps: Sequence[str], host: str) -> list[str]:
    def is_on_host(url: str) -> bool:
        return page_key(url).host == host

    waiting, requested = deque(sitemaps), set[str]()
    pages: list[str] = []
    while waiting and len(requested) < MAX_SITEMAPS and len(pages) < MAX_URLS:
        if (url := waiting.popleft()) in requested:
            continue
        requested.add(url)
        with suppress(FetchError, zlib.error):
            text = _decode_sitemap(await fetcher.fetch_bytes(url, MAX_PAGE_BYTES, is_on_host))
            is_index, locations = _parse_sitemap(text, url)
            (waiting if is_index else pages).extend(filter(is_on_host, _valid_urls(islice(locations, MAX_URLS))))
    return pages[:MAX_URLS]


def _decode_sitemap(body: bytes) -> str:
    if body.startswith(GZIP):
        body = zlib.decompressobj(wbits=31).decompress(body, MAX_PAGE_BYTES)
    return decode(body)


def _parse_sitemap(text: str, url: str) -> tuple[bool, Iterator[str]]:
    """Return whether a sitemap is an index of other sitemaps, and the addresses in it."""
    if not text.lstrip().startswith("<"):
        return False, (found[1] for found in PLAIN_LOCATION.finditer(text))
    text = COMMENT.sub("", text)
    if not (root := ROOT.search(text)):
        return False, iter(())
    # Extensions such as <image:loc> have another prefix than the root.
    name = "link" if root[2].lower() in FEED_ROOTS else "loc"
    elements = re.finditer(f"<(?:{re.escape((root[1] or '')[:MAX_PREFIX_LENGTH])})?{name}{ELEMENT_REST}", text, re.I)
    return SITEMAP_INDEX.search(text) is not None, (_read_address(element, url) for element in elements)


def _read_address(element: re.Match[str], base: str) -> str:
    href = HREF.search(element[1])
    written = (href[1] or href[2] or "") if href else element[2]
    address = ESCAPE.sub(lambda found: html.unescape(found[0]) if found[1] is None else found[1], written).strip()
    try:
        return join_url(base, address) if address.startswith("/") else address
    except ValueError:
        return ""


def _valid_urls(written: Iterable[str]) -> list[str]:
    urls = []
    for text in written:
        with suppress(InputError):
            urls.append(canonical_url(text))
    return [url for url in urls if len(url) <= MAX_URL_LENGTH]
