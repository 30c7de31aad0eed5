"""The API as a whole: its tokens, its JSON and its parts."""

from typing import Any

from django.http import HttpRequest
from ninja import NinjaAPI
from ninja.operation import Operation
from ninja.renderers import JSONRenderer
from ninja.security import HttpBearer

from pubwatch.formats.jsonl import json_line
from pubwatch.service.accounts import tokens
from pubwatch.service.models import Token, User
from pubwatch.web.api import errors, events, extraction, publications, sites
from pubwatch.web.api.bodies import BodyParser

PREFIX = "/api/v1/"


class ApiToken(HttpBearer):
    """A session's cookie counts for nothing here, which is why no call needs a CSRF token."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := tokens.user_for(Token.Kind.API, token.strip()):
            request.user = user
        return user


class Renderer(JSONRenderer):
    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> str:
        return json_line(data) + "\n"


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Generated clients name their functions by it, so it must not move with a module."""
        return operation.view_func.__name__


api = Api(
    title="pubwatch",
    version="1",
    description="Your sites, their publications and their events, and citations from any page.",
    urls_namespace="api",
    openapi_url=None,
    auth=ApiToken(),
    parser=BodyParser(),
    renderer=Renderer(),
)
for part in (sites, publications, events, extraction):
    api.add_router("", part.router)
for kind in errors.EXPECTED:
    api.add_exception_handler(kind, errors.explain)
