"""Picks a citation's record from those that an index offers."""

from collections.abc import Iterable

from pubwatch.citations import Citation
from pubwatch.citations.identifiers import PREPRINT_DOI
from pubwatch.identity import Features, Situation, relate
from pubwatch.identity.features import is_preprint
from pubwatch.indexes.results import Work


def find_match(citation: Citation, works: Iterable[Work]) -> Work | None:
    """Return the work that is the citation's publication. If two fit equally well, neither is."""
    item = Features(citation)
    distinct = {work.citation.doi: work for work in works}.values()
    fits = [(strength, work) for work in distinct if (strength := _strength(item, work)) is not None]
    best = [work for strength, work in fits if strength == max(strength for strength, _ in fits)]
    return best[0] if len(best) == 1 else None


def is_stated_preprint(citation: Citation) -> bool:
    """Return whether a citation says that it is a preprint. One that merely has no venue does not."""
    if citation.venue and not is_preprint(citation):
        return citation.type == "preprint" and not citation.text  # an index knows the servers that we do not
    has_number = bool(citation.arxiv or PREPRINT_DOI.match(citation.doi or ""))
    is_on_server = bool(citation.venue) and citation.status != "submitted"
    return has_number or is_on_server or (citation.type == "preprint" and not citation.text)


def _strength(item: Features, work: Work) -> float | None:
    relations = (relate(item, Features(form), Situation.INDEXED) for form in (work.citation, *work.variants))
    return max((relation.strength for relation in relations if relation.answer == "same"), default=None)
