"""What the API takes: the limits on every body, and the kinds of value that several operations share."""

import json
from typing import Annotated, Any

from django.http import HttpRequest
from ninja.parser import Parser
from pydantic import BaseModel, ConfigDict, Field

from pubwatch.errors import InputError
from pubwatch.page import Page

MOST_BYTES = 2_000_000
#: The time that the models take grows with the text, which a small page can be full of.
MOST_CHARACTERS = 300_000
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


def within_limit(page: Page) -> Page:
    if len(" ".join(page.text.split())) > MOST_CHARACTERS:
        raise InputError(f"The page has more than {MOST_CHARACTERS:,} characters of text, the limit of the API.")
    return page
