"""Reads schema.org records, written as JSON-LD or as microdata."""

import json
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Any

from pubwatch.citations.citation import Type
from pubwatch.citations.identifiers import find_doi
from pubwatch.metadata.record import RawRecord, page_range

Thing = dict[str, Any]

WORKS: dict[str, Type | None] = {
    "ScholarlyArticle": None,
    "MedicalScholarlyArticle": None,
    "Book": "book",
    "Chapter": "chapter",
    "Thesis": "thesis",
    "Report": "report",
}
#: Themes give these types to every page and post, so they count only with a DOI or in a periodical.
GENERIC_WORKS = frozenset({"Article", "CreativeWork"})
PERIODICALS = frozenset({"Periodical", "PublicationVolume", "PublicationIssue"})
#: Properties that hold works other than the page's own, or the book that a chapter is in.
NOT_FOLLOWED = frozenset({"citation", "isBasedOn", "mentions", "itemReviewed", "isPartOf"})


def read_json_ld(scripts: Iterable[tuple[str, str]]) -> Iterator[RawRecord]:
    """Yield the publications in the JSON-LD scripts. A script that is not valid JSON is skipped."""
    documents = []
    for kind, text in scripts:
        if "ld+json" in kind.lower():
            try:
                documents.append(json.loads(text, strict=False))
            except (ValueError, RecursionError):
                continue
    return read_works(documents)


def read_works(documents: Iterable[object]) -> Iterator[RawRecord]:
    """Yield the publications in order, however deep they are nested in graphs, lists and profiles."""
    things = _flatten(list(documents))
    named = {thing["@id"]: thing for thing in things if isinstance(thing.get("@id"), str) and len(thing) > 1}
    for thing in things:
        if _types(thing) & (WORKS.keys() | GENERIC_WORKS) and (record := _make_record(thing, named)):
            yield record


def _types(thing: Thing) -> set[str]:
    return {kind.replace(":", "/").rpartition("/")[2] for kind in _as_list(thing.get("@type")) if isinstance(kind, str)}


def _name(value: object) -> str:
    """Return the text of a property, or the name of the thing that it holds."""
    value = next(iter(_as_list(value)), None)
    if not isinstance(value, dict):
        return _text(value)
    parts = (_text(value.get(name)) for name in ("givenName", "additionalName", "familyName"))
    return _text(value.get("name") or value.get("@value") or value.get("value")) or " ".join(filter(None, parts))


def _flatten(document: object) -> list[Thing]:
    things, stack, seen = [], [document], set()
    while stack:
        value = stack.pop()
        if isinstance(value, list):
            stack += reversed(value)
        elif isinstance(value, dict) and id(value) not in seen:  # microdata may give one thing several names
            seen.add(id(value))
            things.append(value)
            stack += [inner for name, inner in reversed(value.items()) if name not in NOT_FOLLOWED]
    return things


def _make_record(work: Thing, named: dict[str, Thing]) -> RawRecord | None:
    def values(thing: Thing, name: str) -> list[object]:
        """A value may be only the "@id" of a thing that is described elsewhere."""
        given = _as_list(thing.get(name))
        return [named.get(_text(each.get("@id")), each) if isinstance(each, dict) else each for each in given]

    containers: list[Thing] = []  # from the issue to the volume to the periodical
    while len(containers) < 3 and (outer := values(containers[-1] if containers else work, "isPartOf")):
        containers.append(outer[0] if isinstance(outer[0], dict) else {"name": outer[0]})
    containers = [container for container in containers if not _types(container) & {"WebPage", "WebSite", "Blog"}]

    def first(*names: str) -> str:
        return next(filter(None, (_name(values(thing, name)) for thing in (work, *containers) for name in names)), "")

    identifiers = [_name(each) for name in ("identifier", "sameAs", "doi", "@id", "url") for each in values(work, name)]
    is_periodical = any(_types(container) & PERIODICALS for container in containers)
    kind = next((kind for name, kind in WORKS.items() if name in _types(work)), None)
    is_published = kind or is_periodical or find_doi(" ".join(identifiers), ())
    if not is_published and _types(work).isdisjoint(WORKS):
        return None
    return RawRecord(
        title=_name(work.get("name")) or _name(work.get("headline")),
        authors=_people(values(work, "author") or values(work, "creator")),
        editors=_people(values(work, "editor")),
        translators=_people(values(work, "translator")),
        edition=first("bookEdition"),
        date=first("datePublished", "copyrightYear"),
        venue=next(filter(None, map(_name, reversed(containers))), ""),
        volume=first("volumeNumber"),
        issue=first("issueNumber"),
        pages=page_range(first("pageStart"), first("pageEnd")) or first("pagination"),
        publisher=first("publisher") if is_published else "",  # else it is the web site's
        type=kind or ("article" if is_periodical else None),
        identifiers=identifiers,
        url=_name(work.get("url")),
    )


def _people(values: list[object]) -> list[str]:
    """Return no names if one string holds them all, since only the tagger can tell where each name ends."""
    names = [_name(value) for value in values]
    parts = names[0].replace(" and ", ",").replace(";", ",").split(",") if len(names) == 1 else []
    return [] if len(parts) > 2 or (len(parts) == 2 and " " in parts[0].strip()) else names


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(value: object) -> str:
    value = next(iter(_as_list(value)), None)
    return unescape(str(value)).strip() if isinstance(value, str | int) else ""
