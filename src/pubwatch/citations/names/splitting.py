"""Splits a list of printed names, and decides which authors an export credits."""

import re
import unicodedata
from collections.abc import Sequence

from pubwatch.citations.citation import Citation
from pubwatch.citations.names.alphabetic import split_alphabetic, split_words
from pubwatch.citations.names.cjk import are_japanese, is_cjk, split_cjk
from pubwatch.citations.names.families import fold_name
from pubwatch.citations.names.name import Name
from pubwatch.citations.names.name_format import NameFormat
from pubwatch.text.words import find_kinds

#: A nickname, a former name or the name in another script: "Quan (Jim) Chen", "Alex 'Sandy' Roy".
ASIDE = re.compile(r"""\([^()]*\)|(?<= )['‘"“][^ ]{2,}['’"”](?= )""")
#: A family name alone, with the given names in brackets: "Roy (Anne M.)", "de Wit (J.)".
GIVEN_IN_BRACKETS = re.compile(r"((?:[a-z]+ )*[^ ,.()]+) \(([^(),]+)\)")
PLAIN_MARKS = str.maketrans("‐‑–،", "---,")


def split_names(printed: Sequence[str]) -> tuple[Name, ...]:
    """Split the names of one list, using their common format to resolve ambiguity. Skip any without a letter."""
    names = [" ".join(name.split()) for name in printed if any(map(str.isalpha, name))]
    people = {name: _strip_asides(name) for name in names if "organisations" not in find_kinds("name", name)}
    words = {name: split_words(bare) for name, bare in people.items() if not is_cjk(bare)}
    name_format, among_japanese = NameFormat.infer(list(words.values())), are_japanese(list(people.values()))

    def split(name: str) -> Name:
        if name in words:
            return split_alphabetic(words[name], name_format)
        if name in people:
            return split_cjk(people[name], among_japanese=among_japanese)
        return Name(name, is_organisation=True)

    return tuple(map(split, names))


def all_authors(citation: Citation) -> tuple[Name, ...]:
    """Return the printed authors, preceded by the page's owner if the item leaves the owner out."""
    authors = split_names(citation.authors)
    owners = split_names([citation.owner]) if citation.omits_owner and citation.owner else ()
    return (*(owner for owner in owners if not any(_may_be_same_person(owner, author) for author in authors)), *authors)


def _strip_asides(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).translate(PLAIN_MARKS)
    if (found := GIVEN_IN_BRACKETS.fullmatch(name)) and found[2].istitle() and not is_cjk(found[1]):
        return f"{found[1]}, {found[2]}"
    without = ASIDE.sub("", name)
    return " ".join((without if any(map(str.isalpha, without)) else name).split())


def _may_be_same_person(a: Name, b: Name) -> bool:
    """Return whether two names can be the same person. "M. Li" can be "Mei Li", but "Ming Li" cannot."""
    if fold_name(a.family + a.given) in (fold_name(b.family + b.given), fold_name(b.given + b.family)):
        return True
    first, other = (fold_name(re.split("[ -]", name.given)[0]) for name in (a, b))
    return fold_name(a.family) == fold_name(b.family) and (first.startswith(other) or other.startswith(first))
