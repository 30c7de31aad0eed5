"""An item corrected and completed from its record. What the item prints and was read well stays as printed."""

from dataclasses import replace

from pubwatch.citations.citation import Citation
from pubwatch.citations.parser.spans import Mark
from pubwatch.lists.completion.printed import family_name, find_title, is_title_misread, prints_authors
from pubwatch.lists.results import Item
from pubwatch.text import words as keywords
from pubwatch.text.titles import is_cut_short, is_respelling, letters, overlap, words

#: What holds for a paper in any version, and what belongs to the place where one version appeared.
OF_THE_PAPER = ("arxiv", "pdf_url")
OF_THE_VERSION = ("year", "month", "venue", "volume", "issue", "publisher", "editors", "type", "doi", "url")
#: The share of the doubt that is left when the record confirms the title, and when also the authors and the year.
DOUBT_AFTER_TITLE, DOUBT_AFTER_ALL = 0.7, 0.1
#: A name of more long words than this may be several, which the record's writer parted with commas.
LONGEST_NAME = 3


def mend(item: Item, record: Citation, owner: str | None) -> Item:
    """`owner` is the page's."""
    item = _with_title(item, record)
    citation = _with_gaps_filled(_with_year(_with_authors(item.citation, record, owner), record), record)
    changed = {name for name in ("authors", "year") if getattr(citation, name) != getattr(item.citation, name)}
    marks = tuple(
        mark
        for mark in item.marks
        if mark.field not in changed or citation.text[mark.start : mark.end] in citation.authors
    )
    return replace(item, citation=replace(citation, confidence=_confidence(citation, record)), marks=marks)


def _with_title(item: Item, record: Citation) -> Item:
    citation, stated, read = item.citation, record.title or "", item.citation.title or ""
    if letters(read) == letters(stated):
        return item
    span = find_title(stated, citation.text)
    if span is None:
        is_cut = letters(stated).startswith(letters(read)) and is_cut_short(read, citation.text)
        return replace(item, citation=replace(citation, title=stated)) if is_cut else item
    if overlap(read, stated) > 0.3 and not is_title_misread(citation, record):
        return item  # the page prints a subtitle that the record leaves out
    title = citation.text[span.start : span.stop]
    # What was taken from the title for another field is given back, and the record then fills the gap.
    has_venue = letters(citation.venue) not in letters(title) or letters(citation.venue) == letters(record.venue)
    names = tuple(name for name in citation.authors if letters(name) not in letters(title) or _is_in(name, record))
    marks = [m for m in item.marks if m.field != "title" and (m.end <= span.start or m.start >= span.stop)]
    return replace(
        item,
        citation=replace(citation, title=title, authors=names, venue=citation.venue if has_venue else None),
        marks=tuple(sorted([*marks, Mark("title", span.start, span.stop)], key=lambda mark: mark.start)),
    )


def _with_authors(citation: Citation, record: Citation, owner: str | None) -> Citation:
    if citation.omits_owner and owner and len(record.authors) == 1 and _is_in(owner, record):
        return citation  # it prints no authors because the owner is the only one, so none is missing
    is_cut = citation.et_al and len(record.authors) > len(citation.authors)
    if record.authors and (not citation.authors or is_cut or _are_authors_misread(citation, record)):
        return replace(citation, authors=record.authors, et_al=record.et_al, omits_owner=False, owner=None)
    return citation


def _are_authors_misread(citation: Citation, record: Citation) -> bool:
    """Whether the item prints the record's authors, but names were missed, run together, split or made up."""
    if citation.omits_owner or record.et_al or not prints_authors(citation, record):
        return False
    if len(citation.authors) < len(record.authors):
        return True
    # A name that the record knows nothing of may be an author whom it forgot.
    known = {word for value in (*record.authors, *record.editors, record.venue or "") for word in words(value)}
    is_explained = all(word in known or len(word) <= 2 for name in citation.authors for word in words(name))
    return is_explained and not _authors_agree(citation, record)


def _with_year(citation: Citation, record: Citation) -> Citation:
    """Of two years that an item prints, such as that of its conference and of its volume, the record's is meant."""
    is_printed = record.year and str(record.year) in citation.text.replace(citation.title or "", "")
    return replace(citation, year=record.year) if is_printed and _is_same_kind(citation, record) else citation


def _with_gaps_filled(citation: Citation, record: Citation) -> Citation:
    names: tuple[str, ...] = OF_THE_PAPER
    if _is_same_version(citation, record):
        names += (
            OF_THE_VERSION
            if citation.pages or citation.article_number
            else (*OF_THE_VERSION, "pages", "article_number")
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
    is_same_venue = overlap(citation.venue or "", record.venue or "") > 0.5
    return not citation.year or not record.year or citation.year == record.year or is_same_venue


def _is_same_kind(citation: Citation, record: Citation) -> bool:
    if not citation.venue:
        return True
    return ("preprint" in keywords.kinds_in("cue", citation.venue)) == (record.type == "preprint")


def _confidence(citation: Citation, record: Citation) -> float | None:
    if citation.confidence is None or not is_respelling(citation.title or "", record.title or ""):
        return citation.confidence
    is_garbled = any(sum(len(word) > 3 for word in name.split()) > LONGEST_NAME for name in record.authors)
    is_confirmed = citation.year == record.year and _authors_agree(citation, record) and not is_garbled
    doubt = (1 - citation.confidence) * (DOUBT_AFTER_ALL if is_confirmed else DOUBT_AFTER_TITLE)
    return max(citation.confidence, round(1 - doubt, 3))


def _authors_agree(citation: Citation, record: Citation) -> bool:
    """Whether each name read is one of the record's, and none of those is missing but the page's owner."""
    missing = len(record.authors) - len(citation.authors)
    return 0 <= missing <= citation.omits_owner and all(_is_in(name, record) for name in citation.authors)


def _is_in(name: str, record: Citation) -> bool:
    spelled = letters(name)
    return any(family_name(author) in spelled for author in record.authors)
