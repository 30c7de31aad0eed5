"""Items that are only BibTeX on display, and records that are publications although no item shows them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ahocorasick_rs import AhoCorasick

from pubwatch.citations.citation import Citation
from pubwatch.lists.completion.matching import Pairs
from pubwatch.lists.completion.printed import family_name
from pubwatch.lists.items.headings import headings_of, kinds_under, stacks
from pubwatch.lists.results import Item
from pubwatch.metadata.bibtex import ENTRY
from pubwatch.page import Page
from pubwatch.text.titles import letters
from pubwatch.text.words import LIST_KINDS

IS_SOURCE = "it is BibTeX source"
FIELD_LINE = re.compile(r"""\W*[\w-]+\s*=\s*[{"]""")  # title = {
#: Kinds of heading that say nothing against the papers under them.
HOSPITABLE = LIST_KINDS | {"research"}
#: The share of a list's papers that someone must have written for the list to be theirs.
CORE_SHARE = 0.5


def without_source(items: Sequence[Item]) -> list[Item]:
    """An entry that a page displays is read from its record, and must not be read as a citation as well."""
    return [
        replace(item, dropped=IS_SOURCE)
        if ENTRY.match(item.citation.text) or FIELD_LINE.match(item.citation.text)
        else item
        for item in items
    ]


def plainly_listed(
    page: Page, items: Sequence[Item], records: Sequence[Citation], pairs: Pairs, owner: str | None
) -> list[Citation]:
    """The records without an item that are complete, are by the list's own people, and cannot be doubles."""
    shown = {at: item for at, item in enumerate(items) if item.dropped != IS_SOURCE}
    kept = {at: item.citation for at, item in shown.items() if not item.dropped}
    spare = [record for number, record in enumerate(records) if number not in pairs and _is_complete(record)]
    # An item that found no record may be any record of its year, under a translated or reworded title.
    open_years = {kept[at].year for at in kept.keys() - pairs.values()}
    spare = [record for record in spare if open_years.isdisjoint({record.year, None})]
    if not spare:
        return []
    taken = _printed(spare, [*(item.citation.text for item in shown.values()), *_lines_of_other_sections(page)])
    taken |= {name for item in shown.values() for name in _names(item.citation)}
    matched = [records[number] for number, at in pairs.items() if at in kept]
    people = _core_people(matched if kept else spare if len(spare) > 2 else []) | _people([owner or ""])
    # A page that is headed by a paper's title and lists nothing is that paper's own.
    headings = [] if kept else [page.title, *(line.text for line in page.lines if line.heading in (1, 2))]
    is_subject = len({letters(record.title) for record in spare}) == 1 and bool(_printed(spare, headings))
    listed = []
    for record in spare:
        if taken.isdisjoint(_names(record)) and (is_subject or people & _people(record.authors + record.editors)):
            listed.append(record)
            taken |= _names(record)
    return listed


def _is_complete(record: Citation) -> bool:
    """Talks, posts and software have records too, but no type, venue or identifier of a publication."""
    return bool(record.year and (record.authors or record.editors) and (record.type or record.venue or record.doi))


def _names(citation: Citation) -> set[str]:
    return {name.lower() for name in (letters(citation.title), citation.doi, citation.arxiv) if name}


def _printed(records: Sequence[Citation], texts: Iterable[str]) -> set[str]:
    titles = list({letters(record.title) for record in records})
    return set(AhoCorasick(titles).find_matches_as_strings(" ".join(map(letters, texts)), overlapping=True))


def _lines_of_other_sections(page: Page) -> list[str]:
    """What stands under headings such as "Talks" and "Further reading"."""
    above = stacks(headings_of(page.lines))
    sections = zip(page.lines, map(kinds_under, above), strict=True)
    return [line.text for line, kinds in sections if kinds and kinds.isdisjoint(HOSPITABLE)]


def _core_people(records: Sequence[Citation]) -> set[tuple[str, str]]:
    """The author of the most records, if of enough. A frequent co-author has papers that do not belong here."""
    counts = Counter(person for record in records for person in _people(record.authors))
    most = max(counts.values(), default=0)
    return {person for person, count in counts.items() if count == most > CORE_SHARE * len(records)}


def _people(names: Iterable[str]) -> set[tuple[str, str]]:
    """Each as a first initial and a family name."""
    return {(letters(name)[:1], family_name(name)) for name in names if name}
