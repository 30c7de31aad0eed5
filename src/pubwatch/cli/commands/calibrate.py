"""`pubwatch calibrate`."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli.commands import options
from pubwatch.cli.commands.method import KeywordFile, method_from
from pubwatch.cli.display import output
from pubwatch.cli.display.calibration import print_findings
from pubwatch.discovery.calibration.findings import CalibrationResults
from pubwatch.discovery.calibration.labels import read_labels
from pubwatch.discovery.calibration.plot import plot as draw_plot
from pubwatch.discovery.calibration.sample import Sample
from pubwatch.discovery.homepages.groups import parse_group_model
from pubwatch.errors import InputError
from pubwatch.warc.pages import RawPage
from pubwatch.warc.reader import read_pages

MAX_URLS = 3


def _validate_fraction(_: object, value: float) -> None:
    if not 0 < value < 1:
        raise ValueError("Give a number above 0 and below 1, such as 0.98.")


def calibrate(
    labels: Annotated[Path, Parameter(help="A CSV or TSV file with the columns url and label: yes, no or unsure.")],
    crawl: Annotated[list[str], Parameter(name="WARC", help="The crawl from which the sample was drawn.")],
    /,
    *,
    recall: Annotated[float, Parameter(validator=_validate_fraction, help="The recall to assure.")] = 0.98,
    confidence: Annotated[
        float, Parameter(validator=_validate_fraction, help="Of the intervals and the tests.")
    ] = 0.95,
    model: Annotated[
        list[str] | None, Parameter(help="One more page group model, such as 'od@10(0,1)+u#(0,3)'. May be repeated.")
    ] = None,
    keywords: KeywordFile = None,
    plot: Annotated[Path | None, Parameter(help="Also draw recall against pages kept, in this SVG file.")] = None,
    format: options.Format = "table",
) -> int:
    """Measure the settings of discover on a labelled sample, and name the one that assures a recall."""
    if plot and (plot.suffix.lower() != ".svg" or plot.is_dir() or not plot.parent.is_dir()):
        raise InputError(f"The plot cannot be written to {plot}: name an .svg file in a folder that exists.")
    labelled = read_labels(labels)
    sample = Sample(labelled.sure, method_from(None, None, keywords, rough=False), map(parse_group_model, model or ()))
    unread: list[str] = []
    with output.progress() as show:
        sample.read(_read_pages(crawl, unread, show))
    if labelled.unsure:
        output.note(f"Left out as unsure or without a label: {output.counted(labelled.unsure, 'row')}.")
    if missing := [label.url for label in sample.missing]:
        output.warn(
            f"Not in the crawl, and so left out: {output.counted(len(missing), 'labelled page')}, "
            f"{sum(label.is_homepage for label in sample.missing):,} labelled yes ({', '.join(missing[:MAX_URLS])}"
            + ("; --format jsonl lists all)." if missing[MAX_URLS:] else ").")
        )
    findings = CalibrationResults(sample, recall, confidence)
    if format == "jsonl":
        output.print_records(findings.records())
    else:
        print_findings(findings, keywords)
    if plot:
        plot.write_text(draw_plot(findings.settings, findings.chosen, recall, confidence), "utf-8")
    return int(bool(unread))


def _read_pages(paths: Sequence[str], unread: list[str], show: Callable[[str], None]) -> Iterator[RawPage]:
    for number, path in enumerate(paths, 1):
        show(f"Reading {number} of {len(paths)}: {path}")
        try:
            yield from read_pages(path, output.warn)
        except InputError as error:
            output.error(str(error))
            unread.append(path)
