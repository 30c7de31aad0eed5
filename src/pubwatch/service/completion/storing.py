"""Stores the indexes' answers, joins the publications that they link, and raises "now published"."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from pubwatch.citations import Citation
from pubwatch.codec import to_json
from pubwatch.identity import Features, join_groups, merge
from pubwatch.identity.features import is_published
from pubwatch.indexes import Lookup, complete
from pubwatch.indexes.matching import is_stated_preprint
from pubwatch.service import models
from pubwatch.service.catalogue.publications import (
    as_members,
    find_candidates,
    index_publications,
    load_citations,
    load_records,
    records_as_members,
)
from pubwatch.service.catalogue.regrouping import merge_publications
from pubwatch.service.completion import answers, schedule
from pubwatch.service.folder import sync
from pubwatch.settings import INDEXES, Settings
from pubwatch.text.titles import letters_only


class Answer(NamedTuple):
    publication: UUID
    #: The citation that was looked up.
    citation: Citation
    #: None if nothing was asked, since the stored answer still fits.
    lookup: Lookup | None


def load_questions(publications: Sequence[UUID]) -> dict[UUID, Citation]:
    """Return the best citation of each publication that has one, from all sites and without anybody's edits."""
    questions = {}
    for publication, rows in load_citations(publications).items():
        if own := [row for row in rows if not row.is_set_aside]:
            questions[publication] = merge([row.printed for row in [row for row in own if row.listed] or own[-1:]])
    return questions


@transaction.atomic
def store_answers(batch: Sequence[Answer], settings: Settings) -> int:
    """Store the answers and update the folders. Return how many papers are now published."""
    ids = [each.publication for each in batch]
    questions, stored = load_questions(ids), models.Completion.objects.in_bulk(ids)
    records, published = {}, {}
    for publication, citation, lookup in batch:
        old = stored.get(publication)
        # A check may have merged, split or edited the publication while the indexes were asked.
        if not (current := questions.get(publication)):
            continue
        if not (row := _update(old, publication, citation, lookup, settings) if lookup is not None else old):
            continue
        row.is_stale = not answers.is_same_question(citation, current)
        row.save()
        if answers.fits(row, current):
            records[publication] = answers.list_records(row.lookup)
            if old and _is_now_published(old, row):
                published[publication] = _as_published(current, row.lookup)
    index_publications((id_, Features(each)) for id_, found in records.items() for each in found)
    for user in models.User.objects.filter(id__in=models.Entry.objects.filter(publication__in=ids).values("user")):
        sync.update_entries(user, ids)
    merged = _merge_linked(records)
    return sum(_announce(id_, citation) for id_, citation in published.items() if id_ not in merged)


def _update(
    old: models.Completion | None, publication: UUID, citation: Citation, lookup: Lookup, settings: Settings
) -> models.Completion:
    is_repeat = bool(old and answers.is_same_question(old.asked, citation))
    if old and answers.fits(old, citation):
        lookup = _keep_records(old.lookup, lookup)
    has_answered = answers.CROSSREF in settings.indexes and answers.CROSSREF not in lookup.failed
    row = models.Completion(
        publication_id=publication,
        question=to_json(citation),
        answer=to_json(lookup),
        indexes=schedule.join_names(settings),
        asked_at=timezone.now(),
        attempts=(old.attempts if old and is_repeat else 0) + (not lookup.failed),
        is_partial=bool(lookup.failed),
        is_awaited=(has_answered or bool(old and old.is_awaited)) and not answers.find_article(lookup),
    )
    row.due_at = schedule.next_lookup(row, citation, lookup, settings)
    return row


def _keep_records(old: Lookup, new: Lookup) -> Lookup:
    """Keep the record of an index that has failed, or has not found it this time."""
    records = {record.index: record for record in (*old.records, *new.records)}.values()
    by_authority = sorted(records, key=lambda each: (is_stated_preprint(each.citation), INDEXES.index(each.index)))
    return replace(new, records=tuple(by_authority), published=new.published or old.published)


def _as_published(citation: Citation, lookup: Lookup) -> Citation:
    """Return the article, as found through this citation of it or of its preprint."""
    completed = complete(citation, lookup)
    if not lookup.published:
        return completed
    article = lookup.published.citation
    return replace(article, text=citation.text, source=citation.source, pdf_url=article.pdf_url or completed.pdf_url)


def _is_now_published(old: models.Completion, new: models.Completion) -> bool:
    """An old paper, or one that is found because its site has mended the title, was published before."""
    if not (article := answers.find_article(new.lookup)) or answers.find_article(old.lookup):
        return False
    earlier = old.lookup
    # Without Crossref, only a preprint's own index can link it to an article.
    was_awaited = old.is_awaited or bool(earlier.records and not old.is_partial and old.indexes == new.indexes)
    is_mended = is_published(old.asked) and letters_only(old.asked.title) != letters_only(new.asked.title)
    return was_awaited and not is_mended and answers.is_recent(article, new.asked_at.date())


def _merge_linked(records: Mapping[UUID, Sequence[Citation]]) -> set[UUID]:
    """Merge the publications that these records show to be one paper, and return all that took part."""
    candidates = find_candidates(Features(each) for found in records.values() for each in found)
    if len(candidates) < 2:
        return set()
    stored, known = load_citations(candidates), load_records(candidates)
    ids = sorted(stored, key=lambda id_: (stored[id_][0].first_seen, id_))
    groups = [as_members(stored[id_]) + records_as_members(known.get(id_, ()), is_open=id_ in records) for id_ in ids]
    merged = set()
    for first, *others in ([ids[at] for at in group] for group in join_groups(groups) if len(group) > 1):
        merge_publications(first, others)
        merged |= {first, *others}
    return merged


def _announce(publication: UUID, citation: Citation) -> bool:
    """Store the update for each site that lists the paper and has not had it. Return whether there was any."""
    kind, detail = models.Event.Kind.UPDATED, models.Event.PUBLISHED
    told = models.Event.objects.filter(publication=publication, kind=kind, detail=detail).values("site")
    rows = models.Citation.objects.filter(publication=publication, listed=True, is_set_aside=False)
    sites = sorted(set(rows.exclude(site__in=told).values_list("site", flat=True)))
    for site in sites:
        event = models.Event.objects.create(
            site_id=site,
            publication_id=publication,
            kind=kind,
            detail=detail,
            at=timezone.now(),
            data=to_json(citation),
        )
        # The outbox routes these later, so that the updates of several batches share one digest.
        for user in models.User.objects.filter(subscriptions__site=site, wants_published=True):
            user.news.create(channel=models.News.UNROUTED, kind=models.News.Kind.PUBLISHED, event=event, at=event.at)
    return bool(sites)
