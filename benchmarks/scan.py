"""A scan of all the corpus's sites, beside trafilatura's text extraction alone: python -m benchmarks.scan"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from benchmarks.commands import children_cpu_seconds

TARGET = 0.8
RUNS = 3
#: Given addresses, prints the CPU seconds of extracting their text. Starting up and fetching are not counted.
PEER = """
import sys, time, urllib.request, trafilatura
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
bodies = [opener.open(url).read() for url in sys.stdin.read().split()]
started = time.process_time()
for body in bodies:
    trafilatura.extract(body)
print(time.process_time() - started)
"""


@contextmanager
def served(corpus: Path, names: Sequence[str]) -> Iterator[list[str]]:
    """Serve the sites on loopback from another process, and yield their entry URLs."""
    command = [sys.executable, str(corpus.parent / "tools" / "sites.py"), "serve", *names]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield [line.split()[0] for line in islice(server.stdout or (), len(names))]
        finally:
            server.terminate()


def scan(*arguments: str, workers: int = 2) -> tuple[list[str], float]:
    """Run `scan`. Return the lines that it prints, and the CPU seconds of all its processes."""
    command = [sys.executable, "-m", "pubwatch", "scan", "--format", "jsonl", *arguments]
    environment = os.environ | {"PUBWATCH_DELAY": "0", "PUBWATCH_WORKERS": str(workers)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, as the peer does
    before = children_cpu_seconds()
    done = subprocess.run(command, env=environment, capture_output=True, check=False)
    if not done.stdout:  # the exit code says little, since a site whose entry page is missing makes it 1
        sys.exit(done.stderr.decode())
    return done.stdout.decode().split("\n")[:-1], children_cpu_seconds() - before


def extract_text(python: str, pages: Sequence[str]) -> float:
    """Return the CPU seconds that trafilatura takes for the pages."""
    done = subprocess.run([python, "-c", PEER], input="\n".join(pages), stdout=subprocess.PIPE, text=True, check=True)
    return float(done.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scan", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--peers", default=sys.executable, help="a Python that has trafilatura")
    arguments = parser.parse_args()
    if not (names := sorted(file.stem for file in arguments.corpus.glob("labels/*.json"))):
        parser.error(f"{arguments.corpus} holds no site.")
    with served(arguments.corpus.resolve(), names) as sites:
        pages = [json.loads(line)["url"] for line in scan("--pages", *sites)[0]]
        runs = []
        for _ in range(RUNS):
            papers, alone = scan(*sites, workers=1)
            runs.append((alone, extract_text(arguments.peers, pages), scan(*sites)[1]))
    one, theirs, two = (1000 * statistics.median(times) / len(pages) for times in zip(*runs, strict=True))
    print(f"scan: {len(sites)} sites, {len(pages):,} pages, {len(papers):,} papers")
    print(f"pubwatch {one:.2f} ms a page in one process and {two:.2f} with two workers, trafilatura {theirs:.2f}")
    print(f"that is {one / theirs:.2f} and {two / theirs:.2f} times; the target is at most {TARGET}")


if __name__ == "__main__":
    main()
