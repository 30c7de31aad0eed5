"""Compares the text of a site's lists before and after an edit.

The extractor sometimes errs, and differently for two versions of a page. The text does not: an item that is found
for the first time was added only if the pages now print its title more often.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from ahocorasick_rs import AhoCorasick

from pubwatch.changes.sections import SectionKind, Sections, section_kind
from pubwatch.citations import Citation
from pubwatch.identity.features import is_published
from pubwatch.text.titles import letters_only
from pubwatch.text.words import find_kinds

CONTEXT_LETTERS = 20

Counts = defaultdict[str, Counter[SectionKind]]


class Edit:
    """Counts how often, and in which sections, the lists print the given citations before and after an edit."""

    def __init__(
        self, before: Collection[Sections], after: Collection[Sections], citations: Iterable[Citation]
    ) -> None:
        phrases = list({phrase for citation in citations for phrase in _phrases(citation) if phrase})
        self._before, self._after = _count(phrases, before), _count(phrases, after)
        old, new = (sum(page.garbled_lines for page in pages) for pages in (before, after))
        #: The edit broke or mended the encoding, so text that is not ASCII cannot be compared. Some lists stay broken.
        self.garbles, self._mends = new > 2 * old + 1, old > 2 * new + 1

    def adds(self, citation: Citation, namesakes: Sequence[Citation]) -> bool:
        """Return whether the edit listed this paper. If not, the extractor has only now noticed it.

        `namesakes` are the known citations of other publications with its title.
        """
        if self._mends and not (citation.title or "").isascii():
            return False
        before, after = self._before[letters_only(citation.title)], self._after[letters_only(citation.title)]
        if not before:
            return not self._before[
                letters_only(citation.text)
            ]  # an old item's title may now be completed from metadata
        # A talk that is given again, or taken for a paper this time, is still a talk.
        if section_kind(find_kinds("heading", citation.section or "")) != "listed":
            return False
        if namesakes:
            is_next = all((each.year or 0) < (citation.year or 0) for each in namesakes) and is_published(citation)
            is_added = after["listed"] > before["listed"]
            return (is_added or is_next) and self._is_printed_more(citation)
        item = self._before[_title_in_context(citation)]
        # The item was listed all along, though its title may now be repeated in the news, a second list or a URL.
        if item["listed"]:
            return False
        # It was announced as news, given as a talk or part of a longer title, and now has an item of its own.
        if after.total() > before.total():
            return True
        # A listing replaced a mention. The same item under a heading that was lost or misread does not count.
        return after["listed"] > 0 and not before["listed"] and not item["mentioned"]

    def drops(self, citation: Citation) -> bool:
        """Return whether the title left the pages. If not, the extractor has only missed it this time."""
        if self.garbles and not (citation.title or "").isascii():
            return False
        before, after = self._before[letters_only(citation.title)], self._after[letters_only(citation.title)]
        if not before:  # its title was completed from a .bib file
            return not self._after[letters_only(citation.text)]
        return not after or after.total() < before.total()

    def changes(self, citation: Citation) -> bool:
        """Return whether the item is no longer printed as it was."""
        return not self._after[letters_only(citation.text)]

    def _is_printed_more(self, citation: Citation) -> bool:
        """The same text may be listed under another year's heading."""
        text = letters_only(citation.text)
        return self._after[text].total() > self._before[text].total()


def _phrases(citation: Citation) -> tuple[str, str, str]:
    return letters_only(citation.title), _title_in_context(citation), letters_only(citation.text)


def _title_in_context(citation: Citation) -> str:
    """Return the letters of a title with those beside it in its item, or nothing if the item is the title alone."""
    title, text = letters_only(citation.title), letters_only(citation.text)
    start = text.find(title)
    if start < 0 or text == title:
        return ""
    return text[max(0, start - CONTEXT_LETTERS) : start + len(title) + CONTEXT_LETTERS]


def _count(phrases: list[str], pages: Iterable[Sections]) -> Counts:
    counts: Counts = defaultdict(Counter)
    if phrases:
        automaton = AhoCorasick(phrases)
        for page in pages:
            for kind, text in page.items():
                for number, _, _ in automaton.find_matches_as_indexes(text, overlapping=True):
                    counts[phrases[number]][kind] += 1
    return counts
