"""The options that several commands share."""

from typing import Annotated, Literal

from cyclopts import Parameter, validators

from pubwatch.settings import ScopeName


def _validate_probability(_: object, value: float | None) -> None:
    if value is not None and not 0 <= value <= 1:
        raise ValueError("A confidence is a number from 0 to 1.")


def refuse_options(_: object, sources: list[str]) -> None:
    """Reject misspelt options, which the parser takes for sources because "-" is allowed as one."""
    for source in sources:
        if source.startswith("--"):
            raise ValueError(f"There is no option {source}.")


Format = Annotated[Literal["table", "jsonl"], Parameter(help="A table to read, or one JSON record on each line.")]
CitationFormat = Annotated[
    Literal["table", "jsonl", "bibtex", "ris", "csl-json", "csv"],
    Parameter(help="A table to read, or a format for another program."),
]
SiteFormat = Annotated[
    Literal["table", "jsonl", "csv", "opml"],
    Parameter(help="A table to read, or a format for another program. `add` reads CSV and OPML back."),
]
Scope = Annotated[
    ScopeName | None,
    Parameter(
        help="How far the site reaches; 'list' is one page, read as a list in any case. By default its URL says."
    ),
]
EXTERNAL = Parameter(negative="--no-external", help="Follow a link worded as publications one hop to another host.")
BUDGET = Parameter(validator=validators.Number(gte=1), help="The page budget of each site.")
RENDER_HELP = 'Load the pages that JavaScript may fill in Chromium. It needs `pip install ".[browser]"` in a clone.'
Render = Annotated[bool, Parameter(help=RENDER_HELP)]
RENDER = Parameter(negative="--no-render", help=RENDER_HELP)
Complete = Annotated[
    bool,
    Parameter(help="Add DOIs, full names and more from Crossref, DataCite, arXiv and OpenAlex, or PUBWATCH_INDEXES."),
]
External = Annotated[bool, EXTERNAL]
MaxPages = Annotated[int, BUDGET]
MinConfidence = Annotated[
    float | None,
    Parameter(validator=_validate_probability, help="Only papers with at least this confidence, from 0 to 1."),
]
MaxConfidence = Annotated[
    float | None,
    Parameter(validator=_validate_probability, help="Only papers below this confidence: the ones to read over."),
]
Cluster = Annotated[
    str | None,
    Parameter(help="The address of a Dask scheduler, whose workers do the work. By default PUBWATCH_CLUSTER."),
]
