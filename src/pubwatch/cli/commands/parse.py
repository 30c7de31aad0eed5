"""`pubwatch parse`."""

import io
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, cast

from cyclopts import Parameter

from pubwatch.cli.commands import options
from pubwatch.cli.display import output

#: References are parsed this many at a time, so that a long input streams.
BATCH = 500


def parse(
    *references: Annotated[str, Parameter(name="REFERENCE", help="By default, each line of standard input is one.")],
    format: options.CitationFormat = "table",
) -> None:
    """Cut references into title, authors, year and venue.

    As a table, JSON Lines or CSV, there is one record out for each line in, blank lines too.
    """
    from pubwatch.citations import parse_references
    from pubwatch.cli.display.results import Results

    texts = (text.encode(errors="replace").decode() for text in references) if references else _input_lines()
    results, done = Results(format), 0
    with output.progress() as show:
        while batch := list(islice(texts, BATCH)):
            results.add(parse_references(batch))
            done += len(batch)
            show(f"Parsed {output.counted(done, 'reference')}")
    results.finish()
    if not done:
        output.warn("There were no references on standard input.")


def _input_lines() -> Iterator[str]:
    """Lines end at a line feed only. They are UTF-8 unless a byte order mark says otherwise, as PowerShell's does."""
    from w3lib.encoding import read_bom

    if sys.stdin.isatty():
        output.note("Type a reference on each line, then Ctrl-D.")
    stdin = cast("io.TextIOWrapper[io.BufferedReader]", sys.stdin)
    encoding, _ = read_bom(stdin.buffer.peek(4))
    stdin.reconfigure(encoding=encoding or "utf-8", errors="replace", newline="\n")
    has_warned = False
    for number, line in enumerate(stdin, 1):
        if "\N{REPLACEMENT CHARACTER}" in line and not has_warned:
            output.warn(f"Line {number} has letters that could not be read. Save the references as UTF-8.")
            has_warned = True
        yield line.lstrip("\ufeff").rstrip("\r\n")
