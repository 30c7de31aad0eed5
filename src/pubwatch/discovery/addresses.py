"""Where a page lies, and which pages of its own site it links to. As in the paper, a site is a host."""

import re
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from ada_url import join_url, normalize_url

from pubwatch.crawl.media import OTHER_FILE
from pubwatch.crawl.urls import page_key
from pubwatch.errors import InputError

#: What a server leaves out of an address: "a/", "a/index.php" and "a.html" are linked to as one page.
OPTIONAL_END = re.compile(r"/(?i:(index|default)\.\w+)?$|\.(?i:html?)$")
#: The page that stands for its folder.
ENTRY_PAGE = re.compile(r"((index|default|home|welcome)\.\w+)?", re.IGNORECASE)
#: A path that needs no decoding or resolving: "talks/", "/~li/cv.html".
PLAIN_LINK = re.compile(r"/?([\w~-]++/)*+([\w~-]++(\.html?|(?P<other>\.\w++))?)?", re.ASCII)
ID_BYTES = 8


class Address(NamedTuple):
    """For https://www.example.org/~li/cv.html: "example.org", "/~li/" and "cv.html"."""

    site: str
    folder: str
    #: With the query, if there is one.
    file: str

    @property
    def id(self) -> bytes:
        return _id(self.site + self.folder + self.file)

    @property
    def is_entry(self) -> bool:
        return bool(ENTRY_PAGE.fullmatch(self.file))


def web_url(url: str) -> str:
    """A URL as a crawl recorded it, in the form that links are resolved against. Old crawls hold ftp: pages too."""
    scheme, is_url, rest = url.partition("://")
    try:
        return normalize_url(f"{'https' if scheme.lower() == 'https' else 'http'}{is_url}{rest}").partition("#")[0]
    except ValueError:
        raise InputError(f"{url!r} is not a web address.") from None


def address_of(url: str) -> Address:
    """`url` is as `web_url` or `canonical_url` gives it."""
    site, path, query = page_key(url)
    folder, _, file = path.rpartition("/")
    if file.startswith("~") and not query:  # the server adds the slash
        return Address(site, f"{path}/", "")
    return Address(site, f"{folder}/", f"{file}?{query}" if query else file)


@lru_cache(maxsize=16384)
def link_id(site: str, base: str, href: str) -> bytes | None:
    """The id of the page that a link leads to, if that is on this site.

    `base` is the linking page's folder, or for a link that is only a query the page itself.
    """
    if plain := PLAIN_LINK.fullmatch(href):  # most links, and a third of the time that parsing the URL takes
        if plain["other"] and OTHER_FILE.match(plain["other"]):
            return None
        return _id(site + (href if href[0] == "/" else _folder_of(base) + href))
    try:
        url = join_url(base, href).partition("#")[0]
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")) or OTHER_FILE.match(url, url.rfind(".")):
        return None
    address = address_of(url)
    return address.id if address.site == site else None


@lru_cache(maxsize=16)
def _folder_of(base: str) -> str:
    return page_key(base).path


def _id(address: str) -> bytes:
    last = max(address.rfind("/"), 0)  # searching the rest would take longer than the hash
    bare = address[: end.start()] if (end := OPTIONAL_END.search(address, last)) else address
    return blake2b(bare.encode(errors="surrogateescape"), digest_size=ID_BYTES).digest()
