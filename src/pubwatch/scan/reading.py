"""Reads one page, once: its verdict and items, its links, and its text by section."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pubwatch.changes.sections import split_sections
from pubwatch.crawl.crawler import TARGET_PRIORITY
from pubwatch.fetch.fetcher import Response
from pubwatch.lists import Item, Verdict, classify_with_items, extractor_version, link_score
from pubwatch.lists.completion import FULL_LIST, find_bib_links, merge_linked
from pubwatch.lists.items.blocks import group_into_blocks
from pubwatch.lists.items.readings import LastReadings, keep_readings
from pubwatch.lists.owner import Masthead, read_masthead
from pubwatch.metadata.bibtex import read_bibtex
from pubwatch.page import Link, Page, read_page
from pubwatch.scan.files.cv_links import find_cv_links
from pubwatch.scan.files.inline import read_inline_items
from pubwatch.scan.files.names import names_cv, names_list, split_name
from pubwatch.scan.files.reading import read_file
from pubwatch.scan.files.script_links import find_page_files
from pubwatch.scan.notices import looks_scripted
from pubwatch.scan.state import Bibliography, Extraction, FileLink, Hints, PageState, Validators
from pubwatch.scan.wording import find_new_addresses, is_stand_in
from pubwatch.text import words

MAX_LINKS_KEPT = 5000
#: A longer link or file name is the title of something, whatever keyword it has.
MAX_LABEL_WORDS = 4


@dataclass(frozen=True, slots=True)
class ReadPage:
    """A page's state, with the parsed page and its items. Those two are dropped once its .bib files are merged."""

    state: PageState
    page: Page
    items: tuple[Item, ...]

    def merge_bibliographies(self, files: Sequence[Bibliography]) -> PageState:
        """Return the page's state, with its items completed from the files."""
        state = replace(self.state, bibliographies=tuple(files))
        if not (state.verdict.index and (texts := [file.text for file in files if file.text])):
            return state
        items, shown = merge_linked(self.page, self.items, texts), len(self.items)
        added, merged = {item.citation.title: item.citation for item in items[shown:]}, []
        for file in files:
            titles = dict.fromkeys(record.title for record in read_bibtex(file.text)) if added else {}
            merged.append(replace(file, papers=tuple(added.pop(title) for title in titles if title in added)))
        verdict = replace(state.verdict, blocks=group_into_blocks(items[:shown]))
        readings = state.extraction.readings and keep_readings(self.page, self.items, verdict)
        extraction = replace(state.extraction, readings=readings)
        return replace(state, verdict=verdict, bibliographies=tuple(merged), extraction=extraction)


def read_response(
    response: Response, hints: Hints, *, is_sought: bool, last: PageState | None = None, is_stored: bool = False
) -> ReadPage:
    """`is_sought` says that a link to the page was worded as a list.

    `last` is the page as the last scan left it, and `is_stored` says that this state will be the `last` of the next.
    Only then does it get what two scans need to be compared: its sections and its items' readings.
    """
    page = read_page(response.body, response.url, response.content_type)
    verdict, items = classify_with_items(
        page, hints.anchors, is_entry=hints.is_entry, is_marked=hints.is_marked, last=_load_readings(last)
    )
    labels = (hints.anchors[0] if hints.anchors else "", split_name(response.url)[0])
    is_named = is_sought or hints.is_marked or names_list(labels[1])
    # A page called "Research", "About" or "CV" may hold a list too.
    kinds = words.find_kinds("heading", " / ".join(label for label in labels if len(label.split()) <= MAX_LABEL_WORDS))
    is_likely = hints.is_entry or is_named or bool(kinds & {*words.LIST_KINDS, "research"}) or names_cv(labels[0])
    expects_list = (hints.is_entry or is_named) and is_list_missing(page, len(verdict.citations), is_named=is_named)
    inline_text = ""
    if is_likely and len(verdict.citations) < FULL_LIST:
        held, inline_text = read_inline_items(page, items)
        if held:
            items, expects_list = (*items, *held), False
            reasons = (*(verdict.reasons if verdict.index else ()), "its scripts hold publications")
            verdict = Verdict(verdict.index or "mixed", reasons, group_into_blocks(items))
    is_kept = verdict.index or hints.is_entry
    sections = split_sections(page) if is_kept and is_stored else None
    if sections and inline_text:
        sections = replace(sections, listed=f"{sections.listed} {inline_text}")
    linked = []
    if is_likely:
        linked = [*find_cv_links(page, verdict.citations, label=labels[0] or page.title), *find_page_files(page)]
    if (hints.is_entry or is_named) and not verdict.index:
        urls = filter(None, map(page.resolve, find_bib_links(page, ())))
        linked += [
            FileLink(url, "list" if is_named else "data") for url in urls if url.startswith(("http://", "https://"))
        ]
    files = filter(None, map(page.resolve, find_bib_links(page, verdict.citations) if is_kept else ()))
    is_watched = is_kept or is_sought
    masthead = read_masthead(page) if is_kept or linked else Masthead()
    extraction = Extraction(
        extractor_version(),
        masthead=masthead,
        sections=sections,
        expects_list=expects_list,
        is_scripted=not verdict.index and (hints.is_entry or is_sought) and looks_scripted(page, is_sought=is_sought),
        is_stand_in=not verdict.index
        and is_stand_in(
            page, response.body, is_entry=hints.is_entry, is_sought=is_sought, has_owner=bool(masthead.owner)
        ),
        new_addresses=find_new_addresses(page) if is_watched else (),
        readings=keep_readings(page, items, verdict) if is_stored else "",
    )
    state = PageState(
        response.url,
        verdict,
        links=_best_links(page),
        content=response.body if is_kept else None,
        content_type=response.content_type,
        bibliographies=tuple(Bibliography(url) for url in files if url.startswith(("http://", "https://"))),
        validators=Validators(response.etag, response.last_modified, response.body_hash),
        hints=hints,
        extraction=extraction,
        files=tuple(dict.fromkeys(linked)),
    )
    return ReadPage(state, page, items)


def _load_readings(last: PageState | None) -> LastReadings | None:
    if not (last and last.extraction.readings and last.extraction.version == extractor_version()):
        return None
    return LastReadings(last.extraction.readings, last.extraction.unfiltered or last.verdict)


def is_list_missing(page: Page, papers: int, *, is_named: bool) -> bool:
    """Return whether a page that shows this many papers seems to wait for a script. `is_named`: it is called a list."""
    if papers >= FULL_LIST or not page.scripting.has_script:
        return False
    return page.scripting.has_list_widget or (not papers and (is_named or looks_scripted(page, is_sought=False)))


def read_stored(state: PageState, files: Sequence[Bibliography]) -> PageState:
    """Read a page's stored content again, after an upgrade or a change to its .bib files."""
    stored = state.validators
    response = Response(
        state.url, state.content or b"", stored.body_hash, stored.etag, stored.last_modified, state.content_type
    )
    if state.format:
        return replace(read_file(response, state.hints, state.base_url), route=state.route, rendering=state.rendering)
    read = read_response(response, state.hints, is_sought=state.route.is_sought, last=state, is_stored=True)
    known = {file.url: file for file in files}
    merged = read.merge_bibliographies([known.get(file.url, file) for file in read.state.bibliographies])
    return replace(merged, route=state.route, rendering=state.rendering)


def _best_links(page: Page) -> tuple[Link, ...]:
    """Leave out the links to PDFs, which are most of a list's links and are not followed as pages."""
    links = [link for link in dict.fromkeys(page.links) if not link.url.endswith(".pdf") or "?" in link.url]
    if len(links) > MAX_LINKS_KEPT:
        links.sort(
            key=lambda link: max(link_score(link.text, link.url), TARGET_PRIORITY * link.text.isdigit()), reverse=True
        )
    return tuple(links[:MAX_LINKS_KEPT])
