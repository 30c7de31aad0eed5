"""Refuse a query parameter that an operation does not have. Ignoring a misspelt filter would give too much."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest
from pydantic import BaseModel

from pubwatch.web.api.bodies import Body


def refuse_unknown(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap an operation. Its query parameters are the fields of those of its arguments that are not its body."""

    @wraps(operation)
    def wrapped(request: HttpRequest, **arguments: object) -> Any:
        queries = [each for each in arguments.values() if isinstance(each, BaseModel) and not isinstance(each, Body)]
        known = [name for query in queries for name in type(query).model_fields]
        for name in request.GET:
            if name not in known:
                raise BadRequest(f"There is no parameter {name[:50]!r}: this call takes {', '.join(known) or 'none'}.")
        return operation(request, **arguments)

    return wrapped
