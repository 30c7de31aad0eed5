"""Request bodies: their size limits, and the types that several operations share."""

import json
from typing import Annotated, Any

from django.http import HttpRequest
from ninja.parser import Parser
from pydantic import BaseModel, ConfigDict, Field

from pubwatch.errors import InputError
from pubwatch.page import Page

MAX_BYTES = 2_000_000
#: Extraction time grows with the amount of text, so text is limited separately from bytes.
MAX_CHARACTERS = 300_000
#: The largest integer that the databases accept.
MAX_INTEGER = 2**63 - 1
#: The databases reject null characters.
NO_NULL = r"^[^\x00]*$"

Limit = Annotated[int, Field(ge=1, le=200, description="How many to give at most.")]
Offset = Annotated[int, Field(ge=0, le=1_000_000_000, description="How many to skip.")]


class Body(BaseModel):
    """A misspelt field is refused, rather than ignored."""

    model_config = ConfigDict(extra="forbid", strict=True)


class BodyParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        body = super().parse_body(request)
        json.dumps(body, ensure_ascii=False).encode()  # raises on lone surrogates, which JSON allows
        return body


def check_text_length(page: Page) -> Page:
    if len(" ".join(page.text.split())) > MAX_CHARACTERS:
        raise InputError(f"The page has more than {MAX_CHARACTERS:,} characters of text, the limit of the API.")
    return page
