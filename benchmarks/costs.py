"""Measures what a command costs each of its processes, and how that grows with the input."""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

import psutil

from benchmarks.commands import PUBWATCH, children_cpu_seconds, make_environment

MEMORY_TARGET = 1000


class Cost(NamedTuple):
    #: CPU seconds of all processes, and of the coordinator alone.
    cpu: float
    coordinator_cpu: float
    real_seconds: float
    #: The peak megabytes of each process, the coordinator first.
    peaks: list[int]
    #: How many lines it printed.
    lines: int


#: Runs a command on some engine, with its data in a folder.
Measure = Callable[[Sequence[object], Path], Cost]


def measure(args: Sequence[object], folder: Path, **variables: str) -> Cost:
    """Run a pubwatch command with its data in `folder`. Peaks are the kernel's high-water marks."""
    before, began = children_cpu_seconds(), time.monotonic()
    command, environment = [*PUBWATCH, *map(str, args)], make_environment(folder) | variables
    peaks, own = {}, 0.0
    with TemporaryFile() as out, TemporaryFile("w+") as log:
        process = psutil.Popen(command, env=environment, stdout=out, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error, OSError, IndexError):
                own = sum(process.cpu_times()[:2])
                for each in (process, *process.children()):
                    peaks[each.pid] = int(Path(f"/proc/{each.pid}/status").read_text().split("VmHWM:")[1].split()[0])
            time.sleep(0.1)
        seconds = time.monotonic() - began
        out.seek(0)
        log.seek(0)
        lines, messages = sum(1 for _ in out), log.read()
    if (process.returncode and not lines) or "failing" in messages:
        sys.exit(messages[-2000:])
    return Cost(children_cpu_seconds() - before, own, seconds, [peak // 1024 for peak in peaks.values()], lines)


def measure_locally(args: Sequence[object], folder: Path) -> Cost:
    return measure(args, folder, PUBWATCH_WORKERS="2")


def report(name: str, unit: str, costs: dict[int, Cost]) -> None:
    """Print the cost of the latest size, and its growth from the first."""
    first, size = next(iter(costs)), next(reversed(costs))
    cpu, own, _, peaks, _ = costs[size]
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
