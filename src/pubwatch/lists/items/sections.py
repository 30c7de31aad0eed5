"""Picks the sections of a CV that may list publications. The networks read only these, and only these are stored."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from pubwatch.lists.results import Item
from pubwatch.page import Line, Page, Run
from pubwatch.page.conversion.markup import write_block, write_document
from pubwatch.page.conversion.paragraphs import heading_name
from pubwatch.text import words

Content = Literal["publications", "other", "unknown"]

#: A mail address, or a telephone number: "+44 20 7946 0000", "(555) 010-0199", "Tel.: 030 123456".
CONTACT = re.compile(
    r"(?<![\w.+-])[\w.+-]{1,64} ?(?:@|[(\[]at[)\]]) ?[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"
    r"|(?<![\w/])\+ ?\(?\d(?:[-. ()]{0,2}\d){7,14}"
    r"|(?<![\w/.:-])(?:\(\d{3}\) ?|\d{3}[-.])\d{3}[-.]\d{4}(?![\w/-])"
    r"|(?i:\b(?:tel|tél|tele(?:phone|fon|fono)|phone|mobile|cell|fax)\.?:|\btel\.|電話:?|电话:?) ?[+(]?\d(?:[-. ()/]{0,2}\d){6,14}"
)
CONTACT_LINK = re.compile(r"(?i)\s*(?:mailto|tel|sms|callto):|[^/]*@")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
#: A shorter line with a contact detail is left out whole, since the rest is likely an address.
MIN_CITATION_LENGTH = 140
#: These kinds of heading say nothing against publications.
NEUTRAL_KINDS = frozenset({"research", "projects", "progress"})
#: These also name what someone attended, reviewed for or supervised.
WEAK_KINDS = frozenset({"conference", "article", "thesis", "report", "book"})
CV_KINDS = frozenset({"career", "teaching", "awards", "talks", "service"})
#: With more text than this in long paragraphs and no section of a CV, a document is a paper or an essay.
MAX_PROSE, MIN_PROSE_LINE = 2500, 400
#: More lines than this after a section's last publication belong to something else, such as referees.
MAX_LOOSE_LINES = 2


class Section(NamedTuple):
    headings: tuple[int, ...]
    lines: list[int]
    content: Content


def find_sections(page: Page) -> list[Section]:
    """Return the sections that are headed as publications, and those whose heading says nothing."""
    lines, sections = page.lines, [Section((), [], "unknown")]
    for number, line in enumerate(lines):
        if line.heading > 1:
            outer = [n for n in sections[-1].headings if lines[n].heading < line.heading]
            sections.append(Section((*outer, number), [], _content([lines[n].text for n in (*outer, number)])))
        elif not line.heading and not (len(line.text) < MIN_CITATION_LENGTH and CONTACT.search(line.text)):
            sections[-1].lines.append(number)
    if _is_essay(lines, sections):
        return []
    return [
        section
        for section in sections
        if section.lines
        and section.content != "other"
        and (section.content == "publications" or any(YEAR.search(lines[n].text) for n in section.lines))
    ]


def _content(headings: Sequence[str]) -> Content:
    content: Content = "unknown"
    for heading in headings:
        name = heading_name(heading)
        found = words.find_matches("heading", name)
        kinds = words.merge_kinds(found)
        listed, others = kinds & words.LIST_KINDS, kinds - words.LIST_KINDS - NEUTRAL_KINDS
        if listed - WEAK_KINDS and "people" not in others and not (content == "other" and name.isalpha() and others):
            content = "other" if others & {"service", "awards"} and "publications" not in kinds else "publications"
        elif others:
            content = "other"
        elif listed and content == "unknown":
            content = "unknown" if listed == {"conference"} else "publications"
    return content


def _is_essay(lines: Sequence[Line], sections: Sequence[Section]) -> bool:
    if any(words.find_kinds("heading", heading_name(line.text)) & CV_KINDS for line in lines if line.heading > 1):
        return False
    if not any(section.content == "publications" for section in sections):
        return False
    unlisted = (lines[n].text for section in sections if section.content != "publications" for n in section.lines)
    return sum(len(text) for text in unlisted if len(text) > MIN_PROSE_LINE and not YEAR.search(text[-60:])) > MAX_PROSE


def narrow_sections(sections: Iterable[Section], items: Iterable[Item]) -> Iterator[Section]:
    """Yield the sections that these items show to be lists of publications, without what trails their last item."""
    starts = {item.lines[0]: item for item in items if item.lines and not item.dropped}
    for section in sections:
        own = [starts[number] for number in section.lines if number in starts]
        is_headed = section.content == "publications"
        if not own or not (is_headed or 2 * sum(map(_is_complete, own)) > len(own)):
            continue
        first, last = section.lines[0] if is_headed else own[0].lines[0] - 1, own[-1].lines[-1]
        if is_headed and sum(number > last for number in section.lines) <= MAX_LOOSE_LINES:
            last = section.lines[-1]
        yield section._replace(lines=[number for number in section.lines if first <= number <= last])


def _is_complete(item: Item) -> bool:
    citation = item.citation
    is_in_print = citation.pages or citation.doi or citation.arxiv or citation.volume
    return bool(citation.authors and (is_in_print or (citation.venue and citation.year and len(citation.authors) > 1)))


def line_numbers(sections: Iterable[Section]) -> list[int]:
    return sorted({number for section in sections for number in (*section.headings, *section.lines)})


def write_excerpt(page: Page, owner: str | None, numbers: Iterable[int]) -> str:
    """Return an HTML document of the owner's name and these lines, without contact details."""
    blocks = [write_block("h1", [[Run(owner)]])] if owner else []
    for (_, level), lines in groupby((page.lines[n] for n in numbers), lambda line: (line.path, line.heading)):
        blocks.append(write_block(f"h{level}" if level else "p", map(_without_contacts, lines)))
    return write_document(owner or "", blocks, owner or "")


def _without_contacts(line: Line) -> Iterator[Run]:
    """Yield the line's runs with an ellipsis for each contact detail, which may span several runs."""
    text, start = CONTACT.sub(lambda found: "…".ljust(len(found[0]), "\0"), line.text), 0
    for run in line.runs:
        href = None if run.href and CONTACT_LINK.match(run.href) else run.href
        shown = text[start : (start := start + len(run.text))].replace("\0", "")
        yield Run(shown, run.style, href, label=run.label if href else "") if href or not run.label else Run(" …")
