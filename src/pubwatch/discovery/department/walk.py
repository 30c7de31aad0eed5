"""The crawl of a department: directories first, then members' pages, then one hop to their own sites."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial

from pubwatch.crawl.crawler import MAX_FRUITLESS_LINKS, Miss
from pubwatch.crawl.frontier import Frontier, Lead
from pubwatch.crawl.scope import Scope
from pubwatch.discovery.department import routes
from pubwatch.discovery.department.routes import Role
from pubwatch.discovery.department.visits import Mention, Visit, last_step, visit_of
from pubwatch.discovery.department.wording import is_service, says
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.stages import candidates
from pubwatch.errors import FetchError
from pubwatch.fetch import page_key
from pubwatch.fetch.failures import NotAPageError, NotFollowedError
from pubwatch.fetch.fetcher import Fetcher, Response
from pubwatch.fetch.media import OTHER_FILE
from pubwatch.fetch.urls import PageKey
from pubwatch.scan.dispatch import HOSTS_AT_ONCE
from pubwatch.scan.page_errors import refusing

#: How many pages are tried that no link calls a directory or a member's. A department has thousands of them.
MAX_OTHER_PAGES = 40


@dataclass(slots=True)
class Trail:
    """What a walk has seen."""

    #: In the order reached, so the entry page is first.
    visits: dict[PageKey, Visit] = field(default_factory=dict)
    #: The page that an address turned out to be, by a redirect, a refresh or the same bytes.
    moved: dict[PageKey, PageKey] = field(default_factory=dict)
    #: The pages that list members, each with its entries.
    listings: dict[str, list[Mention]] = field(default_factory=dict)
    misses: list[Miss] = field(default_factory=list)
    #: The entry page is one researcher's.
    is_personal: bool = False
    budget_spent: bool = False

    def key(self, url: str) -> PageKey:
        key, seen = page_key(url), set()
        while key in self.moved and key not in seen:
            seen.add(key)
            key = self.moved[key]
        return key


class Walk:
    def __init__(
        self,
        url: str,
        method: Method,
        fetcher: Fetcher,
        *,
        max_pages: int,
        external: bool,
        judge: Executor,
        on_page: Callable[[str], None],
    ) -> None:
        self._url, self._method, self._fetcher, self._judge, self._on_page = url, method, fetcher, judge, on_page
        self._max_pages, self._external = max_pages, external
        self._scope, self._frontier = Scope(url, external=False), Frontier()
        self._hosts: set[str] = set()
        #: The members' pages on other hosts, which wait until the department has been read.
        self._abroad: list[str] = []
        self._bodies: dict[str, PageKey] = {}
        self._taken = self._others = self._fruitless = 0
        self.trail = Trail()

    async def enter(self) -> None:
        """Read the department's own hosts. Raises `FetchError` if the entry page cannot be had."""
        response = await self._fetcher.fetch(self._url)
        self._scope.move_entry(response.url)
        self._frontier.mark_visited(self._url)
        self._taken += 1
        if entry := await self._read(self._url, response):
            self._route(entry, Role.ENTRY)
        while self._frontier:
            lead = self._frontier.pop()
            if lead.priority == Role.OTHER and not self._may_wander():
                break
            if visit := await self._visit(lead):
                self._route(visit, Role(int(lead.priority)))

    async def hop(self, websites: Iterable[str]) -> None:
        """Read the members' own sites: different hosts side by side, and the sites of one host in turn."""
        by_host, room = defaultdict(list), asyncio.Semaphore(HOSTS_AT_ONCE)
        for url in dict.fromkeys([*self._abroad, *websites]):
            by_host[page_key(url).host].append(url)

        async def in_turn(urls: list[str]) -> None:
            async with room:
                for url in urls:
                    await self._read_site(url)

        await asyncio.gather(*map(in_turn, by_host.values()))

    async def _read_site(self, url: str) -> None:
        visit = await self._visit_once(url, Role.MEMBER)
        if visit and (target := next((part.url for part in visit.parts if part.kind == "refresh"), None)):
            self._note_move(visit.url, target)
            visit = await self._visit_once(target, Role.MEMBER)
        for near in [*_frames(visit), *routes.neighbours(visit)] if visit else ():
            await self._visit_once(near, Role.NEIGHBOUR)

    def _route(self, visit: Visit, role: Role) -> None:
        for part in visit.parts:
            if part.kind == "refresh" and role >= Role.MEMBER:
                self._note_move(visit.url, part.url)
                if role == Role.ENTRY:
                    self._scope.move_entry(part.url, keep_old=True)
                    self._hosts.add(page_key(part.url).host)
                self._add([part.url], role)
        if role == Role.ENTRY:
            self._hosts.add(page_key(visit.url).host)
        self._add(_frames(visit), Role.NEIGHBOUR if role == Role.MEMBER else role)
        if role == Role.ENTRY and (self.trail.is_personal or self._is_homepage(visit)):
            self._route_personal(visit)
            return
        is_directory = visit.is_titled_directory or (role == Role.DIRECTORY and not self._is_homepage(visit))
        if is_directory or role == Role.ENTRY:
            self._route_listing(visit, is_directory=is_directory, is_entry=role == Role.ENTRY)
        elif role == Role.OTHER:
            self._add(routes.directories(visit, self._scope, is_entry=False, is_directory=False), Role.DIRECTORY)
        elif role != Role.NEIGHBOUR:
            self._add(routes.neighbours(visit), Role.NEIGHBOUR)
        if self._method.rough or (role not in (Role.MEMBER, Role.NEIGHBOUR) and not self.trail.is_personal):
            self._add((each.url for each in visit.mentions if self._is_other_page(each)), Role.OTHER)

    def _route_personal(self, visit: Visit) -> None:
        """The people whom a researcher's page names are coauthors. Only a site of its own can have a group's page."""
        self.trail.is_personal = True
        self._add(routes.neighbours(visit), Role.NEIGHBOUR)
        if visit.sketch.address.is_entry:
            found = routes.directories(visit, self._scope, is_entry=False, is_directory=False)
            self._add(found, Role.DIRECTORY)

    def _route_listing(self, visit: Visit, *, is_directory: bool, is_entry: bool) -> None:
        more = dict.fromkeys(routes.directories(visit, self._scope, is_entry=is_entry, is_directory=is_directory))
        if self._external:
            self._hosts.update(page_key(url).host for url in more)
        self._add(more, Role.DIRECTORY)
        entries = routes.entries(visit, self._scope, is_directory=is_directory, is_entry=is_entry)
        self.trail.listings[visit.url] = [entry for entry in entries if entry.url not in more]
        self._add((entry.url for entry in self.trail.listings[visit.url]), Role.MEMBER)

    def _is_homepage(self, visit: Visit) -> bool:
        if self._method.rough or visit.is_titled_directory:
            return False
        alone = candidates([visit.sketch], self._method)
        return bool(visit.owner) or any(each.verdict == "homepage" and each.name for each in alone)

    def _is_other_page(self, mention: Mention) -> bool:
        is_of_others = (
            mention.place == "others" or says("others", mention.text) or says("others", last_step(mention.url))
        )
        return self._scope.contains(mention.url) and (self._method.rough or not is_of_others)

    def _add(self, urls: Iterable[str], role: Role) -> None:
        for url in filter(self._may_ask, urls):
            if page_key(url).host in self._hosts:
                self._frontier.add(Lead(url, role))
            elif role == Role.MEMBER:
                self._abroad.append(url)

    def _may_ask(self, url: str) -> bool:
        host, path, _ = page_key(url)
        if "@" in host or OTHER_FILE.search(path) or not self._fetcher.guard.may_look_up(url):
            return False
        return host in self._hosts or (self._external and not is_service(url))

    def _may_wander(self) -> bool:
        """Other pages leave enough of the budget for the members' own sites. The keyword filter wants them all."""
        self._others += 1
        has_room = self._taken + len(set(self._abroad)) * (1 + routes.MAX_NEIGHBOURS) < self._max_pages
        if self._method.rough:
            self.trail.budget_spent |= not has_room
            return has_room
        self.trail.budget_spent |= self._taken >= self._max_pages and not any(self.trail.listings.values())
        return has_room and self._others <= MAX_OTHER_PAGES

    async def _visit_once(self, url: str, role: Role) -> Visit | None:
        if self._frontier.has_visited(url) or not self._may_ask(url):
            return None
        self._frontier.mark_visited(url)
        return await self._visit(Lead(url, role))

    async def _visit(self, lead: Lead) -> Visit | None:
        if self._taken >= self._max_pages or self._fruitless >= MAX_FRUITLESS_LINKS:
            self.trail.budget_spent = True
            return None
        self._taken += 1  # before the wait, in which other hosts take their pages
        try:
            response = await self._fetcher.fetch(lead.url, may_follow=partial(self._may_follow, lead))
            if visit := await self._read(lead.url, response):
                return visit
        except (NotAPageError, NotFollowedError):
            pass
        except FetchError as problem:
            self.trail.misses.append(Miss(lead, problem))
        self._taken -= 1
        self._fruitless += 1
        return None

    def _may_follow(self, lead: Lead, target: str) -> bool:
        is_near = page_key(target).host in (*self._hosts, page_key(lead.url).host)
        return self._may_ask(target) and (is_near or lead.priority == Role.MEMBER)

    async def _read(self, asked: str, response: Response) -> Visit | None:
        """None if the page has been read before."""
        key = page_key(response.url)
        self._note_move(asked, response.url)
        self._frontier.mark_visited(response.url)
        if key in self.trail.visits:
            return None
        # Only on one host, and not for framesets: the same bytes elsewhere lead to other pages.
        if (twin := self._bodies.get(key.host + response.body_hash)) and not self.trail.visits[twin].parts:
            self.trail.moved[key] = twin
            return None
        with refusing(response.url):
            visit = await asyncio.wrap_future(self._judge.submit(visit_of, response, self._method))
        self.trail.visits[key], self._bodies[key.host + response.body_hash] = visit, key
        self._on_page(response.url)
        return visit

    def _note_move(self, old: str, new: str) -> None:
        if page_key(old) != page_key(new) and self._may_ask(new):
            self.trail.moved[page_key(old)] = page_key(new)


def _frames(visit: Visit) -> list[str]:
    host = page_key(visit.url).host
    return [part.url for part in visit.parts if part.kind == "frame" and page_key(part.url).host == host]
