"""Which of the differences between two versions of a site's lists are events."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from pubwatch.changes.edit import Edit
from pubwatch.changes.sections import Sections
from pubwatch.citations import Citation
from pubwatch.identity.evidence import is_preprint, is_published, is_scrap
from pubwatch.identity.merging import merge
from pubwatch.identity.papers import Known, Paper, Papers
from pubwatch.identity.retitling import join_retitled
from pubwatch.text.titles import is_respelling, letters_only

Change = Literal["new", "published", "retitled", "removed"]
#: More old papers than this in one edit are a back catalogue put online, or the rest of a page that came cut off.
BACK_CATALOGUE = 10


@dataclass(frozen=True, slots=True)
class Finding:
    """How a site lists one paper now, and the change that this makes, if any."""

    known: Known | None
    #: Empty if the paper has left the site.
    citations: tuple[Citation, ...]
    change: Change | None = None


def identify(known: Sequence[Known], seen: Sequence[Citation]) -> list[Finding]:
    """Tell which citations are which publications, and find no changes: for a first check, or after an upgrade."""
    papers = join_retitled(Papers(known, _titled(seen)), has_left=lambda _: True)
    return [Finding(paper.known, tuple(paper.seen)) for paper in papers]


def compare(
    known: Sequence[Known],
    seen: Sequence[Citation],
    *,
    before: Mapping[str, Sections],
    after: Mapping[str, Sections],
    today: date,
) -> list[Finding]:
    """Return a finding for each paper, known or seen. `before` and `after` hold the text of each list, by its URL."""
    index = Papers(known, _titled(seen))
    unmatched = (paper for paper in index.all if not (paper.known and paper.seen))
    edit = Edit(
        before.values(), after.values(), (citation for paper in unmatched for citation in (*paper.former, *paper.seen))
    )
    papers = join_retitled(index, edit.drops)
    added = [paper for paper in papers if not paper.known and _is_added(paper, edit)]
    news = _news(added, known, set(before), today)
    return [
        _follow(paper.known, tuple(paper.seen), edit)
        if paper.known
        else Finding(None, tuple(paper.seen), "new" if paper in news else None)
        for paper in papers
    ]


def _titled(citations: Sequence[Citation]) -> Iterable[Citation]:
    return (citation for citation in citations if letters_only(citation.title))


def _is_added(paper: Paper, edit: Edit) -> bool:
    return all(map(edit.adds, paper.seen)) and not all(map(is_scrap, paper.seen))


def _news(added: list[Paper], known: Sequence[Known], kept_urls: set[str | None], today: date) -> set[Paper]:
    """The added papers, without those that were only out of sight until now."""
    last_year = today.year - 1
    # A page reached for the first time may be an archive that has been there for years.
    news = {
        paper
        for paper in added
        if not _is_before(paper, last_year) or any(citation.source in kept_urls for citation in paper.seen)
    }
    latest = max((citation.year or 0 for publication in known for citation in publication.citations), default=0)
    old = {paper for paper in news if _is_before(paper, min(latest or last_year, last_year))}
    return news - old if len(old) > BACK_CATALOGUE else news


def _is_before(paper: Paper, year: int) -> bool:
    years = [citation.year for citation in paper.seen if citation.year]
    return bool(years) and max(years) < year


def _follow(known: Known, seen: tuple[Citation, ...], edit: Edit) -> Finding:
    if seen:
        return Finding(known, seen, _update(known, seen))
    if any(map(edit.drops, known.listed)):
        return Finding(known, (), "removed")
    return Finding(known, known.listed)


def _update(known: Known, seen: tuple[Citation, ...]) -> Change | None:
    texts = [letters_only(citation.text) for citation in known.citations]
    # A record without text is the paper's metadata, which says nothing of an edit to its item.
    edited = [citation for citation in seen if citation.text and letters_only(citation.text) not in texts]
    if not edited:  # whatever else differs, the extractor read the same words in another way
        return None
    if not any(texts):  # it was only stated until now
        return None
    new = merge(edited)
    # A venue that stood in the old item was missed then, and one that no item prints came from metadata.
    venue = letters_only(new.venue)
    is_printed = any(venue in letters_only(citation.text) for citation in edited)
    was_pending = all(
        old.status in ("submitted", "to_appear") or (is_preprint(old) and is_printed and venue not in text)
        for old, text in zip(known.citations, texts, strict=True)
    )
    if was_pending and is_published(new):
        return "published"
    title = new.title or ""
    if any(is_respelling(old.title or "", title) for old in known.citations):
        return None
    is_shown = any(
        letters_only(title) in letters_only(citation.text) for citation in edited
    )  # and not completed from metadata
    return "retitled" if is_shown and not any(letters_only(title) in text for text in texts) else None
