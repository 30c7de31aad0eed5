"""Decides whether an item may be no paper at all."""

from pubwatch.citations import Citation
from pubwatch.text.titles import is_single_short_word

#: Below this confidence, most items are headings, notes or sentences. Above it, nearly all are papers.
MIN_CONFIDENCE = 0.2
#: The same for an item with no author, year, venue or full text.
MIN_BARE_CONFIDENCE = 0.5
MIN_SENTENCE_WORDS = 15


def is_doubtful(citation: Citation) -> bool:
    """Return whether the item waits for a user to confirm it. An identifier or a place in print shows a paper."""
    if citation.doi or citation.arxiv or (citation.venue and citation.year and (citation.pages or citation.volume)):
        return False
    if is_single_short_word(citation.title or "") and not (citation.venue or citation.pdf_url or citation.url):
        return True  # more likely a name or a label
    is_bare = not (citation.authors or citation.year or citation.venue or citation.pdf_url)
    if is_bare and citation.text.endswith(".") and len(citation.text.split()) >= MIN_SENTENCE_WORDS:
        return True  # more likely a remark on the list, or on the paper above it
    return citation.confidence is not None and citation.confidence < (
        MIN_BARE_CONFIDENCE if is_bare else MIN_CONFIDENCE
    )
