"""Resolves the addresses that a page links to. Most are so plain that they need no URL parser."""

import re
from functools import lru_cache

from ada_url import join_url

#: A path, query and fragment that the URL standard leaves as they are. No part starts with a dot, even an escaped one.
_REST = r"(?:[\w~+,=&?:@();#!$*.-]++|/(?!\.)|%(?!2[eE]))*+"
#: "https://example.org/a.pdf", with a host that is no number and needs no conversion, and without a port.
ABSOLUTE = re.compile(rf"https?://(?:(?!xn--)[a-z\d-]++\.)++[a-z]++(?=/){_REST}", re.ASCII)
#: "/papers/a.pdf" or "papers/a.pdf", but not "//host", "mailto:x", "../a", "?page=2" or "#top".
RELATIVE = re.compile(rf"(?:(?=/(?!/))|[\w~-][\w~.-]*+(?=[/?#]|\Z)){_REST}", re.ASCII)
MAX_CACHED_LENGTH = 300


def resolve_address(base: str, href: str) -> str | None:
    """Return the URL that `href` means on the page at `base`, or None if either is malformed."""
    if places := _root_and_folder(base):
        if ABSOLUTE.fullmatch(href):
            return href
        root, folder = places
        if RELATIVE.fullmatch(href):
            return (root if href[0] == "/" else folder) + href
        # These mean the same on all pages of a folder, whose menus repeat them.
        if href.startswith((".", "/", "http://", "https://")) and len(href) <= MAX_CACHED_LENGTH:
            return _join_cached(folder, href)
    return _join(base, href)


@lru_cache(maxsize=256)
def _root_and_folder(base: str) -> tuple[str, str] | None:
    root, folder = _join(base, "/"), _join(base, "./")
    return (root[:-1], folder) if root and folder and root.startswith(("http://", "https://")) else None


def _join(base: str, href: str) -> str | None:
    try:
        return join_url(base, href)
    except ValueError:
        return None


_join_cached = lru_cache(maxsize=4096)(_join)
