"""Text formatting shared by digests, feeds and the web app."""

from pubwatch.citations import Citation
from pubwatch.metadata.record import is_edited_book
from pubwatch.text.printable import UNPRINTABLE

STATUS_WORDS = {"submitted": "submitted", "to_appear": "to appear"}
MAX_AUTHORS = 12


def pluralize(number: int, noun: str) -> str:
    """Return a count with its noun, as in "1 paper" and "1,200 papers"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def format_venue(citation: Citation) -> str:
    """Return text such as "Marine Geology, 2023, to appear". A year in the venue is not repeated."""
    venue, year = citation.venue or "", str(citation.year or "")
    return ", ".join(filter(None, [venue, "" if year in venue else year, STATUS_WORDS.get(citation.status or "")]))


def format_authors(citation: Citation, limit: int = MAX_AUTHORS) -> str:
    """Format the authors, adding the page's owner if the item omits them. An edited book shows its editors."""
    if is_edited_book(citation):
        editors = ", ".join(citation.editors[:limit]) + " et al." * (len(citation.editors) > limit)
        return f"{editors} ({'eds.' if len(citation.editors) > 1 else 'ed.'})"
    owner = [citation.owner] if citation.omits_owner and citation.owner else []
    names = [*owner, *citation.authors]
    lead = "with " if names and citation.omits_owner and not owner else ""
    return lead + ", ".join(names[:limit]) + (" et al." if citation.et_al or len(names) > limit else "")


def describe_waiting(number: int) -> str:
    """Return text such as "2 doubtful items wait"."""
    return f"{pluralize(number, 'doubtful item')} {'waits' if number == 1 else 'wait'}"


def printable_line(text: str) -> str:
    return UNPRINTABLE.sub("", " ".join(text.split()))
