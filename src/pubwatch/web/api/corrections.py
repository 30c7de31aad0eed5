"""Correct a publication's citation, and add a missing one."""

from typing import Annotated

from django.core.exceptions import BadRequest
from django.http import HttpRequest
from ninja import Router, Status
from pydantic import Field

from pubwatch.citations import citation
from pubwatch.errors import InputError
from pubwatch.service.corrections import added, references, validation
from pubwatch.service.folder import corrections, entries
from pubwatch.web.api.bodies import MAX_INTEGER, Body
from pubwatch.web.api.concurrency import extraction_slot
from pubwatch.web.api.errors import responses
from pubwatch.web.api.extraction import EXAMPLE
from pubwatch.web.api.publications import IdOrKey, Publication, get_publication
from pubwatch.web.config import current
from pubwatch.web.ownership import current_user, own_entry, own_researcher

router = Router(tags=["Corrections"])
ONE = responses(200, Publication, 404)


class Resource(Body):
    """A link from an item to something other than its full text."""

    kind: citation.LinkKind
    url: str


class Correction(Body):
    title: str = ""
    authors: list[str] = Field([], description="All of them, in order, with the site's owner.")
    et_al: bool = Field(False, description="There are more authors than are named.")
    editors: list[str] = Field([])
    translators: list[str] = Field([])
    year: int | None = Field(None, examples=[2024])
    month: int | None = None
    venue: str | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    article_number: str | None = None
    edition: str | None = None
    publisher: str | None = None
    type: citation.Type | None = None
    status: citation.Status | None = Field(None, examples=["published"])
    doi: str | None = None
    arxiv: str | None = None
    pdf_url: str | None = None
    url: str | None = None
    links: list[Resource] = Field([])
    abstract: str | None = None
    is_retracted: bool = False


class NewPublication(Body):
    reference: str = Field(description="A whole reference, a DOI or an arXiv number.", examples=[EXAMPLE])
    researcher: Annotated[int, Field(ge=1, le=MAX_INTEGER)] | None = Field(
        None, description="The id of a researcher to credit."
    )


@router.patch("/publications/{id}/citation", response=ONE, summary="Correct a publication", url_name="citation")
def correct_publication(request: HttpRequest, id: IdOrKey, correction: Correction) -> object:
    """Only you see corrections, and they outlast checks. Null empties a field, and what is left out stays as it is."""
    [entry] = entries.load([own_entry(current_user(request), id)])
    changes = {}
    for name in sorted(correction.model_fields_set):
        value = [(link.kind, link.url) for link in correction.links] if name == "links" else getattr(correction, name)
        try:
            changes[name] = validation.clean(name, value)
        except InputError as error:
            raise BadRequest(f"The value of {name} is not accepted. {error}") from None
    if "authors" in changes:
        et_al = changes.get("et_al", entry.citation.et_al)
        changes |= validation.set_byline(entry.citation, changes["authors"], et_al=et_al, omits_owner=False)
    corrections.edit(entry.row, changes)
    return get_publication(request, id)


@router.delete("/publications/{id}/citation", response=ONE, summary="Undo corrections", url_name="citation")
def undo_corrections(request: HttpRequest, id: IdOrKey) -> object:
    """Every field follows the sites and the indexes again."""
    corrections.undo_edits(own_entry(current_user(request), id))
    return get_publication(request, id)


@router.post(
    "/added-publications",
    response=responses(201, Publication, 404, 422, 429) | {200: Publication},
    summary="Add a publication",
    url_name="added-publications",
)
def add_publication(request: HttpRequest, new: NewPublication) -> object:
    """A DOI is looked up in the indexes. If your folder has the paper already, you get that one, with a 200."""
    user = current_user(request)
    researcher = own_researcher(user, new.researcher) if new.researcher else None
    with extraction_slot(user):
        found = references.read_reference(new.reference, current())
    entry, is_new = added.add_paper(user, found, researcher)
    return Status(201 if is_new else 200, get_publication(request, str(entry.id)))


@router.delete(
    "/added-publications/{id}",
    response=responses(204, None, 404, 422),
    summary="Remove an added publication",
    url_name="added-publication",
)
def remove_publication(request: HttpRequest, id: IdOrKey) -> object:
    """One that any of your sites lists can only be hidden."""
    added.remove_paper(own_entry(current_user(request), id))
    return Status(204, None)
