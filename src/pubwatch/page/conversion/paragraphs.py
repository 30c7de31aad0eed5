"""The paragraphs that the PDF and Word readers give, and the tests on their text that both use."""

import re
from dataclasses import dataclass, field

from pubwatch.page.lines import Run, Style
from pubwatch.text import words

BULLETS = "•◦▪▫■□●○‣∙·⋄◆◇♦►▶▷➢➤✓❖⋆★"
#: What opens an item: "•", "12.", "12)", "[12]", "[J3]", "(4)", "C2.".
MARKER = re.compile(rf"[{BULLETS}]|(?:[-–—*∗]|\[[A-Za-z]{{0,3}}[-. ]?\d{{1,3}}\]|\(?[A-Z]{{0,2}}\d{{1,3}}[.)])(?=\s|$)")
#: "2019", "May 2019", "2019–21", "09/2019 - present".
DATE = re.compile(
    r"\(?(?:[^\W\d]{3,9}\.?,? |\d\d?[./])?(?:19|20)\d\d(?:[./]\d\d?|年)?"
    r"(?: ?[-–—] ?(?:[^\W\d]{3,9}\.? ?|\d\d?[./])?(?:\d\d|\d{4})?(?:[./]\d\d?)?)?[).:]?"
)
MAX_HEADING_LENGTH = 80
#: Keywords make up at least this share of a section's name.
MIN_KEYWORD_SHARE = 0.4


@dataclass(slots=True)
class Paragraph:
    """Each line ends where the author broke it."""

    lines: list[list[Run]]
    size: float
    #: It stands to the left of the next paragraph.
    is_margin: bool = False
    #: A date that stands to its right.
    date: list[Run] = field(default_factory=list)
    #: The level of its style, if that is one of Word's headings.
    level: int = 0


def text_of(runs: list[Run]) -> str:
    return "".join([run.text for run in runs]).strip()


def join_runs(first: list[Run], second: list[Run]) -> list[Run]:
    """Return both with a space before the second."""
    return [*first, second[0]._replace(text=" " + second[0].text), *second[1:]]


def heading_name(text: str) -> str:
    """Return a heading without its remark: "Papers" for "Papers (* equal contribution)"."""
    return re.split(r"(?<=\w\w) ?[(（\[*†]", text[: 3 * MAX_HEADING_LENGTH], maxsplit=1)[0].strip(" :：")


def is_section_name(text: str, *, is_styled: bool = False) -> bool:
    """Return whether the text is worded like a heading. Only a styled one may start in lower case."""
    name = heading_name(text)
    if not 0 < len(name) <= MAX_HEADING_LENGTH or (name[0].islower() and not is_styled) or name[-1] in ".,":
        return False
    return sum(end - start for start, end, _ in words.find_matches("heading", name)) >= MIN_KEYWORD_SHARE * len(name)


def look_of(runs: list[Run]) -> int:
    """Return the styles that a line has throughout, up to a remark. Any capitals count as `Style.SMALL`."""
    name, look = heading_name(text_of(runs)), Style.BOLD | Style.ITALIC | Style.UNDERLINE | Style.SMALL
    remaining = len(name)
    for run in runs:
        if remaining > 0 and any(map(str.isalpha, run.text)):
            look &= run.style
        remaining -= len(run.text)
    return look | Style.SMALL if name.isupper() else look
