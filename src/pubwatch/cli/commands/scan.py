"""`pubwatch scan`."""

import re
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Annotated
from urllib.parse import urljoin

from cyclopts import Parameter

from pubwatch.cli.commands import options
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Column, Detailed
from pubwatch.cli.display.citations import summary
from pubwatch.cli.display.output import counted
from pubwatch.cli.display.results import Results
from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url
from pubwatch.formats.confidence import ConfidenceRange
from pubwatch.scan import PageState, Scan, Site, scan_sites
from pubwatch.settings import MAX_PAGES, Settings

PAGE_COLUMNS = (Column("List"), Column("Papers", right=True), Column("Page, and why", 1))


def scan(
    urls: Annotated[list[str], Parameter(name="URL", help="A site, or a part of one such as example.edu/~li/.")],
    /,
    *,
    pages: Annotated[bool, Parameter(help="Show each page fetched, whether it is a list, and why.")] = False,
    scope: options.Scope = None,
    external: options.External = True,
    max_pages: options.MaxPages = MAX_PAGES,
    render: options.Render = False,
    min_confidence: options.MinConfidence = None,
    max_confidence: options.MaxConfidence = None,
    format: options.CitationFormat = "table",
) -> int:
    """Crawl sites, find their publication lists and show their papers.

    A paper that is on several pages of a site is shown once.
    """
    if pages and format not in ("table", "jsonl"):
        raise InputError(f"--pages shows pages, not papers, so its format is table or jsonl, not {format}.")
    results = Results(format, ConfidenceRange(min_confidence, max_confidence))
    settings = Settings.from_environment()
    given_urls: dict[Site, str] = {}
    failed = False
    for url in urls:
        try:
            given_urls.setdefault(Site(canonical_url(url), scope, external, max_pages, render), url)
        except InputError as error:
            output.error(str(error))
            failed = True
    with closing(_scan_with_progress(list(given_urls), settings)) as scans:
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


def _scan_with_progress(sites: Sequence[Site], settings: Settings) -> Generator[Scan, None, None]:
    seen: Counter[str] = Counter()
    with output.progress() as show:

        def on_page(site: Site, page: PageState) -> None:
            seen.update(pages=1, lists=bool(page.verdict.index))
            done = f"{seen['sites']} of {len(sites)} sites done, " if len(sites) > 1 else ""
            show(f"Scanning: {done}{counted(seen['pages'], 'page')}, {counted(seen['lists'], 'list')}: {page.url}")

        show(f"Scanning {sites[0].url if len(sites) == 1 else counted(len(sites), 'site')}")
        for result in scan_sites([(site, ()) for site in sites], settings, one_off=True, on_page=on_page):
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


def _print_pages(pages: Sequence[PageState]) -> None:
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
    output.print_table(PAGE_COLUMNS, rows, pages[0].url)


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
