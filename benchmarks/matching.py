"""What matching a new paper costs among 1,000 and among 100,000 known ones: python -m benchmarks.matching"""

import time
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from django.db import transaction
from django.utils import timezone

from benchmarks.madeup import invent_word
from pubwatch.citations import Citation
from pubwatch.comparison.findings import SiteLists
from pubwatch.lists import Block, Verdict
from pubwatch.scan import PageState
from pubwatch.scan.snapshot import Snapshot
from pubwatch.service import models
from pubwatch.service.catalogue.update import SiteUpdate, update_catalogue
from pubwatch.service.db import database
from pubwatch.settings import Settings

SIZES, PAPERS_PER_SITE, TEAMS_PER_SITE, TRIALS = (1_000, 100_000), 100, 10, 200
#: Many real titles begin alike.
OPENINGS = ["", "", "A note on the", "Deep learning for", "Towards a theory of"]
SITE_NUMBERS = count()


def invent_team(random: Random) -> tuple[str, ...]:
    return tuple(f"{invent_word(random, 1)[0].upper()}. {invent_word(random, 2).title()}" for _ in range(3))


def invent_paper(random: Random, authors: tuple[str, ...]) -> Citation:
    title = " ".join([random.choice(OPENINGS), *(invent_word(random, 3) for _ in range(5))]).strip()
    venue, year, page = (
        f"Journal of {invent_word(random, 2).title()}",
        random.randint(2000, 2026),
        random.randint(1, 900),
    )
    text = f"{', '.join(authors)}. {title}. {venue}, {page}-{page + 9}, {year}."
    return Citation(title=title, authors=authors, venue=venue, year=year, pages=f"{page}-{page + 9}", text=text)


@transaction.atomic
def add_site(citations: list[Citation]) -> None:
    now = timezone.now()
    site = models.Site.objects.create(url=f"https://{next(SITE_NUMBERS)}.example/", due_at=now)
    page = PageState(site.url, Verdict("dedicated", (), (Block(None, tuple(citations)),)))
    update_catalogue([SiteUpdate(site, SiteLists.from_snapshot(Snapshot((page,))))], now)


def main() -> None:
    random, known, costs = Random(1), [], []
    with TemporaryDirectory() as home, database.open_database(Settings(home=Path(home))):
        for size in SIZES:
            while len(known) < size:
                teams = [invent_team(random) for _ in range(TEAMS_PER_SITE)]
                add_site(papers := [invent_paper(random, random.choice(teams)) for _ in range(PAPERS_PER_SITE)])
                known += papers
            before, started = models.Publication.objects.count(), time.process_time()
            for trial in range(TRIALS):  # every other paper is a co-author's, and must be found
                add_site([random.choice(known) if trial % 2 else invent_paper(random, invent_team(random))])
            costs.append((time.process_time() - started) / TRIALS)
            new = models.Publication.objects.count() - before
            print(
                f"among {size:,} papers: {1000 * costs[-1]:.1f} ms to match and store one; {new} of {TRIALS} were new"
            )
    print(f"that is {costs[-1] / costs[0]:.2f} times as much")


if __name__ == "__main__":
    main()
