"""A page to its state: first from the page alone, then with what the rest of its site says of its list."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote

from pubwatch.citations import Citation
from pubwatch.crawl.crawler import SOUGHT
from pubwatch.crawl.frontier import Lead
from pubwatch.fetch import page_key
from pubwatch.fetch.fetcher import Response
from pubwatch.lists import Block, find_items, judge, promise
from pubwatch.lists.completion import bibliography_links, with_bibliographies
from pubwatch.lists.items.blocks import blocks_of
from pubwatch.lists.owner import may_belong_to, owner_of
from pubwatch.page import Link, Page
from pubwatch.scan.notices import is_scripted
from pubwatch.scan.results import Bibliography, PageState
from pubwatch.text import words

MAX_LINKS_KEPT = 5000


def judged(response: Response, lead: Lead, version: str, *, is_marked: bool) -> PageState:
    page = Page(response.body, response.url, response.content_type)
    verdict = judge(page, lead.anchors, is_entry=lead.is_entry, is_marked=is_marked)
    is_kept = verdict.index or lead.is_entry
    is_sought = lead.priority >= SOUGHT
    files = filter(None, map(page.resolve, bibliography_links(page, verdict.citations) if is_kept else ()))
    return PageState(
        url=response.url,
        etag=response.etag,
        last_modified=response.last_modified,
        body_hash=response.body_hash,
        links=_best_links(page),
        verdict=verdict,
        models_version=version,
        content=response.body if is_kept else None,
        content_type=response.content_type,
        anchors=lead.anchors,
        is_entry=lead.is_entry,
        is_marked=is_marked,
        owner=owner_of(page) if lead.is_entry else None,
        bibliographies=tuple(Bibliography(url) for url in files if url.startswith(("http://", "https://"))),
        is_scripted=not verdict.index and (lead.is_entry or is_sought) and is_scripted(page, is_sought=is_sought),
    )


def _best_links(page: Page) -> tuple[Link, ...]:
    """Without those to PDFs, which are most of a list's links and are never followed."""
    links = [link for link in dict.fromkeys(page.links) if not link.url.endswith(".pdf") or "?" in link.url]
    if len(links) > MAX_LINKS_KEPT:
        links.sort(key=lambda link: max(promise(link.text, link.url), SOUGHT * link.text.isdigit()), reverse=True)
    return tuple(links[:MAX_LINKS_KEPT])


def owner_for(state: PageState, pages: Sequence[PageState]) -> str | None:
    """The researcher whom the entry page names, unless the list is on another host or among pages of other people."""
    entry = next((page for page in pages if page.owner), None)
    if entry is None or (here := page_key(state.url)).host != (home := page_key(entry.url)).host:
        return None
    folder = home.path.rpartition("/")[0]
    below = unquote(here.path).removeprefix(folder)
    is_of_others = "~" in below or words.kinds_in("heading", below.replace("-", " ")) & {"people", "references"}
    return None if is_of_others else entry.owner


def completed(state: PageState, owner: str | None) -> PageState:
    """The list with its .bib files merged in and its owner named. It is read again only if any of those changed."""
    files = [file for file in state.bibliographies if file.text]
    if not files and not any(citation.omits_owner for citation in state.verdict.citations):
        owner = None
    parts = [file.body_hash for file in files] + ([owner] if owner else [])
    completed_by = (state.models_version, *parts) if parts else ()
    if completed_by == state.completed_by or state.content is None:
        return state
    page = Page(state.content, state.url, state.content_type)
    blocks, unlisted = state.verdict.blocks, []
    if files or state.completed_by:
        shown = find_items(page)
        items = with_bibliographies(page, shown, [file.text for file in files])
        blocks, unlisted = blocks_of(items[: len(shown)]), [item.citation for item in items[len(shown) :]]
    if owner and may_belong_to(page, owner):
        blocks = tuple(Block(each.heading, tuple(_owned(c, owner) for c in each.citations)) for each in blocks)
    verdict = replace(state.verdict, blocks=blocks)
    return replace(state, verdict=verdict, unlisted=tuple(unlisted), completed_by=completed_by)


def _owned(citation: Citation, owner: str) -> Citation:
    return replace(citation, owner=owner) if citation.omits_owner and not citation.owner else citation
