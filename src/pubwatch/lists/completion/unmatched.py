"""Drops items that are displayed BibTeX, and selects the publications that only a record shows."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ahocorasick_rs import AhoCorasick

from pubwatch.citations.citation import Citation
from pubwatch.lists.completion.matching import Pairs
from pubwatch.lists.completion.printed import family_name
from pubwatch.lists.items.headings import find_headings, heading_stacks, section_kinds
from pubwatch.lists.results import Item
from pubwatch.metadata.bibtex import ENTRY
from pubwatch.page import Page
from pubwatch.text.titles import letters_only
from pubwatch.text.words import LIST_KINDS

IS_SOURCE = "it is BibTeX source"
FIELD_LINE = re.compile(r"""\W*[\w-]+\s*=\s*[{"]""")  # title = {
#: The share of a list's papers that someone must have written for the list to be theirs.
MIN_MAIN_AUTHOR_SHARE = 0.5
#: Kinds of heading under which the owner's own papers may stand.
OWN_WORK_KINDS = LIST_KINDS | {"research"}


def drop_bibtex_source(items: Sequence[Item]) -> list[Item]:
    """Mark displayed BibTeX entries as dropped. They are read as records, and must not count twice."""
    return [
        replace(item, dropped=IS_SOURCE)
        if ENTRY.match(item.citation.text) or FIELD_LINE.match(item.citation.text)
        else item
        for item in items
    ]


def select_unmatched(
    page: Page, items: Sequence[Item], records: Sequence[Citation], pairs: Pairs, owner: str | None
) -> list[Citation]:
    """Return the unmatched records that are complete, are by the list's main authors, and cannot be duplicates."""
    shown = {at: item for at, item in enumerate(items) if item.dropped != IS_SOURCE}
    kept = {at: item.citation for at, item in shown.items() if not item.dropped}
    unmatched = [record for number, record in enumerate(records) if number not in pairs and _is_complete(record)]
    # An item that found no record may be any record of its year, under a translated or reworded title.
    open_years = {kept[at].year for at in kept.keys() - pairs.values()}
    unmatched = [record for record in unmatched if open_years.isdisjoint({record.year, None})]
    if not unmatched:
        return []
    taken = _printed_titles(unmatched, [*(item.citation.text for item in shown.values()), *_other_sections(page)])
    taken |= {name for item in shown.values() for name in _keys(item.citation)}
    matched = [records[number] for number, at in pairs.items() if at in kept]
    people = _main_authors(matched if kept else unmatched if len(unmatched) > 2 else []) | _people([owner or ""])
    # A page that is headed by a paper's title and lists nothing is about that paper.
    headings = [] if kept else [page.title, *(line.text for line in page.lines if line.heading in (1, 2))]
    is_subject = len({letters_only(record.title) for record in unmatched}) == 1 and bool(
        _printed_titles(unmatched, headings)
    )
    listed = []
    for record in unmatched:
        if taken.isdisjoint(_keys(record)) and (is_subject or people & _people(record.authors + record.editors)):
            listed.append(record)
            taken |= _keys(record)
    return listed


def _is_complete(record: Citation) -> bool:
    """Talks, posts and software have records too, but no type, venue or identifier of a publication."""
    return bool(record.year and (record.authors or record.editors) and (record.type or record.venue or record.doi))


def _keys(citation: Citation) -> set[str]:
    return {name.lower() for name in (letters_only(citation.title), citation.doi, citation.arxiv) if name}


def _printed_titles(records: Sequence[Citation], texts: Iterable[str]) -> set[str]:
    titles = list({letters_only(record.title) for record in records})
    return set(AhoCorasick(titles).find_matches_as_strings(" ".join(map(letters_only, texts)), overlapping=True))


def _other_sections(page: Page) -> list[str]:
    """Return the lines under headings such as "Talks" and "Further reading"."""
    sections = zip(page.lines, map(section_kinds, heading_stacks(find_headings(page.lines))), strict=True)
    return [line.text for line, kinds in sections if kinds and kinds.isdisjoint(OWN_WORK_KINDS)]


def _main_authors(records: Sequence[Citation]) -> set[tuple[str, str]]:
    """Return the most frequent authors, if they wrote enough. A mere co-author has papers that do not belong here."""
    counts = Counter(person for record in records for person in _people(record.authors))
    most = max(counts.values(), default=0)
    return {person for person, count in counts.items() if count == most > MIN_MAIN_AUTHOR_SHARE * len(records)}


def _people(names: Iterable[str]) -> set[tuple[str, str]]:
    """Return each name as a first initial and a family name."""
    return {(letters_only(name)[:1], family_name(name)) for name in names if name}
