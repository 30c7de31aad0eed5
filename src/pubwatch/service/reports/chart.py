"""A bar chart of the outputs in each year, as inline SVG."""

from collections.abc import Mapping

from pubwatch.formats.explain.markup import Html, element

#: Heights are in pixels and widths in percent, so that the labels keep their size on a narrow screen.
BAR_HEIGHT, LABEL_HEIGHT = 110, 20
BASELINE = LABEL_HEIGHT + BAR_HEIGHT
BAR_SHARE = 0.66
#: A chart with more bars scrolls sideways on a narrow screen.
MAX_NARROW_BARS = 10


def draw_chart(counts: Mapping[int, int], reported: range) -> Html:
    """Draw a labelled bar for each year, darker for the years of the report."""
    slot, highest, shapes = 100 / len(counts), max(counts.values()) or 1, []
    for at, (year, count) in enumerate(counts.items()):
        middle, height = (at + 0.5) * slot, max(round(BAR_HEIGHT * count / highest), bool(count))
        left, top = _percent(middle - slot * BAR_SHARE / 2), BASELINE - height
        bar = element("rect", x=left, y=str(top), width=_percent(slot * BAR_SHARE), height=str(height))
        figure = element("text", f"{count:,}", x=_percent(middle), y=str(top - 6))
        label = element("text", year, x=_percent(middle), y=str(BASELINE + LABEL_HEIGHT - 4))
        shapes.append(element("g.reported" if year in reported else "g", bar, figure, label))
    axis = element("line", x1="0", x2="100%", y1=str(BASELINE), y2=str(BASELINE))
    description = "Outputs by year. " + "; ".join(f"{year}: {count:,}" for year, count in counts.items())
    attributes = {"role": "img", "aria-label": description, "width": "100%", "height": str(BASELINE + LABEL_HEIGHT)}
    return element("svg.wide" if len(counts) > MAX_NARROW_BARS else "svg", *shapes, axis, **attributes)


def _percent(value: float) -> str:
    return f"{value:.2f}%"
