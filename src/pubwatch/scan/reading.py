"""Reads one page, once: its verdict and items, its links, and its text by section."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pubwatch.changes.sections import split_sections
from pubwatch.crawl.crawler import TARGET_PRIORITY
from pubwatch.fetch.fetcher import Response
from pubwatch.lists import Item, classify_with_items, extractor_version, link_score
from pubwatch.lists.completion import find_bib_links, merge_linked
from pubwatch.lists.items.blocks import group_into_blocks
from pubwatch.lists.owner import Masthead, read_masthead
from pubwatch.page import Link, Page, read_page
from pubwatch.scan.notices import looks_scripted
from pubwatch.scan.state import Bibliography, Extraction, Hints, PageState, Validators
from pubwatch.scan.wording import find_new_addresses, is_stand_in

MAX_LINKS_KEPT = 5000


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
        return replace(
            state,
            verdict=replace(state.verdict, blocks=group_into_blocks(items[:shown])),
            extraction=replace(state.extraction, unlisted=tuple(item.citation for item in items[shown:])),
        )


def read_response(response: Response, hints: Hints, *, is_sought: bool) -> ReadPage:
    """`is_sought` says that a link to the page was worded as a list."""
    page = read_page(response.body, response.url, response.content_type)
    verdict, items = classify_with_items(page, hints.anchors, is_entry=hints.is_entry, is_marked=hints.is_marked)
    is_kept = verdict.index or hints.is_entry
    files = filter(None, map(page.resolve, find_bib_links(page, verdict.citations) if is_kept else ()))
    is_watched = is_kept or is_sought
    masthead = read_masthead(page) if is_kept else Masthead()
    extraction = Extraction(
        extractor_version(),
        masthead=masthead,
        sections=split_sections(page) if is_kept else None,
        is_scripted=not verdict.index and (hints.is_entry or is_sought) and looks_scripted(page, is_sought=is_sought),
        is_stand_in=not verdict.index
        and is_stand_in(
            page, response.body, is_entry=hints.is_entry, is_sought=is_sought, has_owner=bool(masthead.owner)
        ),
        new_addresses=find_new_addresses(page) if is_watched else (),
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
    )
    return ReadPage(state, page, items)


def read_stored(state: PageState, files: Sequence[Bibliography]) -> PageState:
    """Read a page's stored content again, after an upgrade or a change to its .bib files."""
    stored = state.validators
    response = Response(
        state.url, state.content or b"", stored.body_hash, stored.etag, stored.last_modified, state.content_type
    )
    read = read_response(response, state.hints, is_sought=state.route.is_sought)
    known = {file.url: file for file in files}
    merged = read.merge_bibliographies([known.get(file.url, file) for file in read.state.bibliographies])
    return replace(merged, route=state.route, rendering=state.rendering)


def _best_links(page: Page) -> tuple[Link, ...]:
    """Leave out the links to PDFs, which are most of a list's links and are never followed."""
    links = [link for link in dict.fromkeys(page.links) if not link.url.endswith(".pdf") or "?" in link.url]
    if len(links) > MAX_LINKS_KEPT:
        links.sort(
            key=lambda link: max(link_score(link.text, link.url), TARGET_PRIORITY * link.text.isdigit()), reverse=True
        )
    return tuple(links[:MAX_LINKS_KEPT])
