"""Known publications that appear under another title, because an author or the extractor changed it."""

from collections.abc import Callable
from dataclasses import dataclass

from pubwatch.citations import Citation
from pubwatch.identity.evidence import are_apart, authors_agree, identifiers, is_preprint
from pubwatch.identity.papers import Paper, Papers
from pubwatch.text.titles import content_words, is_generic, letters_only, numbers_differ, stem_overlap

#: The share of word stems that a title keeps when it is reworded.
REWORDED = 0.6
#: How many letters a title may shift within its item when the rest of the item is edited.
DRIFT = 30
#: The share of its words that an edited item must keep, where its title is too short to know it by.
KEPT = 0.8


@dataclass(frozen=True, slots=True)
class Pair:
    """A known citation and one with an unknown title."""

    old: Citation
    new: Citation
    #: No item carries the old title now.
    is_unmatched: bool
    #: The old title has also left the text, or lives on in the new item.
    is_gone: bool
    #: They share an arXiv number, DOI or link that no other known paper has.
    is_linked: bool

    @property
    def overlap(self) -> float:
        return stem_overlap(self.old.title or "", self.new.title or "")

    @property
    def is_sequel(self) -> bool:
        return numbers_differ(self.old.title or "", self.new.title or "")


def join_retitled(papers: Papers, has_left: Callable[[Citation], bool]) -> list[Paper]:
    """The papers, after each unknown one that continues a known one has handed its citations over to it."""
    candidates = [
        (pair, paper, known)
        for paper in papers.all
        if paper.known is None
        for known in papers.near(paper.seen[0])
        for pair in _pairs(papers, paper, known, has_left)
    ]
    # The surest rule and the likest titles go first, or a new paper could take the place of a retitled one.
    candidates.sort(key=lambda candidate: -candidate[0].overlap)
    taken: set[Paper] = set()
    for rule in (_is_same_item, _is_linked_successor, _is_misread, _is_reworded, _is_published_version):
        for pair, paper, known in candidates:
            if paper.seen and (known not in taken or rule is _is_same_item) and rule(pair):
                known.seen += paper.seen
                paper.seen = []
                taken.add(known)
    return [paper for paper in papers.all if paper.known or paper.seen]


def _pairs(papers: Papers, paper: Paper, known: Paper, has_left: Callable[[Citation], bool]) -> list[Pair]:
    return [
        Pair(
            old,
            new,
            is_unmatched=not known.seen,
            is_gone=not known.seen and (has_left(old) or letters_only(old.title) in letters_only(new.text)),
            is_linked=any(papers.known_by(name) is known for name in identifiers(old) & identifiers(new)),
        )
        for old in known.former
        for new in paper.seen[:2]
    ]


def _is_same_item(pair: Pair) -> bool:
    """Each title stands in the other's item, so only the edges that the extractor drew have moved."""
    old, new = pair.old, pair.new
    if letters_only(old.text) == letters_only(new.text) != "":
        return True
    swapped = letters_only(old.title) in letters_only(new.text) and letters_only(new.title) in letters_only(old.text)
    return pair.is_unmatched and swapped and not are_apart(old, new)


def _is_linked_successor(pair: Pair) -> bool:
    """Retitled on acceptance. The old title must be gone: while it is listed, a shared DOI was pasted in by mistake."""
    return pair.is_gone and pair.is_linked and authors_agree(pair.old, pair.new)


def _is_misread(pair: Pair) -> bool:
    """An item was edited, and in one of its versions the extractor took the wrong span for its title."""
    old, new = pair.old, pair.new
    if not pair.is_unmatched or are_apart(old, new) or (pair.is_sequel and pair.overlap >= REWORDED):
        return False
    old_words = set(content_words(old.text))
    is_kept = len(old_words.intersection(content_words(new.text))) >= KEPT * len(old_words)
    for title in (old.title or "", new.title or ""):
        was_at, is_at = (
            letters_only(old.text).find(letters_only(title)),
            letters_only(new.text).find(letters_only(title)),
        )
        # A title that shifted far belongs to a neighbour, which the extractor ran together with a new item.
        if min(was_at, is_at) >= 0 and abs(is_at - was_at) <= DRIFT and (is_kept or not is_generic(title)):
            return True
    return False


def _is_reworded(pair: Pair) -> bool:
    """A title gave way to a similar one. Beside a title that stays, a similar one is the authors' next paper."""
    return pair.is_gone and _could_be_one(pair)


def _is_published_version(pair: Pair) -> bool:
    """A preprint stays listed, and its published version, which links to it, has a slightly different title."""
    return pair.is_linked and is_preprint(pair.old) and not is_preprint(pair.new) and _could_be_one(pair)


def _could_be_one(pair: Pair) -> bool:
    old, new = pair.old, pair.new
    return pair.overlap >= REWORDED and not pair.is_sequel and authors_agree(old, new) and not are_apart(old, new)
