"""Turns a record from any metadata format into a `Citation`, by one set of rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pubwatch.citations.citation import STANDALONE, Citation, Type
from pubwatch.citations.identifiers import find_arxiv, find_doi
from pubwatch.text import words
from pubwatch.text.markup import TERMINAL_CODE, clean_title, render_markup
from pubwatch.text.titles import content_words, letters_only

YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
#: "2021-03-15" or "2021/3". The first of January is what generators write when they know only the year.
MONTH_OF_DATE = re.compile(r"\d{4}[-/](?!0?1[-/]0?1(?!\d))(\d\d?)(?!\d)")
PAGE_RANGE = re.compile(r"(\w+(?::\d+)?) ?[-‐‑‒–—−]+ ?(\w+(?::\d+)?)")  # "117--60", "4:1–4:28"
ARTICLE_NUMBER = re.compile(r"[A-Za-z]{0,4}\d+")  # "e1004", "eabc1234"
#: "arXiv preprint arXiv:2101.00001" repeats the server's name, and the number has a field of its own.
ARXIV_AS_VENUE = re.compile(r"(?i)arxiv\b.*|corr")
INLINE_TAG = re.compile(r"(?i)</?(?:i|b|u|em|strong|sub|sup|span|scp)(?:\s+[\w:-]+=[^<>]*)?>")
#: Control characters and lone surrogates, which could be neither stored nor written.
UNWRITABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
WEB_ADDRESS = re.compile(r"(?i)https?://\S+")
PDF_ADDRESS = re.compile(r"(?i)\.pdf($|[?#])")
NO_VALUE = frozenset({"n/a", "none", "null", "nan", "undefined", "unknown", "-"})
#: "2", "2nd ed.", "2. Auflage", "第2版".
NUMBERED_EDITION = re.compile(r"[第제]? ?([1-9]\d{0,2})(?![\d/]|[.-]\d)")
MAX_VALUE_LENGTH = 1000


@dataclass(frozen=True, slots=True, kw_only=True)
class RawRecord:
    """The fields of a record as text, unchecked. Names may be inverted, and dates are in any form."""

    title: str = ""
    authors: Sequence[str] = ()
    et_al: bool = False
    editors: Sequence[str] = ()
    translators: Sequence[str] = ()
    date: str = ""
    month: str = ""
    venue: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    article_number: str = ""
    edition: str = ""
    publisher: str = ""
    type: Type | None = None
    #: Texts that may contain a DOI or an arXiv number.
    identifiers: Sequence[str] = ()
    url: str = ""
    pdf_url: str = ""

    def citation(self) -> Citation | None:
        """Return None if the record has no title."""
        title = _one_line(clean_title(self.title)) if len(self.title) <= MAX_VALUE_LENGTH else None
        if not title or not letters_only(title):
            return None
        venue, publisher, kind = _clean_text(self.venue), _clean_text(self.publisher), self.type
        if kind in STANDALONE:
            venue = venue or publisher
        elif venue and "preprint" in words.find_kinds("cue", venue):
            venue, kind = _preprint_server(venue), "preprint"
        named = " ".join(filter(None, map(_clean, [*self.identifiers, self.url, self.venue, self.volume])))
        arxiv, url = find_arxiv(named, ()), _web_url(self.url)
        pages = PAGE_RANGE.fullmatch(_clean(self.pages) or "")
        number = ARTICLE_NUMBER.fullmatch(_clean(self.article_number or self.pages) or "")
        year = YEAR.search(self.date)
        is_file = bool(url and PDF_ADDRESS.search(url))
        return Citation(
            title=title.removesuffix(".") if title.count(".") == 1 else title,
            authors=_clean_names(self.authors),
            et_al=self.et_al,
            editors=_clean_names(self.editors),
            translators=_clean_names(self.translators),
            year=int(year[0]) if year else None,
            month=_parse_month(self.month, self.date),
            venue=venue,
            volume=None if venue == "arXiv" else _clean(self.volume),
            issue=None if venue == "arXiv" else _clean(self.issue),
            pages=f"{pages[1]}-{pages[2]}" if pages and pages[1] != pages[2] else None,
            article_number=number[0] if number else None,
            edition=_parse_edition(self.edition),
            publisher=publisher,
            type=kind or ("preprint" if arxiv and not venue else None),
            doi=find_doi(named, ()),
            arxiv=arxiv,
            pdf_url=_web_url(self.pdf_url) or (url if is_file else None),
            url=None if is_file else url,
        )


def is_edited_book(citation: Citation) -> bool:
    """Return whether the editors stand in place of authors, unlike those of a chapter that names no authors."""
    is_whole = citation.type in STANDALONE or (not citation.type and citation.venue in (None, citation.publisher))
    return is_whole and bool(citation.editors) and not citation.authors


def has_editors_as_authors(citation: Citation, edited: Citation) -> bool:
    """Return whether a citation of an edited book names its editors as authors."""
    if not (citation.authors and is_edited_book(edited)):
        return False
    editors = {word for name in edited.editors for word in content_words(name) if len(word) > 1}
    return all(editors.intersection(content_words(name)) for name in citation.authors)


def page_range(first: str, last: str) -> str:
    return f"{first}-{last}" if first and last else first


def _preprint_server(venue: str) -> str | None:
    return "arXiv" if ARXIV_AS_VENUE.fullmatch(venue) else None if letters_only(venue) == "preprint" else venue


def _clean(text: str) -> str | None:
    if len(text) > MAX_VALUE_LENGTH:
        return None
    return _one_line(INLINE_TAG.sub("", text))


def _clean_text(text: str) -> str | None:
    """Clean a value that is words, and not an address or an identifier."""
    return _clean(render_markup(_clean(text) or ""))


def _one_line(text: str) -> str | None:
    text = " ".join(UNWRITABLE.sub(" ", TERMINAL_CODE.sub("", text)).split())
    return text if text and text.lower() not in NO_VALUE else None


def _web_url(text: str) -> str | None:
    found = WEB_ADDRESS.fullmatch(_clean(text) or "")
    return found[0] if found else None


def _clean_names(names: Sequence[str]) -> tuple[str, ...]:
    given = (name for name in map(_clean_text, names) if name and letters_only(name))
    return tuple(_uninvert(each) for name in given for each in _split_names(name))


def _split_names(name: str) -> list[str]:
    """Split "Ana Lima, Ben King, Mei Li" that is given as one name. No inverted name has three such parts."""
    parts = [part.strip() for part in name.split(",") if part.strip()]
    is_list = len(parts) > 2 and all(" " in part for part in parts)
    return parts if is_list and "organisations" not in words.find_kinds("name", name) else [name]


def _uninvert(name: str) -> str:
    """Turn "Lima, Ana" into "Ana Lima" and "King, Jr., Ben" into "Ben King Jr.". "山田, 太郎" keeps its order."""
    parts = [part for part in (part.strip(" *†‡#^") for part in name.split(",")) if part]
    if "organisations" in words.find_kinds("name", name):
        return name
    suffixes = [part for part in parts[1:] if part.lower().rstrip(".") in words.keywords("name", "suffixes")]
    family, *given = [part for part in parts if part not in suffixes] or [name]
    return " ".join([family, *given] if min(family) >= words.UNSPACED else [*given, family, *suffixes])


def _parse_edition(text: str) -> str | None:
    """Return "2" for "2nd ed." and "Second", and "Revised" for "Revised edition"."""
    edition = _clean_text(text)
    if not edition or YEAR.match(edition):  # EndNote keeps an article's online date in this field
        return None
    if number := NUMBERED_EDITION.match(edition):
        return number[1]
    *others, last = parts = edition.split()
    for lists in (tables["detail"] for tables in words.languages().values()):
        if (first := parts[0].lower().rstrip(",")) in lists["ordinals"]:
            return str(lists["ordinals"].index(first) + 1)
    is_named = last.lower().rstrip(".") in words.keywords("detail", "edition")
    return " ".join(others) if is_named and others else edition


def _parse_month(month: str, date: str) -> int | None:
    word = next(iter(month.lower().replace(".", " ").split()), "")
    for tables in words.languages().values():
        for number, forms in enumerate(tables["date"]["months"], 1):
            if word in forms.split():
                return number
    dated = MONTH_OF_DATE.match(date.strip())
    digits = word or (dated[1] if dated else "")
    return int(digits) if len(digits) <= 2 and digits.isdecimal() and 1 <= int(digits) <= 12 else None
