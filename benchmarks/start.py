"""What a command costs from start to exit, beside a bare Python: python -m benchmarks.start"""

import argparse
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks.commands import children_cpu_seconds
from training.corpus import labelled_pages

ROUNDS = 9


def cpu_seconds(*args: str) -> float:
    before = children_cpu_seconds()
    subprocess.run([sys.executable, *args], capture_output=True, check=True)
    return children_cpu_seconds() - before


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.start", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    lists = [page for page in labelled_pages(parser.parse_args().corpus) if page.labels.get("publications")]
    if not lists:
        parser.error("The corpus holds no labelled list.")
    middle = sorted(lists, key=lambda page: len(page.labels["publications"]))[len(lists) // 2]
    extract = f"extract of a list of {len(middle.labels['publications'])} papers (target: 0.8 s)"
    commands = {
        "Python alone": ["-c", ""],
        "--help (target: 0.2 s)": ["-m", "pubwatch", "--help"],
        extract: ["-m", "pubwatch", "extract", str(middle.file)],
    }
    rounds = [[cpu_seconds(*args) for args in commands.values()] for _ in range(ROUNDS)]
    for name, seconds in zip(commands, zip(*rounds, strict=True), strict=True):
        print(f"{name}: {statistics.median(seconds):.2f} s")


if __name__ == "__main__":
    main()
