"""Prints citations in the requested format."""

from collections.abc import Iterable

from pubwatch.citations import Citation
from pubwatch.cli.commands.options import CitationFormat
from pubwatch.cli.display import output
from pubwatch.cli.display.citations import print_citations
from pubwatch.formats import Record, as_record, write
from pubwatch.formats.confidence import ANY_CONFIDENCE, ConfidenceRange


class Results:
    """Tables and JSON Lines are printed as they come. The other formats are one document, printed by `finish`."""

    def __init__(self, format: CitationFormat, confidences: ConfidenceRange = ANY_CONFIDENCE) -> None:
        self.format = format
        self._confidences, self._left_out = confidences, 0
        self._records: list[Record] = []

    def add(self, citations: Iterable[Citation], *, title: str = "", site: str | None = None) -> None:
        found = list(citations)
        kept = list(filter(self._confidences.admit, found))
        self._left_out += len(found) - len(kept)
        if self.format == "table":
            print_citations(kept, title)
        elif self.format == "jsonl":
            output.print_records(as_record(citation) | ({"site": site} if site else {}) for citation in kept)
        else:
            self._records += (Record(citation, site=site) for citation in kept)

    def finish(self) -> None:
        if self.format != "table" and self.format != "jsonl":
            output.print_document(write(self._records, self.format))
        if self._left_out:
            output.note(f"Left out by confidence: {output.counted(self._left_out, 'publication')}.")
