"""Matches records to items. The strongest evidence is used first, and each look-up is bounded."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from ahocorasick_rs import AhoCorasick

from pubwatch.citations.citation import Citation
from pubwatch.lists.completion.printed import find_title, is_title_misread, prints_authors
from pubwatch.text.titles import is_generic, is_respelling, letters_only, numbers_differ, stem_overlap

#: Maps the index of a record to the index of its item.
Pairs = dict[int, int]
Test = Callable[[Citation, Citation], bool]

#: How many items with the same key are compared with a record.
MAX_CANDIDATES = 16
#: How many letters at the start or end of a title make a key.
EDGE_LENGTH = 12
MIN_TITLE_OVERLAP = 0.6


def match(items: Mapping[int, Citation], records: Sequence[Citation]) -> Pairs:
    """Pair records with items. Several records share an item if the metadata has a paper more than once."""
    matcher = _Matcher(items, records)
    matcher.by_key(lambda each: [(letters_only(each.title), each.year, letters_only(each.venue))], _is_title_enough)
    matcher.by_key(lambda each: [(letters_only(each.title), each.year)], _is_title_enough)
    matcher.by_key(lambda each: [letters_only(each.title)], _is_title_enough)
    matcher.by_key(_identifiers, _is_identified)
    matcher.by_printed_title()
    matcher.by_key(_edges, _is_respelled)
    matcher.by_position()
    matcher.repeats()
    return matcher.pairs


class _Matcher:
    def __init__(self, citations: Mapping[int, Citation], records: Sequence[Citation]) -> None:
        self.citations, self.records = citations, records
        self.pairs: Pairs = {}
        self.free = dict(citations)

    def unmatched(self) -> list[tuple[int, Citation]]:
        return [(number, record) for number, record in enumerate(self.records) if number not in self.pairs]

    def take(self, number: int, candidates: Iterable[int], fits: Test) -> int | None:
        """Give a record the first free item that fits it."""
        for at in candidates:
            if at in self.free and fits(self.free[at], self.records[number]):
                self.pairs[number] = at
                del self.free[at]
                return at
        return None

    def by_key(self, keys: Callable[[Citation], Iterable[object]], fits: Test) -> None:
        index = defaultdict(list)
        for at, citation in reversed(self.free.items()):  # so that the next in page order is at the end
            for key in keys(citation):
                index[key].append(at)
        for number, record in self.unmatched():
            for found in (index[key] for key in keys(record)):
                if (taken := self.take(number, reversed(found[-MAX_CANDIDATES:]), fits)) is not None:
                    del found[max(at for at in range(len(found))[-MAX_CANDIDATES:] if found[at] == taken)]
                    break

    def by_printed_title(self) -> None:
        unmatched = sorted(
            self.unmatched(), key=lambda pair: -len(letters_only(pair[1].title))
        )  # "Tides II" before "Tides"
        titles = list({letters_only(record.title) for _, record in unmatched})
        if not titles:
            return
        automaton, printing = AhoCorasick(titles), defaultdict(list)
        for at, citation in self.free.items():
            for title, _, _ in automaton.find_matches_as_indexes(letters_only(citation.text), overlapping=True):
                printing[titles[title]].append(at)
        for number, record in unmatched:
            self.take(number, printing[letters_only(record.title)][:MAX_CANDIDATES], _is_misread)

    def by_position(self) -> None:
        """Try each record on the item after that of the record before it, and then the same in reverse."""
        for step, numbers in ((1, range(len(self.records))), (-1, reversed(range(len(self.records))))):
            at = -1 if step > 0 else max(self.citations, default=0) + 1
            for number in numbers:
                if number not in self.pairs:
                    self.take(number, (at + step, at + 2 * step), _matches_by_position)
                at = self.pairs.get(number, at)

    def repeats(self) -> None:
        found = {
            (letters_only(self.records[number].title), self.records[number].year): at
            for number, at in self.pairs.items()
        }
        for number, record in self.unmatched():
            at = found.get((letters_only(record.title), record.year))
            if at is not None and _is_title_enough(self.citations[at], record):
                self.pairs[number] = at


def _identifiers(citation: Citation) -> Iterator[str]:
    return (name.lower() for name in (citation.doi, citation.arxiv) if name)


def _edges(citation: Citation) -> tuple[str, str]:
    title = letters_only(citation.title)
    return title[:EDGE_LENGTH], title[-EDGE_LENGTH:]


def _is_title_enough(citation: Citation, record: Citation) -> bool:
    """A title such as "Introduction" needs the year to agree too."""
    return not is_generic(record.title or "") or _has_year(citation, record)


def _is_identified(citation: Citation, record: Citation) -> bool:
    """A DOI alone is not enough: it may have been pasted into the wrong item, or be that of the whole book."""
    return _have_similar_titles(citation, record) or _is_misread(citation, record) or _has_same_pages(citation, record)


def _is_misread(citation: Citation, record: Citation) -> bool:
    return _has_year(citation, record) and not _has_other_doi(citation, record) and is_title_misread(citation, record)


def _is_respelled(citation: Citation, record: Citation) -> bool:
    return is_respelling(citation.title or "", record.title or "") and _has_year(citation, record)


def _matches_by_position(citation: Citation, record: Citation) -> bool:
    """Return whether a record is that of the item in its position, although their titles differ."""
    if _has_other_doi(citation, record) or not _has_year(citation, record) or not prints_authors(citation, record):
        return False
    title = letters_only(record.title)
    is_shortened = title.startswith(letters_only(citation.title)) and _have_similar_titles(citation, record)
    is_printed = title not in letters_only(citation.venue) and bool(find_title(record.title or "", citation.text))
    return _has_same_pages(citation, record) or is_shortened or (is_printed and not _is_sequel(citation, record))


def _have_similar_titles(citation: Citation, record: Citation) -> bool:
    return stem_overlap(citation.title or "", record.title or "") >= MIN_TITLE_OVERLAP and not _is_sequel(
        citation, record
    )


def _is_sequel(citation: Citation, record: Citation) -> bool:
    return numbers_differ(citation.title or "", record.title or "")


def _has_year(citation: Citation, record: Citation) -> bool:
    return not citation.year or not record.year or citation.year == record.year or str(record.year) in citation.text


def _has_same_pages(citation: Citation, record: Citation) -> bool:
    """Return whether the pages and year agree, as they do for a translated title. Many papers start at 1."""
    pages = record.pages or ""
    return citation.pages == pages and not pages.startswith("1-") and citation.year == record.year


def _has_other_doi(citation: Citation, record: Citation) -> bool:
    return bool(citation.doi and record.doi and citation.doi.lower() != record.doi.lower())
