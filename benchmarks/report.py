"""The time and memory of a report of every paper, for two sizes of folder: python -m benchmarks.report"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, get_args

from django.db import connection

from benchmarks.folders import fill
from pubwatch.service.db import database
from pubwatch.service.folder.filters import parse_years
from pubwatch.service.models import User
from pubwatch.service.reports.scope import make_scope
from pubwatch.service.reports.writing import ReportFormat, write_report
from pubwatch.settings import Settings

SIZES = (10_000, 100_000)
FORMATS = get_args(ReportFormat)
PAPERS_ON_A_SITE = 100
MAX_MEGABYTES = 500
#: A paper of the large folder may cost this many times as much as one of the small.
MAX_GROWTH = 1.5
ROW = "{:6}{:>9,}{:>9,}{:>8.1f}{:>8.1f}{:>9.0f}"


class Cost(NamedTuple):
    outputs: int
    seconds: float
    cpu_seconds: float
    megabytes: float


def prepare(home: Path, papers: int) -> None:
    with database.open_database(Settings(home=home)):
        connection.cursor().execute("PRAGMA cache_size = -500000")
        fill("librarian", papers // PAPERS_ON_A_SITE, papers)


def measure(home: Path, format: ReportFormat) -> Cost:
    """Report all years for the tag that every site has. Only the hidden papers are left out."""
    with database.open_database(Settings(home=home)):
        wall, cpu = time.perf_counter(), time.process_time()
        parts = write_report(make_scope(User.objects.get(), parse_years("1985-"), ["everyone"], date.today()), format)
        outputs = sum(part.count("</li>\n") for part in parts) if format == "html" else sum(1 for _ in parts) - 1
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Cost(outputs, time.perf_counter() - wall, time.process_time() - cpu, megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs=2, type=int, default=SIZES, help="the numbers of papers")
    small, large = sizes = parser.parse_args().sizes
    costs = {}
    print(f"{'':6}{'papers':>9}{'outputs':>9}{'s':>8}{'CPU s':>8}{'peak MB':>9}")
    for papers in sizes:
        # Each step has a process of its own, so that its peak memory is its own.
        with TemporaryDirectory() as home, ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            pool.submit(prepare, Path(home), papers).result()
            for format in FORMATS:
                costs[format, papers] = pool.submit(measure, Path(home), format).result()
                print(ROW.format(format, papers, *costs[format, papers]), flush=True)
    growth = max(costs[each, large].cpu_seconds / costs[each, small].cpu_seconds * small / large for each in FORMATS)
    peak = max(cost.megabytes for cost in costs.values())
    print(f"A paper of the large folder takes {growth:.2f} times as long; the target is at most {MAX_GROWTH}.")
    print(f"The peak is {peak:.0f} MB; the target is under {MAX_MEGABYTES}.")
    sys.exit(growth > MAX_GROWTH or peak >= MAX_MEGABYTES)


if __name__ == "__main__":
    main()
