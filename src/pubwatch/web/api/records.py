"""Response schemas that several operations share. Fields have the same names as on the command line."""

from dataclasses import fields
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

from pydantic import BaseModel, Field, create_model

from pubwatch import citations

Timestamp = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
Id = Annotated[str, Field(description="The publication's permanent id.", json_schema_extra={"format": "uuid"})]

if TYPE_CHECKING:
    Citation = BaseModel
else:
    Citation = create_model(
        "Citation",
        __doc__="The fields of one reference. What is unknown is null.",
        **{field.name: (field.type, ...) for field in fields(citations.Citation)},
    )


def format_time(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None
