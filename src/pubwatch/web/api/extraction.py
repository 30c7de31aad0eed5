"""Citations from a URL, from an uploaded file or from references. Nothing is stored."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from django.http import HttpRequest
from ninja import Query, Router
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from pubwatch import citations
from pubwatch.api import read_content, read_items
from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url, page_key
from pubwatch.fetch.media import check_content
from pubwatch.formats import as_record
from pubwatch.page import read_page
from pubwatch.page.limits import MAX_URL_LENGTH
from pubwatch.service.db.leases import leased
from pubwatch.service.models import Site
from pubwatch.sources import Content
from pubwatch.web.api.bodies import MAX_CHARACTERS, Body, check_text_length
from pubwatch.web.api.concurrency import extraction_slot
from pubwatch.web.api.errors import responses
from pubwatch.web.api.records import Citation
from pubwatch.web.api.sources import GuardedSources
from pubwatch.web.config import current
from pubwatch.web.ownership import current_user

router = Router(tags=["Extraction"])
MAX_REFERENCES = 500
MAX_REFERENCE_LENGTH = 2_000
EXAMPLE = "M. Li and A. Sousa. Tidal mixing in narrow estuaries. Marine Geology 12(3):45-67, 2023."
MEDIA_TYPES = (
    *("text/html", "application/pdf", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    *("application/x-bibtex", "application/x-research-info-systems", "application/vnd.citationstyles.csl+json"),
    *("application/yaml", "text/csv", "text/markdown"),
)
FILE_BODY = {
    "requestBody": {"required": True, "content": {name: {"schema": {"type": "string"}} for name in MEDIA_TYPES}}
}


class Citations(BaseModel):
    citations: list[Citation]


class Address(Body):
    url: str = Field(
        max_length=MAX_URL_LENGTH, description="The page to read.", examples=["https://example.org/~li/papers.html"]
    )


class Origin(BaseModel):
    base_url: str = Field("", max_length=MAX_URL_LENGTH, description="The page's address, to resolve its links by.")


class References(Body):
    references: list[Annotated[str, Field(max_length=MAX_REFERENCE_LENGTH)]] = Field(
        max_length=MAX_REFERENCES, description="Each as plain text.", examples=[[EXAMPLE]]
    )


RESPONSES = responses(200, Citations, 413, 422, 429)


@router.post("/extract/url", response=RESPONSES, summary="Extract from a URL", url_name="extract-url")
def extract_url(request: HttpRequest, address: Address) -> object:
    """The citations in a page, CV or data file, fetched as in a check: by robots.txt, paced, from no private host."""
    url, settings = canonical_url(address.url), current()
    host = page_key(url).host
    with extraction_slot(current_user(request)), leased([Site.LEASE_PREFIX + host], settings.home) as holder:
        if not holder.names:
            raise HttpError(429, f"A check is visiting {host}: try again shortly.")
        _, items = read_items(url, GuardedSources(url, settings))
    return _response(item.citation for item in items if not item.dropped)


@router.post(
    "/extract/html", response=RESPONSES, summary="Extract from a file", url_name="extract-html", openapi_extra=FILE_BODY
)
def extract_html(request: HttpRequest, origin: Annotated[Origin, Query(...)]) -> object:
    """The citations in the page, CV or data file that is the request's body. Nothing is fetched."""
    url = canonical_url(origin.base_url) if origin.base_url else None
    refusal = InputError("Send the file or the page itself as the body, with a type such as 'text/html'.")
    if request.content_type == "multipart/form-data" or not request.body:
        raise refusal
    content = Content(request.body, url, request.headers.get("Content-Type"), "The body")
    check_content(content.name, content.body, any_type=True)
    with extraction_slot(current_user(request)):
        _, items = read_content(
            content, lambda: check_text_length(read_page(content.body, url, content.content_type, name=content.name))
        )
    if request.content_type == "application/json" and not items:  # most likely a page, wrapped in JSON
        raise refusal
    return _response(replace(item.citation, source=url) for item in items if not item.dropped)


@router.post("/parse", response=RESPONSES, summary="Parse references", url_name="parse")
def parse_references(request: HttpRequest, given: References) -> object:
    """One citation for each reference, in the same order."""
    if sum(map(len, given.references)) > MAX_CHARACTERS:
        raise InputError(f"The references have more than {MAX_CHARACTERS:,} characters together, the limit.")
    with extraction_slot(current_user(request)):
        return _response(citations.parse_references(given.references))


def _response(found: Iterable[citations.Citation]) -> object:
    return {"citations": [as_record(citation) for citation in found]}
