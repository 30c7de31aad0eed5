"""Measures the CPU time of commands, and compares pubwatch with another program."""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import urllib.request
from collections.abc import Sequence
from pathlib import Path

PUBWATCH = (sys.executable, "-m", "pubwatch")


def make_parser(name: str, description: str | None, peer: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m benchmarks.{name}", description=description)
    parser.add_argument("--corpus", type=Path, help="not needed: the pages are made up")
    parser.add_argument("--peers", default=sys.executable, help=f"a Python that has {peer}")
    parser.add_argument("--runs", type=int, default=3, help="of each program, in turn; the medians are compared")
    return parser


def children_cpu_seconds() -> float:
    """Return the CPU time so far of all child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def make_environment(folder: Path) -> dict[str, str]:
    """Return the variables for a command that keeps its data in `folder` and visits loopback without a delay."""
    kept = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    homes = dict.fromkeys(("PUBWATCH_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(folder))
    environment = kept | homes | {"PUBWATCH_DELAY": "0", "PUBWATCH_ALLOW_PRIVATE": "127.0.0.1"}
    environment.pop("PUBWATCH_DATABASE_URL", None)
    environment.pop("PUBWATCH_CLUSTER", None)
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, as the peer does
    return environment


def cpu_seconds(command: Sequence[str], folder: Path) -> float:
    """Run a command with its data in `folder`, and return the CPU time of all its threads and processes."""
    before = children_cpu_seconds()
    done = subprocess.run(command, env=make_environment(folder), capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr[-2000:]}")
    return children_cpu_seconds() - before


def count_requests(origin: str) -> int:
    """Return the number of pages requested since the last call, not counting robots.txt."""
    return int(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{origin}/count").read())


def compare(
    commands: dict[str, Sequence[str]], folder: Path, origin: str, *, pages: int, runs: int, target: float
) -> None:
    """Print each command's CPU time per page, pubwatch's first. Each must request exactly `pages` pages."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    count_requests(origin)
    for _ in range(runs):
        for name, command in commands.items():
            times[name].append(cpu_seconds(command, folder))
            if (asked := count_requests(origin)) != pages:
                sys.exit(f"{name} asked for {asked:,} pages, not {pages:,}.")
    medians = {name: statistics.median(each) for name, each in times.items()}
    print(", ".join(f"{name} {1000 * seconds / pages:.2f} ms a page" for name, seconds in medians.items()))
    ours, theirs = medians.values()
    print(f"that is {ours / theirs:.2f} times; the target is at most {target}")
