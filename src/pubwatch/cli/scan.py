"""`pubwatch scan`."""

import re
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urljoin

from cyclopts import Parameter

from pubwatch.cli import options, output
from pubwatch.cli.cells import Column, Detailed
from pubwatch.cli.citations import print_citations, summary
from pubwatch.cli.output import counted
from pubwatch.errors import InputError
from pubwatch.settings import MAX_PAGES, Settings

if TYPE_CHECKING:
    from pubwatch.citations import Citation
    from pubwatch.scan import PageState, Scan, Site

PAGE_COLUMNS = (Column("List"), Column("Papers", right=True), Column("Page, and why", 1))
MOST_FAILURES_SHOWN = 3


def scan(
    urls: Annotated[list[str], Parameter(name="URL", help="A site, or a part of one such as example.edu/~li/.")],
    /,
    *,
    pages: Annotated[bool, Parameter(help="Show each page fetched, whether it is a list, and why.")] = False,
    scope: options.Scope = None,
    external: options.External = True,
    max_pages: options.MaxPages = MAX_PAGES,
    format: options.Format = "table",
) -> int:
    """Crawl sites, find their publication lists and show their papers.

    A paper that is on several pages of a site is shown once.
    """
    from pubwatch.crawl import canonical_url
    from pubwatch.scan import Site

    settings = Settings.from_environment()
    typed: dict[Site, str] = {}
    failed = False
    for url in urls:
        try:
            typed.setdefault(Site(canonical_url(url), scope, external, max_pages), url)
        except InputError as problem:
            output.error(str(problem))
            failed = True
    with closing(_scan_with_progress(list(typed), settings)) as results:
        for result in results:
            if result.error:
                output.error(result.error)
                failed = True
            else:
                _report(result, typed[result.site], pages, format)
    return int(failed)


def _scan_with_progress(sites: Sequence["Site"], settings: Settings) -> Generator["Scan", None, None]:
    from pubwatch.scan import scan_sites

    seen: Counter[str] = Counter()
    with output.progress() as show:

        def on_page(site: "Site", page: "PageState") -> None:
            seen.update(pages=1, lists=bool(page.verdict.index))
            done = f"{seen['sites']} of {len(sites)} sites done, " if len(sites) > 1 else ""
            show(f"Scanning: {done}{counted(seen['pages'], 'page')}, {counted(seen['lists'], 'list')}: {page.url}")

        show(f"Scanning {sites[0].url if len(sites) == 1 else counted(len(sites), 'site')}")
        for result in scan_sites([(site, ()) for site in sites], settings, one_off=True, on_page=on_page):
            seen["sites"] += 1
            yield result


def _report(result: "Scan", typed: str, pages: bool, format: options.Format) -> None:
    from pubwatch.formats import as_record

    citations = result.citations
    if format == "jsonl":
        records = map(_page_record, result.pages) if pages else map(as_record, citations)
        output.print_records(record | {"site": typed} for record in records)
    elif pages:
        _print_pages(result.pages)
    else:
        _print_lists(citations)
    for sentence in _troubles(result):
        output.warn(sentence)
    fetched = counted(len(result.pages), "page")
    if citations:
        output.note(f"{typed}: {summary(citations)}; {counted(len(result.lists), 'list')} in {fetched}.")
    else:
        output.warn(f"No publication list was found in {fetched} of {typed}{'' if pages else '; --pages shows why'}.")


def _print_lists(citations: Sequence["Citation"]) -> None:
    by_page = defaultdict(list)
    for citation in citations:
        by_page[citation.source].append(citation)
    for url, listed in by_page.items():
        print_citations(listed, url or "")


def _print_pages(pages: Sequence["PageState"]) -> None:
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


def _page_record(page: "PageState") -> dict[str, object]:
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


def _troubles(result: "Scan") -> Iterator[str]:
    sentences = list(dict.fromkeys(failure.sentence for failure in result.failures))
    yield from sentences[:MOST_FAILURES_SHOWN]
    if hidden := len(sentences[MOST_FAILURES_SHOWN:]):
        yield f"{counted(hidden, 'more link')} of {result.site.url} could not be followed."
    if result.budget_spent and len(result.pages) < result.site.max_pages:
        yield f"The scan of {result.site.url} stopped early: too many of its links led to no new page."
    elif result.budget_spent:
        budget = counted(result.site.max_pages, "page")
        yield f"The scan of {result.site.url} stopped at its budget of {budget}; --max-pages raises it."
