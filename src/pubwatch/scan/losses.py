"""Decides whether a site has lost its main list, and says why a list is gone."""

from collections.abc import Sequence
from dataclasses import dataclass

from pubwatch.scan.notices import SCRIPTED, STAND_IN
from pubwatch.scan.results import Scan
from pubwatch.scan.state import PageState, collect_titles

#: A list whose latest paper is this many years behind the site's is an archive, where no new paper would appear.
ARCHIVE_YEARS = 2


@dataclass(frozen=True, slots=True)
class Loss:
    """A main list that is gone."""

    url: str
    sentence: str
    #: The titles that no other list had. The loss ends when most of them are back, on whatever page.
    titles: tuple[str, ...]


def find_loss(last: Loss | None, missing: Sequence[PageState], scan: Scan) -> Loss | None:
    """Return the loss after a scan. `missing` are the lists that are kept although the scan did not find them."""
    gone, left = collect_titles(missing), collect_titles(scan.lists)
    if len(gone) > len(left) and not _is_archive(missing, scan.lists):
        main = max(missing, key=lambda page: len(page.verdict.citations))
        return Loss(main.url, describe_loss(main.url, scan), tuple(sorted(gone - left)))
    if last is None or any(page.url == last.url for page in scan.lists):
        return None
    return None if 2 * len(left.intersection(last.titles)) > len(last.titles) else last


def describe_loss(url: str, scan: Scan) -> str:
    """Return why the scan did not find the list that was at a URL."""
    if failure := next((failure for failure in scan.failures if failure.url == url), None):
        return failure.sentence
    if any(page.format == "orcid" for page in scan.pages):
        return f"The ORCID record at {url} no longer shows any publications."
    lost = f"The publication list at {url} can no longer be found"
    for page in (page for page in scan.pages if url in (page.url, page.route.linked_as)):
        subject = "the page" if page.url == url else f"it redirects to {page.url}, which"
        if page.others:
            return f"{lost}: {subject} lists other people's papers."
        if page.extraction.is_scripted and not page.rendering.is_rendered:
            return f"{lost}: {subject} {SCRIPTED}"
        if page.extraction.is_stand_in:
            return f"{lost}: {subject} {STAND_IN}"
    return f"{lost}."


def _is_archive(missing: Sequence[PageState], left: Sequence[PageState]) -> bool:
    then, now = (
        max((citation.year or 0 for page in pages for citation in page.verdict.citations), default=0)
        for pages in (missing, left)
    )
    return bool(then) and now - then >= ARCHIVE_YEARS
