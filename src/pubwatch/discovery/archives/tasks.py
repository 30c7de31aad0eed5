"""The tasks that discovery sends to workers: sketching or indexing a file, and classifying a batch of sites."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from pubwatch.discovery.archives.spool import SketchRow, pack_sketch, unpack_sketch
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.discovery.homepages.sketching import sketch_pages
from pubwatch.discovery.homepages.stages import find_candidates
from pubwatch.errors import InputError
from pubwatch.warc.batches import batched
from pubwatch.warc.index import IndexEntry, build_entry
from pubwatch.warc.pages import RawPage
from pubwatch.warc.reader import Shard, decode_pages, read_captures, read_raw_pages, skip_message
from pubwatch.warc.storage import WarcFile


class SketchChunk(NamedTuple):
    """The result of reading part of a file."""

    rows: list[SketchRow]
    #: A message for each skipped page.
    skips: list[str]
    #: Errors that concern the whole file. Only the last chunk has them.
    errors: list[str]
    entries: Sequence[IndexEntry] = ()


def sketch_file(file: WarcFile, shard: Shard, method: Method) -> Iterator[SketchChunk]:
    """Sketch the pages of one shard of a file. This needs no other file."""
    skips: list[str] = []
    errors: list[str] = []

    def pages() -> Iterator[RawPage]:
        try:
            yield from read_raw_pages(file, errors.append, skips.append, shard)
        except InputError as error:
            errors.append(str(error))

    sketches = sketch_pages(pages(), method, lambda error: skips.append(skip_message(file.name, error)))
    for rows in batched(map(pack_sketch, sketches), lambda row: len(row[1])):
        yield SketchChunk(rows, skips.copy(), [])
        skips.clear()
    yield SketchChunk([], skips, errors)


def index_file(file: WarcFile, shard: Shard, method: Method) -> Iterator[SketchChunk]:
    """Like `sketch_file`, but also index every capture, so that it can be replayed."""
    skips: list[str] = []
    errors: list[str] = []
    try:
        captures = filter(shard.has, read_captures(file, errors.append, any_type=True))
        for batch in batched(captures, lambda capture: len(capture.body)):
            with nullcontext() if file.is_remote else Path(file.location).open("rb") as stream:
                entries = [entry for capture in batch if (entry := build_entry(capture, file, stream))]
            pages = decode_pages(file, (capture for capture in batch if capture.is_page), skips.append)
            sketches = sketch_pages(pages, method, lambda error: skips.append(skip_message(file.name, error)))
            rows = list(map(pack_sketch, sketches))
            yield SketchChunk(rows, skips.copy(), [], entries)
            skips.clear()
    except InputError as error:
        errors.append(str(error))
    except OSError as error:
        errors.append(f"{file.name} cannot be read: {error.strerror}.")
    yield SketchChunk([], skips, errors)


def classify_batch(batch: list[bytes], method: Method) -> Iterator[list[Candidate]]:
    yield from batched(find_candidates(list(map(unpack_sketch, batch)), method), lambda candidate: 0)
