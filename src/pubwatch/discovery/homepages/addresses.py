"""Split URLs into site, folder and file, and give pages ids. As in the paper, a site is a host."""

import re
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from ada_url import join_url

from pubwatch.fetch.media import OTHER_FILE
from pubwatch.fetch.urls import page_key
from pubwatch.warc.pages import PLAIN_URL

#: Servers let links omit these, so "a/", "a/index.php" and "a.html" get the same id.
INDEX_NAMES, PAGE_EXTENSIONS = ("index", "default"), ("html", "htm")
#: The page that stands for its folder.
ENTRY_PAGE = re.compile(r"((index|default|home|welcome)\.\w+)?", re.IGNORECASE)
#: A link that needs no decoding: "talks/", "../cv.html", "http://example.org/~li/".
PLAIN_LINK = re.compile(
    r"(?:https?://(?i:www\.)?+(?P<host>[\w.-]++)(?::80)?+(?=/|\Z))?+(?P<start>/|(?:\./)?+(?:\.\./)*+)"
    r"(?P<folders>(?:[\w~-][\w.~-]*+/)*+)(?P<file>[\w~-][\w.~-]*+)?+",
    re.ASCII,
)
ID_BYTES = 8


class PageAddress(NamedTuple):
    """For https://www.example.org/~li/cv.html: "example.org", "/~li/" and "cv.html"."""

    site: str
    folder: str
    #: With the query, if there is one.
    file: str

    @property
    def id(self) -> bytes:
        return _id(self.site + self.folder, self.file)

    @property
    def is_entry(self) -> bool:
        return bool(ENTRY_PAGE.fullmatch(self.file))


def parse_address(url: str) -> PageAddress:
    """Split a URL that comes from `web_url` or `canonical_url`."""
    if plain := PLAIN_URL.fullmatch(url):
        return PageAddress._make(plain.groups(""))
    site, path, query = page_key(url)
    folder, _, file = path.rpartition("/")
    if file.startswith("~") and not query:  # the server adds the slash
        return PageAddress(site, f"{path}/", "")
    return PageAddress(site, f"{folder}/", f"{file}?{query}" if query else file)


@lru_cache(maxsize=1024)
def link_id(site: str, base: str, href: str) -> bytes | None:
    """Return the id of the page that a link leads to, or None if that is not on this site.

    `base` is the linking page's folder, or the page itself if the link is only a query.
    """
    if plain := PLAIN_LINK.fullmatch(href):  # most links, in a fraction of the time that parsing the URL takes
        host, start, folders, file = plain.groups("")
        if (host and host.lower() != site) or _is_other_file(file[file.rfind(".") :]):
            return None
        return _id(site + ("/" if host or start == "/" else _folder(base, start)) + folders, file)
    try:
        url = join_url(base, href).partition("#")[0]
    except ValueError:
        return None
    if not url.startswith(("http://", "https://")) or OTHER_FILE.match(url, url.rfind(".")):
        return None
    address = parse_address(url)
    return address.id if address.site == site else None


@lru_cache(maxsize=256)
def _is_other_file(ending: str) -> bool:
    return bool(OTHER_FILE.match(ending))


@lru_cache(maxsize=64)
def _folder(base: str, start: str) -> str:
    """Return the folder that "" or "../" resolves to."""
    return parse_address(base).folder.rsplit("/", 1 + start.count("../"))[0] + "/"


def _id(folder: str, file: str) -> bytes:
    name, _, extension = file.rpartition(".")
    if name.lower() in INDEX_NAMES and extension.isalnum():
        file = ""
    elif extension.lower() in PAGE_EXTENSIONS and name:
        file = name
    bare = folder + file if file else folder[:-1]
    return blake2b(bare.encode("utf-8", "surrogateescape"), digest_size=ID_BYTES).digest()
