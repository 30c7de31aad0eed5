"""Find the publication lists of a whole group, and the name to follow them under."""

import re
from collections import Counter
from collections.abc import Sequence

from pubwatch.crawl.scope import Scope
from pubwatch.discovery.department import routes
from pubwatch.discovery.department.findings import Researcher
from pubwatch.discovery.department.persons import without_language
from pubwatch.discovery.department.reach import find_further_pages
from pubwatch.discovery.department.visits import page_name
from pubwatch.discovery.department.walk import CrawlLog
from pubwatch.discovery.department.wording import is_directory_label
from pubwatch.discovery.profile.wording import listed
from pubwatch.fetch import page_key
from pubwatch.lists.owner import parse_person_name
from pubwatch.scan import Site
from pubwatch.text import words

#: Separates the parts of a title: "People | River Lab", "River Lab - Home".
TITLE_SEPARATOR = re.compile(r"[|｜·•–—]|\s-+\s|::?\s")
MAX_NAME_LENGTH = 100


def find_shared_lists(trail: CrawlLog, researchers: Sequence[Researcher]) -> tuple[Site, ...]:
    """Return the lists that the front page or a directory links to, and that are no member's own."""
    taken = {trail.key(url) for each in researchers for url in (*each.pages, *each.candidate.lists)}
    linked = (url for listing in trail.listings for url in routes.find_group_lists(trail.visits[page_key(listing)]))
    keys = [key for key in dict.fromkeys(map(trail.key, linked)) if key in trail.visits and key not in taken]
    sites: dict[tuple[str, ...], Site] = {}
    for key in sorted(keys, key=lambda key: len(key.path)):
        visit = trail.visits[key]
        goes_on = visit.has_files or bool(visit.parts or find_further_pages(visit))
        is_covered = any(Scope(site.url, site.scope).contains(visit.url) for site in sites.values())
        is_named = "publications" in words.find_kinds("heading", f"{visit.title} / {page_name(visit.url)}")
        if (visit.is_list or (goes_on and is_named)) and not is_covered:
            site = Site(visit.url, None if goes_on else "page", external=False)
            sites.setdefault(without_language(key), site)
    return tuple(sites.values())[: routes.MAX_GROUP_LISTS]


def name_group(trail: CrawlLog) -> str:
    """Return the part of the first pages' titles that names the group, in words that no person's name has."""
    entry = next(iter(trail.visits.values()))
    visits = [entry, *(trail.visits[page_key(url)] for url in trail.listings)]
    texts = (part for visit in visits for part in TITLE_SEPARATOR.split(f"{visit.site_name}|{visit.title}"))
    counts = Counter(part for text in texts if 0 < len(part := " ".join(text.split())) <= MAX_NAME_LENGTH)
    parts = [part for part in counts if not _names_page(part)]
    unnamed = f"Group at {page_key(entry.url).host}"[:MAX_NAME_LENGTH]
    name = max(parts, key=lambda part: (_names_unit(part), counts[part]), default=unnamed)
    return f"{name} group" if parse_person_name(name) else name


def _names_unit(text: str) -> bool:
    is_unit = not listed("unit", "institution").isdisjoint(text.lower().split())
    return is_unit or "group" in words.find_kinds("owner", text)


def _names_page(text: str) -> bool:
    return is_directory_label(text) or text.lower() in words.keywords("owner", "site")
