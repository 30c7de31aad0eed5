"""The publications in a folder."""

from typing import Annotated

from django.http import HttpRequest
from ninja import Path, Query, Router
from pydantic import BaseModel, Field, ValidationError, ValidatorFunctionWrapHandler, field_validator

from pubwatch.service import models
from pubwatch.service.folder import corrections, entries
from pubwatch.service.folder.filters import Missing, StatusChoice, TypeChoice
from pubwatch.web.api.bodies import MAX_INTEGER, NO_NULL, Body, Limit, Offset
from pubwatch.web.api.errors import responses
from pubwatch.web.api.records import Citation, Id, Timestamp, format_time
from pubwatch.web.folder.view import build_view
from pubwatch.web.ownership import current_user, own_entry

router = Router(tags=["Publications"])
IdOrKey = Annotated[str, Path(description="Any id or key that the paper has had.")]


class Publication(Citation):
    """A paper in your folder: its best citation, completed from the indexes if they are on, with your corrections."""

    id: Id
    key: str = Field(description="Its key in exports.")
    site: str | None = Field(description="The first of your sites that listed it, as you added it.")
    site_id: int | None
    researcher: str | None
    first_seen: Timestamp
    announced_at: Timestamp | None = Field(description="When it was news. Null if it was there before you followed.")
    listed: bool = Field(description="Whether any of your sites still lists it.")
    not_in_crossref: bool = Field(description="It is recent, and was looked up in the indexes but not found.")
    researchers: list[str] = Field(description="The names of the researchers you follow who are credited with it.")
    changed_at: Timestamp = Field(description="When its record, its credits or its sites' tags last changed.")
    read: bool
    starred: bool
    hidden: bool
    doubtful: bool = Field(description="It may be no paper, and waits for you to confirm or hide it.")
    confirmed: bool


class Publications(BaseModel):
    count: int = Field(description="How many there are on all pages.")
    undated: int = Field(description="How many more a filter by year left out because they have no year.")
    publications: list[Publication]


class Wanted(BaseModel):
    show: entries.Tab = Field("all", description="Hidden and doubtful items are in no view but their own.")
    q: str = Field("", max_length=500, description='Words or "phrases" as in the folder, or author:NAME.')
    site: int | None = Field(None, ge=1, le=MAX_INTEGER, description="The id of a site.")
    tag: str = Field("", pattern=NO_NULL, description="A tag of your sites.")
    year: Annotated[int, Field(ge=1, le=9999)] | Missing | None = Field(
        None, description="The year of publication, or none for the papers without one."
    )
    researcher: int | None = Field(None, ge=1, le=MAX_INTEGER, description="The id of a researcher who is credited.")
    type: TypeChoice | None = Field(None, description="The type that exports give it.")
    status: StatusChoice | None = Field(None, description="With no stated status, all but preprints are published.")
    changed_since: str = Field("", max_length=50, description="The earliest changed_at: a day, or an ISO 8601 time.")
    limit: Limit = 50
    offset: Offset = 0

    @field_validator("year", mode="wrap")
    @classmethod
    def _check_year(cls, value: object, validate: ValidatorFunctionWrapHandler) -> object:
        """Give one error for the parameter, in place of one for each of its types."""
        try:
            return validate(value)
        except ValidationError:
            raise ValueError("it should be a year from 1 to 9999, or none") from None


class Marks(Body):
    read: bool | None = None
    starred: bool | None = Field(None, examples=[True])
    hidden: bool | None = Field(None, description="For an item that is no paper.")
    confirmed: bool | None = Field(None, description="For a doubtful item that is a paper.")


@router.get(
    "/publications", response=responses(200, Publications, 404), summary="List publications", url_name="publications"
)
def list_publications(request: HttpRequest, wanted: Annotated[Wanted, Query(...)]) -> object:
    """New papers come first, the latest on top, and then the others by year. The filters are those of the folder."""
    view = build_view(current_user(request), wanted.model_dump(exclude={"limit", "offset"}))
    ids, count = entries.slice_and_count(view.rows(), wanted.offset, wanted.limit)
    records = [_record(entry) for entry in entries.load_by_ids(ids)]
    return {"count": count, "undated": view.count_undated(), "publications": records}


@router.get(
    "/publications/{id}", response=responses(200, Publication, 404), summary="Get a publication", url_name="publication"
)
def get_publication(request: HttpRequest, id: IdOrKey) -> object:
    """One paper in your folder."""
    return _record(_entry(own_entry(current_user(request), id)))


@router.patch(
    "/publications/{id}",
    response=responses(200, Publication, 404),
    summary="Mark a publication",
    url_name="publication",
)
def mark_publication(request: HttpRequest, id: IdOrKey, marks: Marks) -> object:
    """Set read, starred, hidden or confirmed. What is left out stays as it is."""
    row = own_entry(current_user(request), id)
    corrections.mark(row, **{f"is_{name}": value for name, value in marks.model_dump(exclude_none=True).items()})
    return _record(_entry(row))


def _entry(row: models.Entry) -> entries.FolderEntry:
    return entries.load([row])[0]


def _record(entry: entries.FolderEntry) -> dict[str, object]:
    row = entry.row
    return entry.json | {
        "site_id": entry.subscription and entry.subscription.id,
        "announced_at": format_time(row.announced_at),
        "read": row.is_read,
        "starred": row.is_starred,
        "hidden": row.is_hidden,
        "doubtful": row.is_doubtful,
        "confirmed": row.is_confirmed,
    }
