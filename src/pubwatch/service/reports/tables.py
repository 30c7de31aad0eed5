"""The tables of the HTML report."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pubwatch.formats.explain.markup import Html, element, join_html, link
from pubwatch.service.display_text import printable_line
from pubwatch.service.reports.coverage import Gap
from pubwatch.service.reports.summary import Summary


class TypeLabel(NamedTuple):
    heading: str
    column: str


#: In the order of the report.
TYPE_LABELS = {
    "article": TypeLabel("Journal articles", "Articles"),
    "conference": TypeLabel("Conference papers", "Conf."),
    "book": TypeLabel("Books", "Books"),
    "chapter": TypeLabel("Book chapters", "Chapters"),
    "thesis": TypeLabel("Theses", "Theses"),
    "report": TypeLabel("Reports", "Reports"),
    "preprint": TypeLabel("Preprints", "Preprints"),
    "": TypeLabel("Other outputs", "Other"),
}


def list_types(summary: Summary) -> list[str]:
    return [type_ for type_ in TYPE_LABELS if summary.counted.get(type_)]


def type_anchor(type_: str) -> str:
    return f"type-{type_ or 'other'}"


def type_table(summary: Summary) -> Html:
    rows = [
        _row(element("a", TYPE_LABELS[type_].heading, href=f"#{type_anchor(type_)}"), [len(summary.counted[type_])])
        for type_ in list_types(summary)
    ]
    return _table("types", ["Type", "Outputs"], [*rows, _row("Total", [summary.total], "tr.total")])


def researcher_table(summary: Summary) -> Html:
    types, remarks = list_types(summary), _list_remarks(summary)

    def figures(counts: Counter[str]) -> list[int]:
        return [counts.total(), *(counts[type_] for type_ in types)]

    rows = [
        _row(join_html(_name(each.name), remarks.get(id_)), figures(summary.by_researcher[id_]))
        for id_, each in summary.scope.researchers.items()
    ]
    if nobody := summary.by_researcher[None]:
        rows.append(_row(element("i", "Credited to nobody"), figures(nobody)))
    everything = Counter({type_: len(summary.counted[type_]) for type_ in types})
    rows.append(_row("Total, each output once", figures(everything), "tr.total"))
    return _table("researchers", ["Researcher", "Total", *(TYPE_LABELS[type_].column for type_ in types)], rows)


def gap_table(summary: Summary, heading: str, gaps: Sequence[Gap]) -> Html:
    rows = []
    for gap in gaps:
        address = element("small", link(printable_line(gap.url)))
        name = element("th", _name(gap.name) if gap.name != gap.url else None, address, scope="row")
        source = summary.other_sources.get(gap.person or 0)
        reason = element(
            "td", printable_line(f"{gap.reason} Their papers are found on {source}." if source else gap.reason)
        )
        rows.append(element("tr", name, element("td", gap.state), reason))
    return _table("gaps", [heading, "State", "Why"], rows)


def _list_remarks(summary: Summary) -> dict[int, Html]:
    """Return what qualifies each researcher's figures, by their id."""
    states = {gap.person: gap.state for gap in summary.member_gaps}
    states |= {gap.person: f"site: {gap.state}" for gap in summary.site_gaps}
    remarks = {}
    for id_ in summary.scope.researchers:
        waiting, source = summary.waiting[id_], summary.other_sources.get(id_)
        parts = [
            states.get(id_),
            source and f"papers from {source}",
            f"{waiting:,} to claim or reject" if waiting else None,
        ]
        if any(parts):
            remarks[id_] = element("small", printable_line("; ".join(filter(None, parts))))
    return remarks


def _name(name: str) -> Html:
    return element("bdi", printable_line(name))


def _row(label: str, figures: Iterable[int], tag: str = "tr") -> Html:
    cells = (element("td" if figure else "td.zero", f"{figure:,}") for figure in figures)
    return element(tag, element("th", label, scope="row"), *cells)


def _table(kind: str, columns: Iterable[str], rows: Iterable[Html]) -> Html:
    head = element("thead", element("tr", *(element("th", column, scope="col") for column in columns)))
    return element(f"table.{kind}", head, element("tbody", *rows))
