"""Tell whether the papers of a site plainly have one owner."""

from collections import Counter
from collections.abc import Sequence

from pubwatch.citations import Citation
from pubwatch.identity.people import People
from pubwatch.scan import PageState
from pubwatch.text.words import UNSPACED

#: The share of the papers that must be the owner's. Without a name on the pages, it takes more evidence.
MIN_NAMED_SHARE, MIN_UNNAMED_SHARE, MIN_UNNAMED_PAPERS = 0.6, 0.8, 3
#: Items without authors, with "et al." or in another script tell nothing. At least this share of all items counts.
MIN_TELLING_SHARE = 1 / 3
MAX_AUTHORS_TRIED = 5


def find_sole_owner(pages: Sequence[PageState], citations: Sequence[Citation], name: str | None) -> str | None:
    """Return the one person whose papers these are. `name` is what discovery read on the homepage."""
    mastheads = [page.extraction.masthead for page in pages if page.hints.is_entry or page.verdict.index]
    if not citations:
        return None
    for owner in filter(None, (masthead.owner for masthead in mastheads)):
        if is_mostly_by(citations, owner):
            return owner
    if any(masthead.is_group for masthead in mastheads):
        return None
    for printed in filter(None, [name, *(each for masthead in mastheads for each in masthead.names)]):
        if _share(citations, printed) >= MIN_NAMED_SHARE:
            return printed
    authors = Counter(author for citation in citations for author in citation.authors)
    leading = [
        each for each, _ in authors.most_common(MAX_AUTHORS_TRIED) if _share(citations, each) >= MIN_UNNAMED_SHARE
    ]
    if len(citations) < MIN_UNNAMED_PAPERS or not leading:
        return None
    person = People.from_names(leading[:1])
    rivals = (each for each in leading if _is_same_script(each, leading[0]))
    return leading[0] if all(person.is_author_of(Citation(authors=(each,))) for each in rivals) else None


def is_mostly_by(citations: Sequence[Citation], name: str) -> bool:
    """Whether the person is an author of most papers. An item that leaves its owner out counts as theirs."""
    person = People.from_names([name])
    own = sum(each.omits_owner or not each.authors or person.is_author_of(each) for each in citations)
    return own >= MIN_NAMED_SHARE * len(citations)


def _share(citations: Sequence[Citation], name: str) -> float:
    """Return the share of the papers that name the person, among those that would show the name."""
    own = list(map(People.from_names([name]).is_author_of, citations))
    telling = sum(
        is_own or (not each.et_al and any(_is_same_script(author, name) for author in each.authors))
        for each, is_own in zip(citations, own, strict=True)
    )
    return sum(own) / max(telling, MIN_TELLING_SHARE * len(own))


def _is_same_script(one: str, other: str) -> bool:
    return (one >= UNSPACED) == (other >= UNSPACED)
