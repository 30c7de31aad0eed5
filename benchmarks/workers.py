"""Two workers beside one, and Dask's workers beside local ones: python -m benchmarks.workers"""

import argparse
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import scan, small_sites
from benchmarks.costs import Cost, Measure, measure, measure_locally
from benchmarks.rounds import run_rounds
from benchmarks.scale import write_crawl

SPEED_UP_TARGET, DASK_TARGET = 1.3, 1.2
RUNS = 3


def compare_scans(corpus: Path, folder: Path) -> None:
    """The servers of the corpus's sites run on the same cores."""
    with scan.served(corpus.resolve(), sorted(file.stem for file in corpus.glob("labels/*.json"))) as sites:
        command = ["scan", "--format", "jsonl", *sites]
        runs = [[measure(command, folder, PUBWATCH_WORKERS=count) for count in "12"] for _ in range(RUNS)]
    if len({cost.lines for run in runs for cost in run}) > 1:
        sys.exit("The scans gave different numbers of papers.")
    one, two = (statistics.median(cost.real_seconds for cost in costs) for costs in zip(*runs, strict=True))
    print(f"scan of {len(sites)} sites, in real time: {one:.1f} s with one worker, {two:.1f} s with two")
    print(f"that is {one / two:.2f} times as fast; the target is at least {SPEED_UP_TARGET}", flush=True)


@contextmanager
def dask_cluster() -> Iterator[Measure]:
    """Start a scheduler and two workers on loopback. The CPU time that they take during a command counts as its own."""
    from distributed import SubprocessCluster

    servers = set(psutil.Process().children(recursive=True))
    with SubprocessCluster(
        host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0"
    ) as cluster:
        cluster.wait_for_workers(2)
        processes = set(psutil.Process().children(recursive=True)) - servers

        def cluster_cpu() -> float:
            return sum(sum(each.cpu_times()[:2]) for each in processes)

        def measure_on_dask(args: Sequence[object], folder: Path) -> Cost:
            before = cluster_cpu()
            cost = measure(args, folder, PUBWATCH_CLUSTER=cluster.scheduler_address)
            return cost._replace(cpu=cost.cpu + cluster_cpu() - before)

        yield measure_on_dask


def compare_engines(name: str, run: Callable[[Measure], Sequence[Cost]]) -> None:
    times = []
    for _ in range(RUNS):
        local = run(measure_locally)
        with dask_cluster() as measure_on_dask:
            times.append([sum(cost.cpu for cost in costs) for costs in (local, run(measure_on_dask))])
    here, there = map(statistics.median, zip(*times, strict=True))
    print(f"{name}: {here:.1f} s of CPU with local workers, {there:.1f} s on Dask")
    print(f"that is {there / here:.2f} times; the target is at most {DASK_TARGET}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workers", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--sites", type=int, default=2_000, help="in the rounds")
    parser.add_argument("--pages", type=int, default=10_000, help="in the archives")
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        compare_scans(arguments.corpus, folder)
        with small_sites.served(arguments.sites) as urls:
            compare_engines(f"a first and a nightly round of {len(urls):,} sites", partial(run_rounds, urls))
        command = ["scan", write_crawl(arguments.corpus, arguments.pages, folder), "--format", "jsonl"]
        compare_engines(f"scan of {arguments.pages:,} archived pages", lambda timed: [timed(command, folder)])


if __name__ == "__main__":
    main()
