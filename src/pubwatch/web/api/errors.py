"""Every refusal is JSON with one sentence."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from ninja.errors import AuthenticationError, HttpError, ValidationError
from pydantic import BaseModel, Field

from pubwatch.errors import FetchError, InputError
from pubwatch.web.api.bodies import MOST_BYTES

View = Callable[..., HttpResponse]
HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "5"}}
EXPECTED = (Http404, HttpError, ValidationError, InputError, FetchError, SuspiciousOperation)


class Error(BaseModel):
    error: str = Field(description="One sentence that says what is wrong.")


def answers(status: int, schema: object, *refusals: int) -> dict[int, object]:
    """What an operation can answer. Any can refuse its token or its input."""
    return {status: schema} | dict.fromkeys(sorted({400, 401, *refusals}), Error)


def refusal(status: int, sentence: str) -> HttpResponse:
    return JsonResponse({"error": sentence}, status=status, headers=HEADERS.get(status))


def explain(request: HttpRequest, problem: object) -> HttpResponse:
    match problem:
        case AuthenticationError():
            return refusal(401, "Send the header 'Authorization: Bearer TOKEN', with an API token from your settings.")
        case Http404():
            return refusal(404, "You have nothing with that id.")
        case ValidationError(errors=[first, *_]):
            return refusal(400, _invalid(first))
        case HttpError(status_code=400):
            return refusal(400, "The body is not JSON in UTF-8.")
        case HttpError(status_code=status):
            return refusal(status, str(problem))
        case SuspiciousOperation():
            return refusal(400, "The request has too many parameters.")
        case _:
            return refusal(422, str(problem))


def refusing_in_json(view: View) -> View:
    """For what is refused before an operation is chosen."""

    @wraps(view)
    def wrapped(request: HttpRequest, **parameters: object) -> HttpResponse:
        if int(request.META.get("CONTENT_LENGTH") or 0) > MOST_BYTES:
            return refusal(413, f"The body is larger than {MOST_BYTES // 1_000_000} MB.")
        response = view(request, **parameters)
        if response.status_code == 405:
            allowed = ", ".join(sorted(response["Allow"].split(", ")))
            response = refusal(405, f"This address takes only {allowed}.")
            response["Allow"] = allowed
        return response

    return wrapped


def nowhere(request: HttpRequest) -> HttpResponse:
    return refusal(404, "The API has nothing at this address: /api/docs lists what it has.")


def _invalid(error: dict[str, Any]) -> str:
    """As in "The value of tags.0 is not accepted: input should be a valid string."."""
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
