"""Tells a paper's record from those of talks, projects, news, courses, people and posts, which have the same shape."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pubwatch.citations.citation import Citation
from pubwatch.lists.items.false_items import AMBIGUOUS_KINDS, OTHER_LISTS
from pubwatch.metadata.data.entries import Entry, is_phrase, nearest_kinds
from pubwatch.metadata.data.keys import kinds_of, other_kind_of
from pubwatch.text import words

LISTS = OTHER_LISTS | {"projects": "projects", "software": "software and data"}
#: People also file papers under these names, so a record with authors and a venue stays.
LOOSE_KINDS = AMBIGUOUS_KINDS | {"projects", "software"}
#: A list of "articles", "books" or "conferences" may hold posts, books that were read, or trips.
PLAIN_LIST_KINDS = frozenset({"publications", "preprint", "chapter"})
#: For a record that shows by itself that it is a paper, and for one that only its list vouches for.
CERTAIN, LIKELY = 0.97, 0.8
MIN_REFERENCE_CONFIDENCE = 0.5


class Judgement(NamedTuple):
    #: Zero if the record is no paper.
    confidence: float = 0
    #: What else it is, as a kind of heading, and why.
    kind: str = ""
    reason: str | None = None


def judge(entries: Sequence[Entry], citations: Sequence[Citation], *, is_bibliography: bool) -> list[Judgement]:
    """Judge each record by itself, and then those that say too little by the others in their list."""
    alone = [_judge_one(*each, is_bibliography=is_bibliography) for each in zip(entries, citations, strict=True)]
    sizes = Counter(entry.group for entry in entries)
    papers = Counter(entry.group for entry, found in zip(entries, alone, strict=True) if found.confidence)
    return [
        Judgement(LIKELY)
        if not (found.confidence or found.reason) and 2 * papers[entry.group] >= sizes[entry.group] and _has_facts(each)
        else found
        for entry, each, found in zip(entries, citations, alone, strict=True)
    ]


def _has_facts(citation: Citation) -> bool:
    facts = citation.authors, citation.venue, citation.year, citation.pdf_url or citation.url or citation.doi
    count = sum(map(bool, facts))
    return count > 1 or (count == 1 and is_phrase(citation.title or "", 3))


def _judge_one(entry: Entry, citation: Citation, *, is_bibliography: bool) -> Judgement:
    label, kinds = nearest_kinds(entry.labels)
    is_export = "confidence" in entry.record and "pdf_url" in entry.record
    is_identified = bool(citation.doi or citation.arxiv)
    is_in_print = is_identified or bool(citation.pages or (citation.volume and citation.issue))
    has_people = bool(citation.authors or citation.editors)
    is_cited = has_people and bool(citation.venue)
    stated = kinds_of(entry.text("type"))
    if is_export:
        return Judgement(CERTAIN)
    if other := _other_kind(stated):
        # Lists of papers note how each was presented, as in "poster".
        is_paper_too = is_in_print or (is_cited and bool(citation.pdf_url) and "publications" in kinds)
        if other != "progress" and not (other in ("talks", "projects") and is_paper_too):
            return Judgement(0, other, f"its type is “{entry.text('type')}”")
        if other == "progress" and not (citation.pdf_url or citation.url or citation.venue):
            return Judgement(0, other, "it is still in preparation")
    if not stated & words.LIST_KINDS and kinds_of(category := entry.text("category")) - LOOSE_KINDS - {"news"}:
        label, kinds = category, kinds_of(category)
    # "references.bib" is the usual name of anyone's bibliography.
    other = "" if "references" in kinds and label == entry.labels[0] and "read" not in label else _other_kind(kinds)
    is_readable = bool(citation.pdf_url or citation.url or citation.venue)
    is_spared = is_in_print or (other in LOOSE_KINDS and is_cited) or (other == "progress" and is_readable)
    if other and (not is_spared or other in ("references", "news") or (other in LOOSE_KINDS and not is_cited)):
        return Judgement(0, other, f"it stands under “{label}”, which lists {LISTS[other]}")
    remarks = " ".join(map(entry.text, ("status", "venue", "journal", "year", "details", "reference")))[:1500]
    if not is_in_print:
        if cues := words.merge_kinds(words.find_matches("other", remarks.replace(citation.title or "", ""))):
            return Judgement(0, min(cues), f"it is worded as one of the {min(cues)}")
        if not citation.pdf_url and words.merge_kinds(words.find_matches("status", remarks)) == {"in_preparation"}:
            return Judgement(0, "progress", "it is still in preparation")
    is_listed = bool((kinds | stated) & PLAIN_LIST_KINDS)
    cues = words.find_kinds("cue", citation.venue or "")
    is_scholarly = bool(entry.text("journal") or cues & {"article", "conference", "preprint", "thesis", "report"})
    if not (is_listed or is_in_print or is_scholarly) and any(
        kinds_of(word) == {"talks"} for word in (citation.venue or "").partition("(")[0].split()
    ):
        return Judgement(0, "talks", "its venue is worded as that of a talk")
    if not (is_listed or is_in_print or (is_cited and is_scholarly) or stated & words.LIST_KINDS - {"article"}):
        keys = [key for key, value in entry.record.items() if value and other_kind_of(key)]
        if keys and (len(keys) > 1 or not is_cited):
            kind = other_kind_of(keys[0])
            return Judgement(0, kind, f"it has the key “{keys[0]}”, as {LISTS[kind]} do")
    if citation.confidence is not None and not is_listed:  # a reference, which may be any sentence
        is_complete = has_people and citation.year and (is_scholarly or is_in_print or kinds & words.LIST_KINDS)
        return Judgement(CERTAIN if is_complete and citation.confidence >= MIN_REFERENCE_CONFIDENCE else 0)
    if is_bibliography or (is_cited and (citation.year or is_scholarly or is_listed)) or (has_people and is_in_print):
        return Judgement(CERTAIN)
    if is_listed:
        is_bare_title = is_phrase(citation.title or "", 5) and "title" in entry.fields
        return Judgement(LIKELY if _has_facts(citation) or (is_bare_title and citation.status) else 0)
    is_dated_by_year = bool(citation.year and ("year" in entry.fields or "issued" in entry.record))
    is_likely = (
        (has_people and bool(citation.pdf_url or stated & words.LIST_KINDS - {"article"}))
        or (has_people and is_dated_by_year and (len(citation.authors) > 1 or bool(stated & words.LIST_KINDS)))
        or (has_people and bool(citation.status or (kinds & words.LIST_KINDS and len(citation.authors) > 1)))
        or (is_identified and "title" in entry.fields)
        or (
            bool(entry.text("journal") or (is_scholarly and (citation.pdf_url or citation.url)))
            and "title" in entry.fields
        )
    )
    return Judgement(LIKELY if is_likely and _has_facts(citation) else 0)


def _other_kind(kinds: frozenset[str]) -> str:
    return "" if kinds & words.LIST_KINDS else min(kinds & LISTS.keys(), default="")
