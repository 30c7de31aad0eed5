"""The API object, with its authentication, JSON rendering and routers."""

from typing import Any

from django.http import HttpRequest
from ninja import NinjaAPI
from ninja.operation import Operation
from ninja.renderers import JSONRenderer
from ninja.security import HttpBearer

from pubwatch.formats.jsonl import json_line
from pubwatch.service.accounts import tokens
from pubwatch.service.models import Token, User
from pubwatch.web.api import corrections, errors, events, extraction, publications, researchers, sites
from pubwatch.web.api.bodies import BodyParser
from pubwatch.web.api.parameters import refuse_unknown

PREFIX = "/api/v1/"


class ApiToken(HttpBearer):
    """Bearer token authentication. Session cookies are ignored, so no call needs a CSRF token."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := tokens.authenticate(Token.Kind.API, token.strip()):
            request.user = user
        return user


class JsonLineRenderer(JSONRenderer):
    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> str:
        return json_line(data) + "\n"


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Use the function's name alone. Generated clients depend on the id, so it must survive a module move."""
        return operation.view_func.__name__


api = Api(
    title="pubwatch",
    version="1",
    description="Your sites, their publications and their events, and citations from any page.",
    urls_namespace="api",
    openapi_url=None,
    auth=ApiToken(),
    parser=BodyParser(),
    renderer=JsonLineRenderer(),
)
api.add_decorator(refuse_unknown)
for part in (sites, researchers, publications, corrections, events, extraction):
    api.add_router("", part.router)
for kind in errors.EXPECTED:
    api.add_exception_handler(kind, errors.handle_error)
