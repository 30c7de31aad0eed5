"""A stand-in for ORCID's public API on loopback, which a test fills with invented works."""

import itertools
import json

from tests.conftest import Reply

CODES = itertools.count(1000)


def wrapped(value):
    return None if value is None else {"value": value}


def work(title, year=None, authors=(), *, type="journal-article", venue=None, doi=None, relationship="self", **raw):
    """A work in full. `raw` sets ORCID's own keys, with "_" for "-"."""
    identifier = {"external-id-type": "doi", "external-id-value": doi, "external-id-relationship": relationship}
    return {
        "put-code": next(CODES),
        "last-modified-date": wrapped(1),
        "title": {"title": wrapped(title), "subtitle": None},
        "type": type,
        "journal-title": wrapped(venue),
        "publication-date": year and {"year": wrapped(str(year)), "month": None, "day": None},
        "external-ids": {"external-id": [identifier] if doi else None},
        "url": None,
        "display-index": "0",
        "contributors": {"contributor": [{"credit-name": wrapped(name)} for name in authors]},
        "citation": None,
    } | {key.replace("_", "-"): value for key, value in raw.items()}


class Orcid:
    """`records` maps an iD to its works, where a list of works is a group. `replies` overrides the ends of paths."""

    def __init__(self, site):
        self.site, self.records, self.names, self.replies = site, {}, {}, {}
        self.withheld = set()
        self.url = site.url("/v3.0")
        site.pages = self

    def get(self, path, missing):
        """Stand in for the pages of a `LocalSite`."""
        for end, reply in self.replies.items():
            if path.endswith(end):
                return reply() if callable(reply) else reply
        orcid, section, *codes = path.removeprefix("/v3.0/").split("/")
        if orcid not in self.records:
            return missing
        groups = [each if isinstance(each, list) else [each] for each in self.records[orcid]]
        if section == "person":
            given, family = self.names.get(orcid, ("Mei", "Li"))
            body = {"name": {"given-names": wrapped(given), "family-name": wrapped(family), "credit-name": None}}
        elif codes:
            works = {str(each["put-code"]): each for group in groups for each in group}
            if len(asked := codes[0].split(",")) > 100:
                return 400
            error = {"error": {"response-code": 404}}
            body = {"bulk": [error if int(code) in self.withheld else {"work": works[code]} for code in asked]}
        else:
            body = {"group": [{"work-summary": [summary(each) for each in group]} for group in groups]}
        return Reply(200, json.dumps(body), {"Content-Type": "application/json"})

    def take_paths(self):
        """The paths asked for since the last call, after the iD."""
        requests, self.site.requests = self.site.requests, []
        return [request.path.split("/", 3)[-1] for request in requests]


def summary(work):
    return {key: value for key, value in work.items() if key not in ("contributors", "citation")}
