"""Corrects and completes an item from its record. Fields that were read correctly stay as printed."""

import re
from dataclasses import replace

from pubwatch.citations.citation import Citation
from pubwatch.citations.parser.spans import FieldPosition
from pubwatch.lists.completion.printed import family_name, find_title, is_title_misread, prints_authors
from pubwatch.lists.results import Item
from pubwatch.metadata.record import has_editors_as_authors, is_edited_book
from pubwatch.text import words as keywords
from pubwatch.text.markup import clean_title
from pubwatch.text.titles import content_words, is_respelling, is_truncated, letters_only, stem_overlap

#: Fields that all versions of a paper share, and fields that belong to one version.
PAPER_FIELDS = ("arxiv", "pdf_url")
VERSION_FIELDS = (
    "year",
    "month",
    "venue",
    "volume",
    "issue",
    "publisher",
    "editors",
    "translators",
    "edition",
    "type",
    "doi",
    "url",
)
#: What the probability of an error is multiplied by if the record confirms the title, or also the authors and year.
ERROR_AFTER_TITLE, ERROR_AFTER_ALL = 0.7, 0.1
#: A name with more long words than this may be several names that were wrongly separated by commas.
MAX_NAME_WORDS = 3
#: A field of displayed BibTeX that is commented out: "%doi = {10.1000/1}".
COMMENTED_FIELD = re.compile(r"""(?<![\\%])%+ ?[\w-]+ ?= ?[{"]([^{}"]*)""")


def correct_item(item: Item, record: Citation, owner: str | None) -> Item:
    """Return the corrected item. `owner` is the owner of its page."""
    item = _correct_title(item, record)
    citation = _correct_authors(_drop_commented(item.citation), record, owner)
    citation = _fill_gaps(_correct_year(citation, record), record)
    changed = {name for name in ("authors", "year") if getattr(citation, name) != getattr(item.citation, name)}
    marks = tuple(
        mark
        for mark in item.marks
        if mark.field not in changed or citation.text[mark.start : mark.end] in citation.authors
    )
    return replace(item, citation=replace(citation, confidence=_confidence(citation, record)), marks=marks)


def _correct_title(item: Item, record: Citation) -> Item:
    citation, recorded, read = item.citation, record.title or "", item.citation.title or ""
    if letters_only(read) == letters_only(recorded):
        return item
    span = find_title(recorded, citation.text)
    if span is None:
        is_cut = letters_only(recorded).startswith(letters_only(read)) and is_truncated(read, citation.text)
        return replace(item, citation=replace(citation, title=recorded)) if is_cut else item
    if stem_overlap(read, recorded) > 0.3 and not is_title_misread(citation, record):
        return item  # the page prints a subtitle that the record leaves out
    title = citation.text[span.start : span.stop]
    # Clear any field that was mistakenly read from the title. The record fills it later.
    has_venue = letters_only(citation.venue) not in letters_only(title) or letters_only(citation.venue) == letters_only(
        record.venue
    )
    names = tuple(
        name for name in citation.authors if letters_only(name) not in letters_only(title) or _is_author(name, record)
    )
    marks = [m for m in item.marks if m.field != "title" and (m.end <= span.start or m.start >= span.stop)]
    return replace(
        item,
        citation=replace(
            citation, title=clean_title(title), authors=names, venue=citation.venue if has_venue else None
        ),
        marks=tuple(sorted([*marks, FieldPosition("title", span.start, span.stop)], key=lambda mark: mark.start)),
    )


def _drop_commented(citation: Citation) -> Citation:
    """Clear an identifier that the item prints only in a comment."""
    if not (commented := " ".join(COMMENTED_FIELD.findall(citation.text))):
        return citation
    rest = COMMENTED_FIELD.sub("", citation.text)

    def in_force(value: str | None) -> str | None:
        return None if value and value in commented and value not in rest else value

    return replace(citation, doi=in_force(citation.doi), arxiv=in_force(citation.arxiv))


def _correct_authors(citation: Citation, record: Citation, owner: str | None) -> Citation:
    if has_editors_as_authors(citation, record) or (is_edited_book(record) and not citation.authors):
        editors = record.editors if citation.omits_owner else citation.editors or citation.authors
        return replace(
            citation,
            authors=(),
            editors=editors or record.editors,
            et_al=False,
            omits_owner=False,
            owner=None,
            type=record.type,
        )
    if has_editors_as_authors(record, citation):
        return citation
    if citation.omits_owner and owner and len(record.authors) == 1 and _is_author(owner, record):
        return citation  # it prints no authors because the owner is the only one, so none is missing
    is_cut = citation.et_al and len(record.authors) > len(citation.authors)
    if record.authors and (not citation.authors or is_cut or _are_authors_misread(citation, record)):
        return replace(citation, authors=record.authors, et_al=record.et_al, omits_owner=False, owner=None)
    return citation


def _are_authors_misread(citation: Citation, record: Citation) -> bool:
    """Return whether the item prints the record's authors, but names were missed, joined, split or made up."""
    if citation.omits_owner or record.et_al or not prints_authors(citation, record):
        return False
    if len(citation.authors) < len(record.authors):
        return True
    # A name that is nowhere in the record may be an author whom the record omits.
    known = {word for value in (*record.authors, *record.editors, record.venue or "") for word in content_words(value)}
    is_explained = all(word in known or len(word) <= 2 for name in citation.authors for word in content_words(name))
    return is_explained and not _authors_agree(citation, record)


def _correct_year(citation: Citation, record: Citation) -> Citation:
    """If an item prints two years, such as those of its conference and its volume, choose the record's."""
    is_printed = record.year and str(record.year) in citation.text.replace(citation.title or "", "")
    return replace(citation, year=record.year) if is_printed and _is_same_kind(citation, record) else citation


def _fill_gaps(citation: Citation, record: Citation) -> Citation:
    names: tuple[str, ...] = PAPER_FIELDS
    if _is_same_version(citation, record):
        names += (
            VERSION_FIELDS
            if citation.pages or citation.article_number
            else (*VERSION_FIELDS, "pages", "article_number")
        )
    gaps = {name: getattr(record, name) for name in names if not getattr(citation, name)}
    if citation.year and citation.year != record.year:
        gaps.pop("month", None)
    return replace(citation, **gaps)


def _is_same_version(citation: Citation, record: Citation) -> bool:
    """A paper's BibTeX often stays that of its preprint, or of the conference that came before the journal."""
    if citation.doi and record.doi:
        return citation.doi.lower() == record.doi.lower()
    if not _is_same_kind(citation, record):
        return False
    is_same_venue = stem_overlap(citation.venue or "", record.venue or "") > 0.5
    return not citation.year or not record.year or citation.year == record.year or is_same_venue


def _is_same_kind(citation: Citation, record: Citation) -> bool:
    if not citation.venue:
        return True
    return ("preprint" in keywords.find_kinds("cue", citation.venue)) == (record.type == "preprint")


def _confidence(citation: Citation, record: Citation) -> float | None:
    if citation.confidence is None or not is_respelling(citation.title or "", record.title or ""):
        return citation.confidence
    is_garbled = any(sum(len(word) > 3 for word in name.split()) > MAX_NAME_WORDS for name in record.authors)
    is_confirmed = citation.year == record.year and _authors_agree(citation, record) and not is_garbled
    error = (1 - citation.confidence) * (ERROR_AFTER_ALL if is_confirmed else ERROR_AFTER_TITLE)
    return max(citation.confidence, round(1 - error, 3))


def _authors_agree(citation: Citation, record: Citation) -> bool:
    """Return whether each name read is one of the record's, and none of those is missing but the page's owner."""
    missing = len(record.authors) - len(citation.authors)
    return 0 <= missing <= citation.omits_owner and all(_is_author(name, record) for name in citation.authors)


def _is_author(name: str, record: Citation) -> bool:
    spelled = letters_only(name)
    return any(family_name(author) in spelled for author in record.authors)
