"""The report as one HTML page, which runs no script and loads nothing."""

import base64
import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from pubwatch.formats.apa import Span
from pubwatch.formats.explain.markup import Html, element, join_html, link
from pubwatch.service.display_text import pluralize, printable_line
from pubwatch.service.reports import tables
from pubwatch.service.reports.chart import draw_chart
from pubwatch.service.reports.outputs import Output, Standing
from pubwatch.service.reports.scope import Scope
from pubwatch.service.reports.summary import Item, Summary, summarize

ITEMS_IN_A_PART = 500
#: Hebrew, Arabic and the scripts between and around them.
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Section(NamedTuple):
    heading: str
    explanation: str


UNCOUNTED = {
    Standing.SUBMITTED: Section("Submitted work", "These are not accepted yet."),
    Standing.UNDATED_FORTHCOMING: Section(
        "Forthcoming, without a year", "These are accepted. Each is counted once it is given a year."
    ),
    Standing.UNCLAIMED: Section(
        "Waiting to be claimed", "Other sites list these. Each belongs here only if the researcher named wrote it."
    ),
    Standing.UNDATED: Section("Without a year", "No site gives a year for these, so they may be of any year."),
    Standing.DOUBTFUL: Section("Doubtful items", "These may not be papers. They are shown as their sites print them."),
}


def write_page(scope: Scope) -> Iterator[str]:
    title = f"Research outputs {scope.period}"
    subject = printable_line(", ".join(scope.tags)) or "All researchers"
    yield (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{content_security_policy()}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{element('title', f'{title} · {subject}')}\n{element('style', _style())}\n</head>\n<body>\n"
    )
    made = f"Compiled by pubwatch from researchers' own lists on {scope.today.day} {scope.today:%B %Y}."
    yield f"{element('header', element('p.subject', subject), element('h1', title), element('p.hint', made))}\n<main>\n"
    summary = summarize(scope, _render_output)
    yield f"{_overview(summary)}\n"
    yield from _counted_lists(summary)
    yield f"{_gaps(summary)}\n"
    yield from _uncounted_lists(summary)
    yield "</main>\n</body>\n</html>\n"


@cache
def content_security_policy() -> str:
    """Return a policy that allows the page's own stylesheet, by its hash, and nothing else."""
    digest = base64.b64encode(hashlib.sha256(_style().encode()).digest()).decode()
    return f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"


@cache
def _style() -> Html:
    return Html((files(__package__) / "style.css").read_text("utf-8"))


def _overview(summary: Summary) -> Html:
    active = sum(bool(summary.by_researcher[id_]) for id_ in summary.scope.researchers)
    figures = [
        ("Outputs counted", f"{summary.total:,}", "outputs"),
        ("Researchers with an output", f"{active:,} of {len(summary.scope.researchers):,}", "researchers"),
        ("Listed, not counted", f"{sum(map(len, summary.uncounted.values())):,}", "gaps"),
        ("Gaps in coverage", f"{len(summary.site_gaps) + len(summary.member_gaps):,}", "gaps"),
    ]
    tiles = (element("a", element("b", figure), " ", label, href=f"#{anchor}") for label, figure, anchor in figures)
    chart = element("div.scrolls", draw_chart(summary.by_year, summary.scope.years))
    return join_html(
        element("nav", *tiles),
        element(
            "div.columns",
            element("section", element("h2", "By type"), tables.type_table(summary)),
            element("section", element("h2", "Over the years"), chart),
        ),
        element("h2", "By researcher", id="researchers"),
        element("p.hint", "An output that colleagues share counts once for each of them, and once in the total."),
        element("div.scrolls", tables.researcher_table(summary)),
    )


def _counted_lists(summary: Summary) -> Iterator[str]:
    parts = {"forthcoming": summary.forthcoming, "retracted": summary.retracted}
    included = " and ".join(f"{count:,} {word}" for word, count in parts.items() if count)
    legend = join_html(
        "Staff authors are in ", element("b", "bold"), ".", included and f" The total includes {included}."
    )
    yield element("h2", "Outputs", id="outputs")
    yield element("p.hint", legend if summary.total else f"No output of {summary.scope.period} is counted.")
    start = 1
    for type_ in tables.list_types(summary):
        items = summary.counted[type_]
        yield _list_heading(tables.TYPE_LABELS[type_].heading, items, tables.type_anchor(type_))
        yield from _list(f'<ol class="references d{len(str(summary.total))}" start="{start}">', items, "</ol>")
        start += len(items)


def _uncounted_lists(summary: Summary) -> Iterator[str]:
    if any(summary.uncounted.values()):
        yield element("h2", "Not counted")
    for standing, section in UNCOUNTED.items():
        if items := summary.uncounted[standing]:
            yield _list_heading(section.heading, items, standing.name.lower())
            yield element("p.hint", section.explanation)
            yield from _list('<ul class="references">', items, "</ul>")


def _list_heading(heading: str, items: Sequence[Item], anchor: str) -> Html:
    return element("h3", heading, " ", element("span.count", f"{len(items):,}"), id=anchor)


def _list(opening: str, items: Sequence[Item], closing: str) -> Iterator[str]:
    yield f"\n{opening}\n"
    for start in range(0, len(items), ITEMS_IN_A_PART):
        yield "".join(f"{item.markup.decode()}\n" for item in items[start : start + ITEMS_IN_A_PART])
    yield f"{closing}\n"


def _gaps(summary: Summary) -> Html:
    parts = [element("ul.caveats", *caveats)] if (caveats := [*_list_caveats(summary)]) else []
    if summary.site_gaps:
        parts += [
            element("h3", "Sites that may leave papers out"),
            tables.gap_table(summary, "Site", summary.site_gaps),
        ]
    if summary.member_gaps:
        table = tables.gap_table(summary, "Person", summary.member_gaps)
        parts += [element("h3", "People in the directory who are not followed"), table]
    nothing = element("p", "No gap is known.")
    return join_html(element("h2", "What is uncertain or uncovered", id="gaps"), *parts or [nothing])


def _list_caveats(summary: Summary) -> Iterator[Html]:
    for standing, section in UNCOUNTED.items():
        if items := summary.uncounted[standing]:
            heading = element("a", section.heading, href=f"#{standing.name.lower()}")
            yield element("li", heading, f": {len(items):,}, listed below and not counted.")
    counts = {
        "Credits that wait to be claimed or rejected": (summary.waiting.total(), "noted under each output"),
        "Credited to nobody": (summary.by_researcher[None].total(), "counted, and noted under each output"),
        "Possibly misread, or no longer on any site": (summary.to_check, "counted, and noted under each output"),
        "Hidden in the folder": (summary.hidden, "neither listed nor counted"),
    }
    yield from (element("li", f"{what}: {count:,}, {where}.") for what, (count, where) in counts.items() if count)
    if idle := [each.name for id_, each in summary.scope.researchers.items() if not summary.by_researcher[id_]]:
        yield element("li", printable_line(f"{pluralize(len(idle), 'researcher')} with no output: {'; '.join(idle)}."))


def _render_output(output: Output) -> Html:
    badges = {
        "Forthcoming": output.citation.status == "to_appear" and output.standing != Standing.UNDATED_FORTHCOMING,
        "Submitted": output.citation.status == "submitted" and output.standing != Standing.SUBMITTED,
        "Retracted": output.citation.is_retracted,
    }
    marks = (join_html(" ", element(f"span.badge.{word.lower()}", word)) for word, holds in badges.items() if holds)
    notes = printable_line(" ".join(_list_notes(output)))
    return element("li", *map(_render_span, output.reference), *marks, element("small", notes) if notes else None)


def _list_notes(output: Output) -> Iterator[str]:
    if output.unmarked:
        yield f"Credited to {'; '.join(output.unmarked)}."
    if output.standing.is_counted and not output.credited:
        yield "Credited to nobody."
    if output.waiting:
        yield f"To be claimed or rejected for {'; '.join(each.researcher.name for each in output.waiting)}."
    yield from output.cautions


def _render_span(span: Span) -> str:
    text = span.text if span.text.isprintable() else printable_line(span.text)
    if span.style == "link":
        return link(text)
    # Isolated, text that runs from right to left does not reorder the names and numbers around it.
    content = text if text.isascii() or not RIGHT_TO_LEFT.search(text) else element("bdi", text)
    return content if span.style == "plain" else element("b" if span.style == "marked" else "i", content)
