"""Query a user's folder, which has one entry for each publication on their sites, with their edits applied."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import Any, Literal
from urllib.parse import quote, unquote
from uuid import UUID

from django.db.models import F, QuerySet

from pubwatch.citations import Citation
from pubwatch.codec import from_json, to_json
from pubwatch.formats import Record, as_record
from pubwatch.identity import merge
from pubwatch.indexes import Lookup, complete
from pubwatch.service import models
from pubwatch.service.completion import answers
from pubwatch.service.folder import versions
from pubwatch.service.folder.filters import NO_FILTER, EntryFilter
from pubwatch.service.folder.groups import Groups
from pubwatch.service.folder.versions import Version
from pubwatch.service.researchers.queries import load_credits

Tab = Literal["all", "new", "unread", "starred", "not-in-crossref", "doubtful", "hidden"]
CONDITIONS: dict[Tab, dict[str, bool]] = {
    "all": {},
    "new": {"announced_at__isnull": False},
    "unread": {"is_read": False},
    "starred": {"is_starred": True},
    "not-in-crossref": {"is_not_in_crossref": True},
    "doubtful": {"is_doubtful": True},
    "hidden": {"is_hidden": True},
}
BATCH_SIZE = 500
MAX_IDS_LOADED = 1000


@dataclass(frozen=True, slots=True)
class FolderEntry:
    #: The database row, with the user's marks and edits.
    row: models.Entry
    key: str
    #: The best of its citations on the followed sites, completed from the indexes, with the user's edits.
    citation: Citation
    #: Its citations on the followed sites, earliest first. A starred paper whose sites are gone has none.
    versions: Sequence[Version]
    #: The followed researchers who wrote it or may have, by name. Those whom the user has rejected are left out.
    credits: Sequence[models.Credit]

    @property
    def researchers(self) -> tuple[str, ...]:
        """The names of those who are credited."""
        return tuple(each.researcher.name for each in self.credits if each.state == models.Credit.State.CREDITED)

    @property
    def subscription(self) -> models.Subscription | None:
        """The first followed site that listed it."""
        return self.versions[0].subscription if self.versions else None

    @property
    def listed(self) -> bool:
        """Whether any followed site still lists it."""
        return any(version.row.listed for version in self.versions)

    @property
    def id(self) -> UUID:
        return self.row.shown_id

    @property
    def first_seen(self) -> datetime:
        return self.row.first_seen

    @property
    def record(self) -> Record:
        """The entry as an export record."""
        site, researcher = (self.subscription.url, self.subscription.researcher) if self.subscription else (None, None)
        first_seen = self.first_seen.isoformat(timespec="seconds")
        changed_at = self.row.changed_at.isoformat(timespec="seconds")
        researcher = researcher or self.citation.owner
        return Record(self.citation, self.key, str(self.id), site, researcher, first_seen, self.researchers, changed_at)

    @property
    def json(self) -> dict[str, object]:
        record = self.record
        origin = {"site": record.site, "researcher": record.researcher, "first_seen": record.first_seen}
        state = {"listed": self.listed, "not_in_crossref": self.row.is_not_in_crossref}
        credit = {"researchers": record.researchers, "changed_at": record.changed_at}
        return {"id": record.id, "key": record.key, **as_record(self.citation), **origin, **state, **credit}


def select(
    user: models.User, shown: Tab = "all", wanted: EntryFilter = NO_FILTER, **fields: Any
) -> QuerySet[models.Entry]:
    """Return a tab's rows that pass a filter: new papers, latest first, then the rest by year.

    Keywords set fields of the filter, as in `select(user, year=2021)`.
    """
    wanted = replace(wanted, **fields)
    conditions = {"is_hidden": False} | ({} if wanted.with_doubtful or shown == "hidden" else {"is_doubtful": False})
    rows = models.Entry.objects.filter(user=user, is_present=True, **conditions | CONDITIONS[shown])
    return rows.filter(*wanted.conditions(user)).order_by("-rank", "id")


def select_undated(user: models.User, shown: Tab, wanted: EntryFilter) -> QuerySet[models.Entry]:
    """Return the rows that a filter leaves out only because they have no year."""
    return select(user, shown, wanted, year="none") if wanted.leaves_out_undated else models.Entry.objects.none()


def last_found_first(rows: QuerySet[models.Entry]) -> QuerySet[models.Entry]:
    return rows.order_by("-first_seen", F("year").desc(nulls_last=True), "-rank", "id")


def slice_and_count(rows: QuerySet[models.Entry], start: int, size: int) -> tuple[list[int], int]:
    """Return the ids on one page, and the number of all rows. For the first pages, a search reads the folder once."""
    first = list(rows.values_list("id", "rank")[:MAX_IDS_LOADED])
    if (count := len(first)) == MAX_IDS_LOADED:
        _, last_rank = first[-1]
        count = sum(rank > last_rank for _, rank in first) + rows.filter(rank__lte=last_rank).count()
    if min(start + size, count) <= len(first):
        return [id_ for id_, _ in first[start : start + size]], count
    return slice_ids(rows, start, size, count), count


def slice_ids(rows: QuerySet[models.Entry], start: int, size: int, count: int) -> list[int]:
    """Return the ids on one page of `count` rows, reading from the nearer end."""
    ids = rows.values_list("id", flat=True)
    if start <= count // 2:
        return list(ids[start : start + size])
    return list(ids.reverse()[max(count - start - size, 0) : max(count - start, 0)])[::-1]


def subscription_ids(user: models.User, site_id: int | None = None, tag: str = "") -> list[int] | None:
    """Return the ids of the matching subscriptions and their marked lists, or None if there is no filter."""
    if site_id is None and not tag:
        return None
    return [
        id_
        for id_, part_of, tags in user.subscriptions.values_list("id", "part_of", "tags")
        if (site_id is None or site_id in (id_, part_of)) and (not tag or tag.casefold() in map(str.casefold, tags))
    ]


def iter_entries(rows: QuerySet[models.Entry]) -> Iterator[FolderEntry]:
    """Yield the entries in batches, to limit memory use."""
    ids = iter(list(rows.values_list("id", flat=True)))
    while some := list(islice(ids, BATCH_SIZE)):
        yield from load_by_ids(some)


def load_by_ids(ids: Sequence[int]) -> list[FolderEntry]:
    """Return the entries with these row ids, in the same order."""
    rows = models.Entry.objects.in_bulk(ids)
    return load([rows[id_] for id_ in ids if id_ in rows])


def load(rows: Sequence[models.Entry]) -> list[FolderEntry]:
    """Load the entries for one user's rows, in seven queries."""
    if not rows:
        return []
    keys = dict(models.Publication.objects.filter(id__in=[row.shown_id for row in rows]).values_list("id", "key"))
    groups = Groups(rows[0].user_id)
    by_publication = versions.load(rows[0].user_id, [each for row in rows for each in groups.publications(row)])
    found = ((row, versions.collect(by_publication, groups.publications(row))) for row in rows)
    credits = load_credits(rows)
    return [
        FolderEntry(row, keys[row.shown_id], best_citation(row, seen), seen, credits[row.id]) for row, seen in found
    ]


def printed_citation(row: models.Entry, seen: Sequence[Version]) -> Citation:
    """Return the best citation as the sites print it."""
    listed = [each for each in seen if each.row.listed] or seen[-1:]
    return merge([each.citation for each in listed]) if seen else from_json(Citation, row.kept or {})


def find_lookup(printed: Citation, seen: Sequence[Version]) -> Lookup | None:
    """Return the indexes' answer that has a record of this citation, if there is one."""
    found = ((each, each.lookup) for each in versions.list_completions(seen))
    return next(
        (lookup for each, lookup in found if answers.list_records(lookup) and answers.fits(each, printed)), None
    )


def completed_citation(row: models.Entry, seen: Sequence[Version], edits: Mapping[str, object]) -> Citation:
    """Return the citation to which these edits apply. Correcting the DOI rejects the record that has it."""
    printed = printed_citation(row, seen)
    if not (lookup := find_lookup(printed, seen)):
        return printed
    completed = complete(printed, lookup)
    is_rejected = completed.doi and str(edits.get("doi", completed.doi)).casefold() != completed.doi.casefold()
    return printed if is_rejected else completed


def best_citation(row: models.Entry, seen: Sequence[Version]) -> Citation:
    return apply_edits(completed_citation(row, seen, row.edits), row)


def apply_edits(citation: Citation, row: models.Entry) -> Citation:
    """Apply the user's edits. An edited citation gets full confidence, so it needs no review."""
    if not row.edits:
        return citation
    sources = tuple((name, index) for name, index in citation.completed_from if name not in row.edits)
    edited = replace(from_json(Citation, to_json(citation) | row.edits), confidence=1.0, completed_from=sources)
    return _relink(edited, citation.doi) if citation.doi and edited.doi != citation.doi else edited


def _relink(citation: Citation, old_doi: str) -> Citation:
    """Replace the link that holds a DOI which the user has corrected or removed, and drop such further links."""

    def is_outdated(url: str) -> bool:
        return old_doi.casefold() in unquote(url).casefold()

    url = citation.url
    if url and is_outdated(url):
        url = citation.doi and f"https://doi.org/{quote(citation.doi)}"
    links = tuple(link for link in citation.links if link.kind != "publisher" or not is_outdated(link.url))
    return replace(citation, url=url, links=links)
