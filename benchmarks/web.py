"""The queries and the time of every page, for a small folder and a large one: python -m benchmarks.web"""

import argparse
import statistics
import time
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import quote

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.folders import fill
from pubwatch.service.accounts import tokens
from pubwatch.service.db import database
from pubwatch.service.folder import entries
from pubwatch.service.models import Event, Token, User
from pubwatch.settings import Settings
from pubwatch.web import config

TARGET_MS = 200
ROUNDS = 5
#: A view of 1,000 papers or more takes a query to count them, and another for a late page.
LONG_VIEW_QUERIES = 2
#: Sites and papers. The small one is large enough for every view to have something in it.
SIZES = {"small": (20, 600), "large": (1_000, 100_000), "neighbour": (100, 10_000)}
ROW = "{:30}{:>10}{:>6}{:>16}{:>6}{:>8}  {}"


class Cost(NamedTuple):
    queries: int
    milliseconds: float
    #: The figure to go by on a busy machine.
    cpu_milliseconds: float


def view_urls(user: User) -> dict[str, str]:
    site, department = user.subscriptions.earliest("id").id, user.departments.get().id
    rows = entries.select(user)
    paper, year, citation = rows[0].publication_id, rows.exclude(year=None)[0].year, entries.load([rows[0]])[0].citation
    researcher, lately = user.researchers.earliest("id").id, timezone.now().date() - timedelta(days=200)
    feed = f"/feeds/{tokens.create(user, Token.Kind.FEED)[1]}/folder.atom"
    late = Event.objects.filter(site__subscriptions__user=user).latest("id").id - 5
    return {
        "folder": "/",
        "folder, last page": "/?page=999999",
        "unread": "/?show=unread",
        "starred": "/?show=starred",
        "hidden": "/?show=hidden",
        "doubtful": "/?show=doubtful",
        "search, common word": "/?q=tidal",
        "search, one letter": "/?q=e",
        "search, beginning": "/?q=sed",
        "search, name and year": f"/?q={quote(citation.authors[0])}+{year}",
        "search, author": "/?q=author:li",
        "search, author's full name": '/?q=author:"Mei+Li"',
        "search, DOI": "/?q=10.5555/marine.2019.1",
        "search, whole title": f"/?q={quote(citation.title or '')}",
        "search, middle page": "/?q=tidal&page=350",
        "search, three words": "/?q=tidal+marsh+sousa",
        "search, Japanese": "/?q=機械学習",
        "search, no match": "/?q=volcano",
        "largest site": f"/?site={site}",
        "tag of 5% of sites": "/?tag=group+3",
        "tag of all sites": "/?tag=everyone",
        "tag of all sites, last page": "/?tag=everyone&page=999999",
        "year": f"/?year={year}",
        "no year": "/?year=none",
        "researcher": f"/?researcher={researcher}",
        "type": "/?type=article",
        "rare type": "/?type=thesis",
        "status": "/?status=published",
        "status, last page": "/?status=published&page=999999",
        "changed lately": f"/?changed_since={lately}",
        "changed ever": "/?changed_since=2000-01-01",
        "search in changed ever": "/?q=tidal&changed_since=2000-01-01",
        "year, status and tag": f"/?year={year}&status=published&tag=everyone",
        "search in tag of all sites": "/?q=tidal&tag=everyone",
        "paper": f"/papers/{paper}",
        "paper, search to merge": f"/papers/{paper}/merge?q=tidal",
        "paper's BibTeX": f"/papers/{paper}.bib",
        "sites": "/sites",
        "sites, last page": "/sites?page=999999",
        "add a site": "/sites/add",
        "largest site's page": f"/sites/{site}",
        "discover": "/discover",
        "department": f"/discover/{department}",
        "settings": "/settings",
        "feed": feed,
        "feed of a search": f"{feed}?q=volcano",
        "feed of starred": f"{feed}?show=starred",
        "feed of a site": f"{feed}?site={site}",
        "feed of tag of all sites": f"{feed}?tag=everyone",
        "feed of a researcher": f"{feed}?researcher={researcher}",
        "API page": "/api/docs",
        "API sites": "/api/v1/sites?limit=200",
        "API publications": "/api/v1/publications?limit=200",
        "API publications, last page": f"/api/v1/publications?offset={rows.count() - 50}",
        "API search": "/api/v1/publications?q=tidal&limit=10",
        "API publications of tag": "/api/v1/publications?tag=everyone",
        "API year and status": f"/api/v1/publications?year={year}&status=published",
        "API changed ever": "/api/v1/publications?changed_since=2000-01-01",
        "API events, first": "/api/v1/events?limit=200",
        "API events, last": f"/api/v1/events?after={late}",
    }


def costs_for(user: User, rounds: int = ROUNDS) -> dict[str, Cost]:
    """Request each view through all the middleware, without a socket. Times are medians, after a first request."""
    _, secret = tokens.create(user, Token.Kind.API)
    client = Client(headers={"host": "localhost", "authorization": f"Bearer {secret}"})
    client.force_login(user)
    costs = {name: _measure(client, url, rounds) for name, url in view_urls(user).items()}
    user.tokens.all().delete()
    return costs


def _measure(client: Client, url: str, rounds: int) -> Cost:
    with CaptureQueriesContext(connection) as queries:
        if (status := client.get(url).status_code) != 200:
            raise SystemExit(f"{url} gave {status}.")
    # A token's use is recorded once a minute, by any request, so that query is not counted.
    count = sum(not query["sql"].startswith('UPDATE "service_token"') for query in queries)
    walls, cpus = [], []
    for _ in range(rounds):
        wall, cpu = time.perf_counter(), time.process_time()
        client.get(url)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    return Cost(count, 1000 * statistics.median(walls), 1000 * statistics.median(cpus))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, help="a folder in which to keep the invented data for the next run")
    kept = parser.parse_args().home
    with TemporaryDirectory() as scratch, database.open_database(settings := Settings(home=kept or Path(scratch))):
        config.configure(settings)
        connection.cursor().execute("PRAGMA cache_size = -500000")  # for filling only: it goes with the connection
        users = {name: User.objects.filter(username=name).first() or fill(name, *size) for name, size in SIZES.items()}
        connection.close()
        small, large = costs_for(users["small"]), costs_for(users["large"])
    print(ROW.format("", "600 papers", "", "100,000 papers", "", "", "").rstrip())
    print(ROW.format("", "queries", "ms", "queries", "ms", "CPU ms", "").rstrip())
    for name, cost in large.items():
        has_more_queries = cost.queries > small[name].queries + LONG_VIEW_QUERIES
        faults = {"too slow": cost.milliseconds > TARGET_MS, "more queries": has_more_queries}
        remark = ", ".join(fault for fault, holds in faults.items() if holds)
        print(ROW.format(name, *map(round, (*small[name][:2], *cost)), remark).rstrip())


if __name__ == "__main__":
    main()
