"""Crawl a department: directories first, then members' pages, then one hop to their own sites."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial

from pubwatch.crawl.crawler import MAX_WASTED_REQUESTS, FailedRequest
from pubwatch.crawl.frontier import Frontier, PageRequest
from pubwatch.crawl.scope import Scope
from pubwatch.discovery.department import routes
from pubwatch.discovery.department.links import PageLink
from pubwatch.discovery.department.names import ListedName
from pubwatch.discovery.department.routes import PageRole
from pubwatch.discovery.department.visits import Visit, page_name, read_visit
from pubwatch.discovery.department.wording import has_keyword, is_service
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.stages import find_candidates
from pubwatch.errors import FetchError
from pubwatch.fetch import page_key
from pubwatch.fetch.failures import NotAPageError, NotFollowedError
from pubwatch.fetch.fetcher import Fetcher, Response
from pubwatch.fetch.media import OTHER_FILE
from pubwatch.fetch.urls import PageKey
from pubwatch.scan.errors import page_errors
from pubwatch.scan.scheduler import HOSTS_AT_ONCE

#: The limit on pages that are linked neither as directories nor as members'. A department has thousands.
MAX_OTHER_PAGES = 40


@dataclass(slots=True)
class CrawlLog:
    """The pages, redirects and errors that a crawl has met."""

    #: In the order reached, so the entry page is first.
    visits: dict[PageKey, Visit] = field(default_factory=dict)
    #: Maps a URL to the page that it redirects or refreshes to, or that has the same bytes.
    moved: dict[PageKey, PageKey] = field(default_factory=dict)
    #: The pages that list members, each with its entries.
    listings: dict[str, list[PageLink]] = field(default_factory=dict)
    #: The people whom each of those pages names as members, linked or not.
    names: dict[str, list[ListedName]] = field(default_factory=dict)
    misses: list[FailedRequest] = field(default_factory=list)
    #: Whether the entry page is a single researcher's.
    is_personal: bool = False
    budget_spent: bool = False

    def key(self, url: str) -> PageKey:
        key, seen = page_key(url), set()
        while key in self.moved and key not in seen:
            seen.add(key)
            key = self.moved[key]
        return key

    def framed(self, key: PageKey) -> list[PageKey]:
        """Return the pages that a page shows in its frames, and in theirs."""
        found = [key]
        for outer in found:
            inner = dict.fromkeys(map(self.key, find_frames(self.visits[outer])))
            found += [each for each in inner if each in self.visits and each not in found]
        return found[1:]

    def as_shown(self, key: PageKey) -> Visit:
        """Return a page with the links of its frames."""
        inner = [mention for each in self.framed(key) for mention in self.visits[each].mentions]
        return replace(self.visits[key], mentions=(*self.visits[key].mentions, *inner)) if inner else self.visits[key]


class DepartmentCrawl:
    def __init__(
        self,
        url: str,
        method: Method,
        fetcher: Fetcher,
        *,
        max_pages: int,
        external: bool,
        executor: Executor,
        on_page: Callable[[str], None],
    ) -> None:
        self._url, self._method, self._fetcher, self._executor, self._on_page = url, method, fetcher, executor, on_page
        self._max_pages, self._external = max_pages, external
        self._scope, self._frontier = Scope(url, external=False), Frontier()
        self._hosts: set[str] = set()
        #: Members' pages on other hosts. They are fetched after the department's own.
        self._external_pages: list[str] = []
        self._bodies: dict[str, PageKey] = {}
        self._pages_used = self._other_pages = self._fruitless = 0
        self.trail = CrawlLog()

    async def crawl_department(self) -> None:
        """Crawl the department's own hosts. Raises `FetchError` if the entry page cannot be fetched."""
        response = await self._fetcher.fetch(self._url)
        self._scope.move_entry(response.url)
        self._frontier.mark_visited(self._url)
        self._pages_used += 1
        if entry := await self._read(self._url, response):
            self._route(entry, PageRole.ENTRY)
        while self._frontier:
            lead = self._frontier.pop()
            if lead.priority == PageRole.OTHER and not self._may_fetch_other():
                break
            if visit := await self._visit(lead):
                self._route(visit, PageRole(int(lead.priority)))

    async def crawl_websites(self, websites: Iterable[str]) -> None:
        """Crawl the members' own sites: different hosts concurrently, and the sites of one host in sequence."""
        by_host, slots = defaultdict(list), asyncio.Semaphore(HOSTS_AT_ONCE)
        for url in dict.fromkeys([*self._external_pages, *websites]):
            by_host[page_key(url).host].append(url)

        async def read_sites(urls: list[str]) -> None:
            async with slots:
                for url in urls:
                    await self._read_site(url)

        await asyncio.gather(*map(read_sites, by_host.values()))

    async def _read_site(self, url: str) -> None:
        visit = await self._visit_once(url, PageRole.MEMBER)
        if visit and (target := next((part.url for part in visit.parts if part.kind == "refresh"), None)):
            self._record_move(visit.url, target)
            visit = await self._visit_once(target, PageRole.MEMBER)
        if not visit:
            return
        frames = find_frames(visit)
        for frame in frames:  # the list grows, since a frame may be a frameset too
            if inner := await self._visit_once(frame, PageRole.NEIGHBOUR):
                frames += find_frames(inner)
        for near in routes.find_neighbours(self.trail.as_shown(page_key(visit.url))):
            await self._visit_once(near, PageRole.NEIGHBOUR)

    def _route(self, visit: Visit, role: PageRole) -> None:
        for part in visit.parts:
            if part.kind == "refresh" and role >= PageRole.MEMBER:
                self._record_move(visit.url, part.url)
                if role == PageRole.ENTRY:
                    self._scope.move_entry(part.url, keep_old=True)
                    self._hosts.add(page_key(part.url).host)
                self._add([part.url], role)
        if role == PageRole.ENTRY:
            self._hosts.add(page_key(visit.url).host)
        self._add(find_frames(visit), PageRole.NEIGHBOUR if role == PageRole.MEMBER else role)
        if role == PageRole.ENTRY and (self.trail.is_personal or self._is_homepage(visit)):
            self._route_personal(visit)
            return
        is_directory = visit.is_titled_directory or (role == PageRole.DIRECTORY and not self._is_homepage(visit))
        if is_directory or role == PageRole.ENTRY:
            self._route_listing(visit, is_directory=is_directory, is_entry=role == PageRole.ENTRY)
        elif role == PageRole.OTHER:
            self._add(
                routes.find_directories(visit, self._scope, is_entry=False, is_directory=False), PageRole.DIRECTORY
            )
        elif role != PageRole.NEIGHBOUR:
            self._add(routes.find_neighbours(visit), PageRole.NEIGHBOUR)
        if self._method.rough or (role not in (PageRole.MEMBER, PageRole.NEIGHBOUR) and not self.trail.is_personal):
            self._add((each.url for each in visit.mentions if self._is_other_page(each)), PageRole.OTHER)

    def _route_personal(self, visit: Visit) -> None:
        """Queue the links of a researcher's page.

        The people named there are coauthors, so directories are only followed if the page is the entry page of a
        folder, where it may have a page for its group.
        """
        self.trail.is_personal = True
        self._add(routes.find_neighbours(visit), PageRole.NEIGHBOUR)
        if visit.sketch.address.is_entry:
            found = routes.find_directories(visit, self._scope, is_entry=False, is_directory=False)
            self._add(found, PageRole.DIRECTORY)

    def _route_listing(self, visit: Visit, *, is_directory: bool, is_entry: bool) -> None:
        more = dict.fromkeys(routes.find_directories(visit, self._scope, is_entry=is_entry, is_directory=is_directory))
        if self._external:
            self._hosts.update(page_key(url).host for url in more)
        self._add(more, PageRole.DIRECTORY)
        entries = routes.find_entries(visit, self._scope, is_directory=is_directory, is_entry=is_entry)
        self.trail.listings[visit.url] = [entry for entry in entries if entry.url not in more]
        self._add((entry.url for entry in self.trail.listings[visit.url]), PageRole.MEMBER)
        is_roll = visit.is_titled_directory or (is_directory and not visit.is_list)
        names = self.trail.names[visit.url] = [each for each in visit.names if is_roll or each.place == "members"]
        self._add((each.link for each in names if each.link), PageRole.MEMBER)
        self._add(routes.find_group_lists(visit), PageRole.NEIGHBOUR)

    def _is_homepage(self, visit: Visit) -> bool:
        if self._method.rough or visit.is_titled_directory:
            return False
        alone = find_candidates([visit.sketch], self._method)
        return bool(visit.owner) or any(each.verdict == "homepage" and each.name for each in alone)

    def _is_other_page(self, mention: PageLink) -> bool:
        is_of_others = (
            mention.place == "others"
            or has_keyword("others", mention.text)
            or has_keyword("others", page_name(mention.url))
        )
        return self._scope.contains(mention.url) and (self._method.rough or not is_of_others)

    def _add(self, urls: Iterable[str], role: PageRole) -> None:
        for url in filter(self._may_fetch, urls):
            if page_key(url).host in self._hosts:
                self._frontier.add(PageRequest(url, role))
            elif role == PageRole.MEMBER:
                self._external_pages.append(url)

    def _may_fetch(self, url: str) -> bool:
        host, path, _ = page_key(url)
        if "@" in host or OTHER_FILE.search(path) or not self._fetcher.may_look_up(url):
            return False
        return host in self._hosts or (self._external and not is_service(url))

    def _may_fetch_other(self) -> bool:
        """Whether to fetch one more page of the role OTHER.

        Such pages must leave enough budget for the members' own sites. Only the keyword filter needs all of them.
        """
        self._other_pages += 1
        has_budget = self._pages_used + len(set(self._external_pages)) * (1 + routes.MAX_NEIGHBOURS) < self._max_pages
        if self._method.rough:
            self.trail.budget_spent |= not has_budget
            return has_budget
        self.trail.budget_spent |= self._pages_used >= self._max_pages and not any(self.trail.listings.values())
        return has_budget and self._other_pages <= MAX_OTHER_PAGES

    async def _visit_once(self, url: str, role: PageRole) -> Visit | None:
        if self._frontier.has_visited(url) or not self._may_fetch(url):
            return None
        self._frontier.mark_visited(url)
        return await self._visit(PageRequest(url, role))

    async def _visit(self, lead: PageRequest) -> Visit | None:
        if self._pages_used >= self._max_pages or self._fruitless >= MAX_WASTED_REQUESTS:
            self.trail.budget_spent = True
            return None
        self._pages_used += 1  # count it before awaiting, since other hosts use the budget meanwhile
        try:
            response = await self._fetcher.fetch(lead.url, may_follow=partial(self._may_follow, lead))
            if visit := await self._read(lead.url, response):
                return visit
        except (NotAPageError, NotFollowedError):
            pass
        except FetchError as error:
            self.trail.misses.append(FailedRequest(lead, error))
        self._pages_used -= 1
        self._fruitless += 1
        return None

    def _may_follow(self, lead: PageRequest, target: str) -> bool:
        is_near = page_key(target).host in (*self._hosts, page_key(lead.url).host)
        return self._may_fetch(target) and (is_near or lead.priority == PageRole.MEMBER)

    async def _read(self, requested: str, response: Response) -> Visit | None:
        """Parse and record a response. Return None if the page has been read before."""
        key = page_key(response.url)
        self._record_move(requested, response.url)
        self._frontier.mark_visited(response.url)
        if key in self.trail.visits:
            return None
        # Equal bytes make a duplicate only on one host and without frames: otherwise the links lead to other pages.
        if (duplicate := self._bodies.get(key.host + response.body_hash)) and not self.trail.visits[duplicate].parts:
            self.trail.moved[key] = duplicate
            return None
        with page_errors(response.url):
            visit = await asyncio.wrap_future(self._executor.submit(read_visit, response, self._method))
        self.trail.visits[key], self._bodies[key.host + response.body_hash] = visit, key
        self._on_page(response.url)
        return visit

    def _record_move(self, old: str, new: str) -> None:
        if page_key(old) != page_key(new) and self._may_fetch(new):
            self.trail.moved[page_key(old)] = page_key(new)


def find_frames(visit: Visit) -> list[str]:
    host = page_key(visit.url).host
    return [part.url for part in visit.parts if part.kind == "frame" and page_key(part.url).host == host]
