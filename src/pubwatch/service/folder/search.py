"""The words by which an entry is found, and the condition that a query puts on them.

Words are stored with a space on each side, so " li " matches a whole word and " glac" the beginning of one.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import unquote

from django.db.models import Q

from pubwatch.citations import Citation
from pubwatch.text.search import MAX_TERMS, TERM, fold, is_unspaced, split_words

#: Enough for about 150 authors. A longer row would not fit in a PostgreSQL index.
MAX_BYTES = 2500
#: A shorter word, such as "Li", matches only itself.
MIN_PREFIX_LENGTH = 3
#: A term, which may be narrowed to the authors: `author:Li`, `author:"Mei Li"`.
SCOPED_TERM = re.compile(rf"(author[:：]\s*)?(?:{TERM.pattern})", re.IGNORECASE)
#: "10.1000/182", also after "doi:" or in a link.
DOI = re.compile(r"(?:doi:\s*|(?:https?://)?(?:dx\.)?doi\.org/|\b)(10\.\d{4,9}(?:/|%2f)\S+)", re.IGNORECASE)
#: "o'brien", in folded text.
WITH_APOSTROPHE = re.compile(r"\b\w+(?:'\w+)+")
NOTHING = Q(pk__in=())


class SearchText(NamedTuple):
    words: str
    authors: str


def search_text(citation: Citation, researchers: Iterable[str]) -> SearchText:
    """Return the text to store for a paper that these researchers' sites list."""
    doi = citation.doi and _doi_word(citation.doi)
    fields = [str(citation.year or ""), doi, citation.arxiv, citation.title, *researchers, citation.venue]
    words = _join(fields, MAX_BYTES // 2)
    owner = citation.owner if citation.omits_owner else None
    return SearchText(words, _join([owner, *(citation.authors or citation.editors)], MAX_BYTES - len(words.encode())))


def condition(query: str) -> Q:
    """Return the condition that an entry has every term. A query of punctuation alone matches nothing."""
    terms = [_contains("words", f" {_doi_word(unquote(doi))} ") for doi in DOI.findall(query)]
    found = dict.fromkeys(SCOPED_TERM.findall(DOI.sub(" ", query).lower()))
    # The longest term comes first, as it is likely to rule out the most rows.
    for is_author, phrase, word in sorted(found, key=lambda term: len("".join(term)), reverse=True):
        if not (words := split_words(phrase or word)):
            continue
        if is_author:
            terms.append(Q(*(_contains("authors", each) for each in _name_patterns(words)), _connector=Q.OR))
        else:
            is_prefix = not phrase and len(words[-1]) >= MIN_PREFIX_LENGTH and not words[-1].isdecimal()
            pattern = _pattern(words, is_prefix=is_prefix)
            terms.append(_contains("words", pattern) | _contains("authors", pattern))
    return Q(*terms[:MAX_TERMS]) if terms or not query.strip() else NOTHING


def _contains(field: str, pattern: str) -> Q:
    """Look for the bare text first. That is faster, since SQLite tries a pattern wherever its first character is."""
    return Q(*((f"{field}__contains", each) for each in dict.fromkeys([pattern.lstrip(), pattern])))


def _join(fields: Iterable[str | None], max_bytes: int) -> str:
    """Put a bar between fields, so that no phrase spans two. "O'Brien" is stored as "o brien" and as "obrien"."""
    texts = [fold(field) for field in dict.fromkeys(fields) if field]
    texts += [word.replace("'", "") for text in texts if "'" in text for word in WITH_APOSTROPHE.findall(text)]
    joined = " | ".join(" ".join(split_words(text)) for text in texts)
    return f" {joined} ".encode()[:max_bytes].decode(errors="ignore")


def _doi_word(doi: str) -> str:
    """Make one word of a DOI, so that a number in it is not taken for the year."""
    return "".join(split_words(doi))


def _pattern(words: list[str], *, is_prefix: bool = False) -> str:
    start = "" if is_unspaced(words[0]) else " "
    end = "" if is_prefix or is_unspaced(words[-1]) else " "
    return start + " ".join(words) + end


def _name_patterns(words: list[str]) -> list[str]:
    """Return the ways to print a name: "Mei Li" is also "Li, Mei", "M. Li" and "Li M"."""
    *given, family = words
    initials = [word[0] for word in given]
    orders = (words, [family, *given], [*initials, family], [family, *initials], [*words[1:], words[0]])
    return list(dict.fromkeys(map(_pattern, orders)))
