"""Rejects items that are formatted like publications but are something else, and gives the reason."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from pubwatch.citations import Citation
from pubwatch.citations.parser.fields import ParsedCitation
from pubwatch.lists.items.headings import Heading, keyword_heading
from pubwatch.lists.results import Item
from pubwatch.text import words

#: Kinds of heading that list something else.
OTHER_LISTS = {
    "references": "other people's papers",
    "people": "people and their theses",
    "talks": "talks",
    "patents": "patents",
    "grants": "grants",
    "awards": "awards",
    "news": "news",
    "progress": "work in progress",
    "teaching": "courses",
    "media": "press coverage",
    "career": "positions",
    "service": "service",
}
#: "Education" or "Media" may be the topic of the papers below, so these kinds only reject items that lack a venue
#: or authors.
AMBIGUOUS_KINDS = {"teaching", "media", "career", "service"}
MAX_ITEM_NUMBER_LENGTH = 8  # "[J102] "
MAX_REMARK_CONFIDENCE = 0.2
MAX_FRAGMENT_CONFIDENCE = 0.1
MAX_FRAGMENT_WORDS = 2
#: A list is one of full citations if this share of its items have authors and a year.
MIN_FULL_SHARE = 0.7
#: Text without any detail is stray if the segmenter and the parser both give it less than these probabilities.
MAX_STRAY_SPAN_CONFIDENCE, MAX_STRAY_CONFIDENCE = 0.7, 0.05


def drop_reason(parsed: ParsedCitation, headings: Sequence[Heading]) -> str | None:
    citation, details = parsed.citation, parsed.details
    if len(list(islice(filter(str.isalpha, citation.title or ""), 2))) < 2:
        return "it has no title"
    # Pages, a volume or an identifier show that the item was published, even if it was also a talk, say.
    is_in_print = bool(citation.pages or citation.doi or citation.arxiv or (citation.volume and citation.issue))
    is_readable = bool(citation.pdf_url or citation.url or citation.venue or citation.status)
    heading = keyword_heading(headings)
    if heading and not heading.kinds & words.LIST_KINDS:
        kinds = {"references"}
        if not is_in_print:
            kinds |= set(OTHER_LISTS) - (AMBIGUOUS_KINDS if citation.venue and citation.authors else set())
        if parsed.marks[0].start > MAX_ITEM_NUMBER_LENGTH:  # "May 2021. New paper out: ..."
            kinds.add("news")
        if is_readable:
            kinds.discard("progress")
        if found := sorted(heading.kinds & kinds):
            return _describe_section(heading, found[0])
    if not is_in_print:
        if cues := details.cues("other"):
            return f"it is worded as one of the {min(cues)}"
        if not citation.pdf_url and details.status == {"in_preparation"}:
            return "it is still in preparation"
    return None


def describe_references(headings: Sequence[Heading]) -> str | None:
    """Return the reason to drop any item under these headings, whatever it says, if they announce others' papers."""
    heading = keyword_heading(headings)
    return _describe_section(heading, "references") if heading and heading.kinds == {"references"} else None


def _describe_section(heading: Heading, kind: str) -> str:
    return f"it stands under “{heading.text}”, which lists {OTHER_LISTS[kind]}"


def drop_fragments(items: Sequence[Item]) -> list[Item]:
    """In a list of full citations, reject a doubtful word or two, such as one author's name or "Workshop"."""
    kept = [item.citation for item in items if not item.dropped]
    if sum(bool(citation.authors and citation.year) for citation in kept) < MIN_FULL_SHARE * len(kept):
        return list(items)
    return [replace(item, dropped="it is a fragment of a citation") if _is_fragment(item) else item for item in items]


def _is_fragment(item: Item) -> bool:
    citation, title = item.citation, item.citation.title or ""
    if item.dropped or (citation.confidence or 0) >= MAX_FRAGMENT_CONFIDENCE or (citation.authors and citation.year):
        return False
    return len(title.split()) <= MAX_FRAGMENT_WORDS and max(title) < words.UNSPACED


def drop_stray(item: Item, span_confidence: float) -> Item:
    """Reject what both networks doubt and has no detail of a citation, such as an address or a button."""
    is_doubtful = span_confidence < MAX_STRAY_SPAN_CONFIDENCE and (item.citation.confidence or 0) < MAX_STRAY_CONFIDENCE
    if item.dropped or not is_doubtful or _has_details(item.citation):
        return item
    return replace(item, dropped="it has no detail of a citation")


def _has_details(citation: Citation) -> bool:
    return bool(citation.authors or citation.year or citation.venue or citation.url or citation.pdf_url)


def drop_remark(item: Item) -> Item:
    """Reject a document's footnote or introduction. Unlike on a web page, no markup sets it apart from the items."""
    citation = item.citation
    if item.dropped or _has_details(citation) or (citation.confidence or 0) >= MAX_REMARK_CONFIDENCE:
        return item
    return replace(item, dropped="it reads as a remark")
