"""Scans a CV or a data file on this machine. Only the command line can add one: no typed URL has its scheme."""

import hashlib
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pubwatch.errors import FetchError
from pubwatch.fetch.fetcher import Response
from pubwatch.lists import extractor_version
from pubwatch.page.limits import MAX_PAGE_BYTES
from pubwatch.scan.errors import page_errors
from pubwatch.scan.files.reading import is_file, read_file
from pubwatch.scan.owners import attribute_lists
from pubwatch.scan.results import Scan, ScanJob
from pubwatch.scan.state import Hints, PageState


def is_local(url: str) -> bool:
    return url.startswith("file:///")


def scan_local_file(job: ScanJob) -> Scan:
    try:
        with page_errors(job.site.url):
            page = _read(job)
    except FetchError as error:
        return Scan(job.site, error=str(error))
    return Scan(job.site, tuple(attribute_lists(job.site, [page], job.last, job.names)), is_whole=True)


def _read(job: ScanJob) -> PageState:
    url = job.site.url
    path = Path(url2pathname(urlsplit(url).path))
    try:
        if not path.is_file():
            raise FetchError(f"There is no file {path}.")
        with path.open("rb") as file:
            body = file.read(MAX_PAGE_BYTES + 1)
    except OSError as error:
        raise FetchError(f"{path} cannot be read: {error.strerror}.") from None
    response = Response(url, body, hashlib.sha256(body).hexdigest(), None, None)
    for old in job.last:
        if (old.validators.body_hash, old.extraction.version) == (response.body_hash, extractor_version()):
            return old
    if not is_file(response):
        raise FetchError(f"{path} is neither a PDF or Word file nor a data file.")
    page = read_file(response, Hints(is_entry=True), url)
    if page.extraction.error:
        raise FetchError(page.extraction.error)
    return replace(page, files=())
