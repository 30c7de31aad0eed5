"""Stores what checks found on their sites: the citations, their publications, and the events."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from pubwatch.changes import Finding
from pubwatch.codec import to_json
from pubwatch.comparison.findings import Change, Comparison, SiteLists, find_changes
from pubwatch.identity import Features, Member, join_groups, merge
from pubwatch.service import models
from pubwatch.service.catalogue.history import load_history
from pubwatch.service.catalogue.others import mark_pages
from pubwatch.service.catalogue.publications import (
    as_members,
    create_with_keys,
    find_sharing,
    load_citations,
    load_records,
    mark_stale,
    records_as_members,
    store_identifiers,
)
from pubwatch.service.catalogue.regrouping import merge_publications
from pubwatch.service.catalogue.rows import store_rows
from pubwatch.service.corrections.matching import attach_added
from pubwatch.service.db.bulk import batched
from pubwatch.service.folder import sync

Kind = models.Event.Kind
Rows = Mapping[UUID, list[models.Citation]]


class SiteUpdate(NamedTuple):
    site: models.Site
    lists: SiteLists
    #: A worker's comparison. It is made again here if another commit has outdated it.
    comparison: Comparison | None = None


class _Paper(NamedTuple):
    #: Its publication, followed by any others that have proved to be the same. Empty if it is new to the catalogue.
    ids: list[UUID]
    change: Change


def update_catalogue(updates: Sequence[SiteUpdate], now: datetime) -> list[list[models.Event]]:
    """Store the sites' citations in turn, then their followers' entries. Return the events of each update.

    Call it in a transaction.
    """
    events, touched, survivors = [], defaultdict[int, list[UUID]](list), dict[UUID, UUID]()
    for number, update in enumerate(updates):
        # Each site has a time of its own, which keeps its papers together when they are listed as they were found.
        marked, papers, its_events = _store_site(update, now + timedelta(microseconds=number))
        events.append(its_events)
        touched[update.site.id] += [*marked, *(paper.ids[0] for paper in papers)]
        survivors |= {other: paper.ids[0] for paper in papers for other in paper.ids[1:]}

    def find_survivor(publication: UUID) -> UUID:
        return find_survivor(survivors[publication]) if publication in survivors else publication

    sync.update_followers({site: list(map(find_survivor, ids)) for site, ids in touched.items()})
    return events


def _store_site(update: SiteUpdate, now: datetime) -> tuple[list[UUID], list[_Paper], list[models.Event]]:
    """Return the publications whose pages' marks have changed, the changed papers, and the events."""
    site, lists, comparison = update
    history = load_history(site)
    if marked := mark_pages(site, lists) if history.own else []:
        history = load_history(site)
    changes = (
        comparison.changes if comparison and comparison.history == history else find_changes(history, lists, now.date())
    )
    papers, own = _find_publications(site, changes)
    mark_stale(paper.ids[0] for paper in papers if paper.ids)
    created = iter(create_with_keys([paper.change.citation_key for paper in papers if not paper.ids]))
    papers = [_Paper(ids or [next(created).id], change) for ids, change in papers]
    store_identifiers((key, ids[0]) for ids, change in papers for key in change.keys)
    store_rows(site, [(ids[0], change) for ids, change in papers], own, lists.is_shared, now)
    events = _store_events(site, papers, now)
    for ids in {tuple(ids) for ids, _ in papers if len(ids) > 1}:
        merge_publications(ids[0], ids[1:])
    attach_added([(ids[0], change.keys, change.finding.citations) for ids, change in papers])
    return marked, papers, events


def _find_publications(site: models.Site, changes: Sequence[Change]) -> tuple[list[_Paper], Rows]:
    """Give each change the publication that it had, or that another site has. Also return the site's rows of those."""
    sharing = find_sharing({key for change in changes for key in change.keys})
    known = {publication.id for change in changes for publication in change.finding.known}
    publications = known.union(*sharing.values())
    stored, records = load_citations(publications), load_records(publications)
    own = {
        id_: sorted((row for row in rows if row.site_id == site.id and not row.is_set_aside), key=lambda row: row.id)
        for id_, rows in stored.items()
    }
    replaced = {row.id for id_ in known for row in own[id_]}
    groups, ids = [], [[publication.id for publication in change.finding.known] for change in changes]
    for (finding, _, keys, _), its_ids in zip(changes, ids, strict=True):
        # A change that leads to no stored paper has been compared with the site's others already.
        citations = finding.citations if its_ids or not keys.isdisjoint(sharing) else ()
        groups.append(
            [Member(Features(citation), is_open=citation not in finding.were_listed) for citation in citations]
            + as_members([row for id_ in its_ids for row in stored[id_] if row.id not in replaced])
            + records_as_members(record for id_ in its_ids for record in records.get(id_, ()))
        )
    for id_ in sorted(stored.keys() - known):
        groups.append(as_members(stored[id_]) + records_as_members(records.get(id_, ())))
        ids.append([id_])
    papers = []
    for numbers in join_groups(groups):
        if parts := [changes[at] for at in numbers if at < len(changes)]:
            joined = sorted(
                (id_ for at in numbers for id_ in ids[at]), key=lambda id_: (stored[id_][0].first_seen, id_)
            )
            papers.append(_Paper(joined, _unite(parts, joined, own)))
    return papers, own


def _unite(changes: Sequence[Change], publications: Collection[UUID], own: Rows) -> Change:
    """Another site's citation may show that two findings are one paper, or that a new one was known after all."""
    findings = [change.finding for change in changes]
    known = [publication for each in findings for publication in each.known]
    unchanged = [row for id_ in set(publications) - {each.id for each in known} for row in own[id_]]
    if len(changes) == 1 and not unchanged:
        return changes[0]
    citations = tuple(citation for each in findings for citation in each.citations)
    finding = Finding(tuple(known), citations, None if known or unchanged else findings[0].change)
    data = tuple(each for change in changes for each in change.data)
    return Change(finding, data, frozenset().union(*(change.keys for change in changes)), changes[0].citation_key)


def _store_events(site: models.Site, papers: Sequence[_Paper], now: datetime) -> list[models.Event]:
    """Store the findings that are events. An index may have said already that a paper is published."""
    findings = [(ids, change.finding) for ids, change in papers if change.finding.change]
    told: set[UUID | None] = set()
    for batch in batched(id_ for ids, each in findings if each.change == "published" for id_ in ids):
        updates = site.events.filter(kind=Kind.UPDATED, detail=models.Event.PUBLISHED, publication__in=batch)
        told.update(updates.values_list("publication", flat=True))
    events = [
        _event(site, ids[0], each, now) for ids, each in findings if each.change != "published" or told.isdisjoint(ids)
    ]
    return events and models.Event.objects.bulk_create(events)


def _event(site: models.Site, publication: UUID, finding: Finding, now: datetime) -> models.Event:
    is_update = finding.change in ("published", "retitled")
    return models.Event(
        site=site,
        kind=Kind.UPDATED if is_update else str(finding.change),
        detail=str(finding.change) if is_update else "",
        at=now,
        publication_id=publication,
        data=to_json(merge(finding.citations or finding.were_listed)),
    )
