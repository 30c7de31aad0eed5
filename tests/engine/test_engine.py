import asyncio
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from pubwatch.engine import TaskStatus, map_tasks, open_engine, without_secrets
from pubwatch.errors import InputError, WorkerError
from pubwatch.inference.weights import SHIPPED
from pubwatch.settings import Settings
from tests.engine.conftest import Cluster, is_gone, local_workers, wait_until

#: With no `__main__` guard.
SCRIPT = """
from pubwatch.engine import open_engine, map_tasks
from pubwatch.settings import Settings
from tests.engine.test_engine import sleep
try:
    with open_engine(Settings(workers=2), 2) as engine:
        list(map_tasks(engine, "ab", lambda _: sleep))
except KeyboardInterrupt:
    pass
"""


def count_to_three(name, folder):
    yield from (1, 2)
    if name == "always" or (name == "once" and not (folder / name).exists()):
        (folder / name).touch()
        os.kill(os.getpid(), signal.SIGKILL)
    yield 3


def refuse():
    raise InputError("No.")


def variables():
    yield dict(os.environ)


def sleep():
    os.write(1, b"asleep\n")
    yield time.sleep(600)


def run(settings, task):
    with open_engine(settings, 2) as engine:
        return run_on(engine, task)


def run_on(engine, task):
    return [item for _, item in map_tasks(engine, [None], lambda _: task)]


def test_a_death_costs_one_retry_and_a_second_fails_only_that_task(tmp_path):
    with open_engine(Settings(workers=2), 2) as engine:
        names = ["once", "always", "never"]
        items = list(map_tasks(engine, names, lambda name: partial(count_to_three, name, tmp_path), in_order=True))
    whole = [1, 2, 3, TaskStatus.DONE]
    expected = zip(names, (whole, [TaskStatus.DIED], whole), strict=True)
    assert items == [(name, item) for name, its_items in expected for item in its_items]
    assert local_workers() == []


def test_an_error_of_a_task_is_raised_in_the_coordinator(two_workers):
    with pytest.raises(InputError, match=r"No\."):
        run(two_workers[0], refuse)


def test_small_work_stays_in_this_process():
    with open_engine(Settings(workers=8), 1) as engine:
        assert engine.is_in_process


def test_workers_get_no_secrets(monkeypatch):
    monkeypatch.setenv("PUBWATCH_SMTP_URL", "smtps://me:sesame@mail.example")
    monkeypatch.setenv("PUBWATCH_DATABASE_URL", "postgresql://me:sesame@db.example/papers")
    settings = replace(Settings.from_environment(), workers=2)
    assert "sesame" not in str(run(settings, variables))
    assert without_secrets(settings) == replace(settings, smtp_url=None, database_url=None)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_busy_workers_end_quietly_with_their_parent(ending, tmp_path):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, script], env=environment, start_new_session=True, **pipes) as parent:
        assert parent.stdout.readline() == parent.stdout.readline() == b"asleep\n"
        workers = local_workers(parent.pid)
        assert len(workers) == 2
        os.killpg(parent.pid, ending)
        wait_until(lambda: all(map(is_gone, workers)))
        assert parent.stderr.read() == b""


def test_workers_that_cannot_start_are_explained(monkeypatch):
    monkeypatch.setattr("pubwatch.engine.worker_process.prepare", sys.exit)
    with pytest.raises(WorkerError, match="PUBWATCH_WORKERS=1"):
        run(Settings(workers=2), variables)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(WorkerError, match=r"\.\[cluster\]"):
        run(Settings(cluster="tcp://127.0.0.1:1"), variables)


@pytest.mark.parametrize("scheme", ["tcp", "http"])
def test_a_scheduler_that_does_not_answer_is_named(scheme, dead_url, monkeypatch):
    monkeypatch.setattr("pubwatch.engine.cluster.CONNECT_SECONDS", 0.3)
    address = dead_url.replace("http", scheme).rstrip("/")
    with pytest.raises(WorkerError, match=f"No Dask scheduler answers at {address}"):
        run(Settings(cluster=address), variables)


def test_workers_with_other_code_or_models_are_refused(cluster, monkeypatch, tmp_path):
    cluster.scale(2)
    for model in SHIPPED.glob("*.npz"):
        (tmp_path / model.name).write_bytes(model.read_bytes() + b"\0")
    monkeypatch.setenv("PUBWATCH_MODELS", str(tmp_path))
    with pytest.raises(WorkerError, match="has other models"):
        run(Settings(cluster=cluster.address), variables)
    monkeypatch.setattr("pubwatch.engine.fingerprint.PACKAGE", Path(__file__).parent)
    with pytest.raises(WorkerError, match="has another pubwatch"):
        run(Settings(cluster=cluster.address), variables)


def test_nothing_is_left_on_a_cluster(cluster):
    cluster.scale(2)
    run(Settings(cluster=cluster.address), variables)
    wait_until(lambda: not any(cluster.client.run(lambda dask_worker: len(dask_worker.state.tasks)).values()))


def test_a_cluster_without_workers_and_a_lost_scheduler_are_explained(tmp_path, monkeypatch):
    empty = Cluster(tmp_path)
    try:
        with monkeypatch.context() as patch, pytest.raises(WorkerError, match="has no workers"):  # noqa: PT012
            patch.setattr("pubwatch.engine.cluster.FIRST_WORKER_SECONDS", 0)
            run(Settings(cluster=empty.address), variables)
        empty.scale(1)
        empty.client.close()
        with open_engine(Settings(cluster=empty.address), 0) as engine:
            empty.scheduler.kill()
            with pytest.raises(WorkerError, match="was lost"):
                run_on(engine, variables)
    finally:
        empty.stop()


async def count_profiled_threads():
    import distributed

    [worker] = distributed.Worker._instances
    for _ in range(200):
        if not worker.active_threads:
            break
        await asyncio.sleep(0.05)
    return len(worker.active_threads)


def test_dask_does_not_profile_a_thread_that_waits_for_a_coroutine(cluster):
    cluster.scale(2)
    with open_engine(Settings(cluster=cluster.address), 0) as engine:
        assert engine.submit(count_profiled_threads).result() == 0
