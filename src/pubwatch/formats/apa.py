"""Format a citation as a reference in the manner of APA, as spans that can be shown as HTML or as plain text."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple
from urllib.parse import quote

from pubwatch.citations.citation import STANDALONE, Citation
from pubwatch.citations.names import Name, all_authors, split_names
from pubwatch.citations.names.cjk import is_cjk
from pubwatch.formats.explain.markup import LINKABLE
from pubwatch.formats.records import ET_AL, normalise, one_line
from pubwatch.metadata.record import is_edited_book

#: A longer list is cut to its first 19 names and its last. Marked names are always kept.
MAX_NAMES = 20
SENTENCE_ENDS = tuple(".?!…。？！")
#: The hyphens between the ends of a range: "45-67", "S1 -- S9".
RANGE_DASH = re.compile(r"(?<=\w) ?-+ ?(?=\w)")
ORDINAL_ENDINGS = {"1": "st", "2": "nd", "3": "rd"}
#: What APA says in brackets after the title.
DESCRIPTIONS = {"thesis": "Thesis", "report": "Report", "preprint": "Preprint"}


class Span(NamedTuple):
    text: str
    #: The text of a link is its http or https URL.
    style: Literal["plain", "italic", "marked", "link"] = "plain"


Spans = list[Span]


def format_reference(citation: Citation, marked: Collection[str] = ()) -> Spans:
    """Return a reference. `marked` holds authors, editors or the page's owner, as the citation prints them."""
    citation = normalise(citation)
    if not citation.title:
        return _join([[Span(one_line(citation.text) or "[Untitled]")], _link(citation)], " ")
    byline, date, title = _byline(citation, marked), [Span(f"({_date(citation)})")], _title(citation)
    sentences = [byline, date, title] if byline else [title, date]
    sentences += _source(citation, marked)
    return _join([*map(_end_sentence, sentences), _link(citation)], " ")


def plain_text(spans: Sequence[Span]) -> str:
    return "".join(span.text for span in spans)


def best_url(citation: Citation) -> str:
    """Return the DOI's URL, or else another http or https link to the work, or else ""."""
    doi = citation.doi and f"https://doi.org/{quote(one_line(citation.doi), safe='/():;')}"
    arxiv = citation.arxiv and f"https://arxiv.org/abs/{quote(one_line(citation.arxiv))}"
    urls = (one_line(url) for url in (doi, arxiv, citation.url, citation.pdf_url) if url)
    return next((url for url in urls if url.lower().startswith(LINKABLE)), "")


def _link(citation: Citation) -> Spans:
    return [Span(url, "link")] if (url := best_url(citation)) else []


def _date(citation: Citation) -> str:
    return str(citation.year or ("in press" if citation.status == "to_appear" else "n.d."))


def _byline(citation: Citation, marked: Collection[str]) -> Spans:
    if is_edited_book(citation):
        return _editors(citation.editors, marked, is_inverted=True)
    printed = _names(citation.authors, marked, is_inverted=True)
    authors = _list_names(printed, et_al=citation.et_al)
    if not citation.omits_owner:
        return authors
    if not citation.owner:
        return authors and [Span("With "), *authors]
    if len(all_authors(citation)) == len(printed):
        return authors
    # The page does not say where its owner stands among the authors, so the reference does not either.
    return _join([_names([citation.owner], marked, is_inverted=True), authors], ", with ")


def _editors(printed: Sequence[str], marked: Collection[str], *, is_inverted: bool) -> Spans:
    names = _names(printed, marked, is_inverted=is_inverted)
    return names and [*_list_names(names, is_inverted=is_inverted), Span(" (Eds.)" if len(names) > 1 else " (Ed.)")]


def _names(printed: Sequence[str], marked: Collection[str], *, is_inverted: bool) -> Spans:
    printed = [each for each in printed if any(map(str.isalpha, each))]
    return [
        Span(one_line(_format_name(name, each, is_inverted)), "marked" if each in marked else "plain")
        for each, name in zip(printed, split_names(printed), strict=True)
    ]


def _format_name(name: Name, printed: str, is_inverted: bool) -> str:
    """Return "Li, M." or "M. Li". A name in a script without capitals has no initials, and stays as printed."""
    if is_cjk(printed) or printed.lower() == printed.upper():
        return printed
    initials = " ".join(filter(None, map(_initial, name.given.split())))
    parts = [name.surname, initials] if is_inverted else [f"{initials} {name.surname}"]
    return ", ".join(filter(None, [*parts, name.suffix]))


def _initial(given: str) -> str:
    """Shorten "Jean-Claude" to "J.-C.", and leave "Yu." as it is."""
    parts = (part for part in given.split("-") if any(map(str.isalpha, part)))
    return "-".join(part if part.endswith(".") else f"{next(filter(str.isalpha, part)).upper()}." for part in parts)


def _list_names(names: Spans, *, et_al: bool = False, is_inverted: bool = True) -> Spans:
    if not names:
        return []
    if len(names) > MAX_NAMES or et_al:
        return _join([*_shorten(names), [Span(ET_AL)] if et_al else []], ", ")
    conjunction = " & " if len(names) == 2 and not is_inverted else ", & "
    return _join([_join([[name] for name in names[:-1]], ", "), names[-1:]], conjunction)


def _shorten(names: Spans) -> Iterator[Spans]:
    is_in_gap = False
    for at, name in enumerate(names, 1):
        is_kept = at < MAX_NAMES or at == len(names) or name.style == "marked"
        if is_kept:
            yield [Span("… "), name] if is_in_gap else [name]
        is_in_gap = not is_kept


def _title(citation: Citation) -> Spans:
    stands_alone = citation.type in (*STANDALONE, "preprint") or not citation.venue
    title = [Span(one_line(citation.title), "italic" if stands_alone else "plain")]
    if citation.type in STANDALONE:
        title += _details(citation, [citation.venue] if citation.type == "book" else [])
    description = DESCRIPTIONS.get(citation.type or "")
    if citation.type in ("thesis", "report"):  # the venue is their kind or series: "PhD thesis", "Working Paper"
        description = citation.venue or description
    return [*title, Span(f" [{one_line(description)}]")] if description else title


def _source(citation: Citation, marked: Collection[str]) -> list[Spans]:
    """Return the sentences that say where the work appeared."""
    is_repeated = citation.type not in STANDALONE and citation.publisher == citation.venue
    publisher = [Span(one_line(citation.publisher))] if citation.publisher and not is_repeated else []
    if citation.type in STANDALONE or not citation.venue:
        return [publisher]
    venue = one_line(citation.venue)
    if citation.type in ("chapter", "conference"):
        editors = _editors(citation.editors, marked, is_inverted=False)
        book = [*_join([editors, [Span(venue, "italic")]], ", "), *_details(citation, [_pages(citation)])]
        return [[Span("In "), *book], publisher]
    volume = [Span(one_line(citation.volume), "italic")] if citation.volume else []
    issue = [Span(f"({one_line(citation.issue)})")] if citation.issue else []
    place = _range(citation.pages) if citation.pages else _pages(citation)
    journal = Span(venue, "plain" if citation.type == "preprint" else "italic")
    return [_join([[journal], volume + issue, [Span(place)] if place else []], ", ")]


def _details(citation: Citation, more: Sequence[str | None]) -> Spans:
    """Return what follows the title of a book, as in " (2nd ed., Vol. 4, pp. 3–9)"."""
    translators = plain_text(_list_names(_names(citation.translators, (), is_inverted=False), is_inverted=False))
    numbers = [citation.volume and f"Vol. {citation.volume}", citation.issue and f"No. {citation.issue}"]
    details = [translators and f"{translators}, Trans.", citation.edition and _edition(citation.edition)]
    details += [*more, *numbers] if citation.type in STANDALONE else [*numbers, *more]
    return [Span(f" ({text})")] if (text := one_line(", ".join(filter(None, details)))) else []


def _edition(printed: str) -> str:
    if not printed.isdecimal():
        return f"{printed} ed."
    return f"{printed}{'th' if printed[-2:-1] == '1' else ORDINAL_ENDINGS.get(printed[-1], 'th')} ed."


def _pages(citation: Citation) -> str:
    if citation.pages:
        return f"pp. {_range(citation.pages)}"
    return f"Article {one_line(citation.article_number)}" if citation.article_number else ""


def _range(pages: str) -> str:
    return RANGE_DASH.sub("–", one_line(pages))


def _end_sentence(spans: Spans) -> Spans:
    return spans if not spans or spans[-1].text.endswith(SENTENCE_ENDS) else [*spans, Span(".")]


def _join(parts: Sequence[Spans], separator: str) -> Spans:
    return [span for part in parts if part for span in (Span(separator), *part)][1:]
