"""Stores what a check found on one site: its citations, their publications, and the events."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from uuid import UUID

from pubwatch.changes import Finding, Known, compare, identify
from pubwatch.changes.sections import Sections
from pubwatch.citations import Citation
from pubwatch.identity import Features, Member, join_groups, merge
from pubwatch.scan.snapshot import Snapshot, collect_texts
from pubwatch.service import models
from pubwatch.service.catalogue.others import mark_pages
from pubwatch.service.catalogue.publications import (
    as_members,
    batched,
    create_publications,
    find_candidates,
    index_publications,
    load_citations,
    load_records,
    mark_stale,
    records_as_members,
)
from pubwatch.service.catalogue.regrouping import merge_publications
from pubwatch.service.catalogue.rows import store_rows
from pubwatch.service.corrections.matching import attach_added
from pubwatch.service.db.codec import to_json
from pubwatch.service.folder import sync

Kind = models.Event.Kind
Rows = Mapping[UUID, list[models.Citation]]


def update_catalogue(
    site: models.Site, snapshot: Snapshot, now: datetime, earlier: Mapping[str, Sections] | None = None
) -> list[models.Event]:
    """Store a site's citations, and return the events. Without the `earlier` text of its lists, nothing is news.

    Call it in a transaction.
    """
    marked = mark_pages(site, snapshot.pages)
    rows: defaultdict[UUID, list[models.Citation]] = defaultdict(list)
    for row in site.citations.filter(is_set_aside=False).order_by("id"):
        rows[row.publication_id].append(row)
    known = _load_known(site, rows)
    if earlier is None:
        findings = identify(known, snapshot.citations)
    else:
        after = collect_texts(snapshot.pages)
        findings = compare(known, snapshot.citations, before=earlier, after=after, today=now.date())
    changed = [each for each in findings if len(each.known) != 1 or each.change or each.were_listed != each.citations]
    placed = _find_publications(changed, rows)
    shared_pages = {page.url for page in snapshot.pages if page.extraction.is_shared}
    store_rows(site, [(ids[0], each) for ids, each in placed], rows, shared_pages, now)
    mark_stale(ids[0] for ids, _ in placed)
    events = models.Event.objects.bulk_create(
        _event(site, ids[0], each, now) for ids, each in _pick_changes(site, placed)
    )
    for ids in {tuple(ids) for ids, _ in placed if len(ids) > 1}:
        merge_publications(ids[0], ids[1:])
    attach_added((ids[0], citation) for ids, each in placed for citation in each.citations)
    sync.update_followers(site, [*marked, *(ids[0] for ids, _ in placed)])
    return events


def _load_known(site: models.Site, rows: Rows) -> list[Known]:
    elsewhere, records = load_citations(rows, besides=site), load_records(rows)
    events = site.events.filter(kind__in=(Kind.NEW, Kind.DOUBTFUL), detail="").order_by("id")
    last_event = dict(events.values_list("publication", "kind"))
    return [
        Known(
            publication,
            listed=tuple(row.printed for row in own if row.listed),
            earlier=tuple(row.printed for row in own if not row.listed),
            elsewhere=(
                *(row.printed for row in elsewhere.get(publication, ()) if row.listed),
                *map(_without_place, records.get(publication, ())),
            ),
            is_waiting=last_event.get(publication) == Kind.DOUBTFUL,
        )
        for publication, own in rows.items()
    ]


def _without_place(record: Citation) -> Citation:
    """A site may give another year or venue name than the index. That must not make its item a new paper."""
    return Citation(title=record.title, authors=record.authors, doi=record.doi, arxiv=record.arxiv)


def _find_publications(findings: Sequence[Finding], own: Rows) -> list[tuple[list[UUID], Finding]]:
    """Return each finding with its publication, followed by any others that have proved to be the same paper.

    It is the one that it had, the one that another site has for the paper, or a new one.
    """
    seen = [[Member(Features(c), is_open=c not in each.were_listed) for c in each.citations] for each in findings]
    known = {publication.id for each in findings for publication in each.known}
    candidates = find_candidates(member.features for members in seen for member in members if member.is_open)
    stored, records = load_citations(candidates | known), load_records(candidates | known)
    replaced = {row.id for publication in known for row in own[publication]}
    groups = [
        members
        + as_members([row for each in finding.known for row in stored[each.id] if row.id not in replaced])
        + records_as_members(record for each in finding.known for record in records.get(each.id, ()))
        for finding, members in zip(findings, seen, strict=True)
    ]
    ids = [[publication.id for publication in finding.known] for finding in findings]
    for publication in sorted(stored.keys() - known):
        groups.append(as_members(stored[publication]) + records_as_members(records.get(publication, ())))
        ids.append([publication])
    joined = [
        (
            sorted((id_ for at in numbers for id_ in ids[at]), key=lambda id_: (stored[id_][0].first_seen, id_)),
            [at for at in numbers if at < len(findings)],
        )
        for numbers in join_groups(groups)
        if numbers[0] < len(findings)
    ]
    papers = [
        (publications, _unite([findings[at] for at in parts], publications, own)) for publications, parts in joined
    ]
    created = iter(create_publications([merge(each.citations) for publications, each in papers if not publications]))
    papers = [(publications or [next(created).id], each) for publications, each in papers]
    index_publications(
        (publications[0], member.features)
        for (publications, _), (_, parts) in zip(papers, joined, strict=True)
        for at in parts
        for member in seen[at]
        if member.is_open
    )
    return papers


def _unite(findings: Sequence[Finding], publications: Sequence[UUID], own: Rows) -> Finding:
    """Another site's citation may show that two findings are one paper, or that a new one was known after all."""
    known = [publication for each in findings for publication in each.known]
    unchanged = [row for id_ in set(publications) - {each.id for each in known} for row in own.get(id_, ())]
    if len(findings) == 1 and not unchanged:
        return findings[0]
    citations = tuple(citation for each in findings for citation in each.citations)
    return Finding(tuple(known), citations, None if known or unchanged else findings[0].change)


def _pick_changes(site: models.Site, placed: Sequence[tuple[list[UUID], Finding]]) -> list[tuple[list[UUID], Finding]]:
    """Return the findings that are events. An index may have said already that a paper is published."""
    updates = site.events.filter(kind=Kind.UPDATED, detail=models.Event.PUBLISHED)
    told: set[UUID | None] = set()
    for batch in batched(id_ for ids, each in placed if each.change == "published" for id_ in ids):
        told.update(updates.filter(publication__in=batch).values_list("publication", flat=True))
    return [(ids, each) for ids, each in placed if each.change and (each.change != "published" or told.isdisjoint(ids))]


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
