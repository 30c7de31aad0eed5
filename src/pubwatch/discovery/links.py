"""The links of a page to others on its site, and how each is worded."""

from enum import IntFlag, auto
from functools import cache, lru_cache

from selectolax.lexbor import LexborNode

from pubwatch.crawl import host_of
from pubwatch.discovery.addresses import link_id
from pubwatch.discovery.keywords import cues
from pubwatch.page import Page
from pubwatch.page.document import REFRESH_TARGET

#: The first this many links of a page count.
MAX_LINKS = 2_000
MOST_ANCHOR_WORDS = 5
WEB = ("http://", "https://")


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


def linked_pages(page: Page, site: str) -> bytes:
    """Their ids, end to end."""
    return b"".join({page_id: None for page_id, _ in _links(page, site)})


def worded_links(page: Page, site: str) -> tuple[bytes, bytes]:
    """Their ids, and an `Anchor` for each."""
    anchors: dict[bytes, int] = {}
    for page_id, node in _links(page, site):
        anchors[page_id] = anchors.get(page_id, 0) | (_anchor(node.text()) if node else Anchor.FRAME.value)
    return b"".join(anchors), bytes(anchors.values())


def _links(page: Page, site: str) -> list[tuple[bytes, LexborNode | None]]:
    """A frame or a refresh comes without its node."""
    base, tags = page.base or "", page.tree.tags
    # Pages of one folder share their menus, so a link is resolved against as little as it needs, and that is cached.
    folder = base.partition("?")[0].rpartition("/")[0] + "/"
    top = "/".join(base.split("/", 3)[:3]) + "/"
    if not top.startswith(WEB) or host_of(top).removeprefix("www.") != site:
        return []  # its <base> puts it on another site
    written: list[tuple[str | None, LexborNode | None]] = [(node.attrs.get("href"), node) for node in tags("a")]
    written += [(node.attrs.get("src"), None) for node in tags("frame") + tags("iframe")]
    if not written:
        written += [(_refresh_target(node), None) for node in page.tree.css("meta[http-equiv=refresh i]")]
    links = []
    for href, node in written[:MAX_LINKS]:
        if not href or href.startswith(("#", "mailto:")):
            continue
        if href.startswith(top) and not href.startswith("/", len(top)):
            href = href[len(top) - 1 :]
        elif href.startswith(WEB) and site not in href.lower():
            continue
        if page_id := link_id(site, top if href[0] == "/" else base if href[0] == "?" else folder, href):
            links.append((page_id, node))
    return links


def _refresh_target(node: LexborNode) -> str | None:
    target = REFRESH_TARGET.search(node.attrs.get("content") or "")
    return target[1] if target else None


@lru_cache(maxsize=8192)
def _anchor(text: str) -> int:
    """By its whole text, or else by its first and last words."""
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
