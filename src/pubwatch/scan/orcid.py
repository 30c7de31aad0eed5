"""Scans an ORCID record, as a site whose one page is a list."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import asdict, replace

from pubwatch.changes.sections import Sections
from pubwatch.citations import Citation
from pubwatch.errors import FetchError
from pubwatch.fetch.failures import BusyError
from pubwatch.fetch.hosts import Hosts
from pubwatch.fetch.orcid_ids import record_url
from pubwatch.indexes.orcid import OrcidRecord, open_orcid
from pubwatch.indexes.orcid_works import Work, to_citation
from pubwatch.lists import extractor_version
from pubwatch.lists.data_files.evidence import CERTAIN
from pubwatch.lists.owner import Masthead
from pubwatch.lists.results import Block, Verdict
from pubwatch.scan.errors import page_errors
from pubwatch.scan.moves import Move
from pubwatch.scan.results import Scan, ScanJob
from pubwatch.scan.state import Extraction, Hints, PageState, Validators
from pubwatch.settings import Settings
from pubwatch.text.titles import letters_only

EMPTY = "The ORCID record has no public publications."


async def scan_record(
    job: ScanJob,
    orcid: str,
    settings: Settings,
    hosts: Hosts,
    *,
    thread: Executor,
    on_page: Callable[[PageState], None],
) -> Scan:
    """A record that was merged into another is a site that has moved."""
    page = next((each for each in job.last if each.format == "orcid"), None)
    upgraded = None
    try:
        with page_errors(job.site.url):
            last = _load(page.content) if page and page.content else None
            if page and last and page.extraction.version != extractor_version():
                page = await asyncio.wrap_future(thread.submit(_build_page, last))
                upgraded = (page,)
            async with open_orcid(settings, hosts) as client:
                record = await client.read(orcid, last, retries_details=job.recrawl)
            if not page or record != last:
                page = await asyncio.wrap_future(thread.submit(_build_page, record))
    except FetchError as error:
        return Scan(job.site, error=str(error), retry_after=error.seconds if isinstance(error, BusyError) else None)
    on_page(page)
    notice = None if page.verdict.index else EMPTY
    scan = Scan(job.site, (page,), notice=notice, is_whole=job.recrawl or not last, upgraded=upgraded)
    if record.id == orcid:
        return scan
    move = Move(page.url, is_probed=job.probes_moves, is_confirmed=job.probes_moves)
    return replace(scan, move=move, notice=f"The ORCID record {orcid} has been merged into {page.url}")


def _load(content: bytes) -> OrcidRecord:
    stored = json.loads(content)
    works = (
        Work(**each | {"authors": tuple(each["authors"]), "editors": tuple(each["editors"])})
        for each in stored["works"]
    )
    return OrcidRecord(stored["id"], stored["name"], tuple(works))


def _build_page(record: OrcidRecord) -> PageState:
    """The record is kept as the page's content, so that its works need not be fetched again."""
    url = record_url(record.id)
    found = filter(None, (to_citation(work, record.name) for work in record.works))
    citations = tuple(replace(each, text=_format_item(each), source=url, confidence=CERTAIN) for each in found)
    verdict, sections = Verdict(None, ("it is an ORCID record without public publications",)), None
    if citations:
        verdict = Verdict("dedicated", ("it is an ORCID record",), (Block(None, citations),))
        sections = Sections(" ".join(letters_only(citation.text) for citation in citations))
    return PageState(
        url,
        verdict,
        content=json.dumps(asdict(record)).encode(),
        content_type="application/json",
        validators=Validators(body_hash=record.digest),
        hints=Hints(is_entry=True),
        extraction=Extraction(extractor_version(), Masthead(record.name or None), sections),
        format="orcid",
    )


def _format_item(citation: Citation) -> str:
    """Return the item as a list would print it. Checks compare this text to tell what was edited."""
    place = (citation.venue, citation.volume, citation.pages or citation.article_number, citation.year)
    parts = (", ".join(citation.authors), citation.title, ", ".join(str(each) for each in place if each))
    return " ".join(part if part.endswith((".", "?", "!")) else f"{part}." for part in parts if part)
