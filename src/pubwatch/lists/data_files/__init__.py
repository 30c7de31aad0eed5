"""Reads a data file or a script as a list."""

import logging
import re
from dataclasses import replace
from urllib.parse import unquote

from pubwatch.errors import InputError
from pubwatch.lists.data_files.detection import DataFormat, data_format
from pubwatch.lists.data_files.markup import read_documents, split_front_matter
from pubwatch.lists.data_files.records import read_entries
from pubwatch.lists.results import Item
from pubwatch.metadata.bibtex import find_broken_entry
from pubwatch.metadata.data.entries import Findings, find_entries
from pubwatch.metadata.data.keys import kinds_of
from pubwatch.metadata.data.ris import parse_ris
from pubwatch.metadata.data.tables import parse_table
from pubwatch.metadata.data.trees import damaged, parse_json, parse_yaml
from pubwatch.metadata.data.values import plain_text
from pubwatch.metadata.scripts import read_script
from pubwatch.page import Page, limits
from pubwatch.text.decoding import decode, find_invalid_line
from pubwatch.text.titles import letters_only

__all__ = ["DataFormat", "data_format", "read_data_file"]

log = logging.getLogger(__name__)

#: What a folder's name can say of its files. "people" cannot, since universities keep homepages there.
FOLDER_KINDS = frozenset({"publications", "talks", "news", "teaching"})
PARSERS = {"json": parse_json, "yaml": parse_yaml, "csv": parse_table, "ris": parse_ris}


def read_data_file(
    body: bytes,
    url: str | None,
    content_type: str | None,
    format: DataFormat,
    *,
    name: str | None = None,
    base_url: str | None = None,
) -> tuple[Page, tuple[Item, ...]]:
    """Return the file as a page with a line for each item, and its items, including the dropped ones.

    Links are relative to `base_url`, or else to `url`. Raise `InputError` if the file is damaged or past a limit.
    That error calls it `name`.
    """
    label, name = _file_label(url or name or ""), name or url or "The file"
    limits.check_size(name, len(body))
    text, page = decode(body, content_type), Page(url=url, base_url=base_url or url)
    found = _find(text, format, label, name)
    lines, items = read_entries(found, page, name, is_bibliography=format == "ris")
    if format == "bibtex" and len(items) < text.count("@") and (line := find_broken_entry(text)):
        if not items:
            raise damaged(name, "BibTeX", line, "an entry lacks a brace, a comma or an equals sign")
        log.warning("The entry at line %d of %s was left out: it is not valid BibTeX.", line, name)
    documents = [document for document in found.documents if document[0] != "bibtex"]
    if documents and not (format == "markdown" and any(not item.dropped for item in items)):
        is_list = format == "markdown" and (url is None or "publications" in kinds_of(label))
        drawn, drawn_items = read_documents(documents, page.base_url, name, is_list=is_list)
        titles = {letters_only(item.citation.title) for item in items if not item.dropped}
        items += [
            _move(item, len(lines), url) for item in drawn_items if letters_only(item.citation.title) not in titles
        ]
        lines += drawn.lines if drawn_items or format == "markdown" else ()
    if any("\N{REPLACEMENT CHARACTER}" in item.citation.text for item in items) and (line := find_invalid_line(text)):
        log.warning("Line %d of %s has letters that could not be read: the file is not valid UTF-8.", line, name)
    limits.check_count(name, len(lines), limits.MAX_LINES, "lines")
    return replace(page, text=" ".join(each.text for each in lines), lines=tuple(lines)), tuple(items)


def _find(text: str, format: DataFormat, label: str, name: str) -> Findings:
    if format == "script":
        return find_entries(read_script(text.encode(), name).values, label, name)
    if "\0" in text.strip("\0"):
        raise InputError(f"{name} has null bytes, so it is no text or is UTF-16 without a byte order mark.")
    if format == "bibtex":
        return Findings(documents=[("bibtex", text, (label,))])
    if format != "markdown":
        values = PARSERS[format](text, name)
        return find_entries([("", values)], label, name)
    front_matter, rest = split_front_matter(text)
    values = parse_yaml(front_matter, name) if front_matter else []
    found = find_entries([("", values)], label, name)
    titles = [plain_text(value.get("title")) for value in values if isinstance(value, dict)]
    found.documents.append(("markdown", rest, (label, *titles)))
    return found


def _file_label(name_or_url: str) -> str:
    """Return the file's name without its endings, or its folder's name if only that says what it holds."""
    path = unquote(re.sub(r"^\w+://[^/]*|[?#].*", "", name_or_url))
    *_, folder, file = ["", *re.split(r"[/\\]", path)]
    stem = file.partition(".")[0]
    is_own = "://" in name_or_url and kinds_of(folder) & FOLDER_KINDS and not kinds_of(stem)
    return folder if is_own else stem


def _move(item: Item, offset: int, url: str | None) -> Item:
    lines = range(item.lines.start + offset, item.lines.stop + offset)
    marks = item.marks if not offset else ()
    return replace(item, lines=lines, marks=marks, citation=replace(item.citation, source=url))
