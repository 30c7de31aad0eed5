"""Maps an entry's keys and values to the fields of a citation."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import cast

from pubwatch.citations.citation import Citation, Status, Type
from pubwatch.citations.identifiers import find_arxiv, find_doi
from pubwatch.citations.parser.kinds import TYPES, PublicationDetails, infer_status, infer_type
from pubwatch.citations.parser.links import classify_links
from pubwatch.metadata.bibtex import read_bibtex
from pubwatch.metadata.data.entries import VENUES, Entry, Findings, is_phrase, nearest_kinds
from pubwatch.metadata.data.keys import field_of, kinds_of, split_key
from pubwatch.metadata.data.people import People, looks_like_names, read_people
from pubwatch.metadata.data.values import is_address, iter_links, plain_text, raw_text
from pubwatch.metadata.record import YEAR, RawRecord, is_edited_book, page_range
from pubwatch.page import Run
from pubwatch.text import words

Resolve = Callable[[str], str | None]

#: "vol. 3", "pp. 1-9", and a spreadsheet's "12.0" and "#N/A".
AROUND_NUMBER = re.compile(r"(?i)^(?:vol|no|pp?)\.? +|(?<=\d)\.0+$|^#\D.*")
DAY_AND_MONTH = re.compile(r"(\d\d?)[./-](\d\d?)[./-]\d{4}")
SHORT_YEAR = re.compile(r"(?<=[A-Za-z]) ?['’](\d\d)\b")  # "CHI '21"
QUOTED = re.compile(r'["“「]([^"“”「」]+?)[,.]?["”」][,.]?')
MAX_DETAILS_LENGTH = 300
#: Links in these fields lead to people, pictures or other works.
NOT_LINKS = frozenset({"authors", "coauthors", "editors", "translators", "ignored"})
#: Keys of pubwatch's own exports that hold the address of the list, not of the paper.
PROVENANCE = frozenset({"site", "source"})


def map_entry(entry: Entry, found: Findings, resolve: Resolve) -> Citation | None:
    """Return the citation that an entry's fields give, with no title if it has only a reference."""
    people, details = _authors(entry, found), _details(entry)
    venue = _venue(entry, found) or next(filter(_names_venue, details), "")
    publisher, issue, kind = entry.text("publisher"), _number(entry, "issue"), _stated_type(entry)
    # CSL has a preprint's server as its publisher, and templates for CVs have the journal there.
    if not venue and (kind == "preprint" or words.find_kinds("cue", publisher) & {"article", "conference"}):
        venue, publisher = publisher, ""
    title = next((text for text in map(entry.text, ("title", "name")) if text and not is_address(text)), "")
    date = _date(entry)
    citation = RawRecord(
        title=(quoted[1] if (quoted := QUOTED.fullmatch(title)) else title) or "untitled",
        authors=people.names,
        et_al=people.et_al or entry.record.get("et_al") is True,
        editors=read_people(entry.fields.get("editors"), found.people).names,
        translators=read_people(entry.fields.get("translators"), found.people).names,
        edition=_number(entry, "edition"),
        date=date if YEAR.search(date) else _find_year([venue, *reversed(entry.labels[1:]), *details]),
        month=_number(entry, "month") or _month(date),
        venue=venue,
        volume=_number(entry, "volume"),
        issue="" if find_arxiv(issue, ()) else issue,
        pages=_number(entry, "pages") or page_range(_number(entry, "first_page"), _number(entry, "last_page")),
        article_number=_number(entry, "article_number"),
        publisher=publisher,
        type=kind,
        identifiers=[entry.text("doi"), f"arXiv:{entry.text('arxiv')}", issue],
    ).citation()
    if citation is None:
        return None
    citation = replace(citation, title=citation.title if title else None)
    for value in entry.fields.get("bibtex", ())[:1]:
        citation = fill_gaps(citation, next(iter(read_bibtex(raw_text(value))), Citation()))
    is_unsigned = not (citation.authors or is_edited_book(citation))
    omits_owner = people.are_coauthors or is_unsigned or entry.record.get("omits_owner") is True
    citation = replace(citation, omits_owner=omits_owner, owner=plain_text(entry.record.get("owner")) or None)
    return add_links(citation, link_runs(entry), resolve)


def fill_gaps(citation: Citation, other: Citation) -> Citation:
    """Return the citation with the fields that it lacks taken from the other."""
    gaps = {name: getattr(other, name) for name in Citation.__slots__ if not getattr(citation, name)}
    return replace(citation, **gaps)


def link_runs(entry: Entry) -> list[Run]:
    """Return the entry's links as the runs of a page, labelled by their keys."""
    runs = []
    for key, value in entry.record.items():
        field = field_of(key)[0]
        if field not in NOT_LINKS and key not in PROVENANCE:
            for label, href in iter_links("link" if field in ("url", "title") else key, value):
                runs += [Run(_link_text(label, field), href=href), Run(" ")]
    return runs


def _link_text(label: str, field: str) -> str:
    """Return "slides" for the key "slidesUrl", and "link" for a key that says only that it is one."""
    text = " ".join(part for part in split_key(label) if part not in ("url", "link", "href"))
    if words.find_kinds("link", text) and not is_phrase(text, 4):
        return text
    return "link" if field == "url" or label.lower().endswith(("link", "url")) else label


def add_links(citation: Citation, runs: list[Run], resolve: Resolve) -> Citation:
    links = classify_links(runs, citation.title or "", resolve)
    return replace(
        citation,
        doi=citation.doi or find_doi("", links.own),
        arxiv=citation.arxiv or find_arxiv("", links.own),
        pdf_url=links.full_text or citation.pdf_url,
        url=links.landing_page or citation.url,
        links=links.others or citation.links,
    )


def add_type_and_status(citation: Citation, entry: Entry) -> Citation:
    stated = entry.text("status").lower()
    remarks = " ".join([stated.replace("_", " "), _venue(entry, Findings()), entry.text("year"), *_details(entry)])
    details = PublicationDetails(
        citation.venue,
        citation.publisher,
        bool(citation.editors),
        citation.volume,
        bool(citation.issue or citation.article_number),
        citation.pages,
        remarks,
        " ".join(split_key(entry.text("category") or nearest_kinds(entry.labels)[0])),
    )
    kind = citation.type or ("book" if is_edited_book(citation) and citation.publisher else infer_type(details))
    if not citation.type and kind == "article" and entry.text("conference") and not entry.text("journal"):
        kind = "conference"
    status = cast("Status", stated) if stated == "published" else infer_status(details, kind)
    citation = replace(citation, type=kind, status=status or citation.status)
    return replace(citation, omits_owner=False, owner=None) if is_edited_book(citation) else citation


def _authors(entry: Entry, found: Findings) -> People:
    for field in ("authors", "coauthors"):
        keys = sorted((key for key in entry.record if field_of(key)[0] == field), key=lambda key: field_of(key)[1])
        numbered = [key for key in keys if key[-1].isdecimal() or key == keys[0]]  # "Author 1", "Author 2"
        for values in ([entry.record[key] for key in numbered], *entry.fields.get(field, ())[1:]):
            if (people := read_people(values, found.people)).names:
                return people._replace(are_coauthors=people.are_coauthors or field == "coauthors")
    others = (plain_text(value) for field in ("details", "") for value in entry.fields.get(field, ()))
    return read_people(next(filter(looks_like_names, others), ""), {})


def _venue(entry: Entry, found: Findings) -> str:
    values = [value for field in VENUES for value in entry.fields.get(field, ())]
    if "title" in entry.fields:  # beside a title, "publication" names the venue
        values += [value for key, value in entry.record.items() if key.lower() in ("publication", "publication_name")]
    texts = (found.venues.get(text, text) for text in map(plain_text, values) if not is_address(text))
    return next((text.removeprefix("In: ").removeprefix("In ") for text in texts if any(map(str.isalpha, text))), "")


def _details(entry: Entry) -> list[str]:
    values = (value for field in ("details", "reference") for value in entry.fields.get(field, ()))
    texts = (text for text in map(plain_text, values) if text and not is_address(text))
    return [text for text in texts if len(text) <= MAX_DETAILS_LENGTH and entry.text("title", "name") not in text]


def _names_venue(text: str) -> bool:
    """Return whether a remark names a venue, and is not a sentence about the work."""
    parts = text.split()
    is_prose = len(parts) > 4 and sum(part.islower() for part in parts) > 0.55 * len(parts)
    has_cue = words.merge_kinds(words.find_matches("cue", text)) & {"article", "conference", "preprint", "thesis"}
    return bool(has_cue) and not is_prose and (is_phrase(text, 2) or not text.islower())


def _date(entry: Entry) -> str:
    dates = []
    venues = [each for field in VENUES for each in entry.fields.get(field, ()) if isinstance(each, dict)]
    for value in (*entry.fields.get("date", ()), *entry.fields.get("year", ()), *(each.get("year") for each in venues)):
        if isinstance(value, dict):  # {"date-parts": [[2020, 3]]}, {"year": 2020, "month": 3}
            value = value.get("date-parts") or [value[key] for key in ("year", "month") if key in value] or value
        text = plain_text(value)
        dates.append(text.replace(".0,", ",").replace(", ", "-") if isinstance(value, list) else text)
    year = YEAR.search(entry.text("year").replace(",", ""))
    return next(
        (date for date in dates if YEAR.search(date) and (not year or year[0] in date)), year[0] if year else ""
    )


def _find_year(texts: list[str]) -> str:
    for text in texts:
        if year := YEAR.search(re.sub(r"\d{4}\.\d{4,5}|\d+ ?[-–]+ ?\d+", "", text)):  # not in a number or a range
            return year[0]
        if short := SHORT_YEAR.search(text):
            return f"{19 if short[1] > '60' else 20}{short[1]}"
    return ""


def _month(date: str) -> str:
    """Return the month's name, or its number in "14/03/2021". That of "01/02/2021" is ambiguous, and is left out."""
    if found := DAY_AND_MONTH.match(date):
        low, high = sorted(map(int, found.groups()))
        return str(low) if high > 12 or low == high else ""
    return found[0] if (found := re.search(r"[^\W\d]{3,}", date)) else ""


def _number(entry: Entry, field: str) -> str:
    return AROUND_NUMBER.sub("", entry.text(field))


def _stated_type(entry: Entry) -> Type | None:
    kinds = kinds_of(entry.text("type")) & TYPES
    if entry.text("type") == "article" and "issued" in entry.record and "container-title" not in entry.record:
        return "preprint"  # in CSL
    return cast("Type", min(kinds)) if len(kinds) == 1 else None
