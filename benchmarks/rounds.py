"""The coordinator's share of a round, and how a round's cost grows: python -m benchmarks.rounds"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.costs import Cost, Measure, measure, measure_locally, report
from benchmarks.small_sites import PAPERS, served

COORDINATOR_TARGET = 0.25


def run_rounds(urls: Sequence[str], measure_check: Measure) -> tuple[Cost, Cost]:
    """Follow the sites in a new database. Return the cost of their first check, and of the next."""
    with TemporaryDirectory() as name:
        (sites := Path(name, "sites.txt")).write_text("\n".join(urls))
        measure(["add", sites], sites.parent)
        first, nightly = (measure_check(["check", "--all"], sites.parent) for _ in range(2))
        if (found := measure(["papers", "--format", "jsonl"], sites.parent).lines) < 0.99 * PAPERS * len(urls):
            sys.exit(f"{len(urls):,} sites gave only {found:,} papers.")
    return first, nightly


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.rounds", description=__doc__)
    parser.add_argument("--sites", type=int, nargs="+", default=[1_000, 10_000])
    first, nightly = {}, {}
    for size in parser.parse_args().sites:
        with served(size) as urls:
            first[size], nightly[size] = run_rounds(urls, measure_locally)
        report("first check", "site", first)
        report("unchanged check", "site", nightly)
    print(f"the target for the coordinator's share is at most {COORDINATOR_TARGET:.0%}, at 10,000 sites")


if __name__ == "__main__":
    main()
