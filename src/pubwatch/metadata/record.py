"""Turns a record from any metadata format into a `Citation`, by one set of rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pubwatch.citations.citation import STANDALONE, Citation, Type
from pubwatch.citations.identifiers import find_arxiv, find_doi
from pubwatch.text import words
from pubwatch.text.titles import letters_only

YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
#: "2021-03-15" or "2021/3". The first of January is what generators write when they know only the year.
MONTH_OF_DATE = re.compile(r"\d{4}[-/](?!0?1[-/]0?1(?!\d))(\d\d?)(?!\d)")
PAGE_RANGE = re.compile(r"(\w+(?::\d+)?) ?[-‐‑‒–—−]+ ?(\w+(?::\d+)?)")  # "117--60", "4:1–4:28"
ARTICLE_NUMBER = re.compile(r"[A-Za-z]{0,4}\d+")  # "e1004", "eabc1234"
#: "arXiv preprint arXiv:2101.00001" repeats the server's name, and the number has a field of its own.
ARXIV_AS_VENUE = re.compile(r"(?i)arxiv\b.*|corr")
INLINE_TAG = re.compile(r"(?i)</?(?:i|b|u|em|strong|sub|sup|span|scp)\b[^<>]*>")
#: Control characters and lone surrogates, which could be neither stored nor written.
UNWRITABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
WEB_ADDRESS = re.compile(r"(?i)https?://\S+")
PDF_ADDRESS = re.compile(r"(?i)\.pdf($|[?#])")
NO_VALUE = frozenset({"n/a", "none", "null", "nan", "undefined", "unknown", "-"})
MAX_VALUE_LENGTH = 1000


@dataclass(frozen=True, slots=True, kw_only=True)
class RawRecord:
    """The fields of a record as text, unchecked. Names may be inverted, and dates are in any form."""

    title: str = ""
    authors: Sequence[str] = ()
    et_al: bool = False
    editors: Sequence[str] = ()
    date: str = ""
    month: str = ""
    venue: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    article_number: str = ""
    publisher: str = ""
    type: Type | None = None
    #: Texts that may contain a DOI or an arXiv number.
    identifiers: Sequence[str] = ()
    url: str = ""
    pdf_url: str = ""

    def citation(self) -> Citation | None:
        """Return None if the record has no title."""
        title = _clean(self.title)
        if not title or not letters_only(title):
            return None
        venue, publisher, kind = _clean(self.venue), _clean(self.publisher), self.type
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
            year=int(year[0]) if year else None,
            month=_parse_month(self.month, self.date),
            venue=venue,
            volume=None if venue == "arXiv" else _clean(self.volume),
            issue=None if venue == "arXiv" else _clean(self.issue),
            pages=f"{pages[1]}-{pages[2]}" if pages and pages[1] != pages[2] else None,
            article_number=number[0] if number else None,
            publisher=publisher,
            type=kind or ("preprint" if arxiv and not venue else None),
            doi=find_doi(named, ()),
            arxiv=arxiv,
            pdf_url=_web_url(self.pdf_url) or (url if is_file else None),
            url=None if is_file else url,
        )


def page_range(first: str, last: str) -> str:
    return f"{first}-{last}" if first and last else first


def _preprint_server(venue: str) -> str | None:
    return "arXiv" if ARXIV_AS_VENUE.fullmatch(venue) else None if letters_only(venue) == "preprint" else venue


def _clean(text: str) -> str | None:
    if len(text) > MAX_VALUE_LENGTH:
        return None
    text = " ".join(UNWRITABLE.sub(" ", INLINE_TAG.sub("", text)).split())
    return text if text and text.lower() not in NO_VALUE else None


def _web_url(text: str) -> str | None:
    found = WEB_ADDRESS.fullmatch(_clean(text) or "")
    return found[0] if found else None


def _clean_names(names: Sequence[str]) -> tuple[str, ...]:
    given = (name for name in map(_clean, names) if name and letters_only(name))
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


def _parse_month(month: str, date: str) -> int | None:
    word = next(iter(month.lower().replace(".", " ").split()), "")
    for tables in words.languages().values():
        for number, forms in enumerate(tables["date"]["months"], 1):
            if word in forms.split():
                return number
    dated = MONTH_OF_DATE.match(date.strip())
    digits = word or (dated[1] if dated else "")
    return int(digits) if len(digits) <= 2 and digits.isdecimal() and 1 <= int(digits) <= 12 else None
