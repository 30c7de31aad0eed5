"""Keep the credits of entries in step with their citations, the user's researchers and the user's decisions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction

from pubwatch.citations import Citation
from pubwatch.identity.authorship import STRENGTHS, Authorship, Person, find_authorships, printed_people
from pubwatch.identity.people import Key, name_keys
from pubwatch.lists.owner import parse_person_name
from pubwatch.service import models
from pubwatch.service.db import bulk
from pubwatch.service.folder.groups import Groups
from pubwatch.service.folder.versions import Version

State, Basis = models.Credit.State, models.Credit.Basis
#: With more names than this, all of a user's researchers are loaded, in place of a long query.
MAX_KEYS_ASKED = 900


class Paper(NamedTuple):
    """An entry that is in the folder."""

    #: The entry, followed by those that are merged into it.
    group: Sequence[models.Entry]
    citation: Citation
    versions: Sequence[Version]

    @property
    def printings(self) -> list[Citation]:
        """The best citation, then those that print other names, since one may spell out another's initials."""
        others = () if "authors" in self.group[0].edits else (each.citation for each in self.versions)
        found = {tuple(printed_people(self.citation)): self.citation}
        for citation in others:
            found.setdefault(tuple(printed_people(citation)), citation)
        return list(found.values())


@transaction.atomic
def decide(row: models.Entry, researcher: models.Researcher, is_claimed: bool | None) -> None:
    """Claim a paper for a researcher, reject it, or with None forget the decision."""
    decide_all([row], researcher, is_claimed)


@transaction.atomic
def decide_all(rows: Sequence[models.Entry], researcher: models.Researcher, is_claimed: bool | None) -> None:
    from pubwatch.service.folder import sync  # here, because it imports this module

    groups = Groups(researcher.user_id)
    merged = [member.id for row in rows for member in groups.members(row.id)]
    researcher.credits.filter(entry__in=merged).update(is_claimed=None)
    models.Credit.objects.bulk_create(
        (
            models.Credit(
                entry=row, researcher=researcher, is_claimed=is_claimed, basis=Basis.NONE, state=State.WAITING
            )
            for row in rows
        ),
        update_conflicts=True,
        unique_fields=("entry", "researcher"),
        update_fields=("is_claimed",),
    )
    sync.update_entries(researcher.user, [row.publication_id for row in rows])


def derive(user: models.User, papers: Sequence[Paper]) -> list[list[models.Credit]]:
    """Return the credits that each paper should have. They are not saved, and their researchers are loaded."""
    decisions = _load_decisions([row.id for paper in papers for row in paper.group if row.id])
    printings = [paper.printings for paper in papers]
    keys = {key for each in printings for c in each for name in printed_people(c) for key in name_keys(name)}
    by_key = _load_keys(user, keys)
    ids = {id_ for found in (*by_key.values(), *decisions.values()) for id_ in found}
    ids |= {each.subscription.person_id for paper in papers for each in paper.versions if each.subscription.person_id}
    researchers = user.researchers.in_bulk(ids)
    people = {id_: as_person(each) for id_, each in researchers.items() if each.is_followed}
    index = {key: [people[id_] for id_ in found if id_ in people] for key, found in by_key.items()}
    return [
        _derive_paper(paper, citations, decisions, researchers, people, index)
        for paper, citations in zip(papers, printings, strict=True)
    ]


def save(papers: Sequence[Paper], credits: Sequence[Sequence[models.Credit]], stored: Sequence[int]) -> None:
    """Replace the credits of the papers, whose entries are saved by now. Only those in `stored` can have any."""
    models.Credit.objects.filter(entry__in=stored).delete()
    for paper, theirs in zip(papers, credits, strict=True):
        for credit in theirs:
            credit.entry_id = paper.group[0].id
    bulk.insert_objects([credit for theirs in credits for credit in theirs])


def as_person(researcher: models.Researcher) -> Person:
    return Person(researcher.id, parse_person_name(researcher.name) or researcher.name, tuple(researcher.variants))


def format_key(key: Key) -> str:
    return " ".join(key)[: models.NameKey.MAX_LENGTH]


def _derive_paper(
    paper: Paper,
    printings: Sequence[Citation],
    decisions: Mapping[int, Mapping[int, bool]],
    researchers: Mapping[int, models.Researcher],
    people: Mapping[int, Person],
    index: Mapping[Key, Sequence[Person]],
) -> list[models.Credit]:
    own = decisions.get(paper.group[0].id, {})
    decided = {id_: claim for row in reversed(paper.group) for id_, claim in decisions.get(row.id, {}).items()}

    def select(ids: Iterable[int | None]) -> list[Person]:
        return [people[id_] for id_ in ids if id_ and id_ in people]

    owners = select(each.subscription.person_id for each in paper.versions if not each.row.is_on_shared_page)
    hosts = select(each.subscription.person_id for each in paper.versions if each.row.is_on_shared_page)
    claimants = select(id_ for id_, claim in decided.items() if claim)
    rejected = {id_ for id_, claim in decided.items() if not claim}
    found, *others = (
        find_authorships(each, index, owners=owners, hosts=hosts, claimants=claimants, rejected=rejected)
        for each in printings
    )
    for id_, link in (item for other in others for item in other.items()):
        if id_ not in found or STRENGTHS.index(link.basis) > STRENGTHS.index(found[id_].basis):
            found[id_] = Authorship(link.basis, found[id_].author if id_ in found else "")
    found = _drop_settled(found)
    credits = []
    for id_ in sorted(found.keys() | decided.keys()):
        basis, author = found.get(id_, (Basis.NONE, ""))
        is_credited = decided.get(id_, basis in (Basis.LISTED, Basis.AUTHOR)) and id_ in people
        state = State.CREDITED if is_credited else State.REJECTED if id_ in decided else State.WAITING
        credits.append(
            models.Credit(researcher=researchers[id_], is_claimed=own.get(id_), basis=basis, state=state, author=author)
        )
    return credits


def _drop_settled(found: Mapping[int, Authorship]) -> dict[int, Authorship]:
    """Drop the doubts about an author whom another printing has shown to be somebody else."""
    settled = {link.author for link in found.values() if link.author and link.basis in ("listed", "author")}
    return {
        id_: link for id_, link in found.items() if link.basis in ("listed", "author") or link.author not in settled
    }


def _load_decisions(entries: Sequence[int]) -> dict[int, dict[int, bool]]:
    found: defaultdict[int, dict[int, bool]] = defaultdict(dict)
    rows = models.Credit.objects.filter(entry__in=entries, is_claimed__isnull=False)
    for entry, researcher, is_claimed in rows.values_list("entry", "researcher", "is_claimed"):
        found[entry][researcher] = bool(is_claimed)
    return dict(found)


def _load_keys(user: models.User, keys: Iterable[Key]) -> dict[Key, list[int]]:
    """Return the ids of the researchers who have each of these keys."""
    wanted, found = {format_key(key): key for key in keys}, defaultdict(list)
    rows = user.name_keys.filter(key__in=wanted) if len(wanted) <= MAX_KEYS_ASKED else user.name_keys.all()
    for key, researcher in rows.values_list("key", "researcher"):
        if key in wanted:
            found[wanted[key]].append(researcher)
    return dict(found)
