"""Fills a citation's gaps from the indexes' records, and mends its doubtful readings. Nothing here does I/O."""

from dataclasses import replace
from typing import Any

from pubwatch.citations.citation import Citation, Resource
from pubwatch.identity.features import Features, is_preprint, is_published
from pubwatch.identity.fields import pages_differ, prints_volume_and_page, volumes_differ
from pubwatch.identity.merging import UNKNOWN
from pubwatch.indexes.matching import is_stated_preprint
from pubwatch.indexes.results import Lookup
from pubwatch.text.garbling import is_garbled
from pubwatch.text.titles import is_truncated, letters_only

#: Below this confidence, a record's title, authors, year and venue replace those that were read.
MEND_BELOW = 0.5
#: Fields that a preprint and its article share.
PAPER_FIELDS = ("title", "abstract", "arxiv", "pdf_url")
#: Fields that say where one version appeared.
PLACE_FIELDS = ("doi", "venue", "year", "volume", "issue", "publisher", "editors", "type")


def complete(citation: Citation, lookup: Lookup) -> Citation:
    """Return the citation with what the records add. Its text stays, and `completed_from` names each new field."""
    for number, record in enumerate(lookup.records):
        # Only the most authoritative record may overrule the page.
        citation = _apply(citation, record.index, _changes(citation, record.citation, may_mend=not number))
    if (article := lookup.published) and article.citation.doi:
        link = Resource("publisher", f"https://doi.org/{article.citation.doi}")
        links = citation.links if link in citation.links else (*citation.links, link)
        is_retracted = citation.is_retracted or article.citation.is_retracted
        citation = _apply(citation, article.index, {"links": links, "is_retracted": is_retracted})
    return citation


def _apply(citation: Citation, index: str, values: dict[str, Any]) -> Citation:
    changed = {name: value for name, value in values.items() if value != getattr(citation, name)}
    origins = dict(citation.completed_from) | dict.fromkeys(changed, index)
    return replace(citation, **changed, completed_from=tuple(origins.items()))


def _changes(citation: Citation, record: Citation, *, may_mend: bool) -> dict[str, Any]:
    is_doubtful = may_mend and citation.confidence is not None and citation.confidence < MEND_BELOW
    names = [name for name in PAPER_FIELDS if getattr(citation, name) in UNKNOWN]
    if may_mend and _is_title_misread(citation, record, is_doubtful):
        names.append("title")
    if is_preprint(citation) or not is_stated_preprint(record):
        names += _place_changes(citation, record, may_mend, is_doubtful)
    changes = {name: value for name in names if (value := getattr(record, name)) not in UNKNOWN}
    if changes.get("type") in ("article", "conference") and citation.publisher == citation.venue:
        changes["publisher"] = record.publisher  # the journal was read as a book's publisher
    if "year" in changes and changes["year"] != citation.year:
        changes["month"] = record.month
    if may_mend and citation.status and is_published(record) and not is_stated_preprint(record):
        changes["status"] = "published"
    if record.authors and (not citation.authors or is_doubtful or (may_mend and _has_fuller_names(record, citation))):
        changes |= {"authors": record.authors, "et_al": record.et_al, "omits_owner": False}
    return changes | {"is_retracted": citation.is_retracted or record.is_retracted}


def _place_changes(citation: Citation, record: Citation, may_mend: bool, is_doubtful: bool) -> list[str]:
    names = [name for name in PLACE_FIELDS if getattr(citation, name) in UNKNOWN]
    if not (citation.pages or citation.article_number):
        names += ["pages", "article_number"]
    if not citation.month and citation.year == record.year:
        names.append("month")
    is_misnumbered = volumes_differ(citation, record) or pages_differ(citation, record)
    if may_mend and is_misnumbered and prints_volume_and_page(Features(citation), record):
        names += ["volume", "issue", "pages", "article_number"]
    # The year of a paper that was not out yet does not go with the volume that it got.
    is_out_now = may_mend and not is_published(citation) and is_published(record) and not is_stated_preprint(record)
    is_title_part = may_mend and letters_only(citation.venue) in letters_only(record.title)
    if is_doubtful or is_out_now or (is_title_part and letters_only(citation.title) != letters_only(record.title)):
        names += ["year", "venue"]
    # The parser only infers a type. But publishers register the papers of many conferences as chapters or articles.
    if may_mend and (citation.type != "conference" or record.type == "book" or is_doubtful):
        names.append("type")
    return names


def _is_title_misread(citation: Citation, record: Citation, is_doubtful: bool) -> bool:
    read, right = letters_only(citation.title), letters_only(record.title)
    if read == right:
        return False
    # A printed subtitle that the record lacks is kept, but not the end of the byline.
    is_misplaced = (read in right or _has_byline(read, record)) and right in letters_only(citation.text)
    is_damaged = is_garbled(citation.title or "") or is_truncated(citation.title or "", citation.text)
    is_identifier = any(letters_only(each) in read for each in (citation.doi, citation.arxiv) if each)
    return is_doubtful or is_misplaced or is_damaged or is_identifier


def _has_byline(title_letters: str, record: Citation) -> bool:
    before, found, _ = title_letters.partition(letters_only(record.title))
    return bool(before and found) and before in letters_only("".join(record.authors[-1:]))


def _has_fuller_names(record: Citation, citation: Citation) -> bool:
    """Some publishers register only the first author, or only initials."""
    if len(record.authors) != len(citation.authors):
        return len(record.authors) > len(citation.authors)
    return len(letters_only("".join(record.authors))) > len(letters_only("".join(citation.authors)))
