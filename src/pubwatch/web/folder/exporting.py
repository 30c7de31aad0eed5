"""A view of the folder, or one paper, as a file."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.views.decorators.http import require_safe

from pubwatch.formats import json_line, write
from pubwatch.formats.writing import Format, write_in_parts
from pubwatch.service.folder import entries as folder
from pubwatch.web.folder.view import view_of
from pubwatch.web.ownership import own_entry, user_of


class File(NamedTuple):
    format: Format
    label: str
    suffix: str
    media_type: str


FILES = (
    File("bibtex", "BibTeX", "bib", "application/x-bibtex"),
    File("ris", "RIS", "ris", "application/x-research-info-systems"),
    File("csl-json", "CSL-JSON", "json", "application/json"),
    File("csv", "CSV", "csv", "text/csv"),
    File("jsonl", "JSON Lines", "jsonl", "application/jsonl"),
)


@require_safe
def export_view(request: HttpRequest) -> StreamingHttpResponse:
    entries = folder.every_entry(view_of(request).rows())
    if not (file := next((each for each in FILES if each.format == request.GET.get("format")), None)):
        raise BadRequest("There is no such format.")
    parts: Iterator[str]
    if file.format == "jsonl":
        parts = (f"{json_line(entry.json)}\n" for entry in entries)
    else:
        parts = write_in_parts((entry.record for entry in entries), file.format)
    saved_as = {"Content-Disposition": f'attachment; filename="papers.{file.suffix}"'}
    return StreamingHttpResponse(parts, content_type=f"{file.media_type}; charset=utf-8", headers=saved_as)


@require_safe
def bibtex(request: HttpRequest, publication: UUID) -> HttpResponse:
    [entry] = folder.entries_of([own_entry(user_of(request), publication)])
    return HttpResponse(write([entry.record], "bibtex"), content_type="text/plain; charset=utf-8")
