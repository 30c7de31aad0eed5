"""The options that several commands share."""

from typing import Annotated, Literal

from cyclopts import Parameter, validators

from pubwatch.settings import ScopeName

Format = Annotated[Literal["table", "jsonl"], Parameter(help="A table to read, or one JSON record on each line.")]
Scope = Annotated[ScopeName | None, Parameter(help="How far the site reaches. By default its URL says.")]
External = Annotated[
    bool,
    Parameter(negative="--no-external", help="Follow a link worded as publications one hop to another host."),
]
MaxPages = Annotated[int, Parameter(validator=validators.Number(gte=1), help="The page budget of each site.")]
