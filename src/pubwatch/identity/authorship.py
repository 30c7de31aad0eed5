"""Decides which of some known people wrote a paper. It guesses nothing: an unclear author is left to the user."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pubwatch.citations import Citation
from pubwatch.identity.names import Fit, fit_names, is_full_name, is_spelled_alike
from pubwatch.identity.people import Key, name_keys

#: Their own site lists it; they are plainly an author; an author's initials fit; an author fits another person too.
Basis = Literal["listed", "author", "initials", "namesake"]
STRENGTHS: tuple[Basis, ...] = ("initials", "namesake", "author", "listed")
#: Initials that fit more people than this point to none of them.
MAX_CANDIDATES = 10


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str
    #: Forms that the user has vouched for. They are this person even if they are initials.
    variants: tuple[str, ...] = ()

    def fit(self, author: str) -> Fit:
        if any(is_spelled_alike(variant, author) for variant in self.variants):
            return Fit.PLAIN
        return max(fit_names(name, author) for name in (self.name, *self.variants))


class Authorship(NamedTuple):
    basis: Basis
    #: The printed name that is this person, or empty.
    author: str


def printed_people(citation: Citation) -> list[str]:
    """Return those who are credited with a work: its authors, or else its editors."""
    printed, owner = list(citation.authors or citation.editors), citation.omits_owner and citation.owner
    return [*printed, owner] if owner and not any(fit_names(owner, each) for each in printed) else printed


def find_authorships(
    citation: Citation,
    people: Mapping[Key, Sequence[Person]],
    *,
    owners: Collection[Person] = (),
    hosts: Collection[Person] = (),
    claimants: Collection[Person] = (),
    rejected: Collection[int] = (),
) -> dict[int, Authorship]:
    """Return each person's link to the paper, by their id.

    `owners` list it as their own. `hosts` have it on a page that they share with others, so their name must fit too.
    The user has given it to the `claimants`. An author who is one of these people is nobody else.
    """
    free = printed_people(citation)
    found: dict[int, Authorship] = {}
    known = [person for person in dict.fromkeys([*claimants, *owners, *hosts]) if person.id not in rejected]
    for fit in (Fit.PLAIN, Fit.POSSIBLE):
        for person in known:
            if person.id not in found and (author := next((a for a in free if person.fit(a) == fit), None)):
                found[person.id] = Authorship("listed" if person in owners or person in hosts else "author", author)
                free.remove(author)
    for person in known:
        if person in owners or person in claimants:
            found.setdefault(person.id, Authorship("listed" if person in owners else "author", ""))
    for author in free:
        candidates = {person for key in name_keys(author) for person in people.get(key, ())}
        for person, basis in _match(author, [each for each in candidates if each not in known]):
            if person.id not in found or STRENGTHS.index(basis) > STRENGTHS.index(found[person.id].basis):
                found[person.id] = Authorship(basis, author)
    return found


def _match(author: str, candidates: Sequence[Person]) -> list[tuple[Person, Basis]]:
    fits = {person: person.fit(author) for person in candidates}
    plain = [person for person, fit in fits.items() if fit == Fit.PLAIN]
    possible = [person for person, fit in fits.items() if fit == Fit.POSSIBLE]
    # Initials that the user has vouched for are no longer plain once they fit a second person.
    if plain and not is_full_name(author):
        plain += possible
    if plain:
        return [(person, "author" if len(plain) == 1 else "namesake") for person in plain]
    return [(person, "initials") for person in possible] if len(possible) <= MAX_CANDIDATES else []
