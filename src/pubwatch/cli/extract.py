"""`pubwatch extract`."""

from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli import options, output
from pubwatch.cli.citations import print_citations, summary
from pubwatch.errors import FetchError, InputError
from pubwatch.settings import Settings


def _refuse_options(_: object, sources: list[str]) -> None:
    """Letting "-" in as a source lets a misspelt option in too."""
    for source in sources:
        if source.startswith("--"):
            raise ValueError(f"There is no option {source}.")


SOURCE = Parameter(
    name="SOURCE",
    help="A URL, an HTML file, or - for standard input.",
    allow_leading_hyphen=True,
    validator=_refuse_options,
)


def extract(
    sources: Annotated[list[str], SOURCE],
    /,
    *,
    base_url: Annotated[str | None, Parameter(help="The page's address, to make its links absolute.")] = None,
    format: options.Format = "table",
) -> int:
    """Show the publications on single pages, following no link."""
    from pubwatch.api import citations_on
    from pubwatch.formats import as_record
    from pubwatch.sources import Sources, name_of

    reader = Sources(Settings.from_environment(), base_url)
    failed = False
    with output.progress() as show:
        for number, source in enumerate(sources, 1):
            show(f"Reading {number} of {len(sources)}: {name_of(source)}")
            try:
                citations = citations_on(reader.read(source), source)
            except (FetchError, InputError) as problem:
                output.error(str(problem))
                failed = True
                continue
            if not citations:
                output.warn(f"No publications were found in {name_of(source)}.")
            elif format == "jsonl":
                output.print_records(map(as_record, citations))
            else:
                print_citations(citations, f"{name_of(source)}: {summary(citations)}")
    return int(failed)
