"""`pubwatch parse`."""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli import options, output
from pubwatch.cli.citations import print_citations

#: References are parsed this many at a time, so that a long input streams.
BATCH = 500


def parse(
    *references: Annotated[str, Parameter(name="REFERENCE", help="By default, each line of standard input is one.")],
    format: options.Format = "table",
) -> None:
    """Cut references into title, authors, year and venue.

    There is one record out for each line in, blank lines too.
    """
    from pubwatch.citations import parse_references
    from pubwatch.formats import as_record

    texts = (text.encode(errors="replace").decode() for text in references) if references else _input_lines()
    done, table = 0, []
    with output.progress() as show:
        while batch := list(islice(texts, BATCH)):
            citations = parse_references(batch)
            if format == "jsonl":
                output.print_records(map(as_record, citations))
            else:
                table += citations
            done += len(batch)
            show(f"Parsed {output.counted(done, 'reference')}")
    print_citations(table)
    if not done:
        output.warn("There were no references on standard input.")


def _input_lines() -> Iterator[str]:
    """Lines end at a line feed only, and bytes that are not UTF-8 spoil no more than their own letter."""
    if sys.stdin.isatty():
        output.note("Type a reference on each line, then Ctrl-D.")
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", "replace").rstrip("\r\n")
