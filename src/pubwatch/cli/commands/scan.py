"""`pubwatch scan`."""

import re
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated
from urllib.parse import urljoin

from cyclopts import Parameter

from pubwatch.cli.commands import options
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Column, Detailed
from pubwatch.cli.display.citations import summary
from pubwatch.cli.display.completion import Completion
from pubwatch.cli.display.output import counted
from pubwatch.cli.display.results import ResearcherPapers, Results
from pubwatch.discovery.inputs import is_archive
from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url
from pubwatch.formats.confidence import ConfidenceRange
from pubwatch.scan import PageState, Scan, Site, scan_sites
from pubwatch.settings import MAX_PAGES, Settings

PAGE_COLUMNS = (Column("List"), Column("Papers", right=True), Column("Page, and why", 1))
SOURCE_HELP = "A site, a part of one such as example.edu/~li/, or an ORCID iD. Or WARC files, which are read offline."
WORK_HELP = "A folder that keeps what has been done with WARC files, so that a run can be resumed."


def scan(
    urls: Annotated[list[str], Parameter(name="URL", help=SOURCE_HELP)],
    /,
    *,
    pages: Annotated[bool, Parameter(help="Show each page fetched, whether it is a list, and why.")] = False,
    scope: options.Scope = None,
    external: options.External = True,
    max_pages: options.MaxPages = MAX_PAGES,
    render: options.Render = False,
    min_confidence: options.MinConfidence = None,
    max_confidence: options.MaxConfidence = None,
    complete: options.Complete = False,
    format: options.CitationFormat = "table",
    work: Annotated[Path | None, Parameter(help=WORK_HELP)] = None,
    cluster: options.Cluster = None,
) -> int:
    """Crawl sites, find their publication lists and show their papers.

    A paper that is on several pages of a site is shown once. In WARC files, the researchers' sites are found first.
    """
    if pages and format not in ("table", "jsonl"):
        raise InputError(f"--pages shows pages, not papers, so its format is table or jsonl, not {format}.")
    if pages and complete:
        raise InputError("--pages shows pages, not papers, so there is nothing to --complete.")
    settings = Settings.from_environment()
    results = Results(
        format, ConfidenceRange(min_confidence, max_confidence), Completion(settings) if complete else None
    )
    if archives := list(filter(is_archive, urls)):
        if others := [url for url in urls if url not in archives]:
            raise InputError(f"{archives[0]} is a file and {others[0]} is not: scan WARC files and sites separately.")
        if scope or render:
            raise InputError("--scope and --render are for live sites. WARC files are read offline, site by site.")
        settings = replace(settings, cluster=cluster or settings.cluster)
        return _scan_archives(archives, settings, work, results, pages=pages, external=external, max_pages=max_pages)
    if work or cluster:
        raise InputError("--work and --cluster are for WARC files. Live sites are scanned on this machine.")
    given_urls: dict[Site, str] = {}
    failed = False
    for url in urls:
        try:
            given_urls.setdefault(Site(canonical_url(url), scope, external, max_pages, render), url)
        except InputError as error:
            output.error(str(error))
            failed = True
    with closing(_scan_with_progress(list(given_urls), settings, results)) as scans:
        for result in scans:
            if result.error:
                output.error(result.error)
                if result.notice and result.notice != result.error:
                    output.warn(result.notice)
                failed = True
            else:
                _report(result, given_urls[result.site], pages, results)
    results.finish()
    return int(failed)


def _scan_archives(
    sources: Sequence[str],
    settings: Settings,
    work: Path | None,
    results: Results,
    *,
    pages: bool,
    external: bool,
    max_pages: int,
) -> int:
    from pubwatch.discovery.archives.scanning import scan_crawl  # imported late, because live sites do not need it

    seen: Counter[str] = Counter()

    def fail(sentence: str) -> None:
        seen["errors"] += 1
        output.error(sentence)

    def on_page(count: int) -> None:
        seen["pages"] = count
        show(f"Reading WARC files: {counted(count, 'page')}")

    def report() -> Iterator[ResearcherPapers]:
        for found in scans:
            seen.update(researchers=1, listed=bool(found.citations), papers=len(found.citations))
            if not pages:
                yield ResearcherPapers(found.name, found.homepage, found.citations)
            elif results.format == "jsonl":
                whose = {"researcher": found.name, "site": found.homepage}
                output.print_records(_page_record(page) | whose for page in found.pages)
            elif found.pages:
                _print_pages(found.pages, f"{found.name}, " if found.name else "")
            output.warn_of_failures(found.warnings, f"of {found.homepage}")
            show(f"Scanning: {counted(seen['researchers'], 'researcher')}, {counted(seen['papers'], 'publication')}")

    scans = scan_crawl(sources, settings, fail, output.warn, on_page, work=work, external=external, max_pages=max_pages)
    with results.progress() as show, closing(scans):
        results.stream(report())
    if seen["pages"] or not seen["errors"]:
        unlisted = seen["researchers"] - seen["listed"]
        output.note(
            f"{counted(seen['papers'], 'publication')} of {counted(seen['listed'], 'researcher')} "
            f"in {counted(seen['pages'], 'page')}{f'; no list was found for {unlisted:,} more' if unlisted else ''}."
        )
    return int(bool(seen["errors"]))


def _scan_with_progress(sites: Sequence[Site], settings: Settings, results: Results) -> Generator[Scan, None, None]:
    seen: Counter[str] = Counter()
    with results.progress() as show:

        def on_page(site: Site, page: PageState) -> None:
            seen.update(pages=1, lists=bool(page.verdict.index))
            done = f"{seen['sites']} of {len(sites)} sites done, " if len(sites) > 1 else ""
            show(f"Scanning: {done}{counted(seen['pages'], 'page')}, {counted(seen['lists'], 'list')}: {page.url}")

        show(f"Scanning {sites[0].url if len(sites) == 1 else counted(len(sites), 'site')}")
        jobs = [(site, ()) for site in sites]
        for result in scan_sites(jobs, settings, one_off=True, on_page=on_page, is_stored=False):
            seen["sites"] += 1
            yield result


def _report(result: Scan, given_url: str, pages: bool, results: Results) -> None:
    citations = result.citations
    if not pages:
        for url in dict.fromkeys(citation.source for citation in citations):
            results.add([citation for citation in citations if citation.source == url], title=url or "", site=given_url)
    elif results.format == "jsonl":
        output.print_records(_page_record(page) | {"site": given_url} for page in result.pages)
    else:
        _print_pages(result.pages)
    _print_warnings(result)
    fetched = counted(len(result.pages), "page")
    if citations:
        output.note(f"{given_url}: {summary(citations)}; {counted(len(result.lists), 'list')} in {fetched}.")
    else:
        output.warn(
            f"No publication list was found in {fetched} of {given_url}{'' if pages else '; --pages shows why'}."
        )


def _print_pages(pages: Sequence[PageState], whose: str = "") -> None:
    """The title gives the entry page in full, so pages on its host are named by their paths."""
    top = re.compile("^" + re.escape(urljoin(pages[0].url, "/")))
    rows = [
        [
            page.verdict.index or "no",
            len(page.verdict.citations) or "-",
            Detailed(top.sub("/", page.url), ["; ".join(page.verdict.reasons)]),
        ]
        for page in pages
    ]
    output.print_table(PAGE_COLUMNS, rows, whose + pages[0].url)


def _page_record(page: PageState) -> dict[str, object]:
    verdict = page.verdict
    return {
        "url": page.url,
        "index": verdict.index,
        "reasons": verdict.reasons,
        "publications": len(verdict.citations),
        "blocks": [
            {"heading": block.heading, "publications": len(block.citations), "online": block.online}
            for block in verdict.blocks
        ],
    }


def _print_warnings(result: Scan) -> None:
    output.warn_of_failures((failure.sentence for failure in result.failures), f"of {result.site.url}")
    if result.budget_spent and len(result.pages) < result.site.max_pages:
        output.warn(f"The scan of {result.site.url} stopped early: too many of its links led to no new page.")
    elif result.budget_spent:
        budget = counted(result.site.max_pages, "page")
        output.warn(f"The scan of {result.site.url} stopped at its budget of {budget}; --max-pages raises it.")
    if result.notice:
        output.warn(result.notice)
