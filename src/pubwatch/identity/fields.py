"""Compares the fields beside the title: the authors, and the place where a paper appeared."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from pubwatch.citations import Citation
from pubwatch.identity.cues import cue_pattern
from pubwatch.identity.features import Features
from pubwatch.text.titles import content_words, letters_only

MIN_VENUE_SIMILARITY = 85
#: Words that one list puts in a venue's name and another leaves out.
VENUE_FILLERS = frozenset({"proceedings", "proc", "ieee", "acm", "cvf", "annual", "th", "st", "nd", "rd"})
ACRONYM = re.compile(r"\b[A-Z][a-z]*[A-Z]{2,}[a-z]*")  # "CVPR", "NeurIPS"
MAX_VENUE_WORDS, MIN_VENUE_LETTERS = 24, 8
#: Cyrillic, kana, ideographs and Hangul. Greek is left out, since its letters serve as symbols.
NOT_LATIN = re.compile("[\u0400-\u04ff\u3040-\ud7af]")


def count_common_authors(a: Features, b: Features) -> int:
    few, many = sorted((a.people, b.people), key=lambda people: (len(people), [person.family for person in people]))
    return sum(any(map(person.may_be, many)) for person in few)


def authors_agree(a: Features, b: Features) -> bool:
    """Return whether most names of the shorter list are in the longer. An item without names contradicts nothing.

    One shared name out of two is not enough, since the owner of a site is on every paper.
    """
    unnamed = sum(each.citation.omits_owner and not each.citation.owner for each in (a, b))
    return 3 * (count_common_authors(a, b) + unnamed) >= 2 * min(len(a.people), len(b.people))


def have_same_authors(a: Features, b: Features) -> bool:
    return len(a.people) == len(b.people) == count_common_authors(a, b) > 0


def share_most_authors(a: Features, b: Features) -> bool:
    """Return whether both print authors, and most names of each list are in the other."""
    counts = sorted(len(each.people) for each in (a, b))
    needed = counts[-1] if a.has_all_authors and b.has_all_authors else counts[0]
    return counts[0] > 0 and 2 * count_common_authors(a, b) > needed - (counts[0] == 1)


def are_strangers(a: Features, b: Features) -> bool:
    """Return whether both print authors, and none is in common. Names in two scripts cannot be compared."""
    if not set(a.citation.authors).isdisjoint(b.citation.authors):  # the usual case, which needs no names to be split
        return False
    if not (a.people and b.people) or count_common_authors(a, b):
        return False
    if any(each.citation.omits_owner and not each.citation.owner for each in (a, b)):
        return False
    if are_in_two_scripts(*(" ".join(person.family for person in each.people) for each in (a, b))):
        return False
    return not (_prints_unread_author(a, b) or _prints_unread_author(b, a))


def _prints_unread_author(item: Features, other: Features) -> bool:
    """Return whether an item's text has a family name of the other's that the parser did not take for an author."""
    unread = set(content_words(item.citation.text)) - set(content_words(item.title))
    unread -= {person.family for person in item.people}
    return any(person.family in unread for person in other.people)


def prints_authors(item: Features, other: Features) -> bool:
    """Return whether an item's text has the family names of the other's first authors, however it was parsed."""
    byline = item.text_letters.replace(other.title_letters, "")
    families = [person.family for person in other.people[:3]]
    return len(families) > 1 and all(len(family) > 2 and family in byline for family in families)


def are_in_two_scripts(a: str, b: str) -> bool:
    return bool(NOT_LATIN.search(a)) != bool(NOT_LATIN.search(b))


def years_differ(a: Citation, b: Citation) -> bool:
    return bool(a.year and b.year and a.year != b.year)


def volumes_differ(a: Citation, b: Citation) -> bool:
    if not (a.volume and b.volume):
        return False
    return letters_only(a.volume) != letters_only(b.volume) or bool(a.issue and b.issue and a.issue[0] != b.issue[0])


def pages_differ(a: Citation, b: Citation) -> bool:
    """Compare the first pages, since "915-9" is "915-919". An article that is online first starts at page 1."""
    if any(not each.volume and other.volume and first_page(each) == "1" for each, other in ((a, b), (b, a))):
        return False
    return bool(first_page(a) and first_page(b) and first_page(a) != first_page(b))


def first_page(citation: Citation) -> str:
    return letters_only((citation.pages or "").partition("-")[0])


def have_same_pages(a: Citation, b: Citation) -> bool:
    """Too many papers start at page 1 for that to count."""
    return first_page(a) == first_page(b) not in ("", "1")


def dois_differ(a: Features, b: Features) -> bool:
    """In running text, a DOI may have lost its end or gained the next word."""
    if not (a.doi and b.doi):
        return False
    short, long = sorted((a.doi, b.doi), key=len)
    return not long.startswith(short) or long[len(short) :].lstrip("._-")[:1].isdigit()


def venues_differ(a: Citation, b: Citation) -> bool:
    """Return whether both name a venue, and neither name is a form of the other: "J. Exp. Biol.", "JEB"."""
    return bool(a.venue and b.venue) and _names_differ(*sorted((a.venue or "", b.venue or ""), key=_by_length))


def prints_venue(item: Features, other: Citation) -> bool:
    """Return whether an item names the other's venue beside its own: "Short version in COLT. Journal of ..., 2023"."""
    venue = letters_only(other.venue)
    return len(venue) >= MIN_VENUE_LETTERS and venue in item.text_letters.replace(item.title_letters, "")


def prints_volume_and_page(item: Features, other: Citation) -> bool:
    """Return whether an item's text has the other's volume and then its first page, however they were parsed."""
    volume, page = other.volume, (other.pages or "").partition("-")[0] or other.article_number
    if not (volume and page):
        return False
    pattern = rf"(?<!\w){re.escape(volume)}\W{{1,3}}{re.escape(page)}(?!\w)"  # "2019:1-8", "316, 98"
    return re.search(pattern, item.citation.text) is not None


def is_workshop(citation: Citation) -> bool:
    return cue_pattern("workshop").search((citation.venue or "").lower()) is not None


def _by_length(name: str) -> tuple[int, str]:
    return len(name), name


@lru_cache(maxsize=4096)
def _names_differ(short: str, long: str) -> bool:
    few, many = _venue_words(short), _venue_words(long)
    if not few or "".join(few) in "".join(many) or _abbreviates("".join(few), many):
        return False
    acronyms = [{word.lower() for word in ACRONYM.findall(name)} - VENUE_FILLERS for name in (short, long)]
    if acronyms[0] & acronyms[1] or any(_abbreviates(acronym, many) for acronym in acronyms[0]):
        return False
    return fuzz.ratio("".join(few), "".join(many)) < MIN_VENUE_SIMILARITY


def _venue_words(venue: str) -> tuple[str, ...]:
    return tuple(word for word in content_words(venue) if not word.isdigit() and word not in VENUE_FILLERS)[
        :MAX_VENUE_WORDS
    ]


def _abbreviates(letters: str, words: tuple[str, ...]) -> bool:
    """Return whether the letters are the beginnings of some of the words, in order."""
    reached = {0}
    for word in words:
        for start in list(reached):
            for length, (ours, theirs) in enumerate(zip(letters[start:], word, strict=False), 1):
                if ours != theirs:
                    break
                reached.add(start + length)
    return len(letters) in reached
