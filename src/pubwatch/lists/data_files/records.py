"""Turns the entries of a data file into items, each with a line of text under its heading."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pubwatch.citations.citation import Citation
from pubwatch.lists.data_files.evidence import Judgement, judge
from pubwatch.lists.data_files.references import parse_marked_up, split_venues
from pubwatch.lists.results import Item
from pubwatch.metadata.bibtex import read_bibtex
from pubwatch.metadata.data.entries import Entry, Findings, looks_like_reference, nearest_kinds
from pubwatch.metadata.data.keys import kinds_of, split_key
from pubwatch.metadata.data.mapping import add_type_and_status, fill_gaps, map_entry
from pubwatch.metadata.data.values import plain_text, raw_text, replace_entities
from pubwatch.page import Line, Page
from pubwatch.page.limits import check_bibtex
from pubwatch.page.lines import plain_line
from pubwatch.text.titles import letters_only
from pubwatch.text.words import LIST_KINDS

#: The heading of the lines that hold records of another kind, where that is not the kind's own name.
HEADINGS = {"": "Publications", "progress": "Work in progress", "people": "News", "career": "News", "service": "News"}
STATUS_WORDS = {"submitted": "Submitted", "to_appear": "To appear"}


def read_entries(found: Findings, page: Page, name: str, *, is_bibliography: bool) -> tuple[list[Line], list[Item]]:
    """Return lines and items. A record that shows no sign of being a paper or one of its look-alikes gives neither."""
    mapped = _map_entries(found, page, name)
    judged = [*_judge(mapped, is_bibliography=is_bibliography)]
    if _names_only_coauthors([(entry, citation) for entry, citation, judgement in judged if judgement.confidence]):
        judged = [(entry, replace(citation, omits_owner=True), judgement) for entry, citation, judgement in judged]
    titles = {letters_only(citation.title) for _, citation, _ in judged}
    linked = [pair for pair in _read_bibtex(found, name) if letters_only(pair[1].title) not in titles]
    lines: list[Line] = []
    items, seen, last = [], set(), None
    for entry, citation, judgement in [*judged, *_judge(linked, is_bibliography=True)]:
        text = citation.text or _describe(citation)
        if (text, judgement.kind) in seen:  # a second list with the selected papers, or one for each language
            continue
        seen.add((text, judgement.kind))
        if (heading := HEADINGS.get(judgement.kind, judgement.kind.capitalize())) != last:
            lines.append(plain_line(last := heading)._replace(heading=2))
        section = _section(entry)
        confidence = _confidence(entry, citation, judgement)
        citation = replace(citation, text=text, section=section, source=page.url, confidence=confidence)
        items.append(Item(range(len(lines), len(lines) + 1), citation, (), section, judgement.reason))
        lines.append(plain_line(text))
    return lines, items


def _judge(
    pairs: Sequence[tuple[Entry, Citation]], *, is_bibliography: bool
) -> Iterator[tuple[Entry, Citation, Judgement]]:
    judgements = judge([entry for entry, _ in pairs], [each for _, each in pairs], is_bibliography=is_bibliography)
    for (entry, citation), judgement in zip(pairs, judgements, strict=True):
        if judgement.confidence or (judgement.reason and (citation.year or citation.authors or citation.venue)):
            yield entry, citation, judgement


def _names_only_coauthors(papers: Sequence[tuple[Entry, Citation]]) -> bool:
    """Return whether the list leaves its owner out: several papers have no authors, and nobody is on most others."""
    if any("omits_owner" in entry.record or "pdf_url" in entry.record for entry, _ in papers):
        return False  # an export has the papers of many people
    named = [citation.authors for _, citation in papers if citation.authors]
    counts = Counter(word for authors in named for word in set(" ".join(authors).split()))
    return len(papers) - len(named) > 1 and len(named) > 2 and 2 * max(counts.values()) <= len(named)


def _map_entries(found: Findings, page: Page, name: str) -> list[tuple[Entry, Citation]]:
    pairs = [(entry, citation) for entry in found.entries if (citation := map_entry(entry, found, page.resolve))]
    citations = split_venues([citation for _, citation in pairs], name)
    references = {at: text for at, pair in enumerate(pairs) if (text := _find_reference(*pair))}
    for at, parsed in zip(references, parse_marked_up(list(references.values()), page, name), strict=True):
        mapped = citations[at]
        if mapped.title and letters_only(mapped.title) not in letters_only(parsed.text):
            mapped = replace(mapped, title=None) if parsed.authors and parsed.venue else mapped
        elif mapped.title and looks_like_reference(mapped.title) and parsed.authors:
            mapped = replace(mapped, title=None)
        merged = fill_gaps(mapped, parsed if not mapped.title else replace(parsed, text="", confidence=None))
        citations[at] = merged if mapped.authors else replace(merged, omits_owner=parsed.omits_owner)
    return [
        (entry, add_type_and_status(citation, entry))
        for (entry, _), citation in zip(pairs, citations, strict=True)
        if citation.title and any(map(str.isalpha, citation.title))
    ]


def _find_reference(entry: Entry, citation: Citation) -> str:
    """Return the whole reference that an entry has in place of separate fields, or ""."""
    if citation.title and citation.authors:
        return ""
    values = [value for field in ("reference", "title", "name", "details") for value in entry.fields.get(field, ())]
    if not citation.title:
        return next((raw_text(value) for value in entry.fields.get("reference", ()) if plain_text(value)), "")
    title = letters_only(citation.title)
    for value in values:
        if looks_like_reference(text := plain_text(value)) and title in letters_only(text):
            return raw_text(value)
    return ""


def _read_bibtex(found: Findings, name: str) -> list[tuple[Entry, Citation]]:
    texts = [(replace_entities(text), labels) for format, text, labels in found.documents if format == "bibtex"]
    check_bibtex(name, "".join(text for text, _ in texts))
    pairs = [(Entry({}, {}, labels, 0), citation) for text, labels in texts for citation in read_bibtex(text)]
    return [(entry, add_type_and_status(citation, entry)) for entry, citation in pairs]


def _section(entry: Entry) -> str | None:
    if section := plain_text(entry.record.get("section")):
        return section[:200]
    if kinds_of(category := entry.text("category")) & LIST_KINDS:
        return category
    label = nearest_kinds(entry.labels[1:])[0]
    return (plain_text(label) if " " in label else " ".join(split_key(label)).capitalize()) or None


def _confidence(entry: Entry, citation: Citation, judgement: Judgement) -> float:
    """Return the lowest of the judgement's, the parser's, and the one that an export recorded."""
    try:
        stated = float(str(entry.record.get("confidence")))
    except ValueError:
        stated = 1
    return min(judgement.confidence, citation.confidence or 1, stated if 0 <= stated <= 1 else 1)


def _describe(citation: Citation) -> str:
    """Write the record as a reference. Its abstract, its counts and its place in the file leave this unchanged."""
    authors = ", ".join(citation.authors or citation.editors) + (" et al" if citation.et_al else "")
    volume = (citation.volume or "") + (f"({citation.issue})" if citation.issue else "")
    year = "" if str(citation.year) in (citation.venue or "") else str(citation.year or "")
    source = [citation.venue or citation.publisher, volume, citation.pages or citation.article_number, year]
    parts = authors, citation.title, ", ".join(filter(None, source)), STATUS_WORDS.get(citation.status or "")
    return " ".join(part if part.endswith((".", "?", "!")) else f"{part}." for part in parts if part)
