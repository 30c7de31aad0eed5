"""A parsed page. Title, text and links are cheap; lines are built only when asked for."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from ada_url import join_url
from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from pubwatch.page import limits
from pubwatch.page.html.nesting import check_nesting
from pubwatch.page.html.scripting import HtmlScripting
from pubwatch.page.lines import Line, flatten, label_of

REFRESH_TARGET = re.compile(r"""[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)  # 0; URL='new/'
#: A link that means the same on every page of a folder: "a.html", "../b/", "/c?d=1:2", "https://example.org/".
IN_ANY_PAGE = re.compile(r"/|https?://|[\w.~][^:]*\Z")
LONGEST_SHARED_HREF = 300
UNREAD_TAGS = ["script", "style", "template", "textarea", "select", "rt", "rp", "annotation"]


@dataclass(frozen=True, slots=True)
class Link:
    """A way from a page to another. `url` is absolute, http or https, and has no fragment."""

    url: str
    text: str
    kind: Literal["link", "frame", "refresh"] = "link"


class Page:
    """One HTML document. Without a `url`, its links stay as written.

    Past a limit it raises `LimitError`, as may its `lines` and `links`. `name` is what that error calls it.
    """

    def __init__(
        self, body: bytes | str, url: str | None = None, content_type: str | None = None, *, name: str | None = None
    ) -> None:
        self.url, self._name = url, name or url or "The page"
        limits.check_size(self._name, len(body))
        self.html = body if isinstance(body, str) else html_to_unicode(content_type, body)[1]
        check_nesting(self._name, self.html)
        self.tree = LexborHTMLParser(self.html)
        #: The type and text of each script that holds data rather than code, such as JSON-LD.
        typed = ((node.attrs.get("type"), node) for node in self.tree.tags("script"))
        self.data_scripts = tuple((kind, node.text()) for kind, node in typed if kind and "javascript" not in kind)
        self.tree.strip_tags(UNREAD_TAGS)

    @cached_property
    def title(self) -> str:
        nodes = self.tree.tags("title")
        return " ".join(nodes[0].text().split()) if nodes else ""

    @cached_property
    def text(self) -> str:
        """The body's text, with a space between nodes and white space otherwise as in the source."""
        return self.tree.body.text(separator=" ") if self.tree.body else ""

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        limits.check_text(self._name, self.text)
        lines = flatten(self.tree.body) if self.tree.body else ()
        limits.check_count(self._name, len(lines), limits.MAX_LINES, "lines")
        return lines

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """Links, frames and meta refreshes that lead to web addresses, in page order."""
        nodes = self.tree.css("a[href], area[href], frame, iframe, meta[http-equiv]")
        limits.check_count(self._name, len(nodes), limits.MAX_LINKS, "links")
        return tuple(filter(None, map(self._link, nodes)))

    @cached_property
    def scripting(self) -> HtmlScripting:
        return HtmlScripting(self.html, self.tree)

    def resolve(self, href: str) -> str | None:
        """The address that `href` means on this page, or None if it is malformed."""
        if self.base is None:
            return href.strip()
        try:
            return join_url(self.base, href)
        except ValueError:
            return None

    @cached_property
    def base(self) -> str | None:
        """What its links are relative to."""
        node = next((node for node in self.tree.tags("base") if "href" in node.attrs), None)
        if node is None or self.url is None:
            return self.url
        try:
            base = join_url(self.url, node.attrs.get("href") or "")
        except ValueError:
            return self.url
        return base if len(base) <= limits.MAX_URL_LENGTH else self.url

    @cached_property
    def _folder(self) -> str | None:
        return _web_address(self.base, "./")

    @cached_property
    def _top(self) -> str | None:
        return _web_address(self.base, "/")

    def _target(self, href: str) -> str | None:
        """Most of a page's links are its site's menu, which is resolved once for all pages."""
        if len(href) <= LONGEST_SHARED_HREF and IN_ANY_PAGE.match(href):
            shared_base = self._top if href.startswith(("/", "http://", "https://")) else self._folder
            if shared_base:
                return _shared_web_address(shared_base, href)
        return _web_address(self.base, href)

    def _link(self, node: LexborNode) -> Link | None:
        kind: Literal["link", "frame", "refresh"]
        if (tag := node.tag) == "meta":
            is_refresh = (node.attrs.get("http-equiv") or "").lower() == "refresh"
            target = REFRESH_TARGET.search(node.attrs.get("content") or "") if is_refresh else None
            kind, href = "refresh", target[1] if target else None
        elif tag in ("frame", "iframe"):
            kind, href = "frame", node.attrs.get("src")
        else:
            kind, href = "link", node.attrs.get("href")
        if not (url := href and self._target(href)):
            return None
        text = " ".join(node.text().split()) if kind == "link" else ""
        return Link(url, text or label_of(node), kind)


def _web_address(base: str | None, href: str) -> str | None:
    try:
        url = href.strip() if base is None else join_url(base, href)
    except ValueError:
        return None
    is_fit = url.startswith(("http://", "https://")) and len(url) <= limits.MAX_URL_LENGTH
    return url.partition("#")[0] if is_fit else None


_shared_web_address = lru_cache(maxsize=4096)(_web_address)
