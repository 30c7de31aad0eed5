"""Render one item: its text with each field coloured, beside the parsed record."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace

from pubwatch.citations.citation import Citation, Resource
from pubwatch.citations.parser.spans import FieldPosition
from pubwatch.formats.confidence import needs_review
from pubwatch.formats.explain.markup import Html, element, join_html, link
from pubwatch.lists.results import Item
from pubwatch.page import ICON, Line

#: Each colour, as the legend names it, and the fields that it stands for.
COLOURS = {
    "title": ("title",),
    "authors": ("authors", "et_al", "owner"),
    "editors": ("editors", "translators"),
    "date": ("year", "month"),
    "venue": ("venue",),
    "numbers": ("volume", "issue", "pages", "article_number", "edition"),
    "publisher": ("publisher",),
    "identifiers": ("doi", "arxiv"),
}
COLOUR_OF = {field: colour for colour, names in COLOURS.items() for field in names}
LABELS = {
    "pdf_url": "full text",
    "url": "link",
    "doi": "DOI",
    "arxiv": "arXiv",
    "et_al": "et al.",
    "article_number": "article no.",
}
#: These fields are shown two to a row.
SHORT = (*COLOURS["date"], *COLOURS["numbers"], "et_al", "omits_owner", "type", "status")
SHOWN_ELSEWHERE = ("text", "confidence", "source")


def item_card(item: Item, number: int, lines: Sequence[Line], anchor: str) -> Html:
    """Render an item, given its lines on the page."""
    citation = item.citation
    state = "dropped" if item.dropped else "review" if needs_review(citation) else "kept"
    unread = [
        text for line in lines if _alphanumeric(text := line.text.replace(ICON, "")) not in _alphanumeric(citation.text)
    ]
    printed = element(
        "div.printed",
        element("header", element("b", f"Dropped: {item.dropped}" if item.dropped else number), _confidence(item)),
        element("p", *_highlight(item), dir="auto"),
        element("details", element("summary", "More of this item, not read as fields"), *map(_paragraph, unread))
        if unread
        else None,
    )
    return element(f"article.{state}", printed, None if item.dropped else element("dl", *_fields(citation)), id=anchor)


def _confidence(item: Item) -> Html | None:
    confidence = item.citation.confidence
    if confidence is None or item.dropped:
        return None
    bar = element("span.bar", element("span", style=f"width:{confidence:.0%}"))
    return element("span.confidence", "to review, " * needs_review(item.citation), f"confidence {confidence:.2f}", bar)


def _highlight(item: Item) -> Iterator[str]:
    text, done = item.citation.text, 0
    for field, start, end in sorted([*item.marks, *_identifier_marks(item.citation)], key=lambda mark: mark.start):
        if start >= done:
            yield text[done:start]
            yield element(f"mark.{COLOUR_OF.get(field, 'other')}", text[start:end], title=_label(field))
            done = end
    yield text[done:]


def _identifier_marks(citation: Citation) -> Iterator[FieldPosition]:
    """Yield marks for the DOI and the arXiv ID. Patterns find these, so the tagger has not marked them."""
    for field, identifier in (("doi", citation.doi), ("arxiv", citation.arxiv)):
        if identifier and (start := citation.text.find(identifier)) >= 0:
            yield FieldPosition(field, start, start + len(identifier))


def _fields(citation: Citation) -> Iterator[Html]:
    citation = replace(citation, links=tuple(other for other in citation.links if other.url != citation.url))
    for name in sorted((field.name for field in fields(citation)), key=_row_group):
        if name not in SHOWN_ELSEWHERE and (value := getattr(citation, name)):
            label = element(f"dt.{COLOUR_OF.get(name, 'plain')}", _label(name))
            yield element("div" if name in SHORT else "div.wide", label, element("dd", _value(value)))


def _row_group(field: str) -> int:
    """Return a sort key: descriptive fields first, then the short fields, then identifiers and links."""
    return (
        0
        if field in ("title", "authors", "owner", "editors", "translators", "venue", "publisher")
        else 1
        if field in SHORT
        else 2
    )


def _value(value: object) -> Html:
    match value:
        case tuple():
            return join_html(*(element("span.part", _value(part)) for part in value))
        case Resource():
            return join_html(f"{value.kind}: ", link(value.url))
        case True:
            return join_html("yes")
        case _:
            return link(str(value))


def _label(field: str) -> str:
    return LABELS.get(field, field.replace("_", " "))


def _paragraph(text: str) -> Html:
    return element("p", text, dir="auto")


def _alphanumeric(text: str) -> str:
    return "".join(filter(str.isalnum, text))
