"""Decides which pages a site has after a scan. An error or an empty page never replaces a good list."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from pubwatch.changes.sections import Sections
from pubwatch.citations import Citation
from pubwatch.lists import extractor_version
from pubwatch.scan.losses import describe_loss
from pubwatch.scan.results import Scan
from pubwatch.scan.state import PageState, collect_titles
from pubwatch.scan.unread import find_revealed, list_unread
from pubwatch.text.titles import letters_only

#: For this long, a list that cannot be found counts as missing. After that it counts as gone.
GRACE_PERIOD = timedelta(days=30)
#: An ORCID record that goes from no works to more than this many has been filled with a back catalogue.
MAX_FIRST_WORKS = 3
#: What the pages of one list may differ in: "/papers.html", "/papers-2.html", "/papers?page=2", "/papers/page/2/".
PAGE_NUMBER = re.compile(r"(/index)?(\.[a-z]{3,5})?([/?&_-]{0,2}[a-z]{0,8}[/=_-]?\d{1,4})?(\.[a-z]{3,5})?/?$")


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A site's pages between two checks."""

    pages: tuple[PageState, ...] = ()
    #: The lists that are kept although the last scan did not find them, each with when it was first missed.
    missing: tuple[tuple[str, datetime], ...] = ()

    @property
    def list_urls(self) -> list[str]:
        return [page.url for page in self.pages if page.verdict.index]

    @property
    def missing_lists(self) -> list[PageState]:
        urls = dict(self.missing)
        return [page for page in self.pages if page.url in urls]

    @property
    def had_browser(self) -> bool:
        return any(page.rendering.had_browser for page in self.pages)

    @property
    def citations(self) -> list[Citation]:
        return [replace(citation, source=page.url) for page in self.pages for citation in page.verdict.citations]


def find_error(before: Snapshot, scan: Scan) -> str:
    """Return why the check failed, or nothing. It fails if the site had lists and now has none."""
    if scan.error or scan.lists or not before.list_urls:
        return scan.error or ""
    # A login wall, a bot challenge and a half-deployed site all answer "200 OK".
    failed = (failure.url for failure in scan.failures if failure.url in before.list_urls)
    return describe_loss(next(failed, before.list_urls[0]), scan)


def apply_scan(before: Snapshot, scan: Scan, now: datetime) -> Snapshot:
    """Return the scanned pages, plus the lists that the scan missed unless they have moved or stayed away too long."""
    found = {page.url for page in scan.pages if page.verdict.index or page.format == "bibliography"}
    lost = [page for page in before.pages if page.verdict.index and page.url not in found]
    if not lost:
        return Snapshot(tuple({page.url: page for page in scan.pages}.values()))
    arrived = {title for _, title in _titles_by_url(scan.lists) - _titles_by_url(before.pages)}
    missed_at = dict(before.missing)
    held = {
        page.url: replace(page, route=replace(page.route, is_missing=page.route.is_missing or scan.is_whole))
        for page in lost
        if not _has_moved(page, arrived) and now - missed_at.get(page.url, now) < GRACE_PERIOD
    }
    pages = {page.url: page for page in scan.pages} | held
    return Snapshot(tuple(pages.values()), tuple((url, missed_at.get(url, now)) for url in held))


def collect_earlier_texts(before: Snapshot, after: Snapshot, unread: Sequence[str]) -> dict[str, Sections]:
    """Return the text of the lists as they were, each under the URL that it has now.

    Some pages count as having always been as they are now: one that has not changed but is only now taken for a
    list, one that only an older extractor rejected, one that only the browser shows, and one that the first check
    could not read (`unread`) or that was behind such a page. So does a file that is read for the first time,
    and an ORCID record that has just been filled.
    """
    version = extractor_version()
    rejected = {page.url: page for page in before.pages if page.content is None}

    earlier = _with_current_urls(before, after)
    read = {page.url for page in earlier if page.extraction.sections}
    hashes = {page.url: page.validators.body_hash for page in earlier}
    first_read = {page.url for page in after.pages if page.is_linked_file and page.url not in read}
    revealed = find_revealed(earlier, after.pages, first_read) | find_revealed(before.pages, after.pages, unread)

    def was_there(page: PageState) -> bool:
        if page.url in revealed or _was_hidden_by_scripts(page, before):
            return True
        if page.format == "orcid":
            return not before.list_urls and len(page.verdict.citations) > MAX_FIRST_WORKS
        if page.format == "document" and hashes.get(page.url) == page.validators.body_hash:
            return True  # a newer extractor may find more in it
        old = rejected.get(page.url) if page.format != "bibliography" else None
        return bool(
            old and (old.validators.body_hash == page.validators.body_hash or old.extraction.version != version)
        )

    texts = collect_texts([*earlier, *filter(was_there, after.pages)])
    # A paper that has just been added to a known list is news, even if a file that is new to pubwatch has it too.
    elsewhere = collect_titles(page for page in after.pages if not was_there(page)) - collect_titles(before.pages)
    for url in first_read & texts.keys():
        listed = texts[url].listed
        for title in sorted(filter(None, elsewhere)):
            listed = listed.replace(title, " ")
        texts[url] = replace(texts[url], listed=listed)
    return texts


def mark_failed_lists(texts: dict[str, Sections], after: Snapshot, scan: Scan) -> dict[str, Sections]:
    """Mark the lists that the scan missed, and the further pages of a list that it could not read."""
    lists = {PAGE_NUMBER.sub("", url) for url in after.list_urls}
    failed = {url for url in list_unread(scan) if PAGE_NUMBER.sub("", url) in lists} | dict(after.missing).keys()
    return texts | {url: replace(texts.get(url) or Sections(), has_failed=True) for url in failed}


def collect_texts(pages: Sequence[PageState]) -> dict[str, Sections]:
    """Return the text of each list and entry page. Of two pages with one URL, the later counts."""
    return {page.url: page.extraction.sections for page in pages if page.extraction.sections}


def _was_hidden_by_scripts(page: PageState, before: Snapshot) -> bool:
    """Return whether the page differs only because rendering was just turned on, or now loads all that it needs."""
    now, old = page.rendering, next((each for each in before.pages if each.url == page.url), None)
    if now.had_browser and not before.had_browser:
        return now.is_rendered or old is None
    if not (old and now.is_rendered):
        return False
    has_loaded_more = bool(set(old.rendering.unloaded) - set(now.unloaded))
    return not old.rendering.had_browser or (not old.verdict.index and has_loaded_more)


def _with_current_urls(before: Snapshot, after: Snapshot) -> list[PageState]:
    """A list that has moved is still a known list, on which a paper is news whatever its year."""
    old_urls, new_urls = set(before.list_urls), set(after.list_urls)
    arrivals = {page.url: collect_titles([page]) for page in after.pages if page.url in new_urls - old_urls}
    formats = {page.url: page.format for page in after.pages}

    def current_url(page: PageState) -> str:
        # Each must be mostly the other, or an archive that has absorbed a short list would be taken for that list.
        titles = collect_titles([page])
        alike = (url for url, there in arrivals.items() if 2 * len(titles & there) > max(len(titles), len(there)))
        # A renamed file may have grown by any amount.
        renamed = (
            url
            for url, there in arrivals.items()
            if page.format and formats[url] == page.format and 2 * len(titles & there) > len(titles)
        )
        return next(alike, None) or next(renamed, page.url)

    return [replace(page, url=current_url(page)) if page.url in old_urls - new_urls else page for page in before.pages]


def _has_moved(page: PageState, arrived: set[str]) -> bool:
    """Return whether most of a list's titles have just appeared on other pages. Older copies prove nothing."""
    citations = page.verdict.citations
    return 2 * sum(letters_only(citation.title) in arrived for citation in citations) > len(citations)


def _titles_by_url(pages: Sequence[PageState]) -> set[tuple[str, str]]:
    return {(page.url, letters_only(citation.title)) for page in pages for citation in page.verdict.citations}
