"""Reads records that are pairs of names and values: COinS spans and citation meta tags."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import parse_qsl

from pubwatch.citations.citation import Type
from pubwatch.metadata.record import RawRecord, page_range

GENRES: dict[str, Type] = {
    "article": "article",
    "proceeding": "conference",
    "conference": "conference",
    "preprint": "preprint",
    "book": "book",
    "bookitem": "chapter",
    "dissertation": "thesis",
    "report": "report",
}
#: The meta tags that name where a paper appeared, and the type that each implies.
VENUE_TAGS: dict[str, Type] = {
    "conference_title": "conference",
    "journal_title": "article",
    "inbook_title": "chapter",
    "book_title": "chapter",
    "dissertation_institution": "thesis",
    "technical_report_institution": "report",
}


class _Fields(defaultdict[str, list[str]]):
    """The values given for each name."""

    def __init__(self, pairs: Iterable[tuple[str, str]], prefix: str) -> None:
        super().__init__(list)
        for name, value in pairs:
            if value.strip():
                self[name.lower().removeprefix(prefix)].append(value.strip())

    def first(self, *names: str) -> str:
        return next((value for name in names for value in self[name]), "")


def read_coins(queries: Iterable[str]) -> Iterator[RawRecord]:
    for query in queries:
        values = _Fields(parse_qsl(query), "rft.")
        form = values.first("rft_val_fmt").rpartition(":")[2]
        if form == "dc":  # blogs describe each of their posts in this format
            continue
        is_part = bool(values["atitle"])
        yield RawRecord(
            title=values.first("atitle", "btitle", "title"),
            authors=_coins_authors(values),
            date=values.first("date"),
            venue=values.first("jtitle", "btitle", "title", "stitle") if is_part else "",
            volume=values.first("volume"),
            issue=values.first("issue"),
            pages=values.first("pages") or page_range(values.first("spage"), values.first("epage")),
            article_number=values.first("artnum"),
            edition=values.first("edition"),
            publisher=values.first("pub", "inst"),
            type=GENRES.get(values.first("genre").lower() or form),
            identifiers=values["rft_id"],
            url=next((name for name in values["rft_id"] if name.startswith("http")), ""),
        )


def _coins_authors(values: _Fields) -> list[str]:
    """The first author may be given in parts, and then may or may not be among the whole names too."""
    family, whole = values.first("aulast"), values["au"] + values["aucorp"]
    if not family or (whole and family in whole[0]):
        return whole
    return [f"{family}, {values.first('aufirst', 'auinit')}", *whole]


def read_meta(tags: Iterable[tuple[str, str]]) -> Iterator[RawRecord]:
    """Yield the paper that the page is about. Blogs use these tags too, but name no venue."""
    values = _Fields(tags, "citation_")
    kind = next((kind for name, kind in VENUE_TAGS.items() if values[name]), "book" if values["isbn"] else None)
    if len(set(values["title"])) == 1 and (kind or values["doi"] or values["arxiv_id"]):
        yield RawRecord(
            title=values.first("title"),
            authors=values["author"] or values.first("authors").split(";"),
            editors=values["editor"],
            date=values.first("publication_date", "date", "year", "online_date"),
            venue=values.first("conference_title", "journal_title", "inbook_title", "book_title"),
            volume=values.first("volume"),
            issue=values.first("issue", "technical_report_number"),
            pages=page_range(values.first("firstpage"), values.first("lastpage")),
            publisher=values.first("dissertation_institution", "technical_report_institution", "publisher"),
            type=kind,
            identifiers=[values.first("doi"), f"arXiv:{values.first('arxiv_id')}"],
            url=values.first("abstract_html_url"),
            pdf_url=values.first("pdf_url"),
        )
