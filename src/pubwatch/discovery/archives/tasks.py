"""The two tasks of discovery in a crawl, which may run on a worker: reading a file, and judging some sites."""

from collections.abc import Iterator
from typing import NamedTuple

from pubwatch.discovery.archives.spool import Row, row_of, sketch_in
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.discovery.homepages.sketching import sketches_of
from pubwatch.discovery.homepages.stages import candidates
from pubwatch.errors import InputError
from pubwatch.warc.batches import bundled
from pubwatch.warc.pages import Markup
from pubwatch.warc.reader import Share, markup_in, skipped
from pubwatch.warc.storage import File


class Read(NamedTuple):
    """A stretch of a file."""

    rows: list[Row]
    #: A sentence for each page that is left out.
    skips: list[str]
    #: What is wrong with the file, said at its end.
    troubles: list[str]


def read(file: File, share: Share, method: Method) -> Iterator[Read]:
    """All the work that one file needs, whatever the others hold."""
    skips: list[str] = []
    troubles: list[str] = []

    def pages() -> Iterator[Markup]:
        try:
            yield from markup_in(file, troubles.append, skips.append, share)
        except InputError as problem:
            troubles.append(str(problem))

    sketches = sketches_of(pages(), method, lambda problem: skips.append(skipped(file.name, problem)))
    for rows in bundled(map(row_of, sketches), lambda row: len(row[1])):
        yield Read(rows, skips.copy(), [])
        skips.clear()
    yield Read([], skips, troubles)


def judge(batch: list[bytes], method: Method) -> Iterator[list[Candidate]]:
    yield from bundled(candidates(list(map(sketch_in, batch)), method), lambda candidate: 0)
