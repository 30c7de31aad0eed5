"""Gather a report's figures and lists, in one pass over its outputs."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Count

from pubwatch.formats.apa import plain_text
from pubwatch.service.reports import coverage
from pubwatch.service.reports.outputs import Output, Standing, iter_outputs
from pubwatch.service.reports.scope import Scope
from pubwatch.text.search import fold

MIN_CHART_YEARS, MAX_CHART_YEARS = 10, 20
SORT_KEY_LENGTH = 80


class Item(NamedTuple):
    """What is kept of an output until the lists are sorted: a few hundred bytes."""

    sort_key: str
    #: In UTF-8, since one dash would double the size of a string.
    markup: bytes


@dataclass(slots=True)
class Summary:
    scope: Scope
    #: The counted outputs by type, which is "" if unknown.
    counted: defaultdict[str, list[Item]] = field(default_factory=lambda: defaultdict(list))
    uncounted: defaultdict[Standing, list[Item]] = field(default_factory=lambda: defaultdict(list))
    #: The number of counted outputs of each type, by researcher's id. None stands for nobody.
    by_researcher: defaultdict[int | None, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    #: The number of outputs that wait for a claim, by researcher's id.
    waiting: Counter[int] = field(default_factory=Counter)
    #: The number of counted outputs that are forthcoming, retracted, or come with a caution.
    forthcoming: int = 0
    retracted: int = 0
    to_check: int = 0
    hidden: int = 0
    by_year: dict[int, int] = field(default_factory=dict)
    site_gaps: list[coverage.Gap] = field(default_factory=list)
    member_gaps: list[coverage.Gap] = field(default_factory=list)
    #: Where the papers of a researcher with a gap or no site come from instead, by their id.
    other_sources: dict[int, str] = field(default_factory=dict)

    @property
    def total(self) -> int:
        return sum(map(len, self.counted.values()))


def summarize(scope: Scope, render: Callable[[Output], str]) -> Summary:
    summary = Summary(scope, site_gaps=coverage.find_site_gaps(scope), member_gaps=coverage.find_member_gaps(scope))
    summary.other_sources = coverage.find_other_sources(scope, [*summary.site_gaps, *summary.member_gaps])
    summary.by_year = _count_by_year(scope)
    summary.hidden = scope.own_entries().filter(scope.in_years(), is_hidden=True).count()
    for output in iter_outputs(scope):
        sort_key = fold(plain_text(output.reference)[:SORT_KEY_LENGTH])
        _add(summary, output, Item(sort_key, render(output).encode(errors="replace")))
    for items in (*summary.counted.values(), *summary.uncounted.values()):
        items.sort()
    return summary


def _add(summary: Summary, output: Output, item: Item) -> None:
    if output.standing != Standing.DOUBTFUL:
        summary.waiting.update(each.researcher_id for each in output.waiting)
    if not output.standing.is_counted:
        summary.uncounted[output.standing].append(item)
        return
    type_ = output.citation.type or ""
    summary.counted[type_].append(item)
    people: list[int | None] = [each.researcher_id for each in output.credited]
    for person in people or [None]:
        summary.by_researcher[person][type_] += 1
    summary.forthcoming += output.standing == Standing.FORTHCOMING
    summary.retracted += output.citation.is_retracted
    summary.to_check += bool(output.cautions)


def _count_by_year(scope: Scope) -> dict[int, int]:
    """Count by the report's own rules, for its years and those that lead up to them."""
    rows = scope.own_entries().filter(is_hidden=False, is_doubtful=False).exclude(status="submitted")
    counts = {year: count for year, count in rows.values_list("year").annotate(Count("id")) if year}
    reported = [year for year in counts if year in scope.years]
    last = min(scope.years[-1], max(scope.years[0], scope.today.year, *reported))
    first = max(min([last - MIN_CHART_YEARS + 1, *reported]), last - MAX_CHART_YEARS + 1, 0)
    return {year: counts.get(year, 0) for year in range(first, last + 1)}
