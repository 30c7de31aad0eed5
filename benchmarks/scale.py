"""How time and memory grow with the size of a round and of a crawl: python -m benchmarks.scale"""

import argparse
import asyncio
import gzip
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count, islice
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from aiohttp import web

from benchmarks.commands import children_cpu_seconds
from benchmarks.discover import read_records, resource_record

MEMORY_TARGET = 1000
PAGES_IN_A_FILE = 25_000
#: One copy of the corpus in this many goes to a single huge site.
HUGE_EVERY = 4
SITES_ON_A_HOST = 10
WORDS = "tidal glacial coastal sparse urban thermal alpine fluvial seismic polar".split()  # noqa: SIM905
SUBJECTS = "mixing erosion retreat flux transport drift melting forcing memory balance".split()  # noqa: SIM905


class Cost(NamedTuple):
    #: CPU seconds of all processes, and of the coordinator alone.
    cpu: float
    coordinator_cpu: float
    #: The peak megabytes of each process, the coordinator first.
    peaks: list[int]


def measure(args: Sequence[object], environment: dict[str, str]) -> Cost:
    """Run a pubwatch command. Peaks are the kernel's high-water marks, read five times a second."""
    before = children_cpu_seconds()
    command = [sys.executable, "-m", "pubwatch", *map(str, args)]
    peaks, own = {}, 0.0
    with TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        process = psutil.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error, OSError, IndexError):
                own = sum(process.cpu_times()[:2])
                for each in (process, *process.children()):
                    peaks[each.pid] = int(Path(f"/proc/{each.pid}/status").read_text().split("VmHWM:")[1].split()[0])
            time.sleep(0.2)
        log.seek(0)
        messages = log.read()
    if process.returncode or "failing" in messages:
        sys.exit(messages[-2000:])
    return Cost(children_cpu_seconds() - before, own, [peak // 1024 for peak in peaks.values()])


def report(name: str, unit: str, costs: dict[int, Cost]) -> None:
    """Print the cost of the latest size, and its growth from the first."""
    first, size = next(iter(costs)), next(reversed(costs))
    cpu, own, peaks = costs[size]
    print(
        f"{name}, {size:,} {unit}s: {cpu:.1f} s of CPU, {1000 * cpu / size:.2f} ms for each {unit}, "
        f"{own / cpu:.0%} of it in the coordinator; peaks of {', '.join(map(str, peaks))} MB "
        f"(target: under {MEMORY_TARGET:,})",
        flush=True,
    )
    if size != first:
        growth = cpu / costs[first].cpu
        print(
            f"{name}: {size / first:g} times the {unit}s take {growth:.1f} times the CPU (target: linear)", flush=True
        )


def write_crawl(pages: Sequence[tuple[str, bytes]], size: int, folder: Path) -> None:
    def copies() -> Iterator[bytes]:
        for copy in count():
            host = f"://huge.example/{copy}/" if copy % HUGE_EVERY == 0 else f"://copy{copy}."
            for url, body in pages:
                # Links that name the page's own host must still lead to its copy.
                own = b"://" + url.split("/")[2].encode()
                moved = body.replace(own, own.replace(b"://", host.encode()))
                yield gzip.compress(resource_record(url.replace("://", host, 1), moved), 1)

    records = islice(copies(), size)
    for start in range(0, size, PAGES_IN_A_FILE):
        with (folder / f"{start:09}.warc.gz").open("wb") as file:
            file.writelines(islice(records, PAGES_IN_A_FILE))


def discovery(corpus: Path, sizes: Sequence[int], environment: dict[str, str]) -> None:
    records = read_records(sorted(map(str, corpus.glob("webkb/*.warc.gz"))))
    if not (pages := [(record.headers["WARC-Target-URI"], record.reader.read()) for record in records]):
        sys.exit(f"{corpus} holds no WARC file.")
    costs = {}
    for size in sizes:
        with TemporaryDirectory() as folder:
            write_crawl(pages, size, Path(folder))
            work = Path(folder, "work")
            costs[size] = measure(["discover", f"{folder}/*.warc.gz", "--format", "jsonl", "--work", work], environment)
            kept = sum(path.stat().st_size for path in work.iterdir())
            print(f"discover, {size:,} pages: {kept / size:.0f} bytes on disk for each page", flush=True)
        report("discover", "page", costs)


async def answer(request: web.BaseRequest) -> web.Response:
    """Each /~NUMBER/ is a homepage and a list of five papers of its own."""
    folder, _, file = request.path.removeprefix("/~").partition("/")
    if not folder.isdecimal() or file not in ("", "papers.html"):
        return web.Response(status=404)
    if request.headers.get("If-None-Match") == '"1"':
        return web.Response(status=304)
    first, second, third, fourth = (int(digit) for digit in f"{folder:0>4}"[-4:])
    items = (
        f"<li>N. Berg and K. Moss ({2015 + paper}). {WORDS[first].title()} {SUBJECTS[second]} and {WORDS[third]} "
        f"{SUBJECTS[fourth]} under {WORDS[paper]} {SUBJECTS[paper]}. <i>Journal of Alpine Ice</i>, 41(2), 10-19.</li>"
        for paper in range(5)
    )
    papers = f"<title>Publications</title><h1>Publications</h1><ol>{''.join(items)}</ol>"
    home = "<title>Nils Berg</title><h1>Nils Berg</h1><p>I study glaciers.<p><a href=papers.html>Publications</a>"
    return web.Response(text=papers if file else home, content_type="text/html", headers={"ETag": '"1"'})


def serve(hosts: int, parent: Connection) -> None:
    async def run() -> None:
        handler, loop = web.Server(answer, access_log=None), asyncio.get_running_loop()
        servers = [await loop.create_server(handler, "127.0.0.1", 0) for _ in range(hosts)]
        parent.send([server.sockets[0].getsockname()[1] for server in servers])
        await asyncio.to_thread(parent.poll, None)

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))
    asyncio.run(run())


@contextmanager
def served(sites: int) -> Iterator[list[str]]:
    """Serve the sites and yield their URLs. Each port counts as a host."""
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    server = context.Process(target=serve, args=(-(-sites // SITES_ON_A_HOST), theirs))
    server.start()
    try:
        ports = ours.recv()
        yield [f"http://127.0.0.1:{ports[site // SITES_ON_A_HOST]}/~{site}/" for site in range(sites)]
    finally:
        server.kill()
        server.join()


def rounds(sizes: Sequence[int], environment: dict[str, str]) -> None:
    first, second = {}, {}
    for size in sizes:
        with TemporaryDirectory() as folder, served(size) as urls:
            own = environment | {"PUBWATCH_HOME": folder, "PUBWATCH_DELAY": "0", "PUBWATCH_ALLOW_PRIVATE": "1"}
            Path(folder, "sites.txt").write_text("\n".join(urls))
            measure(["add", Path(folder, "sites.txt")], own)
            first[size] = measure(["check"], own)
            report("first check", "site", first)
            second[size] = measure(["check", "--all"], own)
            report("unchanged check", "site", second)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--sites", type=int, nargs="*", default=[1_000, 10_000])
    parser.add_argument("--pages", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--workers", default="2")
    arguments = parser.parse_args()
    environment = {"PUBWATCH_WORKERS": arguments.workers, "PUBWATCH_CLUSTER": "", "PUBWATCH_DATABASE_URL": ""}
    if arguments.pages:
        discovery(arguments.corpus, arguments.pages, environment)
    if arguments.sites:
        rounds(arguments.sites, environment)


if __name__ == "__main__":
    main()
