"""Records in the vocabulary of schema.org, whether written as JSON-LD or as microdata."""

import json
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pubwatch.citations.citation import Type
from pubwatch.citations.identifiers import find_doi
from pubwatch.metadata.record import Statement, page_range

Thing = dict[str, Any]

WORKS: dict[str, Type | None] = {
    "ScholarlyArticle": None,
    "MedicalScholarlyArticle": None,
    "Book": "book",
    "Chapter": "chapter",
    "Thesis": "thesis",
    "Report": "report",
}
#: What themes call every page and post. One of these is a publication only if it has a DOI or is in a periodical.
VAGUE_WORKS = frozenset({"Article", "CreativeWork"})
PERIODICALS = frozenset({"Periodical", "PublicationVolume", "PublicationIssue"})
#: Properties that hold works other than the page's own, or the book that a chapter is in.
NOT_FOLLOWED = frozenset({"citation", "isBasedOn", "mentions", "itemReviewed", "isPartOf"})
#: The attribute that holds a microdata property's value, where the element's text does not.
VALUE_ATTRIBUTES = {"a": "href", "link": "href", "time": "datetime", "data": "value"}
TEXT_PROPERTIES = frozenset({"name", "headline", "author", "editor", "isPartOf", "publisher"})
UNREAD_PROPERTIES = frozenset({"text", "articleBody", "description", "abstract"})


def read_json_ld(scripts: Iterable[tuple[str, str]]) -> list[Thing]:
    """Each thing in the scripts, in their order, however deep it lies in graphs, lists and profiles."""
    documents = []
    for kind, text in scripts:
        if "ld+json" in kind.lower():
            try:
                documents.append(json.loads(text, strict=False))
            except (ValueError, RecursionError):
                continue
    return _things(documents)


def read_microdata(tree: LexborHTMLParser) -> list[Thing]:
    """The same for microdata, put into the shape of JSON-LD."""
    top: Thing = {}
    stack: list[tuple[LexborNode, Thing]] = [(tree.body, top)] if tree.body else []
    while stack:
        node, owner = stack.pop()
        attributes = node.attributes
        names = (attributes.get("itemprop") or "").split()
        thing = {"@type": attributes.get("itemtype")} if "itemscope" in attributes else None
        for name in names or (["about"] if thing else []):
            if thing or not (name in UNREAD_PROPERTIES or name.startswith("@")):
                owner.setdefault(name.lstrip("@"), []).append(thing or _microdata_value(node, name))
        stack += [(child, thing or owner) for child in reversed(list(node.iter())) if child.is_element_node]
    return _things(top)


def works_among(things: list[Thing]) -> Iterator[Statement]:
    named = {thing["@id"]: thing for thing in things if isinstance(thing.get("@id"), str) and len(thing) > 1}
    for thing in things:
        if types_of(thing) & (WORKS.keys() | VAGUE_WORKS) and (statement := _statement(thing, named)):
            yield statement


def types_of(thing: Thing) -> set[str]:
    return {kind.replace(":", "/").rpartition("/")[2] for kind in _each(thing.get("@type")) if isinstance(kind, str)}


def name_of(value: object) -> str:
    """The text of a property, or the name of the thing that it holds."""
    value = next(iter(_each(value)), None)
    if not isinstance(value, dict):
        return _text(value)
    parts = (_text(value.get(name)) for name in ("givenName", "additionalName", "familyName"))
    return _text(value.get("name") or value.get("@value") or value.get("value")) or " ".join(filter(None, parts))


def _things(document: object) -> list[Thing]:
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


def _microdata_value(node: LexborNode, name: str) -> str:
    attribute = None if name in TEXT_PROPERTIES else VALUE_ATTRIBUTES.get(node.tag or "")
    return node.attrs.get("content") or node.attrs.get(attribute or "content") or node.text()


def _statement(work: Thing, named: dict[str, Thing]) -> Statement | None:
    def values(thing: Thing, name: str) -> list[object]:
        """A value may be only the "@id" of a thing that is described elsewhere."""
        given = _each(thing.get(name))
        return [named.get(_text(each.get("@id")), each) if isinstance(each, dict) else each for each in given]

    wholes: list[Thing] = []  # from the issue to the volume to the periodical
    while len(wholes) < 3 and (outer := values(wholes[-1] if wholes else work, "isPartOf")):
        wholes.append(outer[0] if isinstance(outer[0], dict) else {"name": outer[0]})
    wholes = [whole for whole in wholes if not types_of(whole) & {"WebPage", "WebSite", "Blog"}]

    def first(*names: str) -> str:
        return next(filter(None, (name_of(values(thing, name)) for thing in (work, *wholes) for name in names)), "")

    identifiers = [
        name_of(each) for name in ("identifier", "sameAs", "doi", "@id", "url") for each in values(work, name)
    ]
    is_periodical = any(types_of(whole) & PERIODICALS for whole in wholes)
    kind = next((kind for name, kind in WORKS.items() if name in types_of(work)), None)
    is_placed = kind or is_periodical or find_doi(" ".join(identifiers), ())
    if not is_placed and types_of(work).isdisjoint(WORKS):
        return None
    return Statement(
        title=name_of(work.get("name")) or name_of(work.get("headline")),
        authors=_people(values(work, "author") or values(work, "creator")),
        editors=_people(values(work, "editor")),
        date=first("datePublished", "copyrightYear"),
        venue=next(filter(None, map(name_of, reversed(wholes))), ""),
        volume=first("volumeNumber"),
        issue=first("issueNumber"),
        pages=page_range(first("pageStart"), first("pageEnd")) or first("pagination"),
        publisher=first("publisher") if is_placed else "",  # else it is the web site's
        type=kind or ("article" if is_periodical else None),
        identifiers=identifiers,
        url=name_of(work.get("url")),
    )


def _people(values: list[object]) -> list[str]:
    """No names where one string holds them all, since only the tagger can tell where each of them ends."""
    names = [name_of(value) for value in values]
    parts = names[0].replace(" and ", ",").replace(";", ",").split(",") if len(names) == 1 else []
    return [] if len(parts) > 2 or (len(parts) == 2 and " " in parts[0].strip()) else names


def _each(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(value: object) -> str:
    value = next(iter(_each(value)), None)
    return unescape(str(value)).strip() if isinstance(value, str | int) else ""
