"""Matches the citations that a site lists now with the publications that it was known to have."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from pubwatch.citations import Citation
from pubwatch.identity import Features, Member, Situation, join_groups
from pubwatch.text.titles import letters_only


@dataclass(frozen=True, slots=True)
class Known:
    """A publication as one site has printed it."""

    id: UUID
    #: Its citations at the last check. There are none if it had left the site.
    listed: tuple[Citation, ...] = ()
    #: Its citations under earlier titles, or from before it left.
    earlier: tuple[Citation, ...] = ()
    #: Its citations on other sites.
    elsewhere: tuple[Citation, ...] = ()
    #: It was added as a doubtful item, and has not been announced yet.
    is_waiting: bool = False

    @property
    def citations(self) -> tuple[Citation, ...]:
        return self.listed + self.earlier


@dataclass(eq=False, slots=True)
class Match:
    """One paper: what was known of it, and its citations now. Several known publications may prove to be one."""

    known: list[Known] = field(default_factory=list)
    seen: list[Citation] = field(default_factory=list)


class Matcher:
    """An item whose text is unchanged keeps its publication, so a repeated check changes nothing."""

    def __init__(self, known: Sequence[Known], seen: Sequence[Citation]) -> None:
        self._matches = [Match([publication]) for publication in known]
        self._order = {id(citation): at for at, citation in enumerate(seen)}
        self._pinned: set[int] = set()
        #: The items that are new or changed.
        self.changed = [citation for citation in seen if letters_only(citation.title)]
        for key in (_exact_key, _item_key, lambda citation: letters_only(citation.text) or None):
            self._pin(key)
        #: The items of the last check that are changed or gone.
        self.edited = [citation for each in known for citation in each.listed if id(citation) not in self._pinned]

    def match(self, has_left: Callable[[Citation], bool]) -> list[Match]:
        """`has_left` says whether the title of an edited item has left the site's text."""
        if not self.changed:
            return self._matches
        parts = [*self._matches, *(Match([], [citation]) for citation in self.changed)]
        groups = [self._members(match, has_left) for match in self._matches]
        groups += ([Member(Features(citation))] for citation in self.changed)
        return [
            Match(
                [publication for at in numbers for publication in parts[at].known],
                sorted((each for at in numbers for each in parts[at].seen), key=lambda each: self._order[id(each)]),
            )
            for numbers in join_groups(groups)
        ]

    def _pin(self, key_of: Callable[[Citation], Hashable]) -> None:
        free = defaultdict(list)
        for match in reversed(self._matches):
            for citation in reversed(match.known[0].citations):
                if id(citation) not in self._pinned and (key := key_of(citation)):
                    free[key].append((match, citation))
        rest = []
        for citation in self.changed:
            if candidates := free.get(key_of(citation)):
                match, former = candidates.pop()
                match.seen.append(citation)
                self._pinned.add(id(former))
            else:
                rest.append(citation)
        self.changed = rest

    def _members(self, match: Match, has_left: Callable[[Citation], bool]) -> list[Member]:
        [known] = match.known
        members = [Member(Features(citation), is_open=False) for citation in match.seen]
        for citation in (each for each in known.listed if id(each) not in self._pinned):
            fate = Situation.REPLACED if has_left(citation) else Situation.EDITED
            members.append(Member(Features(citation), is_open=False, is_listed=False, fate=fate, can_veto=False))
        # A preprint says nothing of its venue, so the other sites tell whether a new item is that version of it.
        is_early = all(member.features.is_preprint for member in members)
        for citations, can_veto in ((known.earlier, False), (known.elsewhere, is_early)):
            members += (Member(Features(c), is_open=False, is_listed=False, can_veto=can_veto) for c in citations)
        return members


def _exact_key(citation: Citation) -> Hashable:
    return citation.source, citation.section, _item_key(citation)


def _item_key(citation: Citation) -> Hashable:
    """The year may come from a heading. A record that is only in the page's metadata has no text."""
    return letters_only(citation.text) or (letters_only(citation.title), citation.venue), citation.year
