"""Plot recall against pages kept, as an SVG image with a panel for each model."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from math import ceil, dist, floor, inf
from textwrap import shorten

from pubwatch.discovery.calibration.recall import Setting

BASELINE = "spm"
COLUMNS, HEADER_HEIGHT = 4, 76
#: The size of a panel, and the position and size of its plot area.
WIDTH, HEIGHT, LEFT, TOP, X_SIZE, Y_SIZE = 290, 240, 50, 30, 220, 165
MIN_LABEL_DISTANCE = 15
STYLE = (
    "text{font:11px sans-serif;fill:#444} .title{font-size:16px} .title,.name{font-weight:bold;fill:#111}"
    " path{fill:none} .grid{stroke:#e4e4e4} .baseline{stroke:#aaa} .curve{stroke:#1764ab;stroke-width:1.6}"
    " .interval{stroke:#1764ab;stroke-width:3;opacity:.3} .wanted{stroke:#b3261e;stroke-dasharray:4 3}"
    " circle{fill:#1764ab} .chosen{fill:none;stroke:#d97700;stroke-width:2.5}"
)


def plot(settings: Sequence[Setting], chosen: Setting | None, wanted: float, confidence: float) -> str:
    curves = {model: list(curve) for model, curve in groupby(settings, key=lambda setting: setting.model)}
    # Show only high recalls, but always include the wanted recall and the best interval.
    lowest = min(0.8, wanted, max(setting.recall_low for setting in settings))
    panel = _Panel(floor(lowest * 5) / 5, wanted, curves[BASELINE], chosen)
    width, height = COLUMNS * WIDTH + 10, HEADER_HEIGHT + ceil(len(curves) / COLUMNS) * HEIGHT
    legend = (
        f"Numbers are thresholds, bars are exact {confidence * 100:g}% intervals, and grey is {BASELINE}. "
        f"The dashed line is the wanted recall, {wanted * 100:g}%. "
        + ("The ring marks the cheapest setting that assures it." if chosen else "No setting assures it.")
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img">',
        f'<title>Recall against pages kept</title><style>{STYLE}</style><rect width="100%" height="100%" fill="#fff"/>',
        _text(LEFT, 32, "Recall (up) against the share of the crawl that is kept (across)", kind="title"),
        _text(LEFT, 54, legend),
    ]
    for index, curve in enumerate(curves.values()):
        row, column = divmod(index, COLUMNS)
        parts += [f'<g transform="translate({column * WIDTH + LEFT} {HEADER_HEIGHT + row * HEIGHT + TOP})">']
        parts += [*panel.axes(), *panel.draw(curve), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


class _Panel:
    def __init__(self, lowest: float, wanted: float, baseline: Sequence[Setting], chosen: Setting | None) -> None:
        self.lowest, self.wanted, self.baseline, self.chosen = lowest, wanted, baseline, chosen

    def axes(self) -> Iterator[str]:
        for step in range(5):
            x, recall = X_SIZE * step / 4, self.lowest + (1 - self.lowest) * step / 4
            yield f'<path class="grid" d="M{x} 0V{Y_SIZE}M0 {self._y(recall)}H{X_SIZE}"/>'
            yield _text(x, Y_SIZE + 16, f"{step / 4:.0%}", "middle")
            yield _text(-8, self._y(recall) + 4, f"{recall:.0%}", "end")
        yield f'<path class="wanted" d="M0 {self._y(self.wanted)}H{X_SIZE}"/>'

    def draw(self, curve: Sequence[Setting]) -> Iterator[str]:
        yield _text(0, -20, shorten(curve[0].model.replace("+", " + "), 40, placeholder="…"), kind="name")
        # A nested <svg> clips the curves.
        yield f'<svg width="{X_SIZE + 5}" height="{Y_SIZE + 5}" y="-5" viewBox="0 -5 {X_SIZE + 5} {Y_SIZE + 5}">'
        for kind, settings in ("baseline", self.baseline), ("curve", curve):
            points = (f"{_x(setting)} {self._y(setting.recall)}" for setting in settings)
            yield f'<path class="{kind}" d="M{"L".join(points)}"/>'
        yield "</svg>"
        labelled = (inf, inf)
        for setting in curve:
            if setting.recall >= self.lowest:
                x, y = _x(setting), self._y(setting.recall)
                yield from self._mark(setting, x, y)
                if dist(labelled, (x, y)) >= MIN_LABEL_DISTANCE:
                    labelled = x, y
                    yield _text(x - 4, y - 5, f"{setting.threshold:g}", "end")

    def _mark(self, setting: Setting, x: float, y: float) -> Iterator[str]:
        low, high = self._y(max(setting.recall_low, self.lowest)), self._y(setting.recall_high)
        tooltip = (
            f"{setting.model} at {setting.threshold:g}: recall {setting.recall:.1%}, {setting.pages_kept:.1%} kept"
        )
        yield f'<path class="interval" d="M{x} {low}V{high}"/>'
        yield f'<circle cx="{x}" cy="{y}" r="2.8"><title>{escape(tooltip)}</title></circle>'
        if setting is self.chosen:
            yield f'<circle class="chosen" cx="{x}" cy="{y}" r="7"/>'

    def _y(self, recall: float) -> float:
        return round(Y_SIZE * (1 - recall) / (1 - self.lowest), 1)


def _x(setting: Setting) -> float:
    return round(X_SIZE * setting.pages_kept, 1)


def _text(x: float, y: float, words: str, anchor: str = "start", kind: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" class="{kind}">{escape(words)}</text>'
