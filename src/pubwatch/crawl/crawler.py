"""One walk through a site, within its scope and its page budget."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache

from pubwatch.crawl.failures import Failure, NotAPageError, StatusError
from pubwatch.crawl.fetcher import NOTHING_KNOWN, Fetcher, NotFollowedError, Response, Version
from pubwatch.crawl.frontier import Frontier, Lead
from pubwatch.crawl.media import OTHER_FILE
from pubwatch.crawl.scope import Scope
from pubwatch.crawl.urls import page_key
from pubwatch.errors import FetchError
from pubwatch.page import Link

#: From a link's text and URL to how likely it leads to what the caller looks for, from 0 to 1.
Priority = Callable[[str, str], float]
#: Takes each page, and gives back its links.
Reader = Callable[[Response, Lead], Iterable[Link]]

#: From this priority on a link is plainly worded as what the caller looks for, and may lead out of the scope.
SOUGHT = 0.9
#: The next page of what was sought goes before all that is not.
CONTINUED = 0.85
#: Links that give no new page do not spend the page budget, but a site that has nothing else must still end.
MAX_FRUITLESS_LINKS = 1000


class Crawler:
    def __init__(
        self,
        fetcher: Fetcher,
        scope: Scope,
        priority: Priority,
        read: Reader,
        known: Mapping[str, Version] = NOTHING_KNOWN,
        continues: Callable[[Link], bool] = lambda link: False,
    ) -> None:
        """`continues` says whether a link of the page just read leads to more of what the caller looks for."""
        self._continues = continues
        self._fetcher, self._scope, self._read, self._known = fetcher, scope, read, known
        self._priority = cache(priority)
        self._frontier = Frontier()
        self._body_hashes: set[str] = set()
        self.failures: list[Failure] = []

    @property
    def budget_spent(self) -> bool:
        return bool(self._frontier)

    async def run(self, url: str, max_pages: int) -> None:
        """Raises `FetchError` if the entry page cannot be fetched. Inner pages that cannot are in `failures`."""
        entry = await self._fetcher.fetch(url, self._known)
        self._scope.move_entry(entry.url)
        self._frontier.mark_visited(url)
        self._take(entry, Lead(url, is_entry=True))
        pages, fruitless = 1, 0
        while self._frontier and pages < max_pages and fruitless < MAX_FRUITLESS_LINKS:
            lead = self._frontier.pop()
            response = await self._fetch(lead)
            if response is None or response.body_hash in self._body_hashes:
                fruitless += 1
            else:
                pages += 1
                self._take(response, lead)

    async def _fetch(self, lead: Lead) -> Response | None:
        def may_follow(target: str) -> bool:
            if page_key(target) == page_key(lead.url):  # as from http to https
                return True
            is_sequel = lead.priority == CONTINUED and self._scope.admits_sequel(target, lead.url)
            is_admitted = is_sequel or self._scope.admits_redirect(target, is_sought=_is_sought(lead))
            return is_admitted and self._is_worth_asking(target)

        try:
            return await self._fetcher.fetch(lead.url, self._known, may_follow)
        except (NotAPageError, NotFollowedError) as problem:
            if lead.url in self._known:  # it was a page last time, and may now be a login wall or an error in text
                self.failures.append(Failure(lead.url, str(problem), gone=False))
        except FetchError as problem:
            self.failures.append(Failure(lead.url, str(problem), isinstance(problem, StatusError) and problem.gone))
        return None

    def _take(self, response: Response, lead: Lead) -> None:
        self._body_hashes.add(response.body_hash)
        self._frontier.mark_visited(response.url)
        for link in self._read(response, lead):
            if not self._is_worth_asking(link.url):
                continue
            if link.kind == "refresh" and lead.is_entry:
                self._scope.move_entry(link.url, keep_old=True)
            onward = self._lead_from(link, lead)
            if self._continues(link) and self._scope.admits_sequel(link.url, response.url):
                self._frontier.add(replace(onward, priority=max(onward.priority, CONTINUED)))
            elif self._admits(link, response.url, from_entry=lead.is_entry, is_sought=_is_sought(onward)):
                self._frontier.add(onward)

    def _is_worth_asking(self, url: str) -> bool:
        key = page_key(url)
        if self._frontier.has_visited(url) or "@" in key.host or OTHER_FILE.search(key.path):
            return False
        return self._fetcher.guard.may_look_up(url)

    def _lead_from(self, link: Link, source: Lead) -> Lead:
        """A frame or a refresh stands for the page that it is on, so what was said of that page is said of it."""
        priority = self._priority(link.text, link.url)
        if link.kind == "link":
            return Lead(link.url, priority, (link.text,) if link.text else ())
        is_foreign = link.kind == "frame" and page_key(link.url).host != page_key(source.url).host
        if is_foreign and not self._scope.contains(link.url):  # a map or a video
            return Lead(link.url, priority)
        return Lead(link.url, max(priority, source.priority), source.anchors, source.is_entry)

    def _admits(self, link: Link, source: str, *, from_entry: bool, is_sought: bool) -> bool:
        if link.kind == "refresh":
            return self._scope.admits_redirect(link.url, is_sought=is_sought)
        admits = self._scope.admits_frame if link.kind == "frame" else self._scope.admits_link
        return admits(link.url, source, from_entry=from_entry, is_sought=is_sought)


def _is_sought(lead: Lead) -> bool:
    return lead.priority >= SOUGHT
