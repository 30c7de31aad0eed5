"""Groups citations into publications by `relate`. The result does not depend on their order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from pubwatch.citations import Citation
from pubwatch.identity.features import Features
from pubwatch.identity.keys import local_keys
from pubwatch.identity.merging import merge
from pubwatch.identity.relation import Relation, Situation, relate
from pubwatch.text.titles import content_words

#: A new item is also compared with this many edited ones, those that share the most rare words with it.
MAX_NEIGHBOURS = 8
#: A key or word that more items than this share tells none of them apart. That keeps a long list linear.
MAX_SHARING = 32
#: At most this many citations of each of two groups are searched for a conflict.
MAX_VETOES = 24


@dataclass(eq=False, slots=True)
class Member:
    """A citation, and its part in a grouping."""

    features: Features
    #: It is new or changed, so it looks for its publication. The others are only found.
    is_open: bool = True
    #: Its page lists it now. Two such citations of one page are seldom one paper.
    is_listed: bool = True
    #: `EDITED` or `REPLACED`, if the edit that is being examined removed or changed it.
    fate: Situation | None = None
    #: It keeps out of its group the citations that differ from it. An outdated wording does not.
    can_veto: bool = True


def distinct(citations: Sequence[Citation]) -> list[Citation]:
    """Return each paper once, in first-seen order, with the best fields of its citations."""
    groups = join_groups([[Member(Features(citation))] for citation in citations])
    return [merge([citations[at] for at in group]) for group in groups]


def join_groups(groups: Sequence[Sequence[Member]]) -> list[list[int]]:
    """Return the numbers of the groups that make up each publication, in order. No group is split.

    The strongest relations are applied first, and none joins two groups in which any two citations differ.
    """
    root = {member: at for at, group in enumerate(groups) for member in group}
    parts = {at: [at] for at in range(len(groups))}
    vetoes = {at: [member for member in group if member.can_veto] for at, group in enumerate(groups)}
    pairs = ((a, b) for a, b in _candidate_pairs(list(root)) if root[a] != root[b])
    links = [(relation.strength, a, b) for a, b in pairs if (relation := _relate(a, b)).answer == "same"]
    links.sort(key=lambda link: (-link[0], link[1].features.sort_key, link[2].features.sort_key))
    succeeded: set[Member] = set()
    for _, a, b in links:
        if root[a] == root[b] or (a in succeeded and relate(a.features, b.features).answer != "same"):
            continue  # an edited item has only one successor
        small, large = sorted((root[a], root[b]), key=lambda at: len(parts[at]))
        others = (pair for pair in product(vetoes[small][:MAX_VETOES], vetoes[large][:MAX_VETOES]) if {*pair} != {a, b})
        if any(_relate(x, y).answer == "different" for x, y in others):
            continue
        if a.fate:
            succeeded.add(a)
        root.update((member, large) for at in parts[small] for member in groups[at])
        parts[large] += parts.pop(small)
        vetoes[large] += vetoes.pop(small)
    return sorted(map(sorted, parts.values()))


def _relate(a: Member, b: Member) -> Relation:
    if b.fate and not a.fate:
        a, b = b, a
    if a.fate and b.is_open:
        return relate(a.features, b.features, a.fate)
    is_together = a.is_listed and b.is_listed and a.features.citation.source == b.features.citation.source
    return relate(a.features, b.features, Situation.TOGETHER if is_together else Situation.APART)


def _candidate_pairs(members: Sequence[Member]) -> Iterable[tuple[Member, Member]]:
    """Return the pairs worth comparing. Each has an open member, and an edited one comes first."""
    if not any(member.is_open for member in members):
        return ()
    by_key = defaultdict(list)
    for member in sorted(members, key=lambda member: member.features.sort_key):
        for key in set(local_keys(member.features)):
            by_key[key].append(member)
    pairs = {
        (b, a) if b.fate else (a, b): None
        for sharing in by_key.values()
        for at, a in enumerate(sharing)
        for b in sharing[at + 1 : None if len(sharing) <= MAX_SHARING else at + 2]
        if a.is_open or b.is_open
    }
    return pairs | dict.fromkeys(_pair_with_edited(members))


def _pair_with_edited(members: Sequence[Member]) -> Iterator[tuple[Member, Member]]:
    """An edit may change all of a title, so the rest of the item must lead to its successor."""
    by_word = defaultdict(list)
    for member in sorted((member for member in members if member.fate), key=lambda member: member.features.sort_key):
        for word in _item_words(member.features):
            by_word[word].append(member)
    for member in (member for member in members if member.is_open and by_word):
        scores: Counter[Member] = Counter()
        for word in _item_words(member.features):
            if len(sharing := by_word.get(word, ())) <= MAX_SHARING:
                scores.update(dict.fromkeys(sharing, MAX_SHARING // max(1, len(sharing))))
        yield from ((edited, member) for edited, _ in scores.most_common(MAX_NEIGHBOURS))


def _item_words(features: Features) -> list[str]:
    """Return an item's words, the pairs of them, and its digits, which outlast a broken encoding."""
    words = content_words(f"{features.title} {features.citation.text}")
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(words)), f"digits {features.digits}"]))
