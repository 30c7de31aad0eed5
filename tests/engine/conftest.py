"""A real Dask scheduler with two worker processes, all on loopback."""

import asyncio
import json
import os
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest

from pubwatch.settings import EVERY_NETWORK, Settings

#: `dask scheduler` and `dask worker`, with every port on loopback and no dashboard.
PROGRAM = "from tests.engine.conftest import run_dask; run_dask()"
LOOPBACK = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}


def run_dask():
    import distributed

    async def run(kind, scheduler_file):
        async with getattr(distributed, kind)(scheduler_file=scheduler_file, port=0, **LOOPBACK) as node:
            await node.finished()

    asyncio.run(run(*sys.argv[1:]))


def wait_until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("It never happened.")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def local_workers(parent=None):
    children = (child for child in psutil.Process(parent).children() if not is_gone(child))
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


class Cluster:
    def __init__(self, folder):
        import distributed

        self._file, self.workers = folder / "scheduler.json", []
        self.scheduler = self._start("Scheduler")
        wait_until(lambda: self._file.exists() and self._file.read_text().endswith("}"))
        self.address = json.loads(self._file.read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)

    def _start(self, kind, **variables):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(self._file.parent)}
        command = [sys.executable, "-c", PROGRAM, kind, self._file]
        return psutil.Popen(command, env=environment | variables, stderr=subprocess.DEVNULL)

    def scale(self, count, **variables):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        self.workers += [self._start("Worker", **variables) for _ in range(count - len(self.workers))]
        wait_until(lambda: len(self.client.nthreads()) == count)

    def stop(self):
        self.client.close()
        for process in (*self.workers, self.scheduler):
            if process.poll() is None:
                process.kill()
                process.wait()


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("dask"))
    yield started
    started.stop()


@pytest.fixture
def settings(migrated):
    return replace(Settings.from_environment(), allow_private=EVERY_NETWORK, workers=1)


@pytest.fixture(params=["processes", "cluster"])
def two_workers(request, settings, monkeypatch):
    """Return settings that send all work to two workers, and a function that kills one."""
    monkeypatch.setattr("pubwatch.service.checks.rounds.CRAWLS_PER_WORKER", 1)
    monkeypatch.setattr("pubwatch.service.checks.rounds.CHECKS_PER_WORKER", 1)
    monkeypatch.setattr("pubwatch.discovery.archives.pipeline.BYTES_PER_WORKER", 1)
    if request.param == "processes":
        return replace(settings, workers=2), lambda: local_workers()[0].kill()
    cluster = request.getfixturevalue("cluster")
    cluster.scale(2)
    return replace(settings, cluster=cluster.address), lambda: (cluster.workers[0].kill(), cluster.workers[0].wait())
