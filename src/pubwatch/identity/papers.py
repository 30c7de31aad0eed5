"""The citations seen now, sorted by title into the publications that were known and papers that were not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from uuid import UUID

from pubwatch.citations import Citation
from pubwatch.identity.evidence import are_namesakes, identifiers
from pubwatch.text.titles import content_words, is_respelling, letters_only

#: A word that more papers than this share tells none of them apart. Skipping it keeps look-ups linear.
COMMON = 32
NEIGHBOURS = 8


@dataclass(frozen=True, slots=True)
class Known:
    """A publication as one site has printed it."""

    id: UUID
    #: Its citations at the last check: none if it had left the site.
    listed: tuple[Citation, ...] = ()
    #: Its citations under earlier titles, or from before it left.
    earlier: tuple[Citation, ...] = ()

    @property
    def citations(self) -> tuple[Citation, ...]:
        return self.listed + self.earlier


@dataclass(eq=False, slots=True)
class Paper:
    """What was known of one paper, if anything, and its citations seen now."""

    known: Known | None = None
    seen: list[Citation] = field(default_factory=list)

    @property
    def former(self) -> tuple[Citation, ...]:
        return self.known.citations if self.known else ()


class Papers:
    """A site's papers, indexed by title, identifier and rare words."""

    def __init__(self, known: Sequence[Known], seen: Iterable[Citation]) -> None:
        self.all = [Paper(publication) for publication in known]
        self._by_title: defaultdict[str, list[tuple[Paper, Citation]]] = defaultdict(list)
        self._by_clue: defaultdict[str, dict[Paper, None]] = defaultdict(dict)  # a dict is a set that keeps order
        for paper in self.all:
            for citation in paper.former:
                self._index(paper, citation)
        for citation in seen:
            self._file(citation)

    def near(self, citation: Citation) -> list[Paper]:
        """The few papers that share an identifier or the most rare words with a citation."""
        scores: Counter[Paper] = Counter()
        for clue in _clues(citation):
            papers = self._by_clue.get(clue, {})
            if len(papers) <= COMMON:
                for paper in papers:
                    scores[paper] += COMMON // len(papers)
        linked = filter(None, map(self.known_by, sorted(identifiers(citation))))
        return list(dict.fromkeys([*linked, *(paper for paper, _ in scores.most_common(NEIGHBOURS))]))

    def known_by(self, identifier: str) -> Paper | None:
        """The one known paper with this identifier. A link that several have, such as a journal's, is nobody's."""
        papers = self._by_clue.get(identifier, {})
        known = [paper for paper in papers if paper.known] if len(papers) <= COMMON else []
        return known[0] if len(known) == 1 else None

    def _file(self, citation: Citation) -> None:
        paper = self._same_title(citation) or self._respelled(citation)
        if paper is None:
            self.all.append(paper := Paper())
        if paper.known is None:
            self._index(paper, citation)
        paper.seen.append(citation)

    def _same_title(self, citation: Citation) -> Paper | None:
        titled = self._by_title.get(letters_only(citation.title), [])
        unchanged = (paper for paper, other in titled if other.text == citation.text and other.year == citation.year)
        fitting = (paper for paper, other in titled if not are_namesakes(citation, other))
        return (next(unchanged, None) if citation.text else None) or next(fitting, None)

    def _respelled(self, citation: Citation) -> Paper | None:
        for paper in self.near(citation):
            for other in paper.former or paper.seen:
                if is_respelling(citation.title or "", other.title or "") and not are_namesakes(citation, other):
                    return paper
        return None

    def _index(self, paper: Paper, citation: Citation) -> None:
        self._by_title[letters_only(citation.title)].append((paper, citation))
        for clue in (*_clues(citation), *identifiers(citation)):
            self._by_clue[clue][paper] = None


def _clues(citation: Citation) -> list[str]:
    """The words of an item and the pairs of them, which stay rare in a long list and in scripts without spaces."""
    found = content_words(f"{citation.title} {citation.text}")
    return list(dict.fromkeys([*found, *map(" ".join, pairwise(found))]))
