"""Validate a request's verb and arguments."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

from django.http import QueryDict

from pubwatch.web.oai.errors import ProtocolError

#: Each verb's required arguments, and its optional ones.
ARGUMENTS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "Identify": ((), ()),
    "ListMetadataFormats": ((), ("identifier",)),
    "ListSets": ((), ("resumptionToken",)),
    "GetRecord": (("identifier", "metadataPrefix"), ()),
    "ListIdentifiers": (("metadataPrefix",), ("from", "until", "set", "resumptionToken")),
    "ListRecords": (("metadataPrefix",), ("from", "until", "set", "resumptionToken")),
}
MAX_VALUE_LENGTH = 10_000
UNRESERVED = r"[A-Za-z0-9_.!~*'()-]+"
#: "oai_dc" and "physics:optics".
SYNTAX = {"metadataPrefix": re.compile(UNRESERVED), "set": re.compile(f"{UNRESERVED}(:{UNRESERVED})*")}
#: "2026-03-01" or "2026-03-01T09:30:00Z".
DATESTAMP = re.compile(r"\d{4}-\d\d-\d\d(T([01]\d|2[0-3]):\d\d:\d\dZ)?", re.ASCII)
#: A URI without a host, such as "urn:uuid:0b1c" or "oai:example.org:12".
OPAQUE_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:(?!/)([\w.~:/!$&'()*+,;=@-]|%[0-9A-Fa-f]{2})+", re.ASCII)


def parse_arguments(query: QueryDict) -> dict[str, str]:
    """Return the arguments, with the verb. Raises badVerb or badArgument."""
    verb, *repeats = query.getlist("verb") or [""]
    if repeats or verb not in ARGUMENTS:
        raise ProtocolError("badVerb", f"Give one verb: {', '.join(ARGUMENTS)}.")
    required, optional = ARGUMENTS[verb]
    if query.keys() - {"verb", *required, *optional}:
        taken = ", ".join((*required, *optional))
        raise ProtocolError("badArgument", f"{verb} takes only {taken}." if taken else f"{verb} takes no arguments.")
    arguments = {name: _parse_value(name, values) for name, values in query.lists()}
    if "resumptionToken" in arguments:
        if arguments.keys() != {"verb", "resumptionToken"}:
            raise ProtocolError("badArgument", "resumptionToken must be the only argument besides the verb.")
    elif missing := [name for name in required if name not in arguments]:
        raise ProtocolError("badArgument", f"{verb} needs {' and '.join(missing)}.")
    parse_period(arguments)
    return arguments


def parse_period(arguments: Mapping[str, str]) -> tuple[datetime, datetime]:
    """Return the first and last instant that `from` and `until` include."""
    start = _parse_datestamp("from", arguments.get("from", "0001-01-01"))
    end = _parse_datestamp("until", arguments.get("until", "9999-12-31"))
    if "from" in arguments and "until" in arguments and len(arguments["from"]) != len(arguments["until"]):
        raise ProtocolError("badArgument", "from and until must both be days, or both be times.")
    if "T" not in arguments.get("until", ""):
        end = end.replace(hour=23, minute=59, second=59)
    if start > end:
        raise ProtocolError("badArgument", "from is later than until.")
    return start, end.replace(microsecond=999_999)


def echo(arguments: Mapping[str, str]) -> dict[str, str]:
    """Return the attributes of a reply's <request>. An identifier that may not be a URI would make it invalid."""
    return {name: value for name, value in arguments.items() if name != "identifier" or OPAQUE_URI.fullmatch(value)}


def _parse_value(name: str, values: list[str]) -> str:
    value, *repeats = values
    if repeats:
        raise ProtocolError("badArgument", f"{name} is given more than once.")
    if not 0 < len(value) <= MAX_VALUE_LENGTH:
        raise ProtocolError("badArgument", f"{name} must have from 1 to {MAX_VALUE_LENGTH:,} characters.")
    if not value.isprintable() or (name in SYNTAX and not SYNTAX[name].fullmatch(value)):
        raise ProtocolError("badArgument", f"{name} has characters that the protocol does not allow.")
    return value


def _parse_datestamp(name: str, value: str) -> datetime:
    if DATESTAMP.fullmatch(value):
        with suppress(ValueError):  # such as 30 February
            return datetime.fromisoformat(value).replace(tzinfo=UTC)
    raise ProtocolError(
        "badArgument", f"{name} must be a day such as 2026-03-01, or a time such as 2026-03-01T09:30:00Z."
    )
