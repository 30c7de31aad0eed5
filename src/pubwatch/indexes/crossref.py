"""Crossref, which registers the DOIs of most journals, proceedings and books."""

from dataclasses import replace
from itertools import product
from urllib.parse import quote, urlencode

from pubwatch.citations.citation import Citation, Type
from pubwatch.identity.cues import cue_pattern
from pubwatch.indexes import values
from pubwatch.indexes.client import Client, Endpoint
from pubwatch.indexes.results import Work
from pubwatch.indexes.values import NonsenseError, get, items, string, text, texts
from pubwatch.metadata.record import RawRecord

BY_DOI, SEARCH = Endpoint("doi", 0.2), Endpoint("search", 1)
ROWS = 5
MAX_QUERY_LENGTH = 500
MAX_TITLES, MAX_VENUES = 3, 5
TYPES: dict[str, Type] = {
    "journal-article": "article",
    "proceedings-article": "conference",
    "posted-content": "preprint",
    "book": "book",
    "monograph": "book",
    "edited-book": "book",
    "reference-book": "book",
    "book-chapter": "chapter",
    "book-section": "chapter",
    "book-part": "chapter",
    "reference-entry": "chapter",
    "dissertation": "thesis",
    "report": "report",
}
#: Figures, reviews, data and whole issues have DOIs too, often under a paper's title.
NOT_PAPERS = frozenset({"component", "peer-review", "dataset", "grant", "journal", "journal-issue", "journal-volume"})
RETRACTIONS = frozenset({"retraction", "withdrawal", "removal"})


def by_doi(client: Client, doi: str) -> list[Work]:
    body = client.find(BY_DOI, f"/works/{quote(doi, safe='')}")
    return [] if body is None else read_work(values.read_json(body, "message"))


def search(client: Client, query: str) -> list[Work]:
    asked = urlencode({"query.bibliographic": query[:MAX_QUERY_LENGTH], "rows": ROWS}, errors="replace")
    return read_search(client.get(SEARCH, f"/works?{asked}"))


def read_search(body: bytes) -> list[Work]:
    if not isinstance(found := values.read_json(body, "message").get("items"), list):
        raise NonsenseError
    return [work for item in found[: 4 * ROWS] if _is_paper(item) for work in read_work(item)]


def read_work(item: object) -> list[Work]:
    """Return the work, or nothing if it has no title."""
    if not (doi := values.doi(item, "DOI")):
        raise NonsenseError
    printed = texts(item, "title")[:MAX_TITLES] or [""]
    titles = [values.RETRACTED.sub("", title) for title in printed]
    subtitle = next(iter(texts(item, "subtitle")), "")
    if subtitle.casefold() not in titles[0].casefold():
        titles.insert(0, f"{titles[0]}{' ' if titles[0].endswith((':', '?', '!', '.')) else ': '}{subtitle}")
    kind, venues = TYPES.get(string(item, "type")), _venues(item)
    dates = [date for name in ("published-print", "issued", "published-online") if (date := _date(item, name))]
    raw = RawRecord(
        title=titles[0],
        authors=_names(item, "author"),
        editors=_names(item, "editor") if kind != "article" else (),
        date=dates[0][0] if dates else "",
        month=dates[0][1] if dates else "",
        venue=venues[0] if venues else "",
        volume=text(item, "volume"),
        issue=text(item, "issue"),
        pages=text(item, "page"),
        article_number=text(item, "article-number"),
        edition=text(item, "edition-number"),
        publisher=text(item, "publisher") if kind != "article" else "",
        type=kind,
    )
    if not (citation := raw.citation()):
        return []
    is_retracted = any(string(update, "type") in RETRACTIONS for update in items(item, "updated-by"))
    citation = replace(
        citation,
        doi=doi,
        abstract=values.abstract(item, "abstract"),
        is_retracted=is_retracted or bool(values.RETRACTED.match(printed[0])),
    )
    articles = (values.doi(each, "id") for each in items(item, "relation", "is-preprint-of"))
    variants = _variants(citation, titles[1:], venues[1:MAX_VENUES], [int(year) for year, _ in dates])
    return [Work(citation, variants, next(filter(None, articles), None))]


def _is_paper(item: object) -> bool:
    """A correction or a retraction notice counts only if its title tells it from the paper that it updates."""
    title = "".join(texts(item, "title")[:1]).lower()
    updated = {values.doi(update, "DOI") for update in items(item, "update-to") if get(update, "type") != "new_version"}
    labels = tuple(filter(None, (text(update, "label").lower() for update in items(item, "update-to"))))
    is_titled_as_notice = title.startswith(labels) or bool(cue_pattern("erratum").match(title))
    return string(item, "type") not in NOT_PAPERS and (is_titled_as_notice or updated <= {values.doi(item, "DOI")})


def _names(item: object, role: str) -> list[str]:
    return [
        " ".join(filter(None, (text(person, part) for part in ("given", "family", "suffix")))) or text(person, "name")
        for person in items(item, role)
    ]


def _venues(item: object) -> list[str]:
    """Return the venue's names, the best first. A chapter names its series before its book."""
    names = texts(item, "container-title")
    if string(item, "type") == "book-chapter":
        names.reverse()
    if not names and string(item, "type") == "posted-content":
        names = [text(each, "name") for each in items(item, "institution")]
    others = [*texts(item, "short-container-title"), text(item, "event", "acronym"), text(item, "event", "name")]
    return list(dict.fromkeys(filter(None, names + others)))


def _date(item: object, name: str) -> tuple[str, str] | None:
    parts = next(iter(items(item, name, "date-parts")), None)
    year, month, *_ = *map(string, items(parts)), "", ""
    return (year, month) if len(year) == 4 and year.isdecimal() else None


def _variants(citation: Citation, titles: list[str], venues: list[str], years: list[int]) -> tuple[Citation, ...]:
    forms = product([citation.title, *titles], [citation.venue, *venues], dict.fromkeys([citation.year, *years]))
    return tuple(replace(citation, title=title, venue=venue, year=year) for title, venue, year in forms)[1:]
