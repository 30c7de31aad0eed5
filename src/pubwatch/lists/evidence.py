"""Signs that a page is a list, or that a link leads to one: those of Fong, Hui and Vu, and the items themselves."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote, urlsplit

import numpy as np

from pubwatch import words
from pubwatch.citations.tagger import Tag
from pubwatch.lists.blocks import Segmented
from pubwatch.lists.headings import kinds_under
from pubwatch.page import Page, Style

#: Stems that file names run together with other letters: "mypubs", "publist2", "Publikationen_en".
IN_FILE_NAME = re.compile(r"(?i)publi[ck]a|pubs|publist|\bpub\b|papers|biblio|gyose?ki|ronbun")
NOT_LETTERS = re.compile(r"[\W\d_]+")
YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
OTHER_TOPICS = frozenset(("talks", "news", "grants", "awards", "teaching", "people", "service", "career", "contact"))
LONGEST_ANCHOR = 60

#: Each sign, in the order of the model's weights, and how a verdict words it. Some are weighed but never named.
SIGNS = {
    "title": "the title names publications",
    "heading": "a heading names publications",
    "anchor": "a link to it names publications",
    "file": "the file name names publications",
    "bold": "bold text names publications",
    "folder": "the folder names publications",
    "layout": "the items are laid out as a list or table",
    **dict.fromkeys(("items", "any", "two", "three", "sure", "under", "share", "rest", "cited", "dated"), ""),
    **dict.fromkeys(("entry", "topics", "other_title", "research", "own_page", "references", "first"), ""),
}


def promise(text: str, url: str) -> float:
    """From 0 to 1, how likely a link leads to a list. From 0.9 up it is plainly worded as publications."""
    kinds = words.kinds_in("heading", text) if len(text) <= LONGEST_ANCHOR else frozenset()
    folder, name = _folder_and_name(url)
    if "publications" in kinds and len(text.split()) <= 6:
        return 1.0 if _names_list(name) else 0.9
    if kinds & words.LIST_KINDS or _names_list(name):
        return 0.8
    if _names_list(folder):
        return 0.7 if YEAR.search(text) or name.isdigit() or "next" in words.kinds_in("link", text) else 0.3
    kinds |= words.kinds_in("heading", NOT_LETTERS.sub(" ", name))
    return 0.6 if "research" in kinds else 0.4 if kinds & {"people", "projects"} else 0.1 if kinds else 0.2


def may_be_list(page: Page) -> bool:
    """A cheap gate that spares most other pages the networks: a list has a keyword, or at least several years."""
    text = page.text
    if not text.strip():
        return False
    if _names_list(page.title) or any(map(_names_list, _folder_and_name(page.url or ""))):
        return True
    marked = page.tree.css("h1, h2, h3, h4, h5, h6, b, strong, dt, th, summary, font, u")
    return len(YEAR.findall(text)) >= 3 or any(_names_list(node.text().strip()) for node in marked)


def signs(found: Segmented, anchors: Iterable[str], *, is_entry: bool) -> dict[str, float]:
    page, spans = found.page, found.spans
    folder, name = _folder_and_name(page.url or "")
    inside = {number for span in spans for number in span.lines}
    headings = [heading for heading in found.layout.headings if heading and heading.line not in inside]
    named = [heading for heading in headings if heading.kinds & words.LIST_KINDS]
    kinds = [kinds_under(found.above[span.lines[0]]) for span in spans]
    sizes = np.array([0 if line.runs[0].style & Style.CHROME else len(line.text) for line in page.lines])
    listed = sizes[sorted(inside)].sum()
    tagged = np.maximum.reduceat(np.exp(found.tags), found.tokens.line_starts[:-1])
    fields = [tagged[span.lines.start : span.lines.stop].max(axis=0) for span in spans]
    title_kinds = words.kinds_in("heading", page.title) | words.kinds_in("heading", NOT_LETTERS.sub(" ", name))
    first_lines = [page.lines[span.title_line].text for span in spans[:2]]
    values = {
        "title": _names_list(page.title),
        "heading": any(page.lines[heading.line].heading for heading in named),
        "anchor": any(map(_names_list, anchors)),
        "file": _names_list(name),
        "bold": any(not page.lines[heading.line].heading for heading in named),
        "folder": _names_list(folder),
        "layout": _mean([_in_list(page.lines[span.title_line].tags) for span in spans]),
        "items": np.log1p(min(len(spans), 30)),
        "any": len(spans) >= 1,
        "two": len(spans) >= 2,
        "three": len(spans) >= 3,
        "sure": _mean([span.confidence for span in spans]),
        "under": np.log1p(min(sum(bool(kind & words.LIST_KINDS) for kind in kinds), 5)),
        "share": listed / max(sizes.sum(), 1),
        "rest": np.log1p(sizes.sum() - listed) / 4,
        "cited": _mean([float(chances[Tag.VENUE_START]) for chances in fields]),
        "dated": _mean([float(chances[Tag.NAME_START]) for chances in fields]),
        "entry": is_entry,
        "topics": np.log1p(len({kind for heading in headings for kind in heading.kinds & OTHER_TOPICS})),
        "other_title": bool(title_kinds & OTHER_TOPICS),
        "research": "research" in title_kinds,
        "own_page": any(len(text) > 20 and text[:30].lower() in page.title.lower() for text in first_lines),
        "references": _mean(["references" in kind for kind in kinds]),
        "first": np.log1p(sizes[: spans[0].lines[0]].sum()) / 4 if spans else 0,
    }
    return {sign: float(values[sign]) for sign in SIGNS}


def _names_list(text: str) -> bool:
    if len(text) > 2 * LONGEST_ANCHOR:
        return False
    kinds = words.kinds_in("heading", NOT_LETTERS.sub(" ", text))
    return bool(kinds & words.LIST_KINDS - {"conference", "report"} or (" " not in text and IN_FILE_NAME.search(text)))


def _folder_and_name(url: str) -> tuple[str, str]:
    """For "/a/b/index.html" as for "/a/b", "a" and "b"."""
    *folders, name = re.sub(r"(/index[^/]*|/|\.\w{2,5})$", "", unquote(urlsplit(url).path)).split("/")
    return "/".join(folders), name


def _in_list(tags: Sequence[str]) -> bool:
    return any(tag.partition(".")[0] in ("li", "td", "dt", "dd", "blockquote") for tag in tags[-3:])


def _mean(values: Sequence[float]) -> float:
    return sum(values) / max(len(values), 1)
