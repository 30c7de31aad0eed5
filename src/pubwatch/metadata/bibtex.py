"""Reads the BibTeX entries in any text. Each is parsed alone, so that a broken one does not affect the others."""

import logging
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from pubwatch.citations.citation import Citation, Type
from pubwatch.metadata.record import RawRecord
from pubwatch.text.latex import latex_to_text

Fields = dict[str, str]

TYPES: dict[str, Type | None] = {
    "article": "article",
    **dict.fromkeys(("inproceedings", "conference"), "conference"),
    **dict.fromkeys(("book", "proceedings", "collection"), "book"),
    **dict.fromkeys(("incollection", "inbook"), "chapter"),
    **dict.fromkeys(("phdthesis", "mastersthesis", "bachelorthesis", "thesis"), "thesis"),
    **dict.fromkeys(("techreport", "report"), "report"),
    **dict.fromkeys(("preprint", "workingpaper"), "preprint"),
    **dict.fromkeys(("misc", "unpublished", "online", "booklet", "manual", "workshop")),
}
ANY_TYPE = "|".join(TYPES)
#: "@article{li2020," up to its first field. Some generators leave the key out, and some write spaces in it.
ENTRY = re.compile(rf"@({ANY_TYPE}|string)\s*([{{(])(?:([^=,{{}}]{{0,200}}),)?", re.IGNORECASE)
COMMENT_LINE = re.compile(r"^[ \t]*%.*", re.MULTILINE)
#: The delimiters and escapes in a value such as `"Proc. " # icml # {, Part 2}`.
VALUE_MARK = re.compile(r'\\.|[{}"#]')
INHERITED = ("booktitle", "editor", "edition", "publisher", "volume", "year", "month", "date")

# Otherwise the library reports each broken entry on standard error.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def has_bibtex(text: str) -> bool:
    return bool(ENTRY.search(text))


def read_bibtex(text: str) -> list[Citation]:
    return [citation for _, record in iter_bibtex(text) if record and (citation := record.citation())]


def iter_bibtex(text: str) -> Iterator[tuple[int, RawRecord | None]]:
    """Yield the number of each entry's first line, and its record, or None if it cannot be parsed."""
    entries = list(_parse_entries(text))
    by_key = {key: fields for _, _, key, fields in entries if fields is not None}
    for line, kind, _, fields in entries:
        if fields is None:
            yield line, None
        else:
            yield line, _make_record(kind, _inherit(by_key.get(fields.get("crossref", "").lower(), {}), fields))


def find_broken_entry(text: str) -> int | None:
    """Return the number of the line at which the first entry that cannot be parsed begins."""
    return next((line for line, _, _, fields in _parse_entries(text) if fields is None), None)


def _parse_entries(text: str) -> Iterator[tuple[int, str, str, Fields | None]]:
    """Yield the line, type, key and fields of each entry, with its abbreviations expanded. A broken one has None."""
    # Imported here, since the import takes 50 ms and most pages have no BibTeX.
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import DuplicateFieldKeyBlock, Entry

    strings: Fields = {}
    text, line, counted_to = COMMENT_LINE.sub("", text), 1, 0
    for start, following in pairwise([*ENTRY.finditer(text), None]):
        assert start is not None
        line, counted_to = line + text.count("\n", counted_to, start.start()), start.start()
        body = text[start.end() : following.start() if following else None]
        block = parse_string(f"@entry{start[2]}key,{body}", parse_stack=[]).blocks[0]
        entry = block.ignore_error_block if isinstance(block, DuplicateFieldKeyBlock) else block
        fields = None
        if isinstance(entry, Entry):
            fields = {field.key.lower(): _expand(field.value, strings) for field in entry.fields}
        if start[1].lower() == "string":
            strings |= fields or {}
        else:
            yield line, start[1].lower(), (start[3] or "?").strip().lower(), fields


def _expand(value: str, strings: Mapping[str, str]) -> str:
    """Remove a value's quotes or outer braces, and join the parts that "#" separates."""
    depth, is_quoted, cuts = 0, False, [-1]
    for mark in VALUE_MARK.finditer(value):
        depth += (mark[0] == "{") - (mark[0] == "}")
        is_quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not is_quoted:
            cuts.append(mark.start())
    parts = (value[start + 1 : end].strip() for start, end in pairwise([*cuts, len(value)]))
    return "".join(part[1:-1] if part.startswith(("{", '"')) else _look_up(part, strings) for part in parts)


def _look_up(name: str, strings: Mapping[str, str]) -> str:
    """Expand an abbreviation. The result is truncated, since nested abbreviations could grow without bound."""
    return strings.get(name.lower(), name)[:500]


def _inherit(parent: Fields, fields: Fields) -> Fields:
    inherited = {"booktitle": parent.get("title", "")} | {name: parent[name] for name in INHERITED if name in parent}
    return inherited | fields


def _make_record(kind: str, fields: Fields) -> RawRecord:
    def text(*names: str) -> str:
        return latex_to_text(next(filter(None, map(fields.get, names)), ""))

    def verbatim(name: str) -> str:
        return re.sub(r"\\url|[\\{}]", "", fields.get(name, "")).strip()

    authors = _split_names(fields.get("author", ""))
    eprint, archive = verbatim("eprint"), text("archiveprefix", "eprinttype") or "arXiv"
    return RawRecord(
        title=": ".join(filter(None, (text("title"), text("subtitle")))),
        authors=[name for name in authors if name != "others"],
        et_al="others" in authors,
        editors=[name for name in _split_names(fields.get("editor", "")) if name != "others"],
        translators=[name for name in _split_names(fields.get("translator", "")) if name != "others"],
        date=text("year", "date"),
        month=text("month"),
        venue=text("journal", "journaltitle", "booktitle"),
        volume=text("volume"),
        issue=text("number", "issue"),
        pages=text("pages"),
        article_number=text("articleno", "eid", "article-number"),
        edition=text("edition"),
        publisher=text("school", "publisher", "institution"),
        type=TYPES[kind],
        identifiers=[
            verbatim("doi"),
            f"arXiv:{verbatim('arxiv')}",
            f"{archive}:{eprint}" if eprint[:1].isdigit() or "/" in eprint[:16].partition(":")[0] else "",
        ],
        url=verbatim("url") or verbatim("html"),
        pdf_url=verbatim("pdf"),
    )


def _split_names(value: str) -> list[str]:
    from bibtexparser.middlewares.names import split_multiple_persons_names

    return [latex_to_text(name) for name in split_multiple_persons_names(" ".join(value.split()))]
