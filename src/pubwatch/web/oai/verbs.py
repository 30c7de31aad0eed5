"""Answer the six verbs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from pubwatch.service import models
from pubwatch.service.folder import entries
from pubwatch.web import config
from pubwatch.web.oai import dublin_core, items, resumption, sets
from pubwatch.web.oai.arguments import parse_period
from pubwatch.web.oai.elements import add_text, format_datestamp
from pubwatch.web.oai.errors import ProtocolError
from pubwatch.web.oai.items import Item, Position, Selection

#: Identify must give an address, and one whose domain has a dot.
NO_ADDRESS = "nobody@pubwatch.invalid"
NO_SETS = "There are no sets, because no site has a tag."


class Request(NamedTuple):
    user: models.User
    link_secret: str
    base_url: str
    #: They are valid, and include the verb.
    arguments: Mapping[str, str]


def answer(request: Request) -> Element:
    """Return the element that is named after the verb. Raises `ProtocolError`."""
    if request.arguments.get("metadataPrefix", dublin_core.PREFIX) != dublin_core.PREFIX:
        raise ProtocolError("cannotDisseminateFormat", f"The only format is {dublin_core.PREFIX}.")
    reply = Element(request.arguments["verb"])
    VERBS[reply.tag](request, reply)
    return reply


def _identify(request: Request, reply: Element) -> None:
    user = request.user
    addresses = (user.email, config.current().mail_from or "", NO_ADDRESS)
    facts = {
        "repositoryName": f"pubwatch: the folder of {user.username}",
        "baseURL": request.base_url,
        "protocolVersion": "2.0",
        "adminEmail": next(each for each in addresses if "." in each.partition("@")[2]),
        "earliestDatestamp": format_datestamp(items.earliest_datestamp(user)),
        "deletedRecord": "persistent",
        "granularity": "YYYY-MM-DDThh:mm:ssZ",
    }
    for tag, text in facts.items():
        add_text(reply, tag, text)


def _list_metadata_formats(request: Request, reply: Element) -> None:
    if "identifier" in request.arguments and _find_item(request).is_deleted:
        raise ProtocolError("noMetadataFormats", "That paper is deleted, so it has no metadata.")
    format_ = SubElement(reply, "metadataFormat")
    add_text(format_, "metadataPrefix", dublin_core.PREFIX)
    add_text(format_, "schema", dublin_core.SCHEMA)
    add_text(format_, "metadataNamespace", dublin_core.NAMESPACE)


def _list_sets(request: Request, reply: Element) -> None:
    if "resumptionToken" in request.arguments:
        raise ProtocolError("badResumptionToken", "ListSets gives all sets at once, and no token.")
    if not (tags := sets.list_sets(request.user)):
        raise ProtocolError("noSetHierarchy", NO_SETS)
    for spec, tag in tags.items():
        set_ = SubElement(reply, "set")
        add_text(set_, "setSpec", spec)
        add_text(set_, "setName", tag)


def _get_record(request: Request, reply: Element) -> None:
    _add_records(reply, [_find_item(request)])


def _list_identifiers(request: Request, reply: Element) -> None:
    page, rest = _list_page(request)
    reply.extend(map(_write_header, page))
    _add_token(request, reply, rest)


def _list_records(request: Request, reply: Element) -> None:
    page, rest = _list_page(request)
    _add_records(reply, page)
    _add_token(request, reply, rest)


def _find_item(request: Request) -> Item:
    if not (item := items.find_item(request.user, request.arguments["identifier"])):
        raise ProtocolError("idDoesNotExist", "No paper has that identifier.")
    return item


def _list_page(request: Request) -> tuple[list[Item], Selection | None]:
    arguments = request.arguments
    if token := arguments.get("resumptionToken"):
        selection = resumption.read_token(token, request.link_secret, arguments["verb"])
    else:
        start, end = parse_period(arguments)
        selection = Selection(Position(start, 0), end, arguments.get("set"))
    page, rest = items.list_page(request.user, selection)
    if page:  # even if no set is left: removing the last tagged site deletes its papers
        return page, rest
    if "set" in arguments and not sets.list_sets(request.user):
        raise ProtocolError("noSetHierarchy", NO_SETS)
    raise ProtocolError("noRecordsMatch", "No paper matches.")


def _add_token(request: Request, reply: Element, rest: Selection | None) -> None:
    """The last of several pages has an empty token, and an only page has none."""
    if rest:
        add_text(reply, "resumptionToken", resumption.write_token(rest, request.link_secret, reply.tag))
    elif "resumptionToken" in request.arguments:
        SubElement(reply, "resumptionToken")


def _add_records(reply: Element, page: Sequence[Item]) -> None:
    shown = entries.load_by_ids([item.position.entry_id for item in page if not item.is_deleted])
    citations = {entry.row.id: entry.citation for entry in shown if entry.versions or entry.row.kept}
    for item in page:
        record, citation = SubElement(reply, "record"), citations.get(item.position.entry_id)
        record.append(_write_header(replace(item, is_deleted=not citation)))  # its site may have just been removed
        if citation:
            SubElement(record, "metadata").append(dublin_core.write_dublin_core(citation))


def _write_header(item: Item) -> Element:
    header = Element("header", {"status": "deleted"} if item.is_deleted else {})
    add_text(header, "identifier", item.identifier)
    add_text(header, "datestamp", format_datestamp(item.position.changed_at))
    for spec in sorted(item.set_specs):
        add_text(header, "setSpec", spec)
    return header


VERBS: dict[str, Callable[[Request, Element], None]] = {
    "Identify": _identify,
    "ListMetadataFormats": _list_metadata_formats,
    "ListSets": _list_sets,
    "GetRecord": _get_record,
    "ListIdentifiers": _list_identifiers,
    "ListRecords": _list_records,
}
