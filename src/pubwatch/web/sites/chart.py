"""The geometry of a chart of papers by year. Widths are percentages, so that its text keeps its size on a phone."""

import math
from collections.abc import Mapping
from typing import NamedTuple

MAX_YEARS, MIN_SLOTS = 40, 8
MAX_YEAR_LABELS, MAX_COUNT_LABELS = 8, 20
#: In pixels from the top.
BASELINE, MAX_BAR_HEIGHT = 120, 100
BAR_SHARE = 0.72


class Bar(NamedTuple):
    year: int
    papers: int
    x: str
    middle: str
    y: int
    height: int
    shows_year: bool
    shows_papers: bool


class Chart(NamedTuple):
    bars: list[Bar]
    bar_width: str
    #: The numbers of papers that the chart leaves out.
    earlier: int
    undated: int


def build_chart(counts: Mapping[int | None, int]) -> Chart | None:
    dated = {year: papers for year, papers in counts.items() if year}
    if not dated:
        return None
    last = max(dated)
    shown = {year: papers for year, papers in dated.items() if year > last - MAX_YEARS}
    years, peak = range(min(shown), last + 1), max(shown.values())
    slot, step = 100 / max(len(years), MIN_SLOTS), math.ceil(len(years) / MAX_YEAR_LABELS)
    bars = []
    for place, year in enumerate(years):
        papers, middle = shown.get(year, 0), slot * (place + 0.5)
        height, left = math.ceil(MAX_BAR_HEIGHT * papers / peak), middle - slot * BAR_SHARE / 2
        labels = (last - year) % step == 0, len(years) <= MAX_COUNT_LABELS or papers == peak
        bars.append(Bar(year, papers, f"{left:.2f}%", f"{middle:.2f}%", BASELINE - height, height, *labels))
    earlier = sum(dated.values()) - sum(shown.values())
    return Chart(bars, f"{slot * BAR_SHARE:.2f}%", earlier, sum(counts.values()) - sum(dated.values()))
