"""What a stored answer says about a citation. Nothing here does I/O."""

from collections.abc import Hashable
from datetime import date

from pubwatch.citations import Citation
from pubwatch.identity import Features, Situation, relate
from pubwatch.identity.features import is_published
from pubwatch.indexes import Lookup
from pubwatch.indexes.matching import is_stated_preprint
from pubwatch.service.models import Completion
from pubwatch.text.titles import letters_only

CROSSREF = "crossref"


def list_records(lookup: Lookup) -> list[Citation]:
    """Return the indexes' records of the paper, and of its article if it is a preprint."""
    return [record.citation for record in (*lookup.records, lookup.published) if record]


def find_article(lookup: Lookup) -> Citation | None:
    """Return the record of the paper's published form, if an index has one."""
    if lookup.published:
        return lookup.published.citation
    return next((each for each in list_records(lookup) if is_published(each) and not is_stated_preprint(each)), None)


def is_same_question(first: Citation, second: Citation) -> bool:
    return _search_terms(first) == _search_terms(second)


def fits(completion: Completion, citation: Citation) -> bool:
    """Return whether the answer holds for this citation, which may differ from the one that was looked up."""
    asked = completion.asked
    if is_same_question(asked, citation):
        return True
    item = Features(citation)
    answers = {relate(item, Features(each), Situation.INDEXED).answer for each in list_records(completion.lookup)}
    return "different" not in answers and ("same" in answers or relate(item, Features(asked)).answer == "same")


def is_recent(citation: Citation, today: date) -> bool:
    """Return whether the paper is of this year or the last, or is undated and still to come."""
    return citation.year >= today.year - 1 if citation.year else not is_published(citation)


def _search_terms(citation: Citation) -> Hashable:
    """A new link, heading or page range does not change what an index would find."""
    texts = (citation.title, citation.venue, *citation.authors)
    return *map(letters_only, texts), citation.year, citation.status, citation.doi, citation.arxiv
