"""Update folder entries from the citations on a user's sites and the user's edits."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from pubwatch.codec import to_json
from pubwatch.formats.records import normalise
from pubwatch.identity.doubt import is_doubtful
from pubwatch.service import models
from pubwatch.service.completion import answers
from pubwatch.service.db import bulk
from pubwatch.service.folder import announcements, entries, last_change, merged_marks, search, versions
from pubwatch.service.folder.groups import Groups
from pubwatch.service.researchers import credits

#: The fields of an entry that a sync sets.
DERIVED_FIELDS = (
    *("is_present", "is_doubtful", "is_not_in_crossref", "first_seen", "announced_at", "is_read", "kept"),
    *("year", "type", "status", "rank", "words", "authors", "changed_at", "digest", "was_shown"),
)


def update_followers(changed: Mapping[int, Collection[UUID]]) -> None:
    """Update all followers' entries for the publications that have changed on each site, given by its id.

    Call this in the transaction that changed the sites, after storing their events.
    """
    by_user: defaultdict[int, list[UUID]] = defaultdict(list)
    order = {site: at for at, site in enumerate(changed) if changed[site]}
    followers = bulk.select(models.Subscription, ("site", "user"), "site", order)
    for site, user in sorted(followers, key=lambda pair: order[pair[0]]):
        by_user[user] += changed[site]
    for follower in models.User.objects.filter(id__in=by_user).order_by("id"):
        update_entries(follower, by_user[follower.id])


def update_site(subscription: models.Subscription) -> None:
    update_entries(subscription.user, subscription.site.citations.order_by("id").values_list("publication", flat=True))


@transaction.atomic
def update_entries(user: models.User, publications: Iterable[UUID]) -> None:
    """Add or update the user's entries for these publications, and those merged with them or parted from them."""
    for some in bulk.batched(dict.fromkeys(publications)):
        _update_batch(user, some)


def update_unsynced() -> None:
    """Derive the fields that entries of an earlier release lack."""
    rows = models.Entry.objects.filter(digest="")
    for user in models.User.objects.filter(id__in=rows.values("user")):
        update_entries(user, list(rows.filter(user=user).values_list("publication", flat=True)))


def keep_starred(subscription: models.Subscription) -> None:
    """Copy the citations of starred papers into their entries. Call this before unsubscribing or excluding a page."""
    rows = list(subscription.entries.filter(is_starred=True, is_present=True))
    for row, entry in zip(rows, entries.load(rows), strict=True):
        row.kept = to_json(entries.completed_citation(row, entry.versions, row.edits))
    models.Entry.objects.bulk_update(rows, ["kept"])


def _update_batch(user: models.User, publications: list[UUID]) -> None:
    parted = user.partings.filter(citation__publication__in=publications).values_list("publication", flat=True)
    publications, groups = [*publications, *parted], Groups(user.id)
    rows = _load_with_groups(user, publications, groups)
    by_publication = versions.load(user.id, {*publications, *rows})
    added = [each for each in dict.fromkeys(publications) if each in by_publication and each not in rows]
    rows |= {each: models.Entry(user_id=user.id, publication_id=each, is_present=False) for each in added}
    _alias_taken_ids(user, {each: rows[each] for each in added}, by_publication)
    seen, arrivals = {each: by_publication.get(each, []) for each in rows}, []
    papers = []
    for row in [row for row in rows.values() if not row.id or groups.root(row.id) == row.id]:
        group = [rows[each] for each in groups.publications(row)]
        was_paper = any(each.announced_at or (each.is_present and not each.is_doubtful) for each in group)
        seen[row.publication_id] = found = versions.collect(by_publication, groups.publications(row))
        _update_group(group, found)
        if found and not (was_paper or row.is_doubtful or row.is_hidden):
            arrivals.append(announcements.Arrival(row, found))
        if row.is_present:
            papers.append(credits.Paper(group, entries.best_citation(row, found), found))
    announcements.announce(user, arrivals)
    derived, stored = credits.derive(user, papers), [paper.group[0].id for paper in papers if paper.group[0].id]
    for paper, theirs in zip(papers, derived, strict=True):
        credited = [each.researcher for each in theirs if each.state == models.Credit.State.CREDITED]
        _set_search_fields(paper, [each.name for each in credited])
        last_change.update(paper.group[0], paper.citation, paper.versions, credited)
    for row in rows.values():
        if not row.is_present:
            last_change.update(row)
    _save(user, rows, seen)
    credits.save(papers, derived, stored)


def _load_with_groups(user: models.User, publications: list[UUID], groups: Groups) -> dict[UUID, models.Entry]:
    """Return the user's rows for these publications, and all that are merged with them."""
    rows = list(user.entries.filter(publication__in=publications))
    roots = {groups.root(row.id) for row in rows}
    related = roots | {member.id for root in roots for member in groups.members(root)}
    rows += user.entries.filter(id__in=related - {row.id for row in rows})
    return {row.publication_id: row for row in rows}


def _alias_taken_ids(
    user: models.User, added: Mapping[UUID, models.Entry], by_publication: Mapping[UUID, Sequence[versions.Version]]
) -> None:
    """Give a new entry a fresh id and key if the user knows another paper by those of its publication."""
    from pubwatch.service.catalogue.publications import create_publications  # here, because the catalogue imports this

    for taken in set(user.entries.filter(shown_as__in=added).values_list("shown_as", flat=True)):
        [alias] = create_publications([by_publication[taken][0].citation])
        alias.merged_into_id = taken
        alias.save(update_fields=["merged_into"])
        added[taken].shown_as = alias


def _update_group(group: Sequence[models.Entry], seen: Sequence[versions.Version]) -> None:
    """Update an entry, which comes first, and those that are merged into it."""
    row, *members = group
    for member in members:
        if member.passed_on is None:
            merged_marks.pass_on(member, row)
        member.is_present = False
    if seen:
        row.first_seen, row.kept = seen[0].row.first_seen, row.kept if row.is_added else None
    elif row.is_present and not row.kept:  # its citations may have just been set aside, and its id must still work
        set_aside = models.Citation.objects.filter(
            publication__in=[each.publication_id for each in group], is_set_aside=True
        )
        row.kept = set_aside.values_list("data", flat=True).last()
    row.is_present = bool(seen or ((row.is_starred or row.is_added) and row.kept))
    is_vouched_for = row.is_confirmed or row.is_starred or row.is_added or row.edits
    row.is_doubtful = bool(seen) and not is_vouched_for and all(is_doubtful(each.row.printed) for each in seen)
    if row.is_doubtful and entries.find_lookup(entries.printed_citation(row, seen), seen):
        row.is_doubtful = False


def _save(
    user: models.User, rows: Mapping[UUID, models.Entry], seen: Mapping[UUID, Sequence[versions.Version]]
) -> None:
    models.Listing.objects.filter(entry__in=[row.id for row in rows.values() if row.id]).delete()
    bulk.update_objects([row for row in rows.values() if row.id], DERIVED_FIELDS)
    added = {publication: row for publication, row in rows.items() if not row.id}
    bulk.insert_objects(list(added.values()))
    for publication, id_ in bulk.select(models.Entry, ("publication", "id"), "publication", added, user=user.id):
        added[publication].id = id_
    pairs = ((row.id, each.subscription.id) for publication, row in rows.items() for each in seen[publication])
    bulk.insert(models.Listing, ("entry", "subscription"), dict.fromkeys(pairs))


def _set_search_fields(paper: credits.Paper, researchers: Sequence[str]) -> None:
    (row, *_), citation, seen = paper
    labels = (each.subscription.researcher for each in seen)
    row.words, row.authors = search.search_text(citation, [*labels, *researchers])
    row.year, row.type, row.status = citation.year, normalise(citation).type or "", citation.status or ""
    completions = versions.list_completions(seen)
    is_missing = bool(completions) and all(each.is_awaited and not each.lookup.records for each in completions)
    row.is_not_in_crossref = (
        is_missing and not row.edits.get("doi") and answers.is_recent(citation, timezone.now().date())
    )
    row.rank = int(row.announced_at.timestamp()) if row.announced_at else citation.year or 0
