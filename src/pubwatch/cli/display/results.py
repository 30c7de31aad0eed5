"""Prints citations in the requested format."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import NamedTuple

from pubwatch.citations import Citation
from pubwatch.cli.commands.options import CitationFormat
from pubwatch.cli.display import output
from pubwatch.cli.display.citations import print_citations
from pubwatch.cli.display.completion import Completion
from pubwatch.formats import Record, as_record, write
from pubwatch.formats.confidence import ANY_CONFIDENCE, ConfidenceRange
from pubwatch.formats.keys import assign_keys
from pubwatch.formats.writing import write_in_parts


class ResearcherPapers(NamedTuple):
    name: str | None
    homepage: str
    citations: Sequence[Citation]


class Results:
    """Tables and JSON Lines are printed as they come. The other formats are one document, printed by `finish`."""

    def __init__(
        self,
        format: CitationFormat,
        confidences: ConfidenceRange = ANY_CONFIDENCE,
        completion: Completion | None = None,
    ) -> None:
        self.format, self._completion = format, completion
        self._confidences, self._left_out = confidences, 0
        self._records: list[Record] = []

    @contextmanager
    def progress(self) -> Iterator[Callable[[str], None]]:
        """Like `output.progress`, but the line also shows the look-ups of `--complete`."""
        with output.progress() as show:
            if self._completion:
                self._completion.show = show
            yield show

    def add(self, citations: Iterable[Citation], *, title: str = "", site: str | None = None) -> None:
        kept = self._admit(citations)
        if self.format == "table":
            print_citations(kept, title)
        elif self.format == "jsonl":
            output.print_records(as_record(citation) | ({"site": site} if site else {}) for citation in kept)
        else:
            self._records += (Record(citation, site=site) for citation in kept)

    def finish(self) -> None:
        if self.format != "table" and self.format != "jsonl":
            output.print_document(write(self._records, self.format))
        self._print_notes()

    def stream(self, researchers: Iterable[ResearcherPapers]) -> None:
        """Print each researcher's papers as they come, in any format. This replaces `add` and `finish`."""
        kept = (each._replace(citations=self._admit(each.citations)) for each in researchers)
        if self.format == "table":
            for name, homepage, citations in kept:
                print_citations(citations, f"{name}, {homepage}" if name else homepage)
        elif self.format == "jsonl":
            for name, homepage, citations in kept:
                output.print_records(as_record(each) | {"researcher": name, "site": homepage} for each in citations)
        else:
            for part in write_in_parts(_keyed_records(kept), self.format):
                output.print_document(part)
        self._print_notes()

    def _admit(self, citations: Iterable[Citation]) -> list[Citation]:
        found = list(citations)
        kept = list(filter(self._confidences.admit, found))
        self._left_out += len(found) - len(kept)
        return self._completion(kept) if self._completion else kept

    def _print_notes(self) -> None:
        if self._completion:
            self._completion.finish()
        if self._left_out:
            output.note(f"Left out by confidence: {output.counted(self._left_out, 'publication')}.")


def _keyed_records(researchers: Iterable[ResearcherPapers]) -> Iterator[Record]:
    """Yield records with unique keys: a paper that an earlier researcher has too gets a number after its key."""
    count = "INSERT INTO keys VALUES (?, 1) ON CONFLICT DO UPDATE SET uses = uses + 1"
    with closing(sqlite3.connect("")) as used:  # a temporary file, since a crawl's keys may not fit in memory
        used.execute("CREATE TABLE keys (key TEXT PRIMARY KEY, uses INTEGER)")
        for name, homepage, citations in researchers:
            for record in assign_keys([Record(each, site=homepage, researcher=name) for each in citations]):
                used.execute(count, [record.key])
                [uses] = used.execute("SELECT uses FROM keys WHERE key = ?", [record.key]).fetchone()
                yield record if uses == 1 else replace(record, key=f"{record.key}_{uses}")
