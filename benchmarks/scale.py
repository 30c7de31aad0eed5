"""From archives to papers: how time and memory grow with the size of a crawl: python -m benchmarks.scale"""

import argparse
import gzip
import sys
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.costs import measure_locally, report
from benchmarks.discover import read_records, resource_record

PAGES_IN_A_FILE = 25_000
#: One copy of the corpus in this many goes to a single huge site.
HUGE_EVERY = 4
#: A third of WebKB's pages are people's homepages, and 1.4% of Wang and Oyama's crawl. A copy keeps one in this many.
PERSON_EVERY = 10


def write_crawl(corpus: Path, size: int, folder: Path) -> str:
    """Write WebKB again and again under new hosts, and return the pattern of the files' names."""
    originals = read_records(sorted(map(str, corpus.glob("webkb/*.warc.gz"))))
    if not (pages := [(record.headers["WARC-Target-URI"], record.reader.read()) for record in originals]):
        sys.exit(f"{corpus} holds no WARC file.")
    labels = (line.split("\t") for line in (corpus / "webkb" / "labels.tsv").read_text().splitlines())
    people = {url for url, kind, *_ in labels if kind in ("faculty", "staff", "student")}

    def copies() -> Iterator[bytes]:
        for copy in count():
            host = f"://huge.example/{copy}/" if copy % HUGE_EVERY == 0 else f"://copy{copy}."
            for number, (url, body) in enumerate(pages):
                if url in people and (copy + number) % PERSON_EVERY:
                    continue
                # Links that name the page's own host must still lead to its copy.
                own = b"://" + url.split("/")[2].encode()
                moved = body.replace(own, own.replace(b"://", host.encode()))
                yield gzip.compress(resource_record(url.replace("://", host, 1), moved), 1)

    records = islice(copies(), size)
    for start in range(0, size, PAGES_IN_A_FILE):
        with (folder / f"{start:09}.warc.gz").open("wb") as file:
            file.writelines(islice(records, PAGES_IN_A_FILE))
    return f"{folder}/*.warc.gz"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--pages", type=int, nargs="+", default=[100_000, 1_000_000])
    arguments, costs = parser.parse_args(), {}
    for size in arguments.pages:
        with TemporaryDirectory() as name:
            folder, work = Path(name), Path(name, "work")
            files = write_crawl(arguments.corpus, size, folder)
            if not costs:
                cost = measure_locally(["discover", files, "--format", "jsonl"], folder)
                report("discover", "page", {size: cost})
            costs[size] = measure_locally(["scan", files, "--format", "jsonl", "--work", work], folder)
            kept = sum(path.stat().st_size for path in work.iterdir())
        print(f"scan, {size:,} pages: {costs[size].lines:,} papers, {kept / size:.0f} bytes on disk for each page")
        report("scan", "page", costs)


if __name__ == "__main__":
    main()
