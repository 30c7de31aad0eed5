"""Read page URLs from sitemaps and sitemap indexes, in XML or plain text, gzipped or not."""

import html
import re
import zlib
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from pubwatch.errors import FetchError, InputError
from pubwatch.fetch.fetcher import Fetcher
from pubwatch.fetch.media import GZIP
from pubwatch.fetch.urls import canonical_url, page_key
from pubwatch.page.limits import MAX_PAGE_BYTES, MAX_URL_LENGTH
from pubwatch.text.decoding import decode

MAX_SITEMAPS = 10
MAX_URLS = 50_000
#: "<loc>https://example.org/a</loc>". Without an XML parser, no entity is expanded and a truncated file still works.
LOCATION = re.compile(r"<loc>\s*+(?:<!\[CDATA\[\s*+)?(https?://[^<\s]+)")
PLAIN_LOCATION = re.compile(r"^(https?://\S+)", re.MULTILINE)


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
            (waiting if "<sitemapindex" in text else pages).extend(filter(is_on_host, _locations(text)))
    return pages[:MAX_URLS]


def _decode_sitemap(body: bytes) -> str:
    if body.startswith(GZIP):
        body = zlib.decompressobj(wbits=31).decompress(body, MAX_PAGE_BYTES)
    return decode(body)


def _locations(text: str) -> list[str]:
    if not text.lstrip().startswith("<"):
        return _valid_urls([found[1] for found in islice(PLAIN_LOCATION.finditer(text), MAX_URLS)])
    found = islice(LOCATION.finditer(text), MAX_URLS)
    return _valid_urls([html.unescape(each[1].removesuffix("]]>")) for each in found])


def _valid_urls(written: Sequence[str]) -> list[str]:
    urls = []
    for text in written:
        with suppress(InputError):
            urls.append(canonical_url(text))
    return [url for url in urls if len(url) <= MAX_URL_LENGTH]
