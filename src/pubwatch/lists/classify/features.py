"""Features that show whether a page is a list, or a link leads to one.

Some are those of Fong, Hui and Vu. The others describe the items found on the page.
"""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from statistics import fmean
from urllib.parse import unquote, urlsplit

import numpy as np
from ahocorasick_rs import AhoCorasick

from pubwatch.inference.layers import Ints
from pubwatch.lists.items.blocks import LocatedItems, ParsedItem
from pubwatch.lists.items.headings import group_by_headings, section_kinds
from pubwatch.lists.results import Item
from pubwatch.page import Line, Style
from pubwatch.text import words

#: Stems that file names run together with other letters: "mypubs", "publist2", "Publikationen_en".
IN_FILE_NAME = re.compile(r"(?i)publi[ck]a|pubs|publist|\bpub\b|papers|biblio|gyose?ki|ronbun")
FILE_STEMS = ("pub", "papers", "biblio", "gyos", "ronbun")  # every match of IN_FILE_NAME contains one of these
NAMING_KINDS = words.LIST_KINDS - {"conference", "report"}
NOT_LETTERS = re.compile(r"[\W\d_]+")
#: The digits come first, which makes the search quick.
YEAR = re.compile(r"(?:19(?<!\d19)|20(?<!\d20))\d\d(?!\d)")
OTHER_TOPICS = frozenset(("talks", "news", "grants", "awards", "teaching", "people", "service", "career", "contact"))
CV_TOPICS = frozenset(("grants", "awards", "teaching", "career", "patents", "media", "news"))
MAX_ANCHOR_LENGTH = 60

#: The features that a verdict can give as reasons. The model also uses the others, but they are not shown.
REASONS = {
    "title": "the title names publications",
    "heading": "a heading names publications",
    "anchor": "a link to it names publications",
    "file": "the file name names publications",
    "bold": "bold text names publications",
    "folder": "the folder names publications",
    "layout": "the items are laid out as a list or table",
    "one_paper": "the page is named after one of its items",
}


def link_score(text: str, url: str) -> float:
    """Score from 0 to 1 how likely a link is to lead to a list. From 0.9 up, its text plainly says publications."""
    kinds = words.find_kinds("heading", text) if len(text) <= MAX_ANCHOR_LENGTH else frozenset()
    folder, name = folder_and_name(url)
    if "publications" in kinds and len(text.split()) <= 6:
        return 1.0 if has_list_keyword(name) else 0.9
    if kinds & words.LIST_KINDS or has_list_keyword(name):
        return 0.8
    if has_list_keyword(folder):
        return 0.7 if YEAR.search(text) or name.isdigit() or "next" in words.find_kinds("link", text) else 0.3
    kinds |= words.find_kinds("heading", NOT_LETTERS.sub(" ", name))
    return 0.6 if "research" in kinds else 0.4 if kinds & {"people", "projects"} else 0.1 if kinds else 0.2


def page_features(
    found: LocatedItems, kept: Sequence[ParsedItem], anchors: Iterable[str], *, is_entry: bool
) -> dict[str, float]:
    """Return the verdict model's features, in the order of its weights. `kept` are the items that were not dropped."""
    page, items = found.page, [parsed.item for parsed in kept]
    folder, name = folder_and_name(page.url or "")
    inside = {number for span in found.spans for number in span.lines}
    headings = [heading for heading in found.headings if heading and heading.line not in inside]
    named = [heading for heading in headings if heading.kinds & words.LIST_KINDS]
    about = words.find_kinds("heading", page.title) | words.find_kinds("heading", NOT_LETTERS.sub(" ", name))
    values = {
        "title": has_list_keyword(page.title),
        "heading": any(page.lines[heading.line].heading for heading in named),
        "anchor": any(map(has_list_keyword, anchors)),
        "file": has_list_keyword(name),
        "bold": any(not page.lines[heading.line].heading for heading in named),
        "folder": has_list_keyword(folder),
        "entry": is_entry,
        "sure": fmean(parsed.span.confidence for parsed in kept),
        "sure_items": math.log1p(min(sum(parsed.span.confidence**4 for parsed in kept), 8)),
        "named_otherwise": bool(about & OTHER_TOPICS) and not about & words.LIST_KINDS,
        "named_research": "research" in about,
        "topics": math.log1p(len({kind for heading in headings for kind in heading.kinds & OTHER_TOPICS})),
        "cv_sections": math.log1p(len({kind for heading in headings for kind in heading.kinds & CV_TOPICS})),
        "named_often": sum(map(has_list_keyword, (page.title, name, folder))) > 1,
        "about_a_person": any(heading.kinds & {"career", "contact"} for heading in headings),
        "has_talks": any("talks" in heading.kinds for heading in headings),
        "first_heading": bool(headings) and any(heading in named for heading in headings[:2]),
    }
    return {
        feature: float(value)
        for feature, value in (values | _item_features(found, items) | _other_text_features(found, items)).items()
    }


def _item_features(found: LocatedItems, items: Sequence[Item]) -> dict[str, float]:
    page, citations = found.page, [item.citation for item in items]
    names = [page.title, *(line.text for line in page.lines if line.heading == 1)]
    names = [name.lower() for name in names] if len(names) < 4 else [page.title.lower()]
    titles = [(citation.title or "").lower()[:30] for citation in citations[:3]]
    under = [section_kinds(found.above[item.lines[0]]) & words.LIST_KINDS for item in items]
    cited = [bool(citation.venue and (citation.year or citation.pages)) for citation in citations]
    return {
        "layout": fmean(_in_list(page.lines[item.lines[0]].tags) for item in items),
        "one_paper": any(len(title) > 12 and title in name for title in titles for name in names),
        "items": math.log(min(len({citation.title for citation in citations}), 30)),
        "several": len(items) > 1,
        "many": len(items) >= 10,
        "under_heading": math.log1p(min(sum(map(bool, under)), 4)),
        "cited_under_heading": any(kinds and is_cited for kinds, is_cited in zip(under, cited, strict=True)),
        "cited": fmean(cited),
        "with_authors": fmean(bool(citation.authors) for citation in citations),
        "in_print": fmean(bool(citation.pages or citation.doi or citation.volume) for citation in citations),
        "online": fmean(bool(citation.pdf_url) for citation in citations),
        "dropped": 1 - len(items) / len(found.spans),
    }


def _other_text_features(found: LocatedItems, items: Sequence[Item]) -> dict[str, float]:
    """Measure how much the page holds besides its items. Menus and footers are ignored."""
    lines = found.page.lines
    sizes = _visible_lengths(lines)
    is_text = np.array([len(line.text) > 30 and not all(run.href for run in line.runs) for line in lines])
    is_listed = np.zeros(len(lines), bool)
    is_listed[[number for item in items for number in item.lines]] = True
    above, counts = group_by_headings(found.above)
    kinds = list(map(section_kinds, above))
    is_under = np.array([bool(found_kinds & words.LIST_KINDS) for found_kinds in kinds]).repeat(counts)
    is_other = np.array([bool(found_kinds & OTHER_TOPICS) for found_kinds in kinds]).repeat(counts) & ~is_under
    is_item = np.zeros(len(lines), bool)
    is_item[[number for span in found.spans for number in span.lines]] = True
    rest, total = sizes * (is_text & ~is_item), max(sizes[is_text | is_item].sum(), 1)
    return {
        "share": sizes[is_listed].sum() / total,
        "rest": math.log1p(rest.sum() / 200),
        "rest_before": math.log1p(rest[: items[0].lines[0]].sum() / 200),
        "rest_elsewhere": math.log1p(rest[~is_under].sum() / 200),
        "share_of_other_topics": sizes[is_other & ~is_listed].sum() / max(sizes.sum(), 1),
        "share_of_look_alikes": sizes[is_item & ~is_listed].sum() / total,
        "rest_in_prose": math.log1p(rest[(sizes > 200) & ~is_under].sum() / 200),
        "rest_lines": math.log1p(np.count_nonzero(rest[~is_under])) / 2,
        "share_elsewhere": rest[~is_under].sum() / total,
    }


def _visible_lengths(lines: Sequence[Line]) -> Ints:
    sizes, unseen = [0] * len(lines), Style.CHROME | Style.HIDDEN
    for number, line in enumerate(lines):
        for run in line.runs:
            if not run.style & unseen:
                sizes[number] += len(run.text)
    return np.array(sizes)


def any_has_list_keyword(texts: Sequence[str]) -> bool:
    """Return whether any text names a list. One substring search over all of them rules out most pages quickly."""
    joined = "\n".join([text for text in texts if len(text) <= 2 * MAX_ANCHOR_LENGTH]).replace("İ", "i").lower()
    is_likely = _list_words().find_matches_as_indexes(NOT_LETTERS.sub(" ", joined))
    return bool(is_likely) and any(map(has_list_keyword, texts))


@cache
def _list_words() -> AhoCorasick:
    return AhoCorasick([*FILE_STEMS, *(word for kind in NAMING_KINDS for word in words.keywords("heading", kind))])


def has_list_keyword(text: str) -> bool:
    return len(text) <= 2 * MAX_ANCHOR_LENGTH and _has_list_word(text)


@lru_cache(maxsize=4096)
def _has_list_word(text: str) -> bool:
    kinds = words.find_kinds("heading", NOT_LETTERS.sub(" ", text))
    return bool(kinds & NAMING_KINDS or (" " not in text and IN_FILE_NAME.search(text)))


@lru_cache(maxsize=256)
def folder_and_name(url: str) -> tuple[str, str]:
    """Return a URL's folder and page name. Both "/a/b/index.html" and "/a/b" give "/a" and "b"."""
    *folders, name = re.sub(r"(/index[^/]*|/|\.\w{2,5})$", "", unquote(urlsplit(url).path)).split("/")
    return "/".join(folders), name


def _in_list(tags: Sequence[str]) -> bool:
    return any(tag.partition(".")[0] in ("li", "td", "dt", "dd", "blockquote") for tag in tags[-3:])
