"""An invented folder of any size, inserted in bulk as the rows that checks would create."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from pubwatch import lists
from pubwatch.citations import Citation
from pubwatch.scan.state import Extraction, PageState
from pubwatch.service import models
from pubwatch.service.db.codec import to_json
from pubwatch.service.folder.search import search_text
from pubwatch.service.sites import subscriptions

WORDS = (
    *("tidal", "mixing", "estuaries", "sediment", "acoustic", "sensors", "storm", "surges", "marsh", "retreat"),
    *("learning", "sparse", "graphs", "bounds", "protein", "folding", "markets", "of", "in", "and", "the", "for"),
)
JAPANESE = ("海洋", "混合", "の", "における", "解析", "機械学習", "手法", "提案", "評価", "河口")
NAMES = ("M. Li", "A. Sousa", "K. Berg", "T. Okafor", "R. Haddad", "J. Müller", "S. Tanaka", "E. Novak", "P. Rao")
VENUES = ("Marine Geology", "Journal of Coastal Research", "Proceedings of the Conference on Sparse Graphs")
PAGES_ON_A_SITE = 10
#: One paper in this many is on the first site, which stands for a large group.
LARGE_SITE_SHARE = 50


@transaction.atomic
def fill(name: str, sites: int, papers: int) -> models.User:
    """A tenth of the papers are in Japanese, and a tenth were news. One site in twenty is failing."""
    random, user = Random(name), models.User.objects.create_user(name)
    began = timezone.now() - timedelta(days=400)
    on_large = papers // LARGE_SITE_SHARE
    for number in range(sites):
        count = len(range(number, papers - on_large, sites)) + (0 if number else on_large)
        subscription = _follow(user, number, began)
        citations = [_citation(random, f"{subscription.url}papers.html") for _ in range(count)]
        models.Page.objects.bulk_create(_pages(subscription.site, citations))
        _add_papers(subscription, citations, began, random)
    user.subscriptions.update(added_at=began)
    _add_department(user)
    return user


def _follow(user: models.User, number: int, began: datetime) -> models.Subscription:
    host, now = f"{user.username}-{number}.example", timezone.now()
    url, trouble = f"https://{host}/", f"{host} did not answer in time." if number % 20 == 1 else ""
    site = models.Site.objects.create(
        url=url, host=host, has_baseline=True, checked_at=now, due_at=now + timedelta(days=1), trouble=trouble
    )
    if trouble:
        site.events.create(kind="failing", at=began + timedelta(days=1), detail=trouble, is_printed=True)
    researcher, tags = f"{NAMES[number % len(NAMES)]} {number}", sorted({"everyone", f"group {number % 20}"})
    return user.subscriptions.create(site=site, url=url, researcher=researcher, tags=tags)


def _citation(random: Random, source: str) -> Citation:
    is_japanese = random.random() < 0.1
    title = "".join(random.sample(JAPANESE, 9)) if is_japanese else " ".join(random.choices(WORDS, k=11))
    authors, venue, year = random.sample(NAMES, 4), random.choice(VENUES), random.randint(1985, 2025)
    return Citation(
        title=title.capitalize(),
        authors=tuple(authors),
        year=year,
        venue=venue,
        pages="45-67",
        type="article",
        doi=None if is_japanese or random.random() < 0.5 else f"10.5555/marine.{year}.{random.getrandbits(24)}",
        pdf_url=f"{source}/{random.getrandbits(32)}.pdf",
        text=f"{', '.join(authors)}. {title}. {venue}, 45-67, {year}.",
        confidence=0.95,
        source=source,
    )


def _pages(site: models.Site, citations: list[Citation]) -> Iterator[models.Page]:
    verdict = lists.Verdict(None, ("no keyword and hardly a year",))
    plain = PageState(site.url, verdict, content_type="text/html", extraction=Extraction(lists.extractor_version()))
    for number in range(PAGES_ON_A_SITE - 1):
        yield models.Page.from_state(site, replace(plain, url=f"{site.url}{number or ''}"))
    content = "".join(f"<li>{citation.text}" for citation in citations).encode()
    verdict = lists.Verdict("dedicated", ("many items",), (lists.Block("Papers", tuple(citations)),))
    yield models.Page.from_state(site, replace(plain, url=f"{site.url}papers.html", verdict=verdict, content=content))


def _add_papers(subscription: models.Subscription, citations: list[Citation], began: datetime, random: Random) -> None:
    site, publications, rows, events, entries = subscription.site_id, [], [], [], []
    for number, each in enumerate(citations):
        is_doubtful = number % 100 == 3
        citation = replace(each, confidence=0.1, pages=None, doi=None) if is_doubtful else each
        id_, data = UUID(int=random.getrandbits(128), version=4), to_json(citation)
        at = began + timedelta(minutes=random.randint(1, 500_000)) if number % 10 == 0 else None
        seen = {"publication_id": id_, "first_seen": at or began}
        publications.append(models.Publication(id_, f"paper{id_.hex[:16]}"))
        rows.append(models.Citation(site_id=site, data=data, **seen))
        if at:
            events.append(models.Event(site_id=site, kind="new", at=at, publication_id=id_, data=data, is_printed=True))
        entries.append(
            models.Entry(
                user_id=subscription.user_id,
                announced_at=at,
                is_read=number % 20 != 0,
                is_starred=number % 50 == 1,
                is_hidden=number % 100 == 2,
                is_doubtful=is_doubtful,
                year=citation.year,
                rank=int(at.timestamp()) if at else citation.year or 0,
                **search_text(citation, [subscription.researcher])._asdict(),
                **seen,
            )
        )
    models.Publication.objects.bulk_create(publications)
    models.Citation.objects.bulk_create(rows)
    models.Event.objects.bulk_create(events)
    saved = models.Entry.objects.bulk_create(entries)
    models.Listing.objects.bulk_create(
        models.Listing(entry_id=row.id, subscription_id=subscription.id) for row in saved
    )


def _add_department(user: models.User) -> None:
    """Add up to 300 researchers, of whom a third are followed."""
    department = user.departments.create(url="https://department.example/", key="department.example/")
    statuses = (models.Member.Status.FOLLOWED, models.Member.Status.FOUND, models.Member.Status.UNCERTAIN)
    for number, each in enumerate(subscriptions.list_all(user)[:300]):
        url, status = f"{department.url}~{number}/", statuses[number % 3]
        followed = None if number % 3 else each
        department.members.create(
            status=status, subscription=followed, url=url, site_url=url, score=0.9, name=each.researcher
        )
