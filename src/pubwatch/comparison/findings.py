"""Compares the citations on a site's lists with those that the catalogue has for it."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple, Self
from uuid import UUID

from pubwatch.changes import Finding, Known, compare, identify
from pubwatch.changes.sections import Sections
from pubwatch.citations import Citation
from pubwatch.codec import JsonText, from_json, to_json_text
from pubwatch.formats import citation_key
from pubwatch.identity import Features, merge
from pubwatch.identity.keys import index_keys
from pubwatch.scan.snapshot import Snapshot, collect_texts


class SiteLists(NamedTuple):
    """What the catalogue needs to know of a site's pages."""

    citations: Sequence[Citation]
    #: For each page's URL, whether it is a group's page or about other people.
    is_shared: Mapping[str | None, bool]
    #: The URL and text of each item that was left out as somebody else's paper.
    others: frozenset[tuple[str, str]]
    #: The text of each list before the check, and now. Without the earlier text, nothing is news.
    earlier: Mapping[str, Sections] | None
    texts: Mapping[str, Sections]

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot, earlier: Mapping[str, Sections] | None = None) -> Self:
        return cls(
            snapshot.citations,
            {page.url: page.extraction.is_shared for page in snapshot.pages},
            frozenset((page.url, citation.text) for page in snapshot.pages for citation in page.others),
            earlier,
            {} if earlier is None else collect_texts(snapshot.pages),
        )


class OwnCitation(NamedTuple):
    publication: UUID
    data: JsonText
    listed: bool
    is_set_aside: bool


class History(NamedTuple):
    """What the catalogue has on a site's publications. The default is that of a site that was never read."""

    own: tuple[OwnCitation, ...] = ()
    #: Their citations that other sites list now, and the indexes' records of them.
    elsewhere: tuple[tuple[UUID, JsonText], ...] = ()
    records: tuple[tuple[UUID, Citation], ...] = ()
    #: Those that were added as doubtful items, and have not been announced yet.
    waiting: frozenset[UUID] = frozenset()


class Change(NamedTuple):
    """A finding that changes the catalogue, with what storing it takes."""

    finding: Finding
    #: Its citations as they are stored.
    data: tuple[JsonText, ...]
    #: The index keys of its citations that are new or edited.
    keys: frozenset[int]
    #: The key to cite it by, if the site did not have the paper before.
    citation_key: str


class Comparison(NamedTuple):
    """Changes that were found ahead of a transaction. They hold as long as the history is the same."""

    history: History
    changes: Sequence[Change]


def find_changes(history: History, lists: SiteLists, today: date) -> list[Change]:
    known = _decode_history(history)
    if lists.earlier is None:
        findings = identify(known, lists.citations)
    else:
        findings = compare(known, lists.citations, before=lists.earlier, after=lists.texts, today=today)
    changed = (each for each in findings if len(each.known) != 1 or each.change or each.were_listed != each.citations)
    return list(map(_prepare, changed))


def _prepare(finding: Finding) -> Change:
    unseen = (citation for citation in finding.citations if citation not in finding.were_listed)
    keys = frozenset(key for citation in unseen for key in index_keys(Features(citation)))
    data = tuple(map(to_json_text, finding.citations))
    return Change(finding, data, keys, "" if finding.known else citation_key(merge(finding.citations)))


def _decode_history(history: History) -> list[Known]:
    own, elsewhere = defaultdict(list), defaultdict(list)
    for row in history.own:
        if not row.is_set_aside:
            own[row.publication].append(row)
    for publication, data in history.elsewhere:
        elsewhere[publication].append(_decode(data))
    for publication, record in history.records:
        elsewhere[publication].append(_without_place(record))
    return [
        Known(
            publication,
            listed=tuple(_decode(row.data) for row in rows if row.listed),
            earlier=tuple(_decode(row.data) for row in rows if not row.listed),
            elsewhere=tuple(elsewhere[publication]),
            is_waiting=publication in history.waiting,
        )
        for publication, rows in own.items()
    ]


def _decode(data: JsonText) -> Citation:
    return from_json(Citation, json.loads(data))


def _without_place(record: Citation) -> Citation:
    """A site may give another year or venue name than the index. That must not make its item a new paper."""
    return Citation(title=record.title, authors=record.authors, doi=record.doi, arxiv=record.arxiv)
