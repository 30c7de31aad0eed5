"""Finds the owner's name and the headings among a document's paragraphs, and writes all as HTML."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from pubwatch.page.conversion.markup import write_block, write_document
from pubwatch.page.conversion.paragraphs import (
    BULLETS,
    DATE,
    MAX_HEADING_LENGTH,
    Paragraph,
    heading_name,
    is_section_name,
    look_of,
    text_of,
)
from pubwatch.page.lines import Run, Style
from pubwatch.text import words

#: The owner's name is looked for in this many paragraphs at the start.
TOP_PARAGRAPHS = 12
#: With this many headings in plain text, a line that is only partly worded like one is a heading too.
MIN_PLAIN_HEADINGS = 3
#: A line of these kinds that recurs is a note under a paper, such as "Media coverage".
LABEL_KINDS = frozenset({"awards", "media", "software"})
NAME_END = re.compile(r"[,|(•·:]| [-–—] | \S*[@\d]")
LINKING_WORD = re.compile(r"^[a-z]{2,3} ")  # "of", "von", "de"
AUTHOR_MARK = re.compile(r" ?[A-Z](?:,[A-Z])*")
LETTER_SPACED = re.compile(r"(?:\w ){4,}\w")  # "P A P E R S"


class Look(NamedTuple):
    """How a heading is set. The greater look is the higher heading."""

    level: int
    size: int
    is_margin: bool
    is_capitals: bool
    is_bold: bool
    style: int


def write_paragraphs(paragraphs: list[Paragraph]) -> str:
    sizes: Counter[int] = Counter()
    for paragraph in paragraphs:
        sizes[round(paragraph.size)] += sum(len(run.text) for line in paragraph.lines for run in line)
    body_size = sizes.most_common(1)[0][0]
    name, named = _find_name(paragraphs, body_size)
    levels = _heading_levels(paragraphs, named, body_size)
    blocks = []
    for number, paragraph in enumerate(paragraphs):
        lines = [*paragraph.lines, paragraph.date]
        if number == named:
            blocks.append(write_block("h1", [[Run(name)]]))
            rest = re.sub(re.escape(name), "", text_of(lines[0]), flags=re.IGNORECASE).strip()
            if is_section_name(rest) and "publications" in words.find_kinds("heading", rest):
                blocks.append(write_block("h2", [lines.pop(0)]))
            blocks.append(write_block("p", filter(None, lines if rest else lines[1:])))
        elif number in levels:
            blocks += [write_block(f"h{levels[number]}", [[Run(text_of(lines[0]))]])]
            blocks += [write_block("p", lines[1:])] if any(lines[1:]) else []
        else:
            first = lines[0][0]
            lines[0] = [first._replace(text=first.text.lstrip(BULLETS)), *lines[0][1:]]
            blocks.append(write_block("p", map(_without_author_marks, filter(None, lines))))
    # The top line of a paper or of slides is a title, so only a CV or a list has its author there.
    kinds = {kind for n in levels for kind in words.find_kinds("heading", text_of(paragraphs[n].lines[0]))}
    return write_document(name, blocks, name if kinds & {"career", "publications"} else "")


def _without_author_marks(line: list[Run]) -> Iterator[Run]:
    """Leave out a raised capital after a word, which marks an author as a student, say."""
    before, is_after_mark = "", False
    for run in line:
        if run.style & Style.RAISED and AUTHOR_MARK.fullmatch(run.text) and before[-3:].isalpha():
            is_after_mark = True
            continue
        yield run._replace(text=run.text[1:]) if is_after_mark and run.text.startswith((" ,", " .")) else run
        before, is_after_mark = run.text, False


def _find_name(paragraphs: list[Paragraph], body_size: int) -> tuple[str, int]:
    """Return the largest short line at the top that is more than "Curriculum Vitae", and its paragraph's number."""
    candidates = []
    for number, paragraph in enumerate(paragraphs[:TOP_PARAGRAPHS]):
        text = text_of(paragraph.lines[0])[:200]
        if words.find_kinds("heading", text) - {"research", "publications", "contact"} and is_section_name(text):
            break
        for start, end, kinds in words.find_matches("heading", text):
            if kinds & {"research", "publications", "contact"}:
                text = text[:start] + "|" * (end - start) + text[end:]
        line = paragraph.lines[0]
        lead = text_of(list(next(groupby(line, lambda run: run.style))[1]))
        if _may_be_name(lead):  # a post may follow the name in another style
            text = f"{text[: len(lead)]}|{text[len(lead) :]}"
        parts = (LINKING_WORD.sub("", part.strip()) for part in NAME_END.split(text))
        stands_out = number < 3 or paragraph.size > 1.15 * body_size
        if stands_out and (name := next(filter(_may_be_name, parts), None)):
            candidates.append((paragraph.size, -number, name.title() if name.isupper() else name))
    _, minus_number, name = max(candidates, default=(0, 1, ""))
    return name, -minus_number


def _may_be_name(text: str) -> bool:
    if text >= words.UNSPACED:
        return 2 <= len(text) <= 6
    if not 2 <= len(parts := text.split()) <= 5 or words.find_kinds("owner", text) & {"site", "other"}:
        return False
    return text[0].isupper() and parts[-1][0].isupper() and not any(map(str.isdigit, text))


def _heading_levels(paragraphs: list[Paragraph], named: int, body_size: int) -> dict[int, int]:
    """Return the level, from 2 to 6, of each paragraph that starts with a heading.

    Lines that are worded like a section's name show how this document sets its headings. Others that are set so are
    headings too.
    """
    repeats = Counter(heading_name(text_of(paragraph.lines[0])) for paragraph in paragraphs)
    alike: defaultdict[Look, list[tuple[int, bool]]] = defaultdict(list)
    for number, paragraph in enumerate(paragraphs):
        text = text_of(paragraph.lines[0])
        if LETTER_SPACED.fullmatch(text) and is_section_name(text := text.replace(" ", "")):
            paragraph.lines[0] = [paragraph.lines[0][0]._replace(text=text)]
        name = heading_name(text)
        is_short = 1 < len(name) <= MAX_HEADING_LENGTH and any(map(str.isalpha, name)) and not DATE.fullmatch(name)
        if repeats[name] > 1 and paragraph.size <= body_size + 0.5 and words.find_kinds("heading", name) & LABEL_KINDS:
            continue
        if is_short and number != named and not paragraph.date and name[0] not in BULLETS:
            style, size = look_of(paragraph.lines[0]), round(paragraph.size)
            level = -(paragraph.level or 9)
            look = Look(level, size, paragraph.is_margin, bool(style & Style.SMALL), bool(style & Style.BOLD), style)
            alike[look].append((number, is_section_name(text, is_styled=look.is_bold or size > 1.08 * body_size)))
    headings: dict[Look, list[int]] = {}
    for look, found in alike.items():
        worded = [number for number, is_worded in found if is_worded]
        is_large = look.size > 1.08 * body_size or look.level > -9
        is_styled = look.style or look.is_margin
        if (is_large and 5 * len(worded) >= len(found)) or (is_styled and 2 * len(worded) >= len(found) > 1):
            headings[look] = [n for n, is_worded in found if is_worded or not _is_entry(paragraphs[n])]
        elif chosen := [n for n in worded if is_large or is_styled or _is_plain_heading(paragraphs[n])]:
            alone = [n for n in worded if len(paragraphs[n].lines) == 1 and len(chosen) >= MIN_PLAIN_HEADINGS]
            headings[look] = chosen + alone
    ranked = enumerate(sorted(headings, reverse=True), 2)
    return {number: min(level, 6) for level, look in ranked for number in headings[look]}


def _is_entry(paragraph: Paragraph) -> bool:
    """Return whether it is too long for a heading without keywords, as in "WHO (2020). Tides and health, ..."."""
    return len(text_of(paragraph.lines[0])) > MAX_HEADING_LENGTH


def _is_plain_heading(paragraph: Paragraph) -> bool:
    name = heading_name(text_of(paragraph.lines[0]))
    covered = sum(end - start for start, end, _ in words.find_matches("heading", name))
    return covered >= 0.7 * len(name) and not paragraph.lines[0][0].href
