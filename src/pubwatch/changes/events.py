"""Decides which of the differences between two versions of a site's lists are events."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from pubwatch.changes.edit import Edit
from pubwatch.changes.matching import Known, Match, Matcher
from pubwatch.changes.sections import Sections
from pubwatch.citations import Citation
from pubwatch.identity import merge
from pubwatch.identity.doubt import is_doubtful
from pubwatch.identity.features import is_preprint, is_published
from pubwatch.text.garbling import is_garbled
from pubwatch.text.titles import is_respelling, letters_only

Change = Literal["new", "doubtful", "older", "published", "retitled", "removed"]
#: More old papers than this in one edit are a back catalogue put online, or the rest of a page that came cut off.
MAX_OLD_PAPERS = 10


@dataclass(frozen=True, slots=True)
class Finding:
    """How a site lists one paper now, and the change that this makes, if any."""

    #: Empty for a paper that is new to the site. Several known publications may have proved to be one.
    known: tuple[Known, ...]
    #: Empty if the paper has left the site.
    citations: tuple[Citation, ...]
    change: Change | None = None

    @property
    def were_listed(self) -> tuple[Citation, ...]:
        return tuple(citation for publication in self.known for citation in publication.listed)


def identify(known: Sequence[Known], seen: Sequence[Citation]) -> list[Finding]:
    """Tell which citations are which publications, at a first check or after an upgrade.

    Nothing is news, except an item that was waiting and now reads as a paper.
    """
    return [
        Finding(tuple(match.known), _prefer_legible(match), "new" if _has_stopped_waiting(match) else None)
        for match in Matcher(known, seen).match(has_left=lambda _: True)
    ]


def compare(
    known: Sequence[Known],
    seen: Sequence[Citation],
    *,
    before: Mapping[str, Sections],
    after: Mapping[str, Sections],
    today: date,
) -> list[Finding]:
    """Return a finding for each paper, known or seen. `before` and `after` hold the text of each list, by its URL."""
    matcher = Matcher(known, seen)
    edit = Edit(before.values(), after.values(), [*matcher.edited, *matcher.changed])
    matches = matcher.match(edit.drops)
    if edit.garbles and any(not m.seen and not _text(m).isascii() and m.known[0].listed for m in matches if m.known):
        # Some known papers cannot be recognised in the garbled text. What is new will show once the page is mended.
        matches = [match for match in matches if match.known or not any(is_garbled(c.text) for c in match.seen)]
    by_title = _group_by_title(citation for publication in known for citation in publication.citations)
    unknown = [match for match in matches if not match.known]
    added = [m for m in unknown if all(edit.adds(c, by_title[letters_only(c.title)]) for c in m.seen)]
    news = _drop_old_papers(added, known, set(before), today)
    taken = _group_by_title(citation for match in unknown for citation in match.seen)
    older, is_partial = set(added) - news, any(text.has_failed for text in before.values())
    return [
        _follow(match, edit, taken, is_partial=is_partial)
        if match.known
        else Finding((), tuple(match.seen), _announce(match, news, older))
        for match in matches
    ]


def _group_by_title(citations: Iterable[Citation]) -> Mapping[str, list[Citation]]:
    groups = defaultdict(list)
    for citation in citations:
        groups[letters_only(citation.title)].append(citation)
    return groups


def _former(match: Match) -> list[Citation]:
    return [citation for publication in match.known for citation in publication.citations]


def _text(match: Match) -> str:
    return " ".join(citation.text for citation in _former(match))


def _announce(match: Match, news: set[Match], older: set[Match]) -> Change | None:
    if all(map(is_doubtful, match.seen)):
        return "doubtful" if match in news else None
    return "new" if match in news else "older" if match in older else None


def _drop_old_papers(added: list[Match], known: Sequence[Known], known_urls: set[str], today: date) -> set[Match]:
    """Return the added papers, without those that were only out of sight until now."""
    last_year = today.year - 1
    # A page reached for the first time may be an archive that has been there for years.
    news = {
        match
        for match in added
        if not _is_before(match, last_year) or any(citation.source in known_urls for citation in match.seen)
    }
    latest = max((citation.year or 0 for publication in known for citation in publication.citations), default=0)
    old = {match for match in news if _is_before(match, min(latest or last_year, last_year))}
    return news - old if len(old) > MAX_OLD_PAPERS else news


def _is_before(match: Match, year: int) -> bool:
    years = [citation.year for citation in match.seen if citation.year]
    return bool(years) and max(years) < year


def _follow(match: Match, edit: Edit, taken: Mapping[str, list[Citation]], *, is_partial: bool) -> Finding:
    """`taken` holds the citations of the papers that are new to the site, by title. `is_partial`: a list failed."""
    known = tuple(match.known)
    if match.seen:
        seen = _prefer_legible(match)
        return Finding(known, seen, "new" if _has_stopped_waiting(match) else _find_update(_former(match), seen))
    listed = Finding(known, ()).were_listed
    if is_partial:  # a new paper may have pushed it onto the page that failed
        return Finding(known, listed)
    if any(edit.drops(each) or (taken[letters_only(each.title)] and edit.changes(each)) for each in listed):
        return Finding(known, (), None if all(map(is_doubtful, listed)) else "removed")
    return Finding(known, listed)  # the extractor has only missed it this time


def _prefer_legible(match: Match) -> tuple[Citation, ...]:
    """A citation in a broken encoding never replaces a good one."""
    if any(is_garbled(citation.text) for citation in match.seen):
        legible = [each for known in match.known for each in known.listed if not is_garbled(each.text)]
        if any(not each.text.isascii() for each in legible):
            return tuple(legible)
    return tuple(match.seen)


def _has_stopped_waiting(match: Match) -> bool:
    return any(publication.is_waiting for publication in match.known) and not all(map(is_doubtful, match.seen))


def _find_update(former: Sequence[Citation], seen: Sequence[Citation]) -> Change | None:
    texts = [letters_only(citation.text) for citation in former]
    # A record without text is the paper's metadata, which says nothing of an edit to its item.
    edited = [each for each in seen if each.text and letters_only(each.text) not in texts and not is_doubtful(each)]
    if not edited or not any(texts) or any(is_garbled(citation.text) for citation in former):
        return None
    new = merge(edited)
    # A venue that was in the old item was missed then, and one that no item prints came from metadata.
    venue = letters_only(new.venue)
    has_new_venue = any(venue in letters_only(each.text) for each in edited) and all(venue not in t for t in texts)
    if all(map(is_doubtful, former)):  # a mere mention does not use up a paper's announcement
        return "new" if has_new_venue and all(map(is_preprint, former)) else None
    was_pending = all(
        old.status in ("submitted", "to_appear") or (is_preprint(old) and has_new_venue) for old in former
    )
    if was_pending and is_published(new):
        return "published"
    title = new.title or ""
    if any(is_respelling(old.title or "", title) for old in former):
        return None
    is_printed = any(letters_only(title) in letters_only(each.text) for each in edited)
    return "retitled" if is_printed and not any(letters_only(title) in text for text in texts) else None
