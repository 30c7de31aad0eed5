"""Find a page's links within its site, and classify their anchor texts."""

from enum import IntFlag, auto
from functools import cache, lru_cache

from ada_url import join_url

from pubwatch.discovery.homepages.addresses import link_id, parse_address
from pubwatch.discovery.keywords import cue_keywords
from pubwatch.page.html.skim import SkimmedLinks, unescape_href, unescape_text
from pubwatch.page.limits import MAX_URL_LENGTH

MAX_ANCHOR_WORDS, MAX_ANCHOR_CHARACTERS = 5, 200
WEB_SCHEMES = ("http://", "https://")
OTHER_SCHEMES = ("mailto:", "ftp:", "file:", "javascript:", "tel:")


class Anchor(IntFlag):
    HOME = auto()
    ABOUT = auto()
    LANGUAGE = auto()
    NAME = auto()
    PEOPLE = auto()
    PART = auto()  # a section of a personal site: "Publications", "Teaching"
    FRAME = auto()  # or a refresh


ANCHOR_BY_CUE = {
    **{"home": Anchor.HOME, "about": Anchor.ABOUT, "language": Anchor.LANGUAGE, "people": Anchor.PEOPLE},
    **dict.fromkeys(("cv", "publications", "teaching", "posts", "topic"), Anchor.PART),
}


def linked_pages(links: SkimmedLinks, url: str, site: str) -> bytes:
    """Return the concatenated ids of the linked pages."""
    return b"".join(dict.fromkeys(filter(None, _target_ids(links, url, site))))


def linked_pages_with_anchors(links: SkimmedLinks, url: str, site: str) -> tuple[bytes, bytes]:
    """Return the concatenated ids of the linked pages, and an `Anchor` byte for each."""
    anchors: dict[bytes, int] = {}
    for page_id, tag, text in zip(_target_ids(links, url, site), links.tags, links.texts, strict=False):
        if page_id:
            anchor = _classify_anchor(text[:MAX_ANCHOR_CHARACTERS]) if tag in ("a", "A") else Anchor.FRAME.value
            anchors[page_id] = anchors.get(page_id, 0) | anchor
    return b"".join(anchors), bytes(anchors.values())


def _target_ids(links: SkimmedLinks, url: str, site: str) -> list[bytes | None]:
    """Return the id of each link's target, or None if that is not a page of this site."""
    addresses = links.addresses
    if addresses and links.tags[0].lower() == "base":
        url, addresses = _resolve_base(url, addresses[0]), ["", *addresses[1:]]
        if not url.startswith(WEB_SCHEMES) or parse_address(url).site != site:
            return []
    # Pages in one folder share their menus. Resolving against the shortest possible base lets them share the cache.
    folder = url.partition("?")[0].rpartition("/")[0] + "/"
    top = url[: url.index("/", len("https://")) + 1]
    ids: list[bytes | None] = []
    for href in addresses:
        if "&" in href:
            href = unescape_href(href)
        if "#" in href:
            href = href.partition("#")[0]
        href = href.lstrip(" \t\n\r\f")  # as browsers do: " " and " ?page=2" are relative to the page, not its folder
        if not 0 < len(href) <= MAX_URL_LENGTH or href.startswith(OTHER_SCHEMES):
            ids.append(None)
        elif href.startswith(WEB_SCHEMES):
            ids.append(link_id(site, top, href) if site in href.lower() else None)
        else:
            ids.append(link_id(site, top if href[0] == "/" else url if href[0] == "?" else folder, href))
    return ids


def _resolve_base(url: str, raw: str) -> str:
    try:
        base = join_url(url, unescape_href(raw)).partition("#")[0]
    except ValueError:
        return url
    return base if len(base) <= MAX_URL_LENGTH else url


@lru_cache(maxsize=8192)
def _classify_anchor(raw: str) -> int:
    """Classify an anchor text by the whole text, or else by its first and last words."""
    text = unescape_text(raw)
    parts, anchors = text.lower().split(), _anchors_by_word()
    if not 0 < len(parts) <= MAX_ANCHOR_WORDS:
        return 0
    if anchor := anchors.get(" ".join(parts)) or anchors.get(parts[0], 0) | anchors.get(parts[-1], 0):
        return anchor
    return Anchor.NAME.value if len(parts) > 1 and text.istitle() else 0


@cache
def _anchors_by_word() -> dict[str, int]:
    lists = (each for each in cue_keywords().lists if each.name in ANCHOR_BY_CUE)
    pairs = [(word, ANCHOR_BY_CUE[each.name].value) for each in lists for word in each.words]
    return {word.replace("*", end): anchor for word, anchor in pairs for end in ("", "s", "en")}
