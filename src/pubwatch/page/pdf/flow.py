"""Joins the rows of a PDF file into paragraphs, by their gaps, indents and numbers."""

import re
from collections import Counter
from itertools import pairwise

from pubwatch.page.conversion.paragraphs import DATE, MARKER, Paragraph, is_section_name, join_runs
from pubwatch.page.lines import Run, Style
from pubwatch.page.pdf.glyphs import Fragment
from pubwatch.page.pdf.hyphens import Hyphens
from pubwatch.page.pdf.rows import Row

#: A gap of this many times the usual one starts a paragraph.
PARAGRAPH_GAP, LOOSE_GAP = 1.13, 1.45
#: Edges this close, in points, are aligned.
ALIGNED = 2
#: An address that goes on in the next line: "https://doi.", "https://example.org/".
OPEN_ADDRESS = re.compile(r"(?:https?:|www\.|\b10\.\d{4,5}/)\S*$")
OPEN_END = re.compile(r"(?:[-–&:]|\b(?:and|of|the|in|for|on|to|a|with))$")


def find_paragraphs(rows: list[Row], hyphens: Hyphens) -> list[Paragraph]:
    leading, edges = _usual_leading(rows), _right_edges(rows)
    paragraphs: list[Paragraph] = []
    first = previous = rows[0]
    indent: float | None = None  # of the paragraph's lines after the first
    for number, row in enumerate(rows):
        body, marker = row.body, _marker(row)
        is_wrapped = bool(number) and _is_wrapped(previous, row, edges[number - 1])
        following = rows[number + 1] if number + 1 < len(rows) else row
        if marker and not row.margin and is_wrapped and _is_under_text(first, row) and marker[0].isalnum():
            marker = None  # a number that happens to start a line
        is_new = not number or bool(marker or row.margin) or _looks_differ(previous, row, is_wrapped)
        if is_new or _starts_paragraph(first, previous, row, following, indent, leading, is_wrapped):
            runs = body.runs
            if ((margin := row.margin) and (DATE.fullmatch(margin.text) or is_section_name(margin.text))) or (
                margin and not marker and margin.text[0].isupper() and body.left - margin.right > 1.5 * body.size
            ):
                paragraphs.append(Paragraph([margin.runs], margin.size, is_margin=True))
            elif margin:
                runs = join_runs(margin.runs, runs)
            paragraphs.append(Paragraph([runs], body.size))
            first, indent = row, None
        else:
            lines, indent = paragraphs[-1].lines, body.left
            if is_wrapped:
                _continue_line(lines[-1], body.runs, hyphens)
            else:
                lines.append(body.runs)
        if row.date:
            paragraphs[-1].date = row.date.runs
        previous = row
    return paragraphs


def _stands_apart(margin: Fragment, body: Fragment) -> bool:
    """Return whether the margin has a date, a heading or a label, not a number or the start of the text."""
    text = margin.text
    is_label = text[0].isupper() and body.left - margin.right > 1.5 * body.size and not MARKER.match(text)
    return bool(is_label or DATE.fullmatch(text) or is_section_name(text, is_styled=True))


def _marker(row: Row) -> str | None:
    found = MARKER.match((row.margin or row.body).text)
    return found[0] if found else None


def _is_under_text(first: Row, row: Row) -> bool:
    """Return whether the row starts below the text of a numbered paragraph, not below its number."""
    start = first.body.left if first.margin else first.body.second_left
    return not _marker(first) or row.body.left > start - ALIGNED


def _looks_differ(previous: Row, row: Row, is_wrapped: bool) -> bool:
    if abs(previous.body.size - row.body.size) > 0.16 * row.body.size:
        return not is_wrapped or _is_heading(previous) or _is_heading(row)
    return not is_wrapped and (_is_heading(previous) or _is_heading(row))


def _is_heading(row: Row) -> bool:
    is_styled = row.body.runs[0].style & (Style.BOLD | Style.SMALL) or row.body.runs[0].text.isupper()
    return bool(is_styled) and is_section_name(row.body.text, is_styled=True)


def _starts_paragraph(
    first: Row, previous: Row, row: Row, following: Row, indent: float | None, leading: float, is_wrapped: bool
) -> bool:
    body, drop = row.body, previous.body.y - row.body.y
    is_same_column = row.page == previous.page and drop > 0
    # Line spacing varies within a document, so a wider gap is allowed where the text plainly goes on.
    is_open = is_wrapped and (previous.body.text[-1] == "," or OPEN_END.search(previous.body.text[-6:]))
    is_open = is_open or (is_wrapped and (body.text[0].islower() or previous.body.text[-1].islower()))
    goes_on = is_open or (_marker(first) and _is_under_text(first, row))
    gap = LOOSE_GAP if goes_on else PARAGRAPH_GAP
    if is_same_column and drop > gap * leading * max(body.size, previous.body.size):
        return True
    if is_wrapped and _is_heading(row) and previous.body.text.endswith(".") and body.left < first.body.left + ALIGNED:
        return True
    if not is_same_column and row.page == previous.page:
        return not (is_wrapped and not previous.body.text.endswith("."))
    if indent is not None and body.left < indent - ALIGNED and body.left < first.body.left + ALIGNED:
        return True  # a hanging indent ends
    if body.left < first.body.left - ALIGNED and (first.margin or not is_wrapped):
        return True
    if body.left > first.body.left + ALIGNED or _marker(first):
        return False
    if not is_same_column:
        return not is_wrapped or previous.body.text.endswith(".")
    hangs = 0 < following.body.left - body.left - ALIGNED < 4 * body.size and not _marker(following)
    return hangs and not following.margin and (not is_wrapped or previous.body.text.endswith("."))


def _is_wrapped(previous: Row, row: Row, edge: float) -> bool:
    """Return whether the row goes on with the line before, as when its first word would not have fitted there."""
    before, body = previous.body, row.body
    if previous.date:
        edge = min(edge, previous.date.left - 2 * before.size)
    if before.right + (body.first_right - body.left) + 0.6 * body.size > edge:
        return True
    is_long = before.right - before.left > 0.6 * (edge - before.left)
    text = before.text
    is_same_style = before.runs[-1].style == body.runs[0].style
    return is_long and bool(
        OPEN_END.search(text[-6:]) or (is_same_style and text[-1].isalpha() and body.text[0].islower())
    )


def _continue_line(line: list[Run], runs: list[Run], hyphens: Hyphens) -> None:
    last, text = line[-1], runs[0].text
    before = "".join([run.text for run in line[-3:]])[-200:]
    is_address = OPEN_ADDRESS.search(before) and (
        before[-1] in "/-_:="
        or (last.href and last.href == runs[0].href)
        or (before[-1] == "." and not text[0].isupper())
    )
    if is_address or (before[-1] >= "\u2e80" and "\u2e80" <= text[0] < "\uac00"):
        line += runs
    elif before[-1] in "-–—" and before[-2:-1].strip():
        if last.text.endswith("-") and hyphens.is_soft(before, text):
            line[-1] = last._replace(text=last.text[:-1])
        line += runs
    else:
        line += join_runs([], runs)


def _usual_leading(rows: list[Row]) -> float:
    """Return the distance between the lines of a paragraph, in font sizes: the least that is common."""
    steps = Counter(
        round(step, 2)
        for above, below in pairwise(rows)
        if 0.9 < (step := (above.body.y - below.body.y) / max(below.body.size, above.body.size)) < 2.5
        and above.body.right - above.body.left > 15 * above.body.size
        and not (below.margin or above.body.text.endswith((".", ")", "]")) or MARKER.match(below.body.text))
    )
    most = max(steps.values(), default=0)
    return min((step for step, count in steps.items() if count >= max(2, 0.4 * most)), default=1.2)


def _right_edges(rows: list[Row]) -> list[float]:
    """Return for each row where the lines of its column end."""
    columns: list[list[Row]] = []
    for number, row in enumerate(rows):
        above = rows[number - 1]
        if not number or row.page != above.page or row.body.y > above.body.y + 3 * row.body.size:
            columns.append([])
        columns[-1].append(row)
    ends = Counter(round(row.body.right) for row in rows)
    edges, common = [], max(5, len(rows) // 30)
    for column in columns:
        rights = sorted(row.body.right for row in column)
        edge = rights[-1 - len(rights) // 15]  # a few lines may stick out
        # In justified text many lines end at one place, which may be left of the column's edge.
        edges += [row.body.right if _is_justified(row, ends, common, edge) else edge for row in column]
    return edges


def _is_justified(row: Row, ends: Counter[int], common: int, edge: float) -> bool:
    body = row.body
    return ends[round(body.right)] >= common and body.right - body.left > 0.7 * (edge - body.left)
