"""`pubwatch parse`."""

import io
import re
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

from cyclopts import Parameter

from pubwatch.citations import parse_references
from pubwatch.cli.commands import options
from pubwatch.cli.display import output
from pubwatch.cli.display.completion import Completion
from pubwatch.cli.display.results import Results
from pubwatch.settings import Settings
from pubwatch.text.decoding import decode, find_invalid_line

#: References are parsed this many at a time, so that results appear while a long input is parsed.
BATCH_SIZE = 500


def parse(
    *references: Annotated[str, Parameter(name="REFERENCE", help="By default, each line of standard input is one.")],
    complete: options.Complete = False,
    format: options.CitationFormat = "table",
) -> None:
    """Cut references into title, authors, year and venue.

    As a table, JSON Lines or CSV, there is one record out for each line in, blank lines too.
    """
    texts = (text.encode(errors="replace").decode() for text in references) if references else _input_lines()
    results, done = Results(format, completion=Completion(Settings.from_environment()) if complete else None), 0
    previous = None
    with results.progress() as show:
        while batch := list(islice(texts, BATCH_SIZE)):
            results.add(citations := parse_references(batch, previous))
            previous = next((citation for citation in reversed(citations) if citation.text), previous)
            done += len(batch)
            show(f"Parsed {output.counted(done, 'reference')}")
    results.finish()
    if not done:
        output.warn("There were no references on standard input.")


def _input_lines() -> Iterator[str]:
    """Yield the lines of standard input. LF, CR LF and CR end a line, but a form feed or U+2028 does not."""
    if sys.stdin.isatty():
        output.note("Type a reference on each line, then Ctrl-D.")
    text = re.sub(r"\r\r?\n|\r", "\n", decode(sys.stdin.buffer.read()))
    if number := find_invalid_line(text):
        output.warn(f"Line {number} has letters that could not be read. Save the references as UTF-8.")
    for line in io.StringIO(text, newline="\n"):
        yield line.rstrip("\n")
