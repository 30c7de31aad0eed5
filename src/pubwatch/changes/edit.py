"""What the text of a site's lists says, whatever the extractor made of it.

The extractor is sometimes wrong, and differently so for two versions of a page. The text never is: an item that
is found for the first time has been added only if the pages print its title more often than they did.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from ahocorasick_rs import AhoCorasick

from pubwatch.citations import Citation
from pubwatch.lists.completion import records_on
from pubwatch.lists.items.headings import headings_of, kinds_under, stacks
from pubwatch.page import Page
from pubwatch.text.titles import letters
from pubwatch.text.words import LIST_KINDS, kinds_in

#: Kinds of heading under which a title is only mentioned.
MENTION_KINDS = frozenset({"news", "talks", "teaching", "grants", "awards", "media", "projects", "software", "patents"})
CONTEXT_LETTERS = 20


class Place(Enum):
    """The sort of section that a line stands in."""

    LIST = auto()
    IN_PROGRESS = auto()
    MENTION = auto()


Tally = defaultdict[str, Counter[Place]]


class Edit:
    """How often, and where, a site's lists print the given citations before and after an edit."""

    def __init__(self, before: Sequence[Page], after: Sequence[Page], citations: Iterable[Citation]) -> None:
        forms = (_phrases(citation) for citation in citations)
        phrases = list({phrase for form in forms for phrase in form if phrase})
        self._before, self._after = _tally(before, phrases), _tally(after, phrases)

    def adds(self, citation: Citation) -> bool:
        """Whether the edit made this a listed paper, as opposed to the extractor only now noticing it."""
        before, after = self._before[letters(citation.title)], self._after[letters(citation.title)]
        if not before:
            return not self._before[letters(citation.text)]  # an old item's title may now be completed from metadata
        # A talk that is given again, or taken for a paper this time, is still a talk.
        if _place(kinds_in("heading", citation.section or "")) is not Place.LIST:
            return False
        item = self._before[_in_context(citation)]
        # The item was listed all along, though its title may now be repeated in the news, a second list or a URL.
        if item[Place.LIST]:
            return False
        # It was announced as news, given as a talk or part of a longer title, and now has an item of its own.
        if after.total() > before.total():
            return True
        # A listing took the place of a mention. But the same item under a heading that was lost or misread is none.
        return after[Place.LIST] > 0 and not before[Place.LIST] and not item[Place.MENTION]

    def drops(self, citation: Citation) -> bool:
        """Whether the title left the pages, as opposed to the extractor missing it this time."""
        before, after = self._before[letters(citation.title)], self._after[letters(citation.title)]
        if not before:  # its title was completed from a .bib file
            return not self._after[letters(citation.text)]
        return not after or after.total() < before.total()


def _phrases(citation: Citation) -> tuple[str, str]:
    """The title, and that title in its item. An item that does not print all of its title is sought as a whole."""
    title, text = letters(citation.title), letters(citation.text)
    return title, _in_context(citation) if title in text else text


def _in_context(citation: Citation) -> str:
    """The letters of a title with those beside it in its item. Empty if the item is the title alone."""
    title, text = letters(citation.title), letters(citation.text)
    start = text.find(title)
    if start < 0 or text == title:
        return ""
    return text[max(0, start - CONTEXT_LETTERS) : start + len(title) + CONTEXT_LETTERS]


def _tally(pages: Sequence[Page], phrases: list[str]) -> Tally:
    tally: Tally = defaultdict(Counter)
    if phrases:
        automaton = AhoCorasick(phrases)
        for page in pages:
            for place, text in _texts(page).items():
                for number, _, _ in automaton.find_matches_as_indexes(text, overlapping=True):
                    tally[phrases[number]][place] += 1
    return tally


def _texts(page: Page) -> dict[Place, str]:
    """The letters of all the lines in each sort of section."""
    headings = headings_of(page.lines)
    lines = defaultdict(list)
    # A heading, which may be a paper's title, goes with the lines below it and not with the section that it ends.
    for line, stack in zip(page.lines, stacks([*headings, None])[1:], strict=True):
        lines[_place(kinds_under(stack))].append(line.text)
    texts = {place: letters("".join(texts)) for place, texts in lines.items()}
    # A title that the page only states in its metadata is listed as surely as one that it prints.
    stated = list({letters(record.title) for record in records_on(page)})
    printed = AhoCorasick(stated).find_matches_as_strings(" ".join(texts.values()), overlapping=True) if stated else ()
    return texts | {Place.LIST: " ".join([texts.get(Place.LIST, ""), *set(stated).difference(printed)])}


def _place(kinds: frozenset[str]) -> Place:
    if kinds & LIST_KINDS:
        return Place.LIST
    if "progress" in kinds:
        return Place.IN_PROGRESS
    return Place.MENTION if kinds & MENTION_KINDS else Place.LIST
