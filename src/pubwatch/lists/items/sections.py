"""Picks the sections of a CV that may list publications. The networks read only these, and only these are stored."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from pubwatch.lists.results import Item
from pubwatch.page import Line, Page, Run
from pubwatch.page.conversion.markup import write_block, write_document
from pubwatch.page.conversion.paragraphs import DATE, heading_name, is_section_name
from pubwatch.text import words

Content = Literal["publications", "other", "unknown"]

#: A mail address, or a telephone number: "+44 20 7946 0000", "(555) 010-0199", "Tel.: 030 123456".
CONTACT = re.compile(
    r"(?<![\w.+-])[\w.+-]{1,64} ?(?:@|[(\[]at[)\]]) ?[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}"
    r"|(?<![\w/])\+ ?\(?\d(?:[-. ()]{0,2}\d){7,14}"
    r"|(?<![\w/.:-])(?:\(\d{3}\) ?|\d{3}[-.])\d{3}[-.]\d{4}(?![\w/-])"
    r"|(?i:\b(?:tel|tél|tele(?:phone|fon|fono)|phone|mobile|cell|fax)\.?:|\btel\.|電話:?|电话:?)"
    r" ?[+(]?\d(?:[-. ()/]{0,2}\d){6,14}"
)
CONTACT_LINK = re.compile(r"(?i)\s*(?:mailto|tel|sms|callto):|[^/]*@")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")
#: A shorter line with a contact detail is left out whole, since the rest is likely an address.
MIN_CITATION_LENGTH = 140
#: These kinds of heading say nothing against publications.
NEUTRAL_KINDS = frozenset({"research", "projects", "progress"})
#: These also name what someone attended, reviewed for or supervised.
WEAK_KINDS = frozenset({"conference", "article", "thesis", "report", "book"})
ACTIVITY_KINDS = frozenset({"people", "service", "talks", "teaching", "awards", "references"})
#: Among publications, "Education" is a topic and "Best Paper Award" is a note on one of them.
TOPIC_KINDS = frozenset({"career", "awards"})
CV_KINDS = frozenset({"career", "teaching", "awards", "talks", "service"})
#: With more text than this in long paragraphs and no section of a CV, a document is a paper or an essay.
MAX_PROSE, MIN_PROSE_LINE = 2500, 400
#: A longer section of theses lists those of students.
MAX_OWN_THESES = 3
#: Without a heading that names publications, fewer items than this are citations on a slide or in a letter.
MIN_UNHEADED_ITEMS = 3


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
    """Return what stands under these headings, of which the first is the outermost."""
    content: Content = "unknown"
    is_activity = False
    for name in map(heading_name, headings):
        kinds = words.find_kinds("heading", name)
        listed, others = kinds & words.LIST_KINDS, kinds - words.LIST_KINDS - NEUTRAL_KINDS
        is_activity |= bool(others & ACTIVITY_KINDS)
        if "publications" in listed or (listed - WEAK_KINDS and not others & ACTIVITY_KINDS):
            content, is_activity = "publications", False
        elif listed and not is_activity:
            is_attended = listed == {"conference"} and " " not in name and content != "publications"
            content = "unknown" if is_attended else "publications"
        elif content == "publications" and (others <= TOPIC_KINDS or not (is_activity or is_section_name(name))):
            is_activity = False
        elif others:
            content = "other"
    return content


def _is_essay(lines: Sequence[Line], sections: Sequence[Section]) -> bool:
    if any(words.find_kinds("heading", heading_name(line.text)) & CV_KINDS for line in lines if line.heading > 1):
        return False
    unlisted = (lines[n].text for section in sections if section.content != "publications" for n in section.lines)
    return sum(len(text) for text in unlisted if len(text) > MIN_PROSE_LINE and _is_prose(text)) > MAX_PROSE


def _is_prose(text: str) -> bool:
    parts = text.split()
    return sum(map(str.islower, parts)) > 0.7 * len(parts)


def narrow_sections(page: Page, sections: Iterable[Section], items: Iterable[Item]) -> list[Section]:
    """Return the sections that these items show to be lists of publications, without the text around the list."""
    starts = {item.lines[0]: item for item in items if item.lines and not item.dropped}
    kept, is_list = [], False
    for section in sections:
        own = [starts[number] for number in section.lines if number in starts]
        is_headed = section.content == "publications"
        if not own or not (is_headed or 2 * sum(map(_is_complete, own)) > len(own)):
            continue
        if len(own) > MAX_OWN_THESES and is_headed and _lists_only_theses(page.lines[section.headings[-1]]):
            continue
        first, last = own[0].lines[0], own[-1].lines[-1]
        dates = [n for n in section.lines if n < first and DATE.fullmatch(page.lines[n].text)]
        kept.append(section._replace(lines=dates[-1:] + [n for n in section.lines if first <= n <= last]))
        is_list |= is_headed or len(own) >= MIN_UNHEADED_ITEMS
    return kept if is_list else []


def _lists_only_theses(heading: Line) -> bool:
    return words.find_kinds("heading", heading_name(heading.text)) == {"thesis"}


def _is_complete(item: Item) -> bool:
    citation = item.citation
    if citation.pages or citation.doi or citation.arxiv or citation.volume:
        return True
    is_placed = citation.venue and citation.year and citation.authors
    return bool(is_placed and (len(citation.authors) > 1 or citation.type in ("article", "chapter", "book")))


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
