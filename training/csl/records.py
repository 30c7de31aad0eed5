"""Reads real records from the corpus's references and from the OpenAlex works beside the corpus."""

import gzip
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from training import corpus
from training.align import normalise
from training.synthetic.references import split_names, trim_segment

OPENALEX = "services/openalex-works.jsonl.gz"
#: Markup, TeX, or a word that was hyphenated at the end of a line.
UNCLEAN = re.compile(r"[<>{}$\\]|&\w+;|\w- \w")
#: "Berg, Ola" or "Berg, O. K."
INVERTED = re.compile(r"(?P<family>[^\W\d]{2,}(?:[- '’][^\W\d]{2,})?), (?P<given>[A-Z](?:[a-z]{2,}|\.)(?: [A-Z]\.)?)")
#: "Ola K. van der Berg". A name of three full words cannot be divided with certainty.
UPRIGHT = re.compile(r"(?P<given>[\w-]{2,}(?: [A-Z]\.)?) (?P<family>(?:(?:van|von|der|de|da|del) )*[\w'’-]{2,})")


@dataclass(frozen=True)
class Record:
    """One work. `venue` is its journal, proceedings or book, and its names are (given, family) pairs."""

    type: str
    title: str
    names: tuple[tuple[str, str], ...]
    venue: str = ""
    publisher: str = ""
    place: str = ""


def read_records(folder: Path, *, held_out: bool) -> list[Record]:
    """Return the records to train on, or those that are kept for measuring.

    Only OpenAlex works are kept out, since the tagger also trains on every reference as it was printed.
    """
    references = [record for segments in corpus.references(folder) if (record := _from_reference(segments))]
    listed = (paper for page in corpus.labelled_pages(folder) for paper in page.labels.get("publications") or ())
    known = {normalise(record.title) for record in references} | {normalise(paper["title"]) for paper in listed}
    works = [
        work
        for work in _openalex_works(folder.parent / OPENALEX)
        if normalise(work.title) not in known and (crc32(work.title.encode()) % 2 == 0) == held_out
    ]
    return works if held_out else references + works


def _from_reference(segments: corpus.Segments) -> Record | None:
    fields = {label: _clean(trim_segment(label, segment)) for label, segment in segments}
    title, venue = fields.get("title", ""), fields.get("venue", "")
    if len(fields) < len(segments) or len(title) < 9 or re.search(r"\d{4}", venue):
        return None
    publisher, place = (re.sub(r".*[\d:].*", "", fields.get(label, "")) for label in ("publisher", "location"))
    if not venue and not publisher:
        return None
    if not venue:
        type_ = "book"
    elif re.search("Proc|Conf|Sympos|Workshop", venue) and "volume" not in fields:
        type_ = "paper-conference"
    else:
        type_ = "chapter" if "editor" in fields else "article-journal"
    names = _divide((split_names(fields.get("author", "")) or [])[::2], INVERTED)
    return Record(type_, title, names, venue, publisher, place)


def _openalex_works(file: Path) -> Iterator[Record]:
    for line in gzip.decompress(file.read_bytes()).splitlines():
        work = json.loads(line)
        location = work["primary_location"] or {}
        source = location.get("source") or {}
        title = _clean(work["title"] or "").rstrip(".")
        venue = _clean(location.get("raw_source_name") or source.get("display_name") or "")
        type_ = {"article": "article-journal", "review": "article-journal", "book-chapter": "chapter", "book": "book"}
        if work["type"] in type_ and len(title) > 8 and (venue or work["type"] == "book"):
            names = _divide([_clean(entry["author"]["display_name"] or "") for entry in work["authorships"]], UPRIGHT)
            publisher = _clean(source.get("host_organization_name") or "").partition(" (")[0]
            yield Record(type_[work["type"]], title, names, venue, publisher)


def _divide(names: list[str], form: re.Pattern[str]) -> tuple[tuple[str, str], ...]:
    found = (match for name in names if (match := form.fullmatch(name)))
    return tuple((m["given"], m["family"]) for m in found if m["given"][0].isupper() and not m["family"].isupper())


def _clean(text: str) -> str:
    """Return a field's text, or nothing if it is damaged."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    is_balanced = all(text.count(left) == text.count(right) for left, right in ("()", "[]", "“”"))
    return text if is_balanced and text.count('"') % 2 == 0 and text.isprintable() and not UNCLEAN.search(text) else ""
