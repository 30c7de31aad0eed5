"""An invented folder of any size, inserted in bulk as the rows that checks would create."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from pubwatch import lists
from pubwatch.citations import Citation
from pubwatch.citations.citation import Status, Type
from pubwatch.codec import to_json
from pubwatch.scan.state import Extraction, PageState
from pubwatch.service import models
from pubwatch.service.folder import last_change
from pubwatch.service.folder.search import search_text
from pubwatch.service.folder.versions import Version
from pubwatch.service.researchers import people
from pubwatch.service.sites import subscriptions

WORDS = (
    *("tidal", "mixing", "estuaries", "sediment", "acoustic", "sensors", "storm", "surges", "marsh", "retreat"),
    *("learning", "sparse", "graphs", "bounds", "protein", "folding", "markets", "of", "in", "and", "the", "for"),
)
JAPANESE = ("海洋", "混合", "の", "における", "解析", "機械学習", "手法", "提案", "評価", "河口")
NAMES = ("M. Li", "A. Sousa", "K. Berg", "T. Okafor", "R. Haddad", "J. Müller", "S. Tanaka", "E. Novak", "P. Rao")
SYLLABLES = ("ba", "de", "fi", "go", "ku", "lan", "mer", "nis", "tor", "vuk")
#: Types and statuses, in about their usual shares.
KINDS: tuple[tuple[Type, Status | None], ...] = (
    *[("article", "published")] * 12,
    *[("conference", "published")] * 4,
    *(("chapter", None), ("article", "to_appear"), ("preprint", "submitted"), ("preprint", None)),
)
VENUES = ("Marine Geology", "Journal of Coastal Research", "Proceedings of the Conference on Sparse Graphs")
PAGES_ON_A_SITE = 10
#: One paper in this many is on the first site, which stands for a large group.
LARGE_SITE_SHARE = 50


@transaction.atomic
def fill(name: str, sites: int, papers: int) -> models.User:
    """A tenth of the papers are in Japanese, and a tenth were news. One site in twenty is failing.

    Each site has its researcher, who shares a quarter of its papers with the one before. One paper in 50 is undated.
    """
    random, user = Random(name), models.User.objects.create_user(name)
    began = timezone.now() - timedelta(days=400)
    on_large = papers // LARGE_SITE_SHARE
    team: list[models.Researcher] = []
    for number in range(sites):
        count = len(range(number, papers - on_large, sites)) + (0 if number else on_large)
        team = [_add_researcher(user, number), *team[:1]]
        subscription = _follow(user, team[0], number, began)
        source = f"{subscription.url}papers.html"
        citations = [_citation(random, source, team[:1] if at % 4 else team) for at in range(count)]
        models.Page.objects.bulk_create(_pages(subscription.site, citations))
        _add_papers(subscription, citations, team, began, random)
    user.subscriptions.update(added_at=began)
    _add_department(user)
    user.researchers.update(stale_until=0)
    user.has_stale_people = False
    user.save(update_fields=["has_stale_people"])
    return user


def _add_researcher(user: models.User, number: int) -> models.Researcher:
    family = "".join(SYLLABLES[int(digit)] for digit in f"{number:03}").capitalize()
    people.index_names(researcher := models.Researcher(user=user, name=f"Ingrid {family}"))
    return researcher


def _follow(user: models.User, person: models.Researcher, number: int, began: datetime) -> models.Subscription:
    host, now = f"{user.username}-{number}.example", timezone.now()
    url, trouble = f"https://{host}/", f"{host} did not answer in time." if number % 20 == 1 else ""
    site = models.Site.objects.create(
        url=url, host=host, has_baseline=True, checked_at=now, due_at=now + timedelta(days=1), trouble=trouble
    )
    if trouble:
        site.events.create(kind="failing", at=began + timedelta(days=1), detail=trouble, is_printed=True)
    tags = sorted({"everyone", f"group {number % 20}"})
    return user.subscriptions.create(
        site=site, url=url, researcher=person.name, person=person, person_name=person.name, tags=tags
    )


def _citation(random: Random, source: str, staff: Sequence[models.Researcher]) -> Citation:
    is_japanese = random.random() < 0.1
    title = "".join(random.sample(JAPANESE, 9)) if is_japanese else " ".join(random.choices(WORDS, k=11))
    authors = [*random.sample(NAMES, 4 - len(staff)), *(each.name for each in staff)]
    venue, year, (type_, status) = random.choice(VENUES), random.randint(1985, 2025), random.choice(KINDS)
    return Citation(
        title=title.capitalize(),
        authors=tuple(authors),
        year=None if random.random() < 0.02 else year,
        venue=venue,
        pages="45-67",
        type=type_,
        status=status,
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


def _add_papers(
    subscription: models.Subscription,
    citations: list[Citation],
    team: Sequence[models.Researcher],
    began: datetime,
    random: Random,
) -> None:
    staff = [[person for person in team if person.name in each.authors] for each in citations]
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
        names = sorted(person.name for person in staff[number])
        entries.append(
            models.Entry(
                user_id=subscription.user_id,
                announced_at=at,
                is_read=number % 20 != 0,
                is_starred=number % 50 == 1,
                is_hidden=number % 100 == 2,
                is_doubtful=is_doubtful,
                year=citation.year,
                type=citation.type or "",
                status=citation.status or "",
                rank=int(at.timestamp()) if at else citation.year or 0,
                **search_text(citation, [subscription.researcher, *names])._asdict(),
                **seen,
            )
        )
        version = Version(rows[-1], subscription, is_parted=False, completion=None)
        last_change.update(entries[-1], citation, [version], staff[number])
        entries[-1].changed_at = at or began
    models.Publication.objects.bulk_create(publications)
    models.Citation.objects.bulk_create(rows)
    models.Event.objects.bulk_create(events)
    saved = models.Entry.objects.bulk_create(entries)
    models.Listing.objects.bulk_create(
        models.Listing(entry_id=row.id, subscription_id=subscription.id) for row in saved
    )
    models.Credit.objects.bulk_create(
        models.Credit(
            entry_id=row.id,
            researcher_id=person.id,
            basis=models.Credit.Basis.LISTED if person is team[0] else models.Credit.Basis.AUTHOR,
            state=models.Credit.State.CREDITED,
            author=person.name,
        )
        for row, theirs in zip(saved, staff, strict=True)
        for person in theirs
    )


def _add_department(user: models.User) -> None:
    """Add up to 300 researchers, of whom a third are followed."""
    department = user.departments.create(url="https://department.example/", key="department.example/")
    statuses = (models.Member.Status.FOLLOWED, models.Member.Status.FOUND, models.Member.Status.UNCERTAIN)
    for number, each in enumerate(subscriptions.list_all(user)[:300]):
        url, status = f"{department.url}~{number}/", statuses[number % 3]
        followed = None if number % 3 else each
        department.members.create(
            status=status,
            subscription=followed,
            person=followed and followed.person,
            url=url,
            site_url=url,
            score=0.9,
            name=each.researcher,
        )
