"""What the fields beside the title say about two citations."""

from rapidfuzz import fuzz

from pubwatch.citations import Citation
from pubwatch.text.titles import content_words, is_generic, is_single_short_word, letters_only
from pubwatch.text.words import find_kinds

ALIKE_VENUES = 85


def is_preprint(citation: Citation) -> bool:
    """Whether no journal, conference or publisher is said to have taken the paper."""
    return not citation.venue or citation.status == "submitted" or "preprint" in find_kinds("cue", citation.venue)


def is_published(citation: Citation) -> bool:
    return not is_preprint(citation) and citation.status != "to_appear"


def is_scrap(citation: Citation) -> bool:
    """Whether it is one word with no venue or link to back it: more likely a misread name or label than a paper."""
    return is_single_short_word(citation.title or "") and not citation.venue and not identifiers(citation)


def years_differ(a: Citation, b: Citation) -> bool:
    return bool(a.year and b.year and a.year != b.year)


def venues_differ(a: Citation, b: Citation) -> bool:
    """Whether both name a venue, and neither name is the other cut short: "J. Exp. Biol.", "JEB"."""
    short, long = sorted((a.venue or "", b.venue or ""), key=len)
    if not letters_only(short) or letters_only(short) in letters_only(long) or _initials(short) == _initials(long):
        return False
    acronym = "".join(word for word in content_words(short) if not word.isdigit())
    if len(acronym) > 1 and acronym in _initials(long):
        return False
    return fuzz.ratio(letters_only(short), letters_only(long)) < ALIKE_VENUES


def authors_agree(a: Citation, b: Citation) -> bool:
    """Whether most names of the shorter list are in the longer. A page that prints none contradicts nothing.

    One shared name out of two is not enough, since the owner of a site is on every paper.
    """
    few, many = sorted((a.authors, b.authors), key=len)
    names = {word for author in many for word in _name_words(author)}
    return 3 * sum(not names.isdisjoint(_name_words(author)) for author in few) >= 2 * len(few)


def identifiers(citation: Citation) -> set[str]:
    """The arXiv number, DOI and links, each in a form that survives a new version or a move to https."""
    return numbers(citation) | {link.split("://")[-1] for link in (citation.pdf_url, citation.url) if link}


def numbers(citation: Citation) -> set[str]:
    """The DOI and the arXiv number."""
    found = {f"doi:{citation.doi.lower()}"} if citation.doi else set()
    if citation.arxiv:
        found.add(f"arxiv:{_arxiv_number(citation.arxiv)}")
    return found


def are_apart(a: Citation, b: Citation) -> bool:
    """Whether each has a place of its own in the literature, so that one cannot be the other reworded."""
    if a.arxiv and b.arxiv:
        return _arxiv_number(a.arxiv) != _arxiv_number(b.arxiv)
    if not (is_published(a) and is_published(b)):
        return False
    if a.doi and b.doi:
        return a.doi.lower() != b.doi.lower()
    return years_differ(a, b) + venues_differ(a, b) + pages_differ(a, b) >= 2


def are_namesakes(a: Citation, b: Citation) -> bool:
    """Whether two citations of one title are two papers, like the "Introduction" to each of two books."""
    title = a.title or ""
    if not is_generic(title) or letters_only(a.text) == letters_only(b.text) != "":
        return False
    if (a.doi and a.doi == b.doi) or (a.arxiv and a.arxiv == b.arxiv):
        return False
    if are_apart(a, b) or pages_differ(a, b):
        return True
    # One field may simply be misread, so it parts only the barest titles.
    differs = venues_differ(a, b) or years_differ(a, b) or not authors_agree(a, b)
    return differs and is_single_short_word(title) and not (a.arxiv or b.arxiv)


def is_shared_paper(a: Citation, b: Citation) -> bool:
    """Whether two sites that print one title mean one paper. Each may leave its owner out of the authors."""
    have_authors = bool(a.authors and b.authors)
    if is_generic(a.title or ""):
        return (have_authors and authors_agree(a, b) and not are_namesakes(a, b)) or bool(a.doi and a.doi == b.doi)
    return (have_authors and authors_agree(a, b)) or not are_apart(a, b)


def pages_differ(a: Citation, b: Citation) -> bool:
    """By the first page alone, since "915-9" is "915-919"."""
    return bool(
        a.pages and b.pages and letters_only(a.pages.partition("-")[0]) != letters_only(b.pages.partition("-")[0])
    )


def _arxiv_number(arxiv: str) -> str:
    number, _, version = arxiv.rpartition("v")
    return number if version.isdigit() else arxiv


def _initials(venue: str) -> str:
    return "".join(word[0] for word in content_words(venue) if not word.isdigit())


def _name_words(author: str) -> set[str]:
    """The words of a name that are no initials; a name in ideographs is one word."""
    return {word for word in content_words(author) if len(word) > 1} or {letters_only(author)}
