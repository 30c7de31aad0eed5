"""Discovery in a crawl's WARC files: every page is sketched first, and then each site is judged as a whole."""

import hashlib
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from pubwatch.discovery.archives import tasks
from pubwatch.discovery.archives.spool import Shelf, lasting_shelf, opened_shelf, sketch_in
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.engine import Ending, Engine, open_engine, spread
from pubwatch.engine.edition import edition
from pubwatch.errors import InputError
from pubwatch.settings import Settings
from pubwatch.warc.reader import Share, Tell
from pubwatch.warc.storage import File, files_at

#: Starting a worker process pays from this many bytes of files.
BYTES_FOR_A_WORKER = 10_000_000
#: Fewer large files than this are shared out, so that there are this many tasks. Each unpacks all of its file.
FEWEST_TASKS = 4


@dataclass(slots=True)
class _Reading:
    file: File
    number: int
    shares_left: int = 1
    pages: int = 0
    troubles: set[str] = field(default_factory=set)


def discover_in(
    sources: Sequence[str],
    method: Method,
    on_trouble: Tell,
    on_page: Callable[[int], None] | None = None,
    on_skip: Tell | None = None,
    *,
    settings: Settings | None = None,
    work: Path | None = None,
) -> Generator[Candidate, None, None]:
    """The candidates of all the files, in the order of their addresses. Of two captures of a URL the later one counts.

    `on_trouble` is told of each file that is unreadable or damaged, and `on_skip` (or else `on_trouble`) of each page
    that is left out. `on_page` is given the number of pages read so far.
    Without `settings`, all is done in this process. The folder `work` keeps what has been read for the next run.
    """
    settings = settings or Settings(workers=1)
    files = _files_of(sources, settings, on_trouble)
    worth = sum(file.size for file in files) // BYTES_FOR_A_WORKER
    with (
        lasting_shelf(work, _digest(method)) if work else opened_shelf() as shelf,
        open_engine(settings, worth) as engine,
    ):
        for pages in _read(engine, files, method, shelf, on_trouble, on_skip or on_trouble):
            if on_page:
                on_page(pages)
        yield from _judge(engine, shelf, method, on_trouble)


def _files_of(sources: Sequence[str], settings: Settings, on_trouble: Tell) -> list[File]:
    files: dict[str, File] = {}
    for source in sources:
        try:
            files |= {file.place: file for file in files_at(source, settings.allow_private)}
        except InputError as problem:
            on_trouble(str(problem))
    return list(files.values())


def _digest(method: Method) -> str:
    """Of all that a sketch depends on. The threshold, and which page group model it is, come in only later."""
    given = edition(), method.keywords.lists, method.rough, bool(method.rough and method.model)
    return hashlib.sha256(ascii(given).encode()).hexdigest()


def _read(
    engine: Engine, files: Sequence[File], method: Method, shelf: Shelf, on_trouble: Tell, on_skip: Tell
) -> Iterator[int]:
    """Put on the shelf what is not there yet, and yield the number of pages so far."""
    entered = shelf.enter([(file.place, file.version) for file in files])
    yield (total := sum(pages or 0 for _, pages in entered))
    unread = [_Reading(file, number) for file, (number, pages) in zip(files, entered, strict=True) if pages is None]
    for reading in unread:
        if not (engine.is_here or reading.file.is_remote) and reading.file.size >= BYTES_FOR_A_WORKER:
            reading.shares_left = max(1, FEWEST_TASKS // len(unread))
    shares = [(each, Share(number, each.shares_left)) for each in unread for number in range(each.shares_left)]
    for (reading, _), item in spread(engine, shares, lambda part: partial(tasks.read, part[0].file, part[1], method)):
        if not isinstance(item, Ending):
            shelf.add(item.rows, reading.number)
            reading.pages += len(item.rows)
            reading.troubles.update(item.troubles)
            for sentence in item.skips:
                on_skip(sentence)
            yield (total := total + len(item.rows))
            continue
        if item is Ending.DIED:
            reading.troubles.add(f"{reading.file.name} could not be read to its end: its worker process died twice.")
        reading.shares_left -= 1
        if not reading.shares_left:
            for sentence in sorted(reading.troubles):
                on_trouble(sentence)
            if not reading.troubles:
                shelf.finish(reading.number, reading.pages)


def _judge(engine: Engine, shelf: Shelf, method: Method, on_trouble: Tell) -> Iterator[Candidate]:
    sized = ((batch, sum(map(len, batch))) for batch in shelf.batches())
    judged = spread(
        engine, sized, lambda each: partial(tasks.judge, each[0], method), in_order=True, size_of=lambda each: each[1]
    )
    for (batch, _), item in judged:
        if not isinstance(item, Ending):
            yield from item
            continue
        if item is Ending.DIED:
            first, last = (sketch_in(batch[at]).url for at in (0, -1))
            on_trouble(f"The pages from {first} to {last} could not be judged: their worker process died twice.")
        batch.clear()  # or two huge sites would be in memory at once
