"""Fetches the CVs, scripts and data files that a site's pages name: the likeliest first, and few in all."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pubwatch.crawl.scope import Scope
from pubwatch.errors import FetchError
from pubwatch.fetch import page_key
from pubwatch.fetch.failures import Failure, NotAPageError, is_gone, is_transient
from pubwatch.fetch.fetcher import Fetcher, Response
from pubwatch.fetch.media import check_type
from pubwatch.fetch.urls import PageKey
from pubwatch.identity.people import People
from pubwatch.lists import Verdict
from pubwatch.page import document_format
from pubwatch.page.limits import MAX_PAGE_BYTES
from pubwatch.scan.errors import page_errors
from pubwatch.scan.files.cv_links import DOCUMENT_ENDINGS, SOMEBODY, is_named_among
from pubwatch.scan.files.names import names_list, split_name
from pubwatch.scan.files.reading import is_file, read_file
from pubwatch.scan.last_scan import LastScan
from pubwatch.scan.owners import is_about_others
from pubwatch.scan.state import FileKind, FileLink, Hints, PageState, Route, Validators, collect_titles
from pubwatch.text import words

#: The most requests in one scan of a site, for each kind of file, in the order in which the kinds are fetched.
BUDGETS: dict[FileKind, int] = {"list": 10, "script": 12, "guess": 12, "data": 10, "cv": 3}
#: A site whose pages show fewer papers than this may have a script draw the rest.
FEW_PAPERS = 5
#: So may one that shows fewer than this and has no page of its own for them, but nothing is guessed for it.
SELECTED_PAPERS = 20


class _Lead(NamedTuple):
    link: FileLink
    #: The page or file that names it, and the page that would load it.
    source: PageState
    page: PageState


class FileFollower:
    def __init__(
        self,
        fetcher: Fetcher,
        scope: Scope,
        last: LastScan,
        thread: Executor | None,
        *,
        names: Sequence[str] = (),
        max_bytes: int = MAX_PAGE_BYTES,
    ) -> None:
        """`names` are those that the site's followers have given its researcher."""
        self._fetcher, self._scope, self._last, self._thread = fetcher, scope, last, thread
        self._names, self._max_bytes, self._left = names, max_bytes, dict(BUDGETS)
        self._asked: set[PageKey] = set()
        #: By URL. A list that failed to load is not among them.
        self.files: dict[str, PageState] = {}
        self.failures: list[Failure] = []
        #: The files that failed for now, which the next check asks for again.
        self.to_retry: list[str] = []

    async def follow(self, pages: Collection[PageState], *, is_whole: bool, downloads: Collection[str] = ()) -> None:
        """Fetch the files of the pages. `downloads` are the URLs that the crawler has found to be no pages."""
        if not any(page.files for page in pages):
            return
        shown = len(collect_titles(pages))
        has_full_list = any(page.verdict.index == "dedicated" and not page.hints.is_entry for page in pages)
        has_few, may_be_selection = shown < FEW_PAPERS, shown < SELECTED_PAPERS and not has_full_list
        entry = next((page for page in pages if page.hints.is_entry), None)
        seen = self._asked | {page_key(url) for page in pages for url in (page.url, page.route.linked_as) if url}
        leads = [_Lead(link, page, page) for page in pages for link in page.files]
        by_url = {page.url: page for page in pages}
        for file in self.files.values():  # from an earlier call
            leads += [_Lead(link, file, by_url[file.base_url]) for link in file.files if file.base_url in by_url]
        order = list(BUDGETS)
        while leads:
            kind = min((lead.link.kind for lead in leads), key=order.index)
            batch = [lead for lead in leads if lead.link.kind == kind]
            leads = [lead for lead in leads if lead.link.kind != kind]
            is_found = self._count_drawn() >= FEW_PAPERS
            for lead in batch:
                url = lead.link.url
                if page_key(url) in seen or not self._admits(lead, url) or not self._fetcher.may_look_up(url):
                    continue
                if kind == "cv":
                    is_document = split_name(url)[1] in DOCUMENT_ENDINGS or url in downloads or self._last.file_at(url)
                    is_wanted = bool(is_document) and self._is_own(lead, entry)
                else:
                    is_expected = has_few or lead.page.extraction.expects_list or (may_be_selection and kind != "guess")
                    is_missing = is_expected and not is_found
                    is_wanted = kind == "list" or is_missing or self._last.leads_to_list(url)
                    is_wanted = is_wanted and not lead.page.rendering.is_rendered
                if is_wanted:
                    seen.add(page_key(url))
                    if read := await self._visit(lead, entry, is_whole=is_whole):
                        leads += [_Lead(link, read, lead.page) for link in read.files]

    def _count_drawn(self) -> int:
        return len(collect_titles(file for file in self.files.values() if file.format != "document"))

    def _admits(self, lead: _Lead, url: str) -> bool:
        if "@" in page_key(url).host:
            return False
        if lead.link.kind == "cv":
            return self._scope.admits_document(url, lead.page.url)
        return self._scope.admits_part(url, lead.page.url)

    def _own_names(self, entry: PageState | None) -> list[str]:
        masthead = entry.extraction.masthead if entry else None
        return [*self._names, *(([masthead.owner] if masthead.owner else masthead.names) if masthead else ())]

    def _is_own(self, lead: _Lead, entry: PageState | None) -> bool:
        person, names = lead.link.person, self._own_names(entry)
        if not person:
            is_labs_list = lead.page.route.is_sought and names_list(split_name(lead.link.url)[0])
            return entry is None or is_labs_list or not is_about_others(lead.page, entry)
        home = page_key(entry.url if entry else lead.page.url)
        if is_named_among(person, [*names, home.host.partition(".")[0], home.path]):
            return True
        if any(is_named_among(name, split_name(lead.link.url)[:1]) for name in names):
            return True
        # With no name to compare it with, the only CV on the entry page is the owner's.
        is_comparable = any((name >= words.UNSPACED) == (person >= words.UNSPACED) for name in names)
        is_alone = sum(link.kind == "cv" for link in lead.source.files) == 1 and lead.page.hints.is_entry
        return person != SOMEBODY and is_alone and not (is_comparable or lead.page.extraction.masthead.is_group)

    async def _visit(self, lead: _Lead, entry: PageState | None, *, is_whole: bool) -> PageState | None:
        url, kind = lead.link.url, lead.link.kind
        old, is_needed = self._last.file_at(url), self._last.leads_to_list(url)
        route = Route(linked_as=url, linked_from=lead.source.url)
        is_due = (
            is_whole or is_needed or kind == "cv" or (old and kind == "list") or self._last.has_changed(lead.source)
        )
        if not (is_due or self._last.is_due(url)):
            return self._keep(replace(old, route=route)) if old else None
        if self._left[kind] <= 0 and not is_needed:
            return None
        self._left[kind] -= 1
        self._asked.add(page_key(url))
        try:
            response = await self._fetcher.fetch(
                url, self._last.file_validators, partial(self._admits, lead), any_type=True
            )
            file = await self._read(response, lead, old)
        except FetchError as error:
            if is_transient(error):
                self.to_retry.append(url)
            if is_needed or is_transient(error) or (kind == "cv" and not isinstance(error, NotAPageError)):
                self.failures.append(Failure(old.url if old else url, str(error), is_gone(error)))
            if old and not old.verdict.index and not is_gone(error):
                return self._keep(replace(old, route=route))
            return old if is_transient(error) else None  # the files that it names may still work
        if file.extraction.error and (is_needed or kind in ("cv", "list")):
            self.failures.append(Failure(file.url, file.extraction.error, gone=False))
        if kind == "cv" and self._is_a_strangers(file, entry):
            file = replace(file, verdict=Verdict(None, ("it is another person's CV",)), content=None)
            file = replace(file, extraction=replace(file.extraction, sections=None, unfiltered=None))
        return self._keep(replace(file, route=route))

    def _keep(self, file: PageState) -> PageState:
        return self.files.setdefault(file.url, file)

    async def _read(self, response: Response, lead: _Lead, old: PageState | None) -> PageState:
        old = self._last.file_at(response.url) or old
        is_retry = old and old.extraction.error and response.body  # the reader may only have run out of time
        if old and (old.url, old.validators.body_hash) == (response.url, response.body_hash) and not is_retry:
            return replace(old, validators=Validators(response.etag, response.last_modified, response.body_hash))
        if len(response.body) > self._max_bytes:
            raise FetchError(f"{response.url} is larger than {self._max_bytes // 1_000_000} MB, the limit here.")
        if (lead.link.kind == "cv") != bool(document_format(response.body)):
            raise NotAPageError(response.url, "not the kind of file that was linked")
        if not is_file(response):
            check_type(response.url, response.content_type)
            # Many hosts answer every unknown address with the entry page.
            if (
                split_name(lead.link.url)[1] not in ("html", "htm")
                or response.body_hash == lead.page.validators.body_hash
            ):
                raise FetchError(f"{response.url} gives a web page in place of its data.")
        with page_errors(response.url):
            read = partial(read_file, response, Hints(), lead.page.url)
            return await asyncio.get_running_loop().run_in_executor(self._thread, read)

    def _is_a_strangers(self, file: PageState, entry: PageState | None) -> bool:
        owner, names = file.extraction.masthead.owner, self._own_names(entry)
        names = [name for name in names if owner and (name >= words.UNSPACED) == (owner >= words.UNSPACED)]
        if not (owner and names and entry and entry.extraction.masthead.owner) or is_named_among(owner, names):
            return False
        return not _is_mostly_by(file, names)


def _is_mostly_by(file: PageState, names: Iterable[str]) -> bool:
    citations = file.verdict.citations
    return 2 * sum(map(People.from_names(names).is_author_of, citations)) > len(citations)
