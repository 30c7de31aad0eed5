"""The time and memory of a full OAI-PMH harvest, for two sizes of folder: python -m benchmarks.harvest"""

import argparse
import re
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.db import connection
from django.test import Client

from benchmarks.folders import fill
from pubwatch.service.accounts import tokens
from pubwatch.service.db import database
from pubwatch.service.models import Token, User
from pubwatch.settings import Settings
from pubwatch.web import config

SIZES = (10_000, 100_000)
PAPERS_ON_A_SITE = 100
MAX_MEGABYTES = 500
#: A paper of the large folder may cost this many times as much as one of the small.
MAX_GROWTH = 1.5
HARVESTS = {
    "all records": {"verb": "ListRecords"},
    "all identifiers": {"verb": "ListIdentifiers"},
    "set of 5% of sites": {"verb": "ListRecords", "set": "group_3"},
}
TOKEN = re.compile(rb"<resumptionToken>(.+)</resumptionToken>")
ROW = "{:20}{:>9,}{:>9,}{:>8.1f}{:>8.1f}{:>9.0f}"


class Cost(NamedTuple):
    records: int
    seconds: float
    cpu_seconds: float
    megabytes: float


def prepare(home: Path, papers: int) -> None:
    """Every paper has changed at one instant, which is the hardest case for paging."""
    with database.open_database(Settings(home=home)):
        connection.cursor().execute("PRAGMA cache_size = -500000")
        user = fill("librarian", papers // PAPERS_ON_A_SITE, papers)
        user.entries.update(changed_at=user.date_joined)


def harvest(home: Path, arguments: dict[str, str]) -> Cost:
    """Request each page through all the middleware, without a socket."""
    with database.open_database(settings := Settings(home=home)):
        config.configure(settings)
        link = f"/oai/{tokens.create(User.objects.get(), Token.Kind.HARVEST)[1]}"
        client, query, records = Client(headers={"host": "localhost"}), arguments | {"metadataPrefix": "oai_dc"}, 0
        client.get(link, {"verb": "Identify"})  # loads the app
        wall, cpu = time.perf_counter(), time.process_time()
        while query:
            reply = client.get(link, query).content
            if not (count := reply.count(b"</datestamp>")):
                raise SystemExit(f"A page has no records: {reply[-300:]!r}")
            records, token = records + count, TOKEN.search(reply)
            query = {"verb": arguments["verb"], "resumptionToken": token[1].decode()} if token else {}
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(records, time.perf_counter() - wall, time.process_time() - cpu, megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs=2, type=int, default=SIZES, help="the numbers of papers")
    small, large = sizes = parser.parse_args().sizes
    costs = {}
    print(f"{'':20}{'papers':>9}{'records':>9}{'s':>8}{'CPU s':>8}{'peak MB':>9}")
    for papers in sizes:
        # Each step has a process of its own, so that its peak memory is its own.
        with TemporaryDirectory() as home, ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            pool.submit(prepare, Path(home), papers).result()
            for name, arguments in HARVESTS.items():
                costs[name, papers] = pool.submit(harvest, Path(home), arguments).result()
                print(ROW.format(name, papers, *costs[name, papers]), flush=True)
    growth = (costs["all records", large].cpu_seconds / large) / (costs["all records", small].cpu_seconds / small)
    peak = max(cost.megabytes for cost in costs.values())
    print(f"A paper of the large folder takes {growth:.2f} times as long; the target is at most {MAX_GROWTH}.")
    print(f"The peak is {peak:.0f} MB; the target is under {MAX_MEGABYTES}.")
    sys.exit(growth > MAX_GROWTH or peak >= MAX_MEGABYTES)


if __name__ == "__main__":
    main()
