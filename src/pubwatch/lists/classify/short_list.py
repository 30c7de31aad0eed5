"""Recognizes a list of only one or two papers, which the verdict's model takes for a mention."""

from collections.abc import Mapping, Sequence

from pubwatch.citations import Citation
from pubwatch.lists.classify.features import NOT_LETTERS, YEAR, folder_and_name
from pubwatch.lists.items.blocks import LocatedItems, ParsedItem
from pubwatch.lists.items.headings import section_kinds
from pubwatch.lists.owner import find_owner
from pubwatch.text import words
from pubwatch.text.titles import letters_only

MIN_CONFIDENCE = 0.7
#: If only the page's title names publications, the items must fill this share of its text.
MIN_SHARE_WITHOUT_HEADING = 0.3
#: A heading that repeats this many of a title's first letters names that paper.
TITLE_PREFIX_LENGTH = 25
MAX_SHORT_LIST_ITEMS = 10


def is_short_list(found: LocatedItems, kept: Sequence[ParsedItem], features: Mapping[str, float]) -> bool:
    """Return whether a homepage or list page has a complete citation in a section for publications."""
    if len(kept) > MAX_SHORT_LIST_ITEMS or not _is_homepage_or_list_page(found, features):
        return False
    return not _is_about_one_paper(found, kept, features) and any(
        _is_confident(parsed) and _is_complete(parsed.item.citation) and _is_in_list_section(found, parsed, features)
        for parsed in kept
    )


def _is_homepage_or_list_page(found: LocatedItems, features: Mapping[str, float]) -> bool:
    """Pages about a project, a course or a piece of news also cite a paper or two under such a heading."""
    folder, name = folder_and_name(found.page.url or "")
    if words.find_kinds("heading", NOT_LETTERS.sub(" ", folder)) & {"news", "teaching"} and not features["entry"]:
        return False
    if "teaching" in words.find_kinds("heading", found.page.title) and features["named_otherwise"]:
        return False
    has_career = any(heading and "career" in heading.kinds for heading in found.headings)
    is_research = "research" in words.find_kinds("heading", NOT_LETTERS.sub(" ", name))
    return has_career or is_research or any(features[key] for key in ("entry", "title", "file", "folder", "anchor"))


def _is_about_one_paper(found: LocatedItems, kept: Sequence[ParsedItem], features: Mapping[str, float]) -> bool:
    _, name = folder_and_name(found.page.url or "")
    # "/papers/li2020.html" is one paper's page, and "/papers/2020.html" is a list.
    if features["one_paper"] or (features["folder"] and not (features["file"] or YEAR.fullmatch(name))):
        return True
    return has_title_as_heading(found, kept)


def has_title_as_heading(found: LocatedItems, kept: Sequence[ParsedItem]) -> bool:
    """Return whether the page's title, or a heading outside the items, names one of them."""
    inside = {number for parsed in kept for number in parsed.item.lines}
    headings = [heading.text for heading in found.headings if heading and heading.line not in inside]
    names = set(map(letters_only, (found.page.title, *headings)))
    for parsed in kept:
        title = parsed.item.citation.title or ""
        short_title, prefix = letters_only(title.partition(":")[0]), letters_only(title)[:TITLE_PREFIX_LENGTH]
        if short_title in names or any(name.startswith(prefix) for name in names):
            return True
    return False


def _is_confident(parsed: ParsedItem) -> bool:
    return min(parsed.span.confidence, parsed.item.citation.confidence or 0) >= MIN_CONFIDENCE


def _is_complete(citation: Citation) -> bool:
    """Return whether it gives two of these: who wrote it, when, and where it is published or submitted."""
    where = citation.venue or citation.status or citation.doi or citation.arxiv or citation.pdf_url
    return sum(map(bool, (citation.authors, citation.year, where))) >= 2


def _is_in_list_section(found: LocatedItems, parsed: ParsedItem, features: Mapping[str, float]) -> bool:
    headings = found.above[parsed.item.lines[0]]
    if any(heading.kinds & {"references", "teaching"} for heading in headings):
        return False
    kinds = section_kinds(headings)
    if kinds & words.LIST_KINDS == {"book"}:  # on a page that is nobody's, these are usually a course's textbooks
        return find_owner(found.page) is not None
    if kinds:
        return bool(kinds & words.LIST_KINDS)
    return bool(features["title"]) and features["share"] >= MIN_SHARE_WITHOUT_HEADING
