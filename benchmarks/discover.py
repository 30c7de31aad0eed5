"""What discovery costs beside merely reading the same WARC files: python -m benchmarks.discover"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from fastwarc.warc import ArchiveIterator, WarcRecord
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

Result = TypeVar("Result")
TARGETS = {"keyword filter": 3, "first stage": 3, "both stages": 8}
ROUNDS = 5
#: A page that triggers all lazy loading, so that loading is not timed.
WARM_UP = b"""<title>Ana Lima's Home Page</title><h1>Ana Lima</h1>Professor, Department of Geology, Westhaven University
<h2>Research interests</h2><a href=papers.html>Publications</a><a href=cv.html>Curriculum vitae</a>"""
PAPER = "<li>A. Lima and R. Vale. The flood of {year} in valley {host}. <i>Marine Geology</i>, 8(1):1-19, {year}."


def read_records(paths: Sequence[str]) -> Iterator[WarcRecord]:
    for path in paths:
        with Path(path).open("rb") as file:
            yield from ArchiveIterator(file, auto_decode="all")


def read(paths: Sequence[str]) -> None:
    for record in read_records(paths):
        LexborHTMLParser(html_to_unicode(record.http_content_type, record.reader.read())[1])


def measure(work: str, paths: Sequence[str], warm_up: str) -> tuple[float, int]:
    """Return the CPU seconds, not counting the loading of code and models, and the peak memory in MB."""
    # Imported here, because numpy must load after `main` has limited its threads.
    from pubwatch.discovery.archives.pipeline import discover_homepages
    from pubwatch.discovery.homepages.method import DEFAULT_GROUP_MODEL, Method

    method = Method(model=DEFAULT_GROUP_MODEL if work == "keyword filter" else None, rough=work != "both stages")

    def discover(files: Sequence[str]) -> None:
        for _ in discover_homepages(files, method, print):
            pass

    run = read if work == "reading" else discover
    run([warm_up])
    started = time.process_time()
    run(paths)
    return time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def run_in_new_process(work: Callable[..., Result], *arguments: object) -> Result:
    """Call `work` in a new process, so that its caches start empty."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def resource_record(url: str, body: bytes) -> bytes:
    head = f"WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body + b"\r\n\r\n"


def write_copies(paths: Sequence[str], copies: int, target: Path) -> int:
    """Write copies of the pages under new hosts, and return the number of pages written."""
    pages = 0
    with target.open("wb") as file:
        for copy in range(copies):
            for record in read_records(paths):
                url = record.headers["WARC-Target-URI"].replace("://", f"://copy{copy}.", 1)
                file.write(resource_record(url, record.reader.read()))
                pages += 1
    return pages


def write_invented_crawl(hosts: int, target: Path) -> None:
    """Write hosts that each have one researcher with a list of ten papers, and 198 other pages."""
    with target.open("wb") as file:
        for host in range(hosts):
            top = f"http://uni{host}.example/"
            papers = "".join(PAPER.format(host=host, year=year) for year in range(2010, 2020))
            file.write(resource_record(f"{top}~lima/", WARM_UP))
            file.write(resource_record(f"{top}~lima/papers.html", f"<h1>Publications</h1><ul>{papers}</ul>".encode()))
            for page in range(198):
                file.write(resource_record(f"{top}news/{page}.html", b"<p>The canteen closes on day %d." % page))


def measure_scan(path: str) -> tuple[int, int]:
    """Return the number of papers in a crawl, and the peak memory in MB."""
    from pubwatch import Settings, scan_archives

    papers = sum(len(each.citations) for each in scan_archives(path, settings=Settings(workers=1)))
    return papers, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def compare_scans(path: Path) -> None:
    for hosts in (30, 300):
        write_invented_crawl(hosts, path)
        papers, peak = run_in_new_process(measure_scan, str(path))
        print(f"peak memory of a scan of {200 * hosts:,} pages, with {papers:,} papers: {peak} MB")


def compare(name: str, paths: Sequence[str], warm_up: str) -> None:
    rounds = [
        {work: run_in_new_process(measure, work, paths, warm_up)[0] for work in ("reading", *TARGETS)}
        for _ in range(ROUNDS)
    ]
    reading, *seconds = (min(each[work] for each in rounds) for work in rounds[0])
    pages = sum(1 for _ in read_records(paths))
    print(f"{name}: {pages:,} pages; reading, decoding and parsing one takes {1000 * reading / pages:.2f} ms")
    for (work, target), spent in zip(TARGETS.items(), seconds, strict=True):
        print(f"  {work}: {1000 * spent / pages:.2f} ms, {spent / reading:.1f} times that (target: {target})")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.discover", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    corpus = parser.parse_args().corpus
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does
    webkb = sorted(map(str, corpus.glob("webkb/*.warc.gz")))
    if not webkb:
        parser.error(f"{corpus} holds no WARC file.")
    with TemporaryDirectory() as folder:
        sites, warm_up, copied = (Path(folder, name) for name in ("sites.warc.gz", "warm.warc", "copies.warc"))
        subprocess.run([sys.executable, corpus.parent / "tools/sites.py", "warc", sites], check=True)
        warm_up.write_bytes(resource_record("http://uni.example/~lima/", WARM_UP))
        compare("WebKB", webkb, str(warm_up))
        compare("today's sites", [str(sites)], str(warm_up))
        for copies in (1, 10):
            pages = write_copies(webkb, copies, copied)
            _, peak = run_in_new_process(measure, "both stages", [str(copied)], str(warm_up))
            print(f"peak memory for {pages:,} pages: {peak} MB")
        compare_scans(copied)


if __name__ == "__main__":
    main()
