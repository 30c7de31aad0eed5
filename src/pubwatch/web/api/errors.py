"""Error responses. Each is a JSON object with a one-sentence message."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import BadRequest, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja.errors import AuthenticationError, HttpError, ValidationError
from pydantic import BaseModel, Field

from pubwatch.errors import FetchError, InputError
from pubwatch.web.api.bodies import MAX_BYTES

View = Callable[..., HttpResponse]
HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "5"}}
EXPECTED = (Http404, HttpError, ValidationError, InputError, FetchError, BadRequest, SuspiciousOperation)


class Error(BaseModel):
    error: str = Field(description="One sentence that says what is wrong.")


def responses(status: int, schema: object, *error_statuses: int) -> dict[int, object]:
    """Return an operation's response schemas by status. Every operation can return 400 and 401."""
    return {status: schema} | dict.fromkeys(sorted({400, 401, *error_statuses}), Error)


def error_response(status: int, message: str) -> HttpResponse:
    return JsonResponse({"error": message}, status=status, headers=HEADERS.get(status))


def handle_error(request: HttpRequest, error: object) -> HttpResponse:
    match error:
        case AuthenticationError():
            return error_response(
                401, "Send the header 'Authorization: Bearer TOKEN', with an API token from your settings."
            )
        case Http404():
            return error_response(404, "You have nothing with that id.")
        case ValidationError(errors=[first, *_]):
            return error_response(400, _validation_message(first))
        case HttpError(status_code=400):
            return error_response(400, "The body is not JSON in UTF-8.")
        case HttpError(status_code=status):
            return error_response(status, str(error))
        case BadRequest():
            return error_response(400, str(error))
        case SuspiciousOperation():
            return error_response(400, "The request has too many parameters.")
        case _:
            return error_response(422, str(error))


def json_errors(view: View) -> View:
    """Wrap a view to return JSON for the errors that occur before an operation is chosen: 405 and 413."""

    @wraps(view)
    def wrapped(request: HttpRequest, **parameters: object) -> HttpResponse:
        if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_BYTES:
            return error_response(413, f"The body is larger than {MAX_BYTES // 1_000_000} MB.")
        response = view(request, **parameters)
        if response.status_code == 405:
            allowed = ", ".join(sorted(response["Allow"].split(", ")))
            response = error_response(405, f"This address takes only {allowed}.")
            response["Allow"] = allowed
        return response

    return wrapped


def not_found(request: HttpRequest) -> HttpResponse:
    return error_response(404, "The API has nothing at this address: /api/docs lists what it has.")


def _validation_message(error: dict[str, Any]) -> str:
    """Describe a validation error, as in "The value of tags.0 is not accepted: input should be a valid string."."""
    source, *place = error["loc"]
    # The first name in a body is the view's argument.
    name = ".".join(map(str, place[1:] if source == "body" else place[-1:]))
    if not name:
        return "The body must be a JSON object."
    reasons = {
        "missing": f"The field {name} is missing.",
        "extra_forbidden": f"There is no field {name[:50]!r}.",
        "string_pattern_mismatch": f"The value of {name} holds a null character.",
    }
    reason = error["msg"][0].lower() + error["msg"][1:]
    return reasons.get(error["type"], f"The value of {name} is not accepted: {reason}.")
