"""Printed names to their parts, and the people whom an export credits."""

import re
import unicodedata
from collections.abc import Sequence

from pubwatch.citations.citation import Citation
from pubwatch.citations.names.alphabetic import split_alphabetic, words_of
from pubwatch.citations.names.cjk import are_japanese, is_cjk, split_cjk
from pubwatch.citations.names.families import folded
from pubwatch.citations.names.habits import Habits
from pubwatch.citations.names.name import Name
from pubwatch.text.words import kinds_in

#: A nickname, a former name or the name in another script: "Quan (Jim) Chen", "Alex 'Sandy' Roy".
ASIDE = re.compile(r"""\([^()]*\)|(?<= )['‘"“][^ ]{2,}['’"”](?= )""")
HYPHENS = str.maketrans("‐‑–", "---")


def split_names(printed: Sequence[str]) -> tuple[Name, ...]:
    """The names of one list, each read in the light of the others. One without a letter is left out."""
    names = [" ".join(name.split()) for name in printed if any(map(str.isalpha, name))]
    people = {name: _bare(name) for name in names if "organisations" not in kinds_in("name", name)}
    words = {name: words_of(bare) for name, bare in people.items() if not is_cjk(bare)}
    habits, among_japanese = Habits.of(list(words.values())), are_japanese(list(people.values()))

    def split(name: str) -> Name:
        if name in words:
            return split_alphabetic(words[name], habits)
        if name in people:
            return split_cjk(people[name], among_japanese=among_japanese)
        return Name(name, is_organisation=True)

    return tuple(map(split, names))


def all_authors(citation: Citation) -> tuple[Name, ...]:
    """The printed authors, after the page's owner where the item leaves them out."""
    authors = split_names(citation.authors)
    owners = split_names([citation.owner]) if citation.omits_owner and citation.owner else ()
    return (*(owner for owner in owners if not any(_are_one(owner, author) for author in authors)), *authors)


def _bare(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).translate(HYPHENS)
    without = ASIDE.sub("", name)
    return " ".join((without if any(map(str.isalpha, without)) else name).split())


def _are_one(a: Name, b: Name) -> bool:
    """Whether two names can be one person's. "M. Li" can be "Mei Li", but "Ming Li" cannot."""
    if folded(a.family + a.given) in (folded(b.family + b.given), folded(b.given + b.family)):
        return True
    first, other = (folded(re.split("[ -]", name.given)[0]) for name in (a, b))
    return folded(a.family) == folded(b.family) and (first.startswith(other) or other.startswith(first))
