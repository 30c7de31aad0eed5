"""The links of a page to others on its site, and how each is worded."""

from collections.abc import Iterator
from enum import IntFlag, auto
from functools import lru_cache

from selectolax.lexbor import LexborNode

from pubwatch.discovery.addresses import link_id
from pubwatch.discovery.keywords import cues, normalised
from pubwatch.page import Page
from pubwatch.page.document import REFRESH_TARGET

#: The first this many links of a page count.
MAX_LINKS = 2_000
LONGEST_ANCHOR = 60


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
        anchor = _anchor(node.text().strip()) if node.tag in ("a", "area") else Anchor.FRAME.value
        anchors[page_id] = anchors.get(page_id, 0) | anchor
    return b"".join(anchors), bytes(anchors.values())


def _links(page: Page, site: str) -> Iterator[tuple[bytes, LexborNode]]:
    base = page.base or ""
    # Pages of one folder share their menus, so a link is resolved against as little as it needs, and that is cached.
    folder = base.partition("?")[0].rpartition("/")[0] + "/"
    top = "/".join(base.split("/", 3)[:3])
    for node in page.tree.css("a[href], area[href], frame, iframe, meta[http-equiv=refresh i]")[:MAX_LINKS]:
        href = node.attrs.get("href") or _target(node)
        if not href or href[0] == "#" or (href.startswith(("http:", "https:", "mailto:")) and site not in href.lower()):
            continue
        against = top if href.startswith(("/", "http://", "https://")) else base if href[0] == "?" else folder
        if page_id := link_id(site, against, href):
            yield page_id, node


def _target(node: LexborNode) -> str | None:
    refresh = REFRESH_TARGET.search(node.attrs.get("content") or "")
    return refresh[1] if refresh else node.attrs.get("src")


@lru_cache(maxsize=8192)
def _anchor(text: str) -> int:
    if len(text) > LONGEST_ANCHOR:
        return 0
    kinds = cues().names(cues().vector(normalised(text)))
    if worded := {WORDED_AS[kind].value for kind in kinds if kind in WORDED_AS}:
        return sum(worded)
    parts = text.split()
    is_name = 2 <= len(parts) <= 4 and parts[0][0].isupper() and parts[-1][0].isupper() and text[-1].isalpha()
    return Anchor.NAME.value if is_name else 0
