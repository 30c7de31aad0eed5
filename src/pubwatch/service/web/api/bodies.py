"""What the API takes: the limits on every body, and the kinds of value that several operations share."""

import json
from typing import Annotated, Any

from django.http import HttpRequest
from ninja.parser import Parser
from pydantic import BaseModel, ConfigDict, Field

MOST_BYTES = 2_000_000
#: No database takes a larger number.
LARGEST = 2**63 - 1
#: No database takes a null character.
NO_NULL = r"^[^\x00]*$"

Limit = Annotated[int, Field(ge=1, le=200, description="How many to give at most.")]
Offset = Annotated[int, Field(ge=0, le=1_000_000_000, description="How many to skip.")]


class Body(BaseModel):
    """A misspelt field is refused, rather than ignored."""

    model_config = ConfigDict(extra="forbid", strict=True)


class BodyParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        body = super().parse_body(request)
        json.dumps(body, ensure_ascii=False).encode()  # JSON can hold half a surrogate pair, but nothing else can
        return body
