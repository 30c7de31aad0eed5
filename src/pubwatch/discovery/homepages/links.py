"""The links of a page to others on its site, and how each is worded."""

from enum import IntFlag, auto
from functools import cache, lru_cache

from ada_url import join_url

from pubwatch.discovery.homepages.addresses import address_of, link_id
from pubwatch.discovery.keywords import cues
from pubwatch.page.html.skim import Written, plain_address, plain_text
from pubwatch.page.limits import MAX_URL_LENGTH

MOST_ANCHOR_WORDS, MOST_ANCHOR_CHARACTERS = 5, 200
WEB = ("http://", "https://")
NO_PAGES = ("mailto:", "ftp:", "file:", "javascript:", "tel:")


class Anchor(IntFlag):
    HOME = auto()
    ABOUT = auto()
    LANGUAGE = auto()
    NAME = auto()
    PEOPLE = auto()
    PART = auto()  # of someone's site: "Publications", "Teaching"
    FRAME = auto()  # or a refresh


WORDED_AS = {
    **{"home": Anchor.HOME, "about": Anchor.ABOUT, "language": Anchor.LANGUAGE, "people": Anchor.PEOPLE},
    **dict.fromkeys(("cv", "publications", "teaching", "posts", "topic"), Anchor.PART),
}


def linked_pages(links: Written, url: str, site: str) -> bytes:
    """Their ids, end to end."""
    return b"".join(dict.fromkeys(filter(None, _ids(links, url, site))))


def worded_links(links: Written, url: str, site: str) -> tuple[bytes, bytes]:
    """Their ids, and an `Anchor` for each."""
    anchors: dict[bytes, int] = {}
    for page_id, tag, text in zip(_ids(links, url, site), links.tags, links.texts, strict=False):
        if page_id:
            anchor = _anchor(text[:MOST_ANCHOR_CHARACTERS]) if tag in ("a", "A") else Anchor.FRAME.value
            anchors[page_id] = anchors.get(page_id, 0) | anchor
    return b"".join(anchors), bytes(anchors.values())


def _ids(links: Written, url: str, site: str) -> list[bytes | None]:
    """For each link, the id of the page of this site that it leads to."""
    addresses = links.addresses
    if addresses and links.tags[0].lower() == "base":
        url, addresses = _base(url, addresses[0]), ["", *addresses[1:]]
        if not url.startswith(WEB) or address_of(url).site != site:
            return []
    # Pages of one folder share their menus, so a link is resolved against as little as it needs, and that is cached.
    folder = url.partition("?")[0].rpartition("/")[0] + "/"
    top = url[: url.index("/", len("https://")) + 1]
    ids: list[bytes | None] = []
    for href in addresses:
        if "&" in href:
            href = plain_address(href)
        if "#" in href:
            href = href.partition("#")[0]
        if not 0 < len(href) <= MAX_URL_LENGTH or href.startswith(NO_PAGES):
            ids.append(None)
        elif href.startswith(WEB):
            ids.append(link_id(site, top, href) if site in href.lower() else None)
        else:
            ids.append(link_id(site, top if href[0] == "/" else url if href[0] == "?" else folder, href))
    return ids


def _base(url: str, written: str) -> str:
    try:
        base = join_url(url, plain_address(written)).partition("#")[0]
    except ValueError:
        return url
    return base if len(base) <= MAX_URL_LENGTH else url


@lru_cache(maxsize=8192)
def _anchor(written: str) -> int:
    """By its whole text, or else by its first and last words."""
    text = plain_text(written)
    parts, wordings = text.lower().split(), _wordings()
    if not 0 < len(parts) <= MOST_ANCHOR_WORDS:
        return 0
    if worded := wordings.get(" ".join(parts)) or wordings.get(parts[0], 0) | wordings.get(parts[-1], 0):
        return worded
    return Anchor.NAME.value if len(parts) > 1 and text.istitle() else 0


@cache
def _wordings() -> dict[str, int]:
    worded = (each for each in cues().lists if each.name in WORDED_AS)
    pairs = [(word, WORDED_AS[each.name].value) for each in worded for word in each.words]
    return {word.replace("*", end): anchor for word, anchor in pairs for end in ("", "s", "en")}
