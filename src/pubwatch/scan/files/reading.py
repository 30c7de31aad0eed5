"""Reads a CV, a data file, a script or a fragment of HTML as a list, and finds the files that it names."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pubwatch.changes.sections import Sections, split_sections
from pubwatch.errors import InputError
from pubwatch.fetch.fetcher import Response
from pubwatch.fetch.media import UTF8_HTML
from pubwatch.lists import Item, Verdict, classify_with_items, extractor_version, find_items
from pubwatch.lists.data_files import DataFormat, data_format, read_data_file
from pubwatch.lists.documents import keep_publications
from pubwatch.lists.items.blocks import group_into_blocks
from pubwatch.lists.owner import Masthead, read_masthead
from pubwatch.metadata.scripts import find_string_literals
from pubwatch.page import document_format, read_page
from pubwatch.scan.files.cv_links import find_cv_links
from pubwatch.scan.files.names import names_list, split_name
from pubwatch.scan.files.script_links import find_named_files, find_page_files, find_paths, find_written_links
from pubwatch.scan.state import Extraction, FileLink, Hints, PageState, Validators
from pubwatch.text.decoding import decode

#: What a script replaces in a template: "{{ paper.title }}", "${title}".
TEMPLATE_SLOT = re.compile(r"\{\{ ?[$a-z]\w*(\.\w+| ?[+|]| ?\}\})|\$\{\w+\.\w")


def is_file(response: Response) -> bool:
    """Return whether the response is a document or a data file, rather than HTML."""
    return bool(document_format(response.body) or data_format(response.url, response.content_type, response.body))


def read_file(response: Response, hints: Hints, base: str) -> PageState:
    """`base` is the page that loads the file. A file that cannot be read is no list, and its state says why."""
    validators = Validators(response.etag, response.last_modified, response.body_hash)
    blank = PageState(response.url, Verdict(None), validators=validators, hints=hints, base_url=base)
    found = data_format(response.url, response.content_type, response.body)
    blank = replace(blank, format="document" if document_format(response.body) else "data" if found else "fragment")
    try:
        if blank.format == "document":
            return _read_document(response, blank)
        return _read_data(response, found, blank) if found else _read_fragment(response, blank)
    except InputError as error:
        extraction = Extraction(extractor_version(), error=str(error))
        return replace(blank, verdict=Verdict(None, ("it cannot be read",)), extraction=extraction)


def judge_items(items: Sequence[Item], url: str, what: str) -> Verdict:
    items = [item for item in items if not item.dropped and not TEMPLATE_SLOT.search(item.citation.text)]
    kept = [replace(item, citation=replace(item.citation, source=url)) for item in items]
    if not kept:
        return Verdict(None, (f"it is {what} without publications",))
    return Verdict("mixed", (f"it is {what} with publications",), group_into_blocks(kept))


def _read_document(response: Response, blank: PageState) -> PageState:
    page = read_page(response.body, response.url, response.content_type)
    items = find_items(page)
    content = keep_publications(page, items)
    sections = split_sections(read_page(content, response.url, UTF8_HTML))
    extraction = Extraction(extractor_version(), Masthead(read_masthead(page).owner), sections)
    verdict = judge_items(items, response.url, "a document")
    return replace(blank, verdict=verdict, content=content, content_type=UTF8_HTML, extraction=extraction)


def _read_data(response: Response, format: DataFormat, blank: PageState) -> PageState:
    url, body, base = response.url, response.body, blank.base_url
    page, items = read_data_file(body, url, response.content_type, format, base_url=base)
    verdict = judge_items(items, url, "a script" if format == "script" else "a data file")
    files: list[FileLink] = []
    if format == "script":
        strings = find_string_literals(body)
        files = find_named_files(strings, base, url)
        blank = replace(blank, links=find_written_links(strings, base))
    elif format in ("json", "yaml", "markdown") and not blank.hints.is_entry:
        files = find_named_files(find_paths(decode(body, response.content_type)), base, url)
    if verdict.index:  # the other files in its records belong to single papers
        files = [file for file in files if file.kind != "data" and (format == "script" or file.kind == "cv")]
    return replace(
        blank,
        verdict=verdict,
        content=body if verdict.index else None,
        content_type=response.content_type,
        files=tuple(files),
        extraction=Extraction(extractor_version(), sections=split_sections(page) if verdict.index else Sections()),
    )


def _read_fragment(response: Response, blank: PageState) -> PageState:
    page = read_page(response.body, blank.base_url, response.content_type, name=response.url)
    name = split_name(response.url)[0]
    read, items = classify_with_items(page, (name,), is_marked=names_list(name))
    verdict = judge_items(items, response.url, "a part of a page")
    verdict = replace(verdict, index=verdict.index and read.index)
    return replace(
        blank,
        verdict=verdict,
        links=tuple(dict.fromkeys(link for link in page.links if link.kind == "link")),
        content=response.body if verdict.index else None,
        content_type=response.content_type,
        files=(*find_cv_links(page, verdict.citations, label=name), *find_page_files(page)),
        extraction=Extraction(extractor_version(), sections=split_sections(page) if verdict.index else Sections()),
    )
