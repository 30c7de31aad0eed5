"""Prints the results of `calibrate`. The conclusions come last, so that they stay on screen."""

import shlex
from collections.abc import Iterator
from math import ceil, floor
from pathlib import Path

from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Cell, Column
from pubwatch.discovery.calibration.findings import CalibrationResults
from pubwatch.discovery.calibration.recall import Setting, choose_cheapest
from pubwatch.discovery.calibration.review import PRECISION, RECALL
from pubwatch.discovery.calibration.sample import FIRST

MAX_ROWS = 20
GOAL = f"{float(RECALL):.0%} recall at {float(PRECISION):.0%} precision"


def print_findings(findings: CalibrationResults, keywords: Path | None) -> None:
    sample = findings.sample
    output.print_table(
        [Column("Model", 1), *_number_columns("Threshold", "Recall", "Interval", "Pages kept", "Others kept")],
        map(_row, findings.settings),
        f"{output.counted(sample.pages, 'page')}, with {sample.homepages:,} labelled yes and {sample.others:,} no",
    )
    _print_keywords(findings)
    _print_overlooked(findings)
    for sentence in (*_describe_choice(findings, keywords), *_describe_review(findings)):
        output.say(sentence)


def _number_columns(*headers: str) -> list[Column]:
    return [Column(header, right=True) for header in headers]


def _row(setting: Setting) -> list[Cell]:
    others = None if setting.others_kept is None else f"{setting.others_kept:.1%}"
    recall, kept = f"{setting.recall:.1%}", f"{setting.pages_kept:.1%}"
    return [setting.model, f"{setting.threshold:g}", recall, _interval(setting), kept, others]


def _interval(setting: Setting) -> str:
    """Rounded outwards, so that a lower end which falls short of 98% never reads 98.0."""
    return f"{floor(setting.recall_low * 1000) / 10:.1f}-{ceil(setting.recall_high * 1000) / 10:.1f}%"


def _print_keywords(findings: CalibrationResults) -> None:
    """If many keywords are on no page, only count them: most shipped keywords are in other languages."""
    seen = [word for word in findings.idle if word.homepages or word.others]
    shown = findings.idle if len(findings.idle) - len(seen) <= MAX_ROWS else seen
    output.print_table(
        [Column("List", 1), Column("Keyword", 2), *_number_columns("Labelled yes", "Labelled no", "p")],
        [[word.list, word.keyword, word.homepages, word.others, f"{word.p_value:.3f}"] for word in shown],
        "Keywords that do not help: not significantly more common on the pages labelled yes",
    )
    if unseen := len(findings.idle) - len(shown):
        output.say(f"{unseen:,} keywords are on no labelled page. --format jsonl lists them.")
        output.say()


def _print_overlooked(findings: CalibrationResults) -> None:
    pages = findings.overlooked
    part = f" ({MAX_ROWS} of {len(pages):,}; --format jsonl lists all)" if pages[MAX_ROWS:] else ""
    columns = [
        Column("Page", 1),
        *_number_columns("Alone", "In group"),
        *_number_columns("Second stage") * findings.has_second_stage,
    ]
    rows: list[list[Cell]] = [
        [page.url, page.alone, page.in_group, None if page.second is None else f"{page.second:.3f}"] for page in pages
    ]
    output.print_table(
        columns,
        [row[: len(columns)] for row in rows[:MAX_ROWS]],
        f"Labelled no, but worth a second look{part}",
    )


def _describe_choice(findings: CalibrationResults, keywords: Path | None) -> Iterator[str]:
    aim = f"a recall of {findings.wanted * 100:g}% with {findings.confidence * 100:g}% confidence"
    if chosen := findings.chosen:
        yield f"To assure {aim}, use {_advice(chosen, keywords)}."
        filters = (setting for setting in findings.settings if setting.model != FIRST)
        if chosen.model == FIRST and (untrained := choose_cheapest(filters, findings.wanted)):
            yield f"With the keyword filter as the first stage, use {_advice(untrained, keywords)}."
        return
    yield f"No setting assures {aim}. The nearest is {_advice(findings.highest_recall, keywords)}."
    if findings.needed:
        have = findings.sample.homepages
        yield f"At that recall it would take about {findings.needed:,} pages labelled yes, and there are {have:,}."
    else:
        yield "More labels would not help at that recall: add keywords, or lower --recall."


def _advice(setting: Setting, keywords: Path | None) -> str:
    if setting.model != FIRST:
        own = ["--keywords", str(keywords)] if keywords else []
        how = f"`{shlex.join(['discover', *own, '--model', setting.model, '--threshold', str(setting.threshold)])}`"
    elif setting.threshold:
        how = f"the results of `discover --rough` that score {setting.threshold:g} or more"
    else:
        how = "the default first stage of `discover`"
    return f"{how}: recall {setting.recall:.1%} ({_interval(setting)}), {setting.pages_kept:.1%} of the pages kept"


def _describe_review(findings: CalibrationResults) -> Iterator[str]:
    if not findings.sample.others:
        yield "Label some pages no as well, to test the keywords and measure precision."
    elif plan := findings.review:
        accepted = "accept none unseen" if plan.accept_from is None else f"accept those of {plan.accept_from:g} or more"
        yield (
            f"For {GOAL}, a person must review {output.counted(plan.pages, 'page')} of `discover --all` "
            f"({plan.pages / findings.sample.pages:.1%} of the crawl): reject scores below {plan.reject_below:g} and "
            f"{accepted}. On the sample that gives {plan.recall:.1%} recall at {plan.precision:.1%} precision."
        )
    elif findings.has_second_stage:
        kept = next(setting.recall for setting in findings.settings if setting.model == FIRST)
        yield f"No review can reach {GOAL}: the default first stage keeps only {kept:.1%} of the homepages."
