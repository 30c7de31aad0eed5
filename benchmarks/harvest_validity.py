"""Validate every kind of OAI-PMH reply against the protocol's schemas: python -m benchmarks.harvest_validity FOLDER"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from django.test import Client
from lxml import etree

from benchmarks.folders import fill
from pubwatch.service.accounts import tokens, users
from pubwatch.service.db import database
from pubwatch.service.folder import corrections, entries
from pubwatch.service.models import Token, User
from pubwatch.service.sites import subscriptions
from pubwatch.settings import Settings
from pubwatch.web import config
from pubwatch.web.oai import dublin_core, items, views
from pubwatch.web.oai.arguments import ARGUMENTS
from pubwatch.web.oai.errors import Code

FILES = ("OAI-PMH.xsd", "oai_dc.xsd", "simpledc20021212.xsd", "xml.xsd")
BOTH_SCHEMAS = f"""<schema xmlns="http://www.w3.org/2001/XMLSchema">
<import namespace="{views.NAMESPACE}" schemaLocation="{views.SCHEMA}"/>
<import namespace="{dublin_core.NAMESPACE}" schemaLocation="{dublin_core.SCHEMA}"/>
</schema>"""
AWKWARD = 'Tides </dc:title> & "]]>" 海 %\x01\uffff'
DC = {"metadataPrefix": dublin_core.PREFIX}


class FolderResolver(etree.Resolver):
    """Reads each imported schema from a folder, so that none is downloaded."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def resolve(self, url: str, _id: str, context: object) -> object:
        return self.resolve_filename(str(self._folder / url.rpartition("/")[2]), context)


def load_schema(folder: Path) -> etree.XMLSchema:
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(FolderResolver(folder))
    return etree.XMLSchema(etree.fromstring(BOTH_SCHEMAS, parser))


def list_queries(user: User) -> list[dict[str, str]]:
    """Make one paper awkward and delete others, and return a query for each kind of reply."""
    subscriptions.set_name_and_tags(user.subscriptions.earliest("id"), tags=["Géo: 海 <&>"])
    subscriptions.unsubscribe(user.subscriptions.latest("id"))
    awkward, hidden = entries.select(user)[:2]
    texts = dict.fromkeys(("title", "venue", "abstract", "publisher", "doi", "arxiv"), AWKWARD)
    corrections.edit(awkward, texts | {"authors": [AWKWARD], "editors": [AWKWARD], "status": "to_appear"})
    corrections.mark(hidden, is_hidden=True)
    identifiers = (awkward.shown_id.urn, hidden.shown_id.urn, "oai:example.org:1", "%", "a://b:c:d", 'a"[#]#', AWKWARD)
    selections = (
        *({}, {"metadataPrefix": "marc"}, {"metadataPrefix": "a b"}, {"set": "group_3"}, {"set": "a:b"}, {"set": ":"}),
        *({"from": "0001-01-01", "until": "9999-12-31"}, {"until": "2001-01-01T00:00:00Z"}, {"from": "2026-02-30"}),
    )
    return [
        *({"verb": verb} for verb in (*ARGUMENTS, AWKWARD)),
        *({"verb": verb, "resumptionToken": "<海>"} for verb in ARGUMENTS),
        *({"verb": "ListMetadataFormats", "identifier": each} for each in identifiers),
        *({"verb": "GetRecord", "identifier": each, **DC} for each in identifiers),
        *({"verb": verb, **DC, **each} for verb in ("ListIdentifiers", "ListRecords") for each in selections),
    ]


def iter_replies(user: User, queries: list[dict[str, str]]) -> Iterator[etree._Element]:
    client, link = Client(headers={"host": "localhost"}), f"/oai/{tokens.create(user, Token.Kind.HARVEST)[1]}"
    for query in queries:
        while query:
            yield (reply := etree.fromstring(client.get(link, query).content))
            token = reply.findtext(".//{*}resumptionToken")
            query = {"verb": query["verb"], "resumptionToken": token} if token else {}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"it holds {', '.join(FILES)}")
    folder = parser.parse_args().folder
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        parser.error(f"{folder} lacks {', '.join(missing)}.")
    schema, kinds, faults = load_schema(folder), [], []
    with TemporaryDirectory() as home, database.open_database(settings := Settings(home=Path(home))):
        config.configure(settings)
        user = fill("librarian", 20, items.PAGE_SIZE + 100)
        queries = list_queries(user)
        for reply in (*iter_replies(user, queries), *iter_replies(users.add("empty", users.Preferences()), queries)):
            kinds.append(reply[-1].get("code") or etree.QName(reply[-1]).localname)
            if not schema.validate(reply):
                faults.append(f"{kinds[-1]} is invalid: {schema.error_log.last_error.message}")
    faults += [f"No reply was {kind}." for kind in (*ARGUMENTS, *get_args(Code)) if kind not in kinds]
    if faults:
        sys.exit("\n".join(faults))
    print(f"All {len(kinds)} replies are valid. They cover the {len(set(kinds))} verbs and error codes.")


if __name__ == "__main__":
    main()
