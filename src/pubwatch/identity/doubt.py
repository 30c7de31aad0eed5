"""Decides whether an item may be no paper at all."""

from pubwatch.citations import Citation
from pubwatch.text.titles import is_single_short_word

#: Below this confidence, most items are headings, notes or sentences. Above it, nearly all are papers.
MIN_CONFIDENCE = 0.2


def is_doubtful(citation: Citation) -> bool:
    """Return whether the item waits for a user to confirm it. An identifier or a place in print shows a paper."""
    if citation.doi or citation.arxiv or (citation.venue and citation.pages and citation.year):
        return False
    if is_single_short_word(citation.title or "") and not (citation.venue or citation.pdf_url or citation.url):
        return True  # more likely a name or a label
    return citation.confidence is not None and citation.confidence < MIN_CONFIDENCE
