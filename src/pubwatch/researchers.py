"""The functions for finding researchers that `import pubwatch` exports. docs/reference/library.md has examples."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from pubwatch.discovery.archives.pipeline import discover_homepages
from pubwatch.discovery.archives.results import ResearcherScan
from pubwatch.discovery.archives.scanning import scan_crawl
from pubwatch.discovery.department.surveying import survey_departments
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.discovery.inputs import DEPARTMENT_PAGES, is_file, parse_urls
from pubwatch.errors import FetchError, InputError, PubwatchError
from pubwatch.settings import MAX_PAGES, Settings

SourceNames = str | Path | Iterable[str | Path]
OnError = Callable[[PubwatchError], None]

log = logging.getLogger(__name__)


def discover(
    sources: SourceNames,
    *,
    external: bool = True,
    max_pages: int = DEPARTMENT_PAGES,
    work: str | Path | None = None,
    on_error: OnError | None = None,
    settings: Settings | None = None,
) -> Iterator[Candidate]:
    """Yield the homepages and uncertain pages on departments' sites and in WARC files.

    A source that cannot be read raises its error, unless `on_error` takes it.
    """
    names, report = _check_arguments(sources, max_pages), on_error or _raise
    files = list(filter(is_file, names))
    urls = parse_urls([name for name in names if name not in files], lambda sentence: report(InputError(sentence)))
    chosen = _choose_settings(settings)

    def find() -> Iterator[Candidate]:
        if urls:
            surveys = survey_departments(urls, Method(), chosen, one_off=True, max_pages=max_pages, external=external)
            with closing(surveys):
                for survey in surveys:
                    if survey.error:
                        report(FetchError(survey.error))
                    if survey.budget_spent:
                        log.warning("The crawl of %s stopped at its page budget of %d.", survey.url, max_pages)
                    yield from (researcher.candidate for researcher in survey.researchers)
        if files:
            yield from discover_homepages(
                files,
                Method(),
                lambda sentence: report(InputError(sentence)),
                on_skip=log.warning,
                settings=chosen,
                work=Path(work) if work else None,
            )

    return (candidate for candidate in find() if candidate.verdict != "rejected")


def scan_archives(
    sources: SourceNames,
    *,
    external: bool = True,
    max_pages: int = MAX_PAGES,
    work: str | Path | None = None,
    on_error: OnError | None = None,
    settings: Settings | None = None,
) -> Iterator[ResearcherScan]:
    """Yield each researcher in WARC files, with their papers. Nothing but those files is fetched.

    A file that is damaged or cannot be read raises `InputError`, unless `on_error` takes it.
    """
    names, report = _check_arguments(sources, max_pages), on_error or _raise
    if urls := [name for name in names if not is_file(name)]:
        raise InputError(f"{urls[0]} is not a WARC file. `scan_site` scans a live site.")
    return scan_crawl(
        names,
        _choose_settings(settings),
        lambda sentence: report(InputError(sentence)),
        log.warning,
        work=Path(work) if work else None,
        external=external,
        max_pages=max_pages,
    )


def _check_arguments(sources: SourceNames, max_pages: int) -> list[str]:
    if max_pages < 1:
        raise InputError(f"max_pages must be 1 or more, not {max_pages}.")
    given = [sources] if isinstance(sources, str | Path) else sources
    return [os.fspath(each.absolute()) if isinstance(each, Path) else each for each in given]


def _choose_settings(settings: Settings | None) -> Settings:
    """A library starts no processes in its caller's program unless it is asked to."""
    settings = settings or Settings.from_environment()
    return replace(settings, workers=settings.workers or 1)


def _raise(error: PubwatchError) -> None:
    raise error
