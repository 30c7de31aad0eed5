"""Reads ORCID's JSON into works, and works into citations. Any level of a reply may be null or of the wrong type."""

import hashlib
import json
from dataclasses import dataclass, replace

from pubwatch.citations.citation import Citation, Type
from pubwatch.citations.identifiers import PREPRINT_DOI, find_doi
from pubwatch.indexes.values import get, items, string
from pubwatch.metadata.bibtex import read_bibtex
from pubwatch.metadata.record import RawRecord
from pubwatch.text.titles import letters_only

#: The types of work that are publications. Posters, lectures, data sets, software, patents and the like are not.
TYPES: dict[str, Type | None] = {
    **dict.fromkeys(("journal-article", "review", "book-review", "magazine-article", "newspaper-article"), "article"),
    **dict.fromkeys(("book-chapter", "encyclopedia-entry", "dictionary-entry"), "chapter"),
    **dict.fromkeys(("book", "edited-book", "conference-proceedings"), "book"),
    **dict.fromkeys(("dissertation-thesis", "dissertation"), "thesis"),
    **dict.fromkeys(("preprint", "working-paper"), "preprint"),
    "conference-paper": "conference",
    "report": "report",
    "newsletter-article": "article",
    "translation": None,
}
UNTYPED = ("", "other", "undefined")
#: Zenodo and ResearchGate hold slides, data and software besides preprints.
MIXED_REPOSITORIES = ("10.5281/", "10.13140/")
#: The roles of contributors who are not in a byline.
OTHER_ROLES = ("editor", "chair-or-translator", "assignee", "support-staff")
MAX_NAME_LENGTH, MAX_CONTRIBUTORS = 200, 500
#: The fields that a work's BibTeX fills, if they are empty.
BIBTEX_FIELDS = ("year", "venue", "volume", "issue", "pages", "article_number", "edition", "publisher", "editors")


@dataclass(frozen=True, slots=True, kw_only=True)
class Work:
    """One publication of a record, in ORCID's own words. It is stored as JSON."""

    #: ORCID's put-code.
    code: str
    #: A hash of its summary, with the time of its last change.
    revision: str = ""
    type: str = ""
    title: str = ""
    subtitle: str = ""
    venue: str = ""
    year: str = ""
    month: str = ""
    doi: str = ""
    arxiv: str = ""
    url: str = ""
    #: The rest is not in a summary.
    has_details: bool = False
    authors: tuple[str, ...] = ()
    editors: tuple[str, ...] = ()
    bibtex: str = ""


def read_name(person: object) -> str:
    """Return the name under which the holder publishes, or nothing if it is private."""
    credit, given, family = (
        string(person, "name", key, "value") for key in ("credit-name", "given-names", "family-name")
    )
    return (credit or f"{given} {family}")[:MAX_NAME_LENGTH].strip()


def read_summaries(reply: object) -> list[Work]:
    """Return one work for each group that is a publication. A group holds the copies that several sources gave."""
    works = (_read_group(group) for group in items(reply, "group"))
    return list({work.code: work for work in works if work and _is_publication(work)}.values())


def read_bulk(reply: object) -> dict[str, object]:
    """Return the works of a bulk reply by put-code, without the errors that it has in place of some."""
    return {string(each, "work", "put-code"): get(each, "work") for each in items(reply, "bulk") if get(each, "work")}


def add_details(work: Work, details: object) -> Work:
    if not details:
        return work
    people = [
        (name, _keyword(each, "contributor-attributes", "contributor-role"))
        for each in items(details, "contributors", "contributor")
        if (name := string(each, "credit-name", "value"))
    ]
    # A person with several roles is listed once for each.
    authors = tuple(dict.fromkeys(name for name, role in people if role not in OTHER_ROLES))
    editors = tuple(dict.fromkeys(name for name, role in people if role == "editor"))
    bibtex = string(details, "citation", "citation-value")
    is_bibtex = bibtex.startswith("@")  # its declared type is often wrong
    return replace(
        work,
        has_details=True,
        authors=authors[: MAX_CONTRIBUTORS + 1],
        editors=editors[:MAX_CONTRIBUTORS],
        bibtex=bibtex if is_bibtex else "",
    )


def to_citation(work: Work, owner: str) -> Citation | None:
    """Return None if the work has no readable title. A work that names nobody is the `owner`'s."""
    if not (citation := _read_fields(work)):
        return None
    if entry := next(iter(read_bibtex(work.bibtex)), None) if work.bibtex else None:
        gaps = {name: getattr(entry, name) for name in BIBTEX_FIELDS if not getattr(citation, name)}
        citation = replace(citation, **gaps)
        if len(entry.authors) > len(citation.authors):
            citation = replace(citation, authors=entry.authors, et_al=entry.et_al)
    if not (citation.authors or citation.editors):
        citation = replace(citation, omits_owner=True, owner=owner or None)
    return citation


def _read_fields(work: Work) -> Citation | None:
    # Some sources repeat the title or the journal as the subtitle.
    is_repeated = letters_only(work.subtitle) in letters_only(work.title) + letters_only(work.venue)
    joint = " " if work.title.endswith((":", "?", "!", ".")) else ": "
    citation = RawRecord(
        title=work.title if is_repeated else work.title + joint + work.subtitle,
        authors=work.authors[:MAX_CONTRIBUTORS],
        et_al=len(work.authors) > MAX_CONTRIBUTORS,
        editors=work.editors,
        date=work.year,
        month=work.month,
        venue=work.venue,
        type=TYPES.get(work.type),
        identifiers=(work.doi, work.arxiv and f"arXiv:{work.arxiv}"),
        url="" if "doi.org/" in work.url else work.url,
    ).citation()
    # A DOI in the work's URL may be that of the book that it is part of.
    return replace(citation, doi=None) if citation and not work.doi else citation


def _is_publication(work: Work) -> bool:
    """An untyped work needs a venue or a preprint's identifier. ORCID once had no type for preprints."""
    if work.type not in UNTYPED:
        return work.type in TYPES
    if work.doi.startswith(MIXED_REPOSITORIES):
        return False
    return bool(work.venue or work.arxiv or PREPRINT_DOI.match(work.doi))


def _read_group(group: object) -> Work | None:
    """Take the copy that the holder prefers, unless it is untyped or a preprint, and fill its gaps from its like."""
    copies = [(_read_summary(each), string(each, "display-index")) for each in items(group, "work-summary")]
    ranked = sorted(
        ((work, index) for work, index in copies if work.title and work.code.isascii() and work.code.isdecimal()),
        key=lambda copy: (copy[0].type not in UNTYPED, copy[0].type != "preprint", copy[1].zfill(20), copy[0].code),
        reverse=True,
    )
    if not ranked:
        return None
    best, *others = (work for work, _ in ranked)
    revision = best.revision
    for other in (each for each in others if each.type == best.type):
        gaps = {name: getattr(other, name) for name in ("venue", "year", "doi", "arxiv") if not getattr(best, name)}
        if any(gaps.values()):
            best, revision = replace(best, **gaps), _hash(revision + other.revision)
    return replace(best, revision=revision)


def _read_summary(summary: object) -> Work:
    work = Work(
        code=string(summary, "put-code"),
        type=_keyword(summary, "type"),
        title=string(summary, "title", "title", "value"),
        subtitle=string(summary, "title", "subtitle", "value"),
        venue=string(summary, "journal-title", "value"),
        year=string(summary, "publication-date", "year", "value"),
        month=string(summary, "publication-date", "month", "value"),
        doi=find_doi(_own_identifier(summary, "doi"), ()) or "",
        arxiv=_own_identifier(summary, "arxiv"),
        url=string(summary, "url", "value"),
    )
    fields = (work.code, work.type, work.title, work.subtitle, work.venue, work.year, work.month, work.doi, work.arxiv)
    return replace(
        work, revision=_hash(json.dumps([*fields, work.url, string(summary, "last-modified-date", "value")]))
    )


def _own_identifier(summary: object, kind: str) -> str:
    """An identifier whose relationship is not "self" is that of the journal, the book or another version."""
    values = (
        string(each, "external-id-normalized", "value") or string(each, "external-id-value")
        for each in items(summary, "external-ids", "external-id")
        if (_keyword(each, "external-id-type"), _keyword(each, "external-id-relationship")) == (kind, "self")
    )
    return next(filter(None, values), "")


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def _keyword(value: object, *path: str) -> str:
    return string(value, *path).lower().replace("_", "-")
