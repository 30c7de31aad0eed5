"""Decide which URLs belong to a site. docs/reference/crawling.md gives the rules with examples."""

import re
from typing import NamedTuple

from pubwatch.fetch.urls import PageKey, page_key
from pubwatch.settings import ScopeName

#: A person's own part of a host: "/~li/", "/users/~li".
PERSONAL_FOLDER = re.compile(r".*/~[^/]+/?")
#: A folder's index page: "index.php", "Default.aspx".
FOLDER_PAGE = re.compile(r"((index|default)\.\w+)?", re.IGNORECASE)
PAGE_EXTENSION = re.compile(r"\.([sx]?html?|php|aspx?|jsp|cfm|cgi)$", re.IGNORECASE)
#: Pagination in a URL: "/page/2/", "_2019", "/2010-2014/index", and "?limit=2" or "?year=2019".
PAGE_IN_PATH = re.compile(r"([/_-]?(page)?[/_-]?(\d{1,3}|\d{4}(-\d{2,4})?))?(/|/index)?$")
PAGE_PARAMETER = re.compile(r"\w*(page\w*|pg|start|offset|limit|year|yr)=\w*|p=\d+|\w+=", re.IGNORECASE)


class Root(NamedTuple):
    """An entry page, and the folder that belongs to it, if any does."""

    page: PageKey
    folder: str | None
    #: True if the URL names a single page rather than a folder. Its publications may then be anywhere on its host.
    is_named_page: bool = False

    @property
    def is_named_folder(self) -> bool:
        return not self.is_named_page and self.folder in (self.page.path, f"{self.page.path}/")

    def contains(self, key: PageKey) -> bool:
        if key.host != self.page.host:
            return False
        if key == self.page or (self.is_named_page and not self.page.query and key.path == self.page.path):
            return True
        return self.folder is not None and f"{key.path}/".startswith(self.folder)


class Scope:
    """The pages of one site. A link is *sought* if its text clearly names what the caller is looking for."""

    def __init__(self, url: str, name: ScopeName | None = None, *, external: bool = True) -> None:
        self._name: ScopeName | None = "page" if name == "list" else name  # they differ only in how the page is read
        self._external = external
        self._roots = [_root(page_key(url), self._name)]

    def move_entry(self, url: str, *, keep_old: bool = False) -> None:
        """Update the scope after the entry page redirects or refreshes to `url`."""
        old, key = self._roots[-1], page_key(url)
        if old.contains(key) and (keep_old or old.is_named_folder):
            return  # as from "/" to "/en/", which must not hide the rest of the host
        new = _root(key, self._name)
        if self._name is None and new.contains(old.page) and not old.contains(key):
            new = Root(key, None, is_named_page=True)  # as from a closed "/~li/" to the university's front page
        self._roots = [*self._roots, new] if keep_old else [new]

    def contains(self, url: str) -> bool:
        key = page_key(url)
        return any(root.contains(key) for root in self._roots)

    def admits_link(self, url: str, source: str, *, from_entry: bool, is_sought: bool) -> bool:
        if self.contains(url):
            return True
        if not is_sought or self._name == "page" or not (from_entry or self.contains(source)):
            return False
        if self._is_on_own_host(url):
            return from_entry and self._roots[-1].is_named_page
        return self._external

    def admits_frame(self, url: str, source: str, *, from_entry: bool, is_sought: bool) -> bool:
        """Return whether to fetch a frame. One on the page's own host counts as part of that page."""
        is_part = page_key(url).host == page_key(source).host
        return is_part or self.admits_link(url, source, from_entry=from_entry, is_sought=is_sought)

    def admits_file(self, url: str, source: str) -> bool:
        """Return whether to fetch a linked file. Files in or below the page's folder are allowed too."""
        key, page = page_key(url), page_key(source)
        is_beside = key.host == page.host and key.path.startswith(page.path.rpartition("/")[0] + "/")
        return self.contains(url) or (is_beside and self._name != "page")

    def admits_part(self, url: str, source: str) -> bool:
        """Return whether to fetch a page's script or data: from its host, but not from a colleague's folder."""
        key, page = page_key(url), page_key(source)
        folder = PERSONAL_FOLDER.match(key.path)
        return self.contains(url) or (key.host == page.host and (not folder or page.path.startswith(folder[0])))

    def admits_document(self, url: str, source: str) -> bool:
        """Return whether to fetch a CV. Like a page of publications, it may be on another host."""
        if self._name == "page":
            return False
        return self.admits_part(url, source) or (self._external and not self._is_on_own_host(url))

    def admits_next_page(self, url: str, source: str) -> bool:
        """Return whether to fetch a next page. Its URL may differ by a number: "?page=2", "/2019/", "papers-2.html"."""
        key, page = page_key(url), page_key(source)
        is_numbered = key.host == page.host and _without_pagination(key) == _without_pagination(page)
        return self.contains(url) or (is_numbered and self._name != "page")

    def admits_redirect(self, url: str, *, is_sought: bool) -> bool:
        """Return whether to follow a redirect. Only a sought link may redirect out of the site."""
        return self.contains(url) or (is_sought and (self._external or self._is_on_own_host(url)))

    def _is_on_own_host(self, url: str) -> bool:
        return any(root.page.host == page_key(url).host for root in self._roots)


def _without_pagination(key: PageKey) -> tuple[str, list[str]]:
    parameters = [each for each in key.query.split("&") if each and not PAGE_PARAMETER.fullmatch(each)]
    return PAGE_IN_PATH.sub("", PAGE_EXTENSION.sub("", key.path)), parameters


def _root(page: PageKey, name: ScopeName | None) -> Root:
    if name == "page":
        return Root(page, None)
    if name == "host":
        return Root(page, "/")
    if PERSONAL_FOLDER.fullmatch(page.path):
        return Root(page, page.path.removesuffix("/") + "/")
    parent, _, file = page.path.rpartition("/")
    if name == "folder" or not parent or PERSONAL_FOLDER.fullmatch(parent):
        return Root(page, f"{parent}/")
    if FOLDER_PAGE.fullmatch(file):  # "/people/?id=7" is one person, not all of /people/
        return Root(page, None, is_named_page=True) if page.query else Root(page, f"{parent}/")
    return Root(page, PAGE_EXTENSION.sub("", page.path) + "/", is_named_page=True)
