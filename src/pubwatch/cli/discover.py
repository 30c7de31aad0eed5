"""`pubwatch discover`."""

from typing import Annotated, Literal

from cyclopts import Parameter

from pubwatch.cli import output
from pubwatch.cli.method import KeywordFile, Model, Threshold, method_from


def discover(
    sources: Annotated[list[str], Parameter(name="SOURCE", help="A WARC file.")],
    /,
    *,
    format: Literal["table", "jsonl", "csv"] = "table",
    everything: Annotated[bool, Parameter(name="--all", help="Also show what the second stage rejected.")] = False,
    rough: Annotated[bool, Parameter(help="Stop after the first stage.")] = False,
    model: Model = None,
    threshold: Threshold = None,
    keywords: KeywordFile = None,
) -> int:
    """Find researchers' homepages."""
    from pubwatch.cli.researchers import Printer
    from pubwatch.discovery.archives import discover_in

    method, troubles = method_from(model, threshold, keywords, rough), list[str]()
    printer = Printer(format, everything=everything, has_status=False)
    for found in discover_in(sources, method, troubles.append, on_skip=output.warn):
        printer.add(found)
    printer.finish()
    for sentence in troubles:
        output.error(sentence)
    return int(bool(troubles))
