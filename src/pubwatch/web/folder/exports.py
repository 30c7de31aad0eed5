"""Export a view of the folder, or one paper."""

from collections.abc import Iterator
from typing import NamedTuple

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.views.decorators.http import require_safe

from pubwatch.formats import json_line, write
from pubwatch.formats.writing import Format, write_in_parts
from pubwatch.service.folder import entries
from pubwatch.web.folder.view import parse_view
from pubwatch.web.ownership import current_user, own_entry


class ExportFormat(NamedTuple):
    format: Format
    label: str
    suffix: str
    media_type: str


EXPORT_FORMATS = (
    ExportFormat("bibtex", "BibTeX", "bib", "application/x-bibtex"),
    ExportFormat("ris", "RIS", "ris", "application/x-research-info-systems"),
    ExportFormat("csl-json", "CSL-JSON", "json", "application/json"),
    ExportFormat("csv", "CSV", "csv", "text/csv"),
    ExportFormat("jsonl", "JSON Lines", "jsonl", "application/jsonl"),
)


@require_safe
def export_view(request: HttpRequest) -> StreamingHttpResponse:
    papers = entries.iter_entries(parse_view(request).rows())
    if not (file := next((each for each in EXPORT_FORMATS if each.format == request.GET.get("format")), None)):
        raise BadRequest("There is no such format.")
    parts: Iterator[str]
    if file.format == "jsonl":
        parts = (f"{json_line(entry.json)}\n" for entry in papers)
    else:
        parts = write_in_parts((entry.record for entry in papers), file.format)
    saved_as = {"Content-Disposition": f'attachment; filename="papers.{file.suffix}"'}
    return StreamingHttpResponse(parts, content_type=f"{file.media_type}; charset=utf-8", headers=saved_as)


@require_safe
def bibtex(request: HttpRequest, publication: str) -> HttpResponse:
    [entry] = entries.load([own_entry(current_user(request), publication)])
    return HttpResponse(write([entry.record], "bibtex"), content_type="text/plain; charset=utf-8")
