"""`pubwatch extract`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from pubwatch.api import read_items
from pubwatch.cli.commands import options
from pubwatch.cli.display import output
from pubwatch.cli.display.citations import summary
from pubwatch.cli.display.completion import Completion
from pubwatch.cli.display.results import Results
from pubwatch.errors import FetchError, InputError
from pubwatch.formats.confidence import ConfidenceRange
from pubwatch.formats.explain import explain_page, is_report, report
from pubwatch.settings import Settings
from pubwatch.sources import Sources, display_name

SOURCE = Parameter(
    name="SOURCE",
    help="A URL, a file, or - for standard input: a page, a CV in PDF or Word, or a data file.",
    allow_leading_hyphen=True,
    validator=options.refuse_options,
)


def extract(
    sources: Annotated[list[str], SOURCE],
    /,
    *,
    base_url: Annotated[str | None, Parameter(help="The page's address, to make its links absolute.")] = None,
    render: options.Render = False,
    min_confidence: options.MinConfidence = None,
    max_confidence: options.MaxConfidence = None,
    explain: Annotated[
        Path | None, Parameter(help="Also write an HTML file that shows how each page was read.")
    ] = None,
    complete: options.Complete = False,
    format: options.CitationFormat = "table",
) -> int:
    """Show the publications on single pages, in CVs and in data files such as BibTeX, RIS, JSON, YAML and CSV."""
    settings = Settings.from_environment()
    reader = Sources(settings, base_url, render=render)
    results = Results(
        format, ConfidenceRange(min_confidence, max_confidence), Completion(settings) if complete else None
    )
    if explain:
        _check_replaceable(explain)
    explanations, failed = [], False
    with results.progress() as show:
        for number, source in enumerate(sources, 1):
            name = display_name(source)
            show(f"Reading {number} of {len(sources)}: {name}")
            try:
                page, items = read_items(source, reader)
            except (FetchError, InputError) as error:
                output.error(str(error))
                failed = True
                continue
            if explain:
                explanations.append(explain_page(name, page, items))
            if citations := [item.citation for item in items if not item.dropped]:
                results.add(citations, title=f"{name}: {summary(citations)}")
            else:
                output.warn(f"No publications were found in {name}.")
    results.finish()
    if explain and explanations:
        explain.write_text(report(explanations), "utf-8", "replace")
    return int(failed)


def _check_replaceable(path: Path) -> None:
    """Refuse to overwrite other files: `extract --explain *.html` takes the first page for the report's name."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"The report cannot be written to {path}: name a file in a folder that exists.")
    if path.is_file() and path.stat().st_size and not is_report(path.read_bytes()):
        raise InputError(f"{path} is not a report of pubwatch, so --explain will not replace it.")
