"""What each link of an item leads to."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import unquote

from pubwatch import words
from pubwatch.page import Run

#: "a.pdf", "a.ps.gz?x=1", "arxiv.org/pdf/2101.00001", "openreview.net/pdf?id=x".
FULL_TEXT = re.compile(r"(?i)\.(pdf|ps)(\.(gz|z|zip))?($|[?#&+])|/e?pdf($|[/?])|/articlepdf/")
POSTSCRIPT = re.compile(r"(?i)\.ps\b")
SAYS_PDF = re.compile(r"(?i)(?<![a-z/])(pdf|postscript)(?![a-z])")
#: Kinds of link that are never the paper itself, the most telling first.
EXTRAS = ("supplement", "slides", "poster", "bibtex", "code", "data", "video", "project", "abstract")
BY_ADDRESS = {
    "supplement": re.compile(r"(?i)(?<![a-z])(supp|suppl|supplement\w*|appendix|errat(um|a))(?![a-z])[^/]*$"),
    "slides": re.compile(r"(?i)(?<![a-z])slides?(?![a-z])|\.pptx?$|speakerdeck\.com|slideshare\.net"),
    "poster": re.compile(r"(?i)(?<![a-z])poster(?![a-z])[^/]*$"),
    "bibtex": re.compile(r"(?i)\.(bib|ris)$"),
    "code": re.compile(r"(?i)//(github|gitlab)\.com/(?!.*\.pdf)"),
    "video": re.compile(r"(?i)youtube\.com|youtu\.be|vimeo\.com|bilibili\.com|\.mp4$"),
    "publisher": re.compile(r"(?i)doi\.org/|/10\.\d{4,9}/"),
}
SCHEME = re.compile(r"(?i)([a-z][a-z\d+.-]*):")
LONGEST_LABEL = 45


@dataclass(frozen=True, slots=True)
class ItemLink:
    url: str
    kind: str | None  # "fulltext", "publisher" or one of EXTRAS
    on_title: bool


def read_links(runs: Sequence[Run], title: str, resolve: Callable[[str], str | None]) -> list[ItemLink]:
    """The item's links, the likeliest full text first."""
    ranked = []
    for url, label, is_icon in _targets(runs, resolve):
        on_title = len(label) > 8 and (label.strip(' .,“”"') in title or title in label) and 2 * len(label) > len(title)
        said = frozenset() if on_title or len(label) > LONGEST_LABEL else words.kinds_in("link", label)
        is_file = bool(FULL_TEXT.search(url))
        kind = next((kind for kind in EXTRAS if kind in said), None)
        if kind in ("abstract", "project") and is_file and "fulltext" in said:
            kind = None
        if kind is None and not on_title and "fulltext" not in said:
            kind = next((kind for kind, pattern in BY_ADDRESS.items() if pattern.search(unquote(url))), None)
        if kind in (None, "publisher") and (is_file or (said and not is_icon and SAYS_PDF.search(label))):
            kind = "fulltext"
        if kind is None and ("publisher" in said or BY_ADDRESS["publisher"].search(url)):
            kind = "publisher"
        rank = (not is_file, bool(POSTSCRIPT.search(url)), not on_title and "fulltext" not in said)
        ranked.append((rank, ItemLink(url, kind, on_title)))
    return [link for _, link in sorted(ranked, key=lambda pair: pair[0])]


def _targets(runs: Sequence[Run], resolve: Callable[[str], str | None]) -> Iterator[tuple[str, str, bool]]:
    """Each link's address, text, and whether it is an icon. Scripts, mail and jumps within the page are left out."""
    for href, group in groupby(runs, lambda run: run.href):
        url = resolve(href) if href and not href.startswith("#") else None
        url = re.sub(r"[\x00-\x1f]", "", url or "").strip()
        scheme = SCHEME.match(url)
        if url and (not scheme or scheme[1].lower() in ("http", "https", "ftp")):
            runs = list(group)
            yield url, "".join(f" {run.label}" if run.label else run.text for run in runs).strip(), bool(runs[0].label)
