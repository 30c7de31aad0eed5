"""Brings stored sites and publications up to today's rules of identity and ownership. It raises no alert.

This is the data migration for those rules. It runs after Django's migrations and not as one of them, because it
needs today's code. Each step commits on its own, and a run that was killed is simply repeated.
"""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction

from pubwatch.comparison.findings import SiteLists
from pubwatch.identity import Features, Member, Situation, join_groups
from pubwatch.identity.doubt import is_doubtful
from pubwatch.identity.features import is_published
from pubwatch.scan.owners import attribute_lists
from pubwatch.scan.snapshot import Snapshot
from pubwatch.service import models
from pubwatch.service.catalogue.others import mark_pages
from pubwatch.service.catalogue.publications import as_members, find_candidates, index_publications, load_citations
from pubwatch.service.catalogue.regrouping import merge_publications, split_publication
from pubwatch.service.folder import sync
from pubwatch.service.researchers import people
from pubwatch.service.sites.duplicates import merge_duplicate_sites


def upgrade_catalogue() -> None:
    outdated = models.Site.objects.filter(needs_regrouping=True).order_by("id")
    sites = list(outdated.values_list("id", flat=True))
    # All wrong merges are undone first, or a paper could be matched with a stranger's citation of its title.
    for step in (_split_site, _merge_site):
        for id_ in sites:
            with transaction.atomic():
                if site := outdated.filter(id=id_).first():  # another process may have been quicker
                    step(site)
    merge_duplicate_sites()
    people.update_stale()
    sync.update_unsynced()


def _split_site(site: models.Site) -> None:
    stored = load_citations(_publications_of(site))
    for publication, rows in stored.items():
        if len(rows) > 1 and len(parts := _find_parts(rows)) > 1:
            split_publication(models.Publication.objects.get(id=publication), parts)
    index_publications((row.publication_id, Features(row.printed)) for row in site.citations.all())


def _find_parts(rows: Sequence[models.Citation]) -> list[list[models.Citation]]:
    """An earlier wording becomes a paper of its own only if it was published. Otherwise it may be a misreading."""
    parts, stray = [], []
    for group in join_groups([[member] for member in _as_history(rows)]):
        part = [rows[at] for at in group]
        if any(row.listed or (is_published(row.printed) and not is_doubtful(row.printed)) for row in part):
            parts.append(part)
        else:
            stray += part
    for row in stray if parts else ():
        next((part for part in parts if any(each.site_id == row.site_id for each in part)), parts[0]).append(row)
    return parts


def _as_history(rows: Sequence[models.Citation]) -> list[Member]:
    """An earlier title was replaced by the listed one, which is evidence that they are one paper."""
    return [
        Member(Features(row.printed))
        if row.listed
        else Member(Features(row.printed), is_listed=False, fate=Situation.REPLACED, can_veto=False)
        for row in rows
    ]


def _merge_site(site: models.Site) -> None:
    own = _publications_of(site)
    stored = load_citations(own | find_candidates(Features(row.printed) for row in site.citations.all()))
    ids = sorted(stored, key=lambda id_: (stored[id_][0].first_seen, id_))
    for group in join_groups([as_members(stored[id_], is_open=id_ in own) for id_ in ids]):
        if len(group) > 1:
            merge_publications(ids[group[0]], [ids[at] for at in group[1:]])
    _set_others_aside(site)
    # What a user has already been told of stays in their folder and their feed.
    doubtful = [row.publication_id for row in site.citations.all() if is_doubtful(row.printed)]
    models.Entry.objects.filter(publication__in=doubtful, announced_at__isnull=False).update(is_confirmed=True)
    sync.update_followers({site.id: _publications_of(site)})
    models.Site.objects.filter(id=site.id).update(needs_regrouping=False)


def _set_others_aside(site: models.Site) -> None:
    rows = list(site.pages.order_by("id"))
    pages = [row.state for row in rows]
    names = list(site.subscriptions.exclude(researcher="").values_list("researcher", flat=True))
    attributed = attribute_lists(site.target, pages, pages, names)
    for row, old, page in zip(rows, pages, attributed, strict=True):
        if page != old:
            new = models.Page.from_state(site, page)
            site.pages.filter(id=row.id).update(data=new.data, index=new.index)
    mark_pages(site, SiteLists.from_snapshot(Snapshot(tuple(attributed))))


def _publications_of(site: models.Site) -> set[UUID]:
    return set(site.citations.values_list("publication", flat=True))
