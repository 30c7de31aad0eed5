"""Run discovery on WARC files: first sketch every page, then classify the pages of each site together."""

import hashlib
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pubwatch.discovery.archives import tasks
from pubwatch.discovery.archives.spool import Spool, open_persistent_spool, open_temporary_spool, unpack_sketch
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.engine import Engine, TaskStatus, map_tasks, open_engine
from pubwatch.engine.fingerprint import fingerprint
from pubwatch.errors import InputError
from pubwatch.settings import Settings
from pubwatch.warc.reader import MessageCallback, Shard
from pubwatch.warc.storage import WarcFile, find_files

#: A worker process is worth starting for each this many bytes of input.
BYTES_PER_WORKER = 10_000_000
#: Large files are sharded to give this many tasks. Each task decompresses the whole of its file.
MIN_TASKS = 4


@dataclass(slots=True)
class _Progress:
    file: WarcFile
    number: int
    shards_left: int = 1
    pages: int = 0
    errors: set[str] = field(default_factory=set)


def discover_homepages(
    sources: Sequence[str],
    method: Method,
    on_error: MessageCallback,
    on_page: Callable[[int], None] | None = None,
    on_skip: MessageCallback | None = None,
    *,
    settings: Settings | None = None,
    work: Path | None = None,
) -> Generator[Candidate, None, None]:
    """Yield the candidates in all the files, sorted by address. If a URL was captured twice, the later one is used.

    `on_error` is called for each unreadable or damaged file, and `on_skip` (by default `on_error`) for each skipped
    page. `on_page` receives the number of pages read so far.

    Without `settings`, everything runs in this process. The folder `work` stores the sketches for the next run.
    """
    settings = settings or Settings(workers=1)
    files = list_files(sources, settings, on_error)
    useful_workers = sum(file.size for file in files) // BYTES_PER_WORKER
    with (
        open_spool(work, method) as spool,
        open_engine(settings, useful_workers) as engine,
    ):
        for pages in sketch_files(engine, files, method, spool, on_error, on_skip or on_error):
            if on_page:
                on_page(pages)
        yield from classify_sites(engine, spool, method, on_error)


def list_files(sources: Sequence[str], settings: Settings, on_error: MessageCallback) -> list[WarcFile]:
    files: dict[str, WarcFile] = {}
    for source in sources:
        try:
            files |= {file.location: file for file in find_files(source, settings.allow_private)}
        except InputError as error:
            on_error(str(error))
    return list(files.values())


def open_spool(work: Path | None, method: Method, *, is_indexed: bool = False) -> AbstractContextManager[Spool]:
    return open_persistent_spool(work, _digest(method, is_indexed)) if work else open_temporary_spool()


def _digest(method: Method, is_indexed: bool) -> str:
    """Hash everything that a sketch depends on. The threshold and the choice of group model only matter later."""
    inputs = fingerprint(), method.keywords.lists, method.rough, bool(method.rough and method.model), is_indexed
    return hashlib.sha256(ascii(inputs).encode()).hexdigest()


def sketch_files(
    engine: Engine,
    files: Sequence[WarcFile],
    method: Method,
    spool: Spool,
    on_error: MessageCallback,
    on_skip: MessageCallback,
    *,
    is_indexed: bool = False,
) -> Iterator[int]:
    """Sketch the files that are not in the spool yet, and yield the running total of pages."""
    registered = spool.register([(file.location, file.version) for file in files])
    yield (total := sum(pages or 0 for _, pages in registered))
    unread = [_Progress(file, number) for file, (number, pages) in zip(files, registered, strict=True) if pages is None]
    for progress in unread:
        if not (engine.is_in_process or progress.file.is_remote) and progress.file.size >= BYTES_PER_WORKER:
            progress.shards_left = max(1, MIN_TASKS // len(unread))
    shards = [(each, Shard(number, each.shards_left)) for each in unread for number in range(each.shards_left)]
    task = tasks.index_file if is_indexed else tasks.sketch_file
    for (progress, _), item in map_tasks(engine, shards, lambda part: partial(task, part[0].file, part[1], method)):
        if not isinstance(item, TaskStatus):
            spool.add(item.rows, progress.number)
            spool.add_entries(item.entries, progress.number)
            progress.pages += len(item.rows)
            progress.errors.update(item.errors)
            for message in item.skips:
                on_skip(message)
            yield (total := total + len(item.rows))
            continue
        if item is TaskStatus.DIED:
            progress.errors.add(f"{progress.file.name} could not be read to its end: its worker process died twice.")
        progress.shards_left -= 1
        if not progress.shards_left:
            for message in sorted(progress.errors):
                on_error(message)
            if not progress.errors:
                spool.finish(progress.number, progress.pages)


def classify_sites(engine: Engine, spool: Spool, method: Method, on_error: MessageCallback) -> Iterator[Candidate]:
    sized = ((batch, sum(map(len, batch))) for batch in spool.batches())
    results = map_tasks(
        engine,
        sized,
        lambda each: partial(tasks.classify_batch, each[0], method),
        in_order=True,
        size_of=lambda each: each[1],
    )
    for (batch, _), item in results:
        if not isinstance(item, TaskStatus):
            yield from item
            continue
        if item is TaskStatus.DIED:
            first, last = (unpack_sketch(batch[at]).url for at in (0, -1))
            on_error(f"The pages from {first} to {last} could not be judged: their worker process died twice.")
        batch.clear()  # otherwise two huge sites would be in memory at once
