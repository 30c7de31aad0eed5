"""What merging needs of a list page. It can be stored, so that .bib files can be merged in without the page."""

from collections.abc import Sequence
from dataclasses import dataclass

from pubwatch.citations.citation import Citation
from pubwatch.lists.items.headings import headings_of, kinds_under, stacks
from pubwatch.lists.owner import owner_of
from pubwatch.lists.results import Item
from pubwatch.page import Page
from pubwatch.text.words import LIST_KINDS

#: Kinds of heading under which the owner's own papers may stand.
OWN_WORK_KINDS = LIST_KINDS | {"research"}


@dataclass(frozen=True, slots=True)
class PageContext:
    """What a page shows around its items."""

    url: str | None
    owner: str | None
    #: Its title, and its headings of the first two levels.
    headings: tuple[str, ...]
    #: The lines under headings such as "Talks" and "Further reading".
    other_lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PrintedItem:
    """An `Item` without its positions in the page."""

    citation: Citation
    heading: str | None = None
    dropped: str | None = None


@dataclass(frozen=True, slots=True)
class PrintedList:
    """A list before any .bib file is merged in. Its dropped items are kept, so that no record brings one back."""

    context: PageContext
    items: tuple[PrintedItem, ...]


def read_context(page: Page) -> PageContext:
    headings = (page.title, *(line.text for line in page.lines if line.heading in (1, 2)))
    sections = zip(page.lines, map(kinds_under, stacks(headings_of(page.lines))), strict=True)
    other_lines = tuple(line.text for line, kinds in sections if kinds and kinds.isdisjoint(OWN_WORK_KINDS))
    return PageContext(page.url, owner_of(page), headings, other_lines)


def printed_list(page: Page, items: Sequence[Item]) -> PrintedList:
    """Return what to store for `merge_bib_files`. `items` are all of the page's, as `find_items` gives them."""
    return PrintedList(read_context(page), tuple(PrintedItem(i.citation, i.heading, i.dropped) for i in items))
