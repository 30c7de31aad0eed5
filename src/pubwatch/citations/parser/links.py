"""Classifies the links of an item: full text, landing page, slides, code and so on."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, cast

from pubwatch.citations.citation import LinkKind, Resource
from pubwatch.page import Run
from pubwatch.text import words

#: "a.pdf", "a.ps.gz?x=1", "arxiv.org/pdf/2101.00001", "openreview.net/pdf?id=x". Addresses are matched in lower case.
FULL_TEXT = re.compile(r"\.(pdf|ps)(\.(gz|z|zip))?($|[?#&+])|/pdf($|[/?])|/articlepdf/")
POSTSCRIPT = re.compile(r"\.ps\b")
SAYS_PDF = re.compile(r"(?i)(?<![a-z/])(pdf|postscript)(?![a-z])")
#: Kinds of link that are never the paper itself, in order of priority.
EXTRAS = ("supplement", "slides", "poster", "bibtex", "code", "data", "video", "project", "abstract")
BY_NAME = re.compile(
    r"(?<![a-z])(?:(?P<supplement>suppl?|supplement\w*|appendix|errat(?:um|a))|(?P<slides>slides?|pptx?$)"
    r"|(?P<poster>poster)|(?P<bibtex>bib$|ris$)|(?P<video>mp4$))(?![a-z])"
)
BY_HOST = {"github.com": "code", "gitlab.com": "code", "speakerdeck.com": "slides", "slideshare.net": "slides"}
BY_HOST |= dict.fromkeys(("youtube.com", "youtu.be", "vimeo.com", "bilibili.com"), "video")
TO_PUBLISHER = re.compile(r"doi\.org/|/10\.\d{4,9}/")
NOT_THE_WEB = re.compile(r"(?!https?:|ftp:)[a-z][a-z\d+.-]*:|#")  # "javascript:", "mailto:", "#top"
CONTROLS = re.compile("[\x00-\x1f]")
MAX_LABEL_LENGTH = 45


class ItemLinks(NamedTuple):
    full_text: str | None = None
    landing_page: str | None = None
    own: tuple[str, ...] = ()  # links to the paper in any form, which may hold its identifiers
    others: tuple[Resource, ...] = ()


def classify_links(runs: Sequence[Run], title: str, resolve: Callable[[str], str | None]) -> ItemLinks:
    files: list[tuple[tuple[int, ...], str]] = []  # each with its rank
    pages: list[tuple[tuple[int, ...], str]] = []
    own, others = [], []
    for href, label, is_icon in _iter_links(runs):
        address = href.lower()
        on_title = 2 * len(label) > max(len(title), 16) and (label.strip(' .,“”"') in title or title in label)
        label_kinds = frozenset() if on_title or len(label) > MAX_LABEL_LENGTH else words.find_kinds("link", label)
        is_file, is_named = bool(FULL_TEXT.search(address)), on_title or "fulltext" in label_kinds
        kind = _extra_kind(address, label_kinds, is_file=is_file, is_named=is_named)
        if kind is None and (is_file or (label_kinds and not is_icon and SAYS_PDF.search(label))):
            kind = "fulltext"
        elif kind is None and ("publisher" in label_kinds or TO_PUBLISHER.search(address)):
            kind = "publisher"
        if kind in (None, "fulltext", "publisher"):
            own.append((not on_title, href))
        if kind == "abstract" or not (kind or on_title) or not (url := resolve(href)):
            continue
        if kind == "fulltext":
            files.append(((not is_file, bool(POSTSCRIPT.search(address)), not is_named, len(files)), url))
            continue
        if kind in (None, "publisher"):
            pages.append(((not on_title, len(pages)), url))
        if kind:
            others.append(Resource(cast("LinkKind", kind), url))
    full_text, page = min(files)[1] if files else None, min(pages)[1] if pages else None
    return ItemLinks(
        full_text, page, tuple(href for _, href in sorted(own, key=itemgetter(0))), tuple(dict.fromkeys(others))
    )


def _extra_kind(address: str, label_kinds: frozenset[str], *, is_file: bool, is_named: bool) -> str | None:
    """Return the kind of a link whose text or address shows that it is not the paper, or else None."""
    if kind := next((kind for kind in EXTRAS if kind in label_kinds), None):
        return None if kind in ("abstract", "project") and is_file and is_named else kind
    if is_named:
        return None
    if found := BY_NAME.search(address.rpartition("/")[2]):
        return found.lastgroup
    return None if is_file else BY_HOST.get(address.partition("//")[2].partition("/")[0].removeprefix("www."))


def _iter_links(runs: Sequence[Run]) -> Iterator[tuple[str, str, bool]]:
    """Yield each link's address, its text, and whether it is an icon."""
    for href, group in groupby(runs, lambda run: run.href):
        if href and (href := CONTROLS.sub("", href).strip()) and not NOT_THE_WEB.match(href.lower()):
            linked = list(group)
            yield href, "".join([f" {r.label}" if r.label else r.text for r in linked]).strip(), bool(linked[0].label)
