"""The OpenAPI document, and a page made from it that needs no script."""

import json
import shlex
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from pubwatch.web.api import concurrency, extraction, sources
from pubwatch.web.api.bodies import MAX_BYTES, MAX_CHARACTERS
from pubwatch.web.api.root import PREFIX, api
from pubwatch.web.config import base_url

Json = dict[str, Any]
LIMITS = {
    "megabytes": MAX_BYTES // 1_000_000,
    "text": MAX_CHARACTERS,
    "seconds": sources.MAX_SECONDS,
    "at_once": concurrency.MAX_CONCURRENT,
    "references": extraction.MAX_REFERENCES,
    "characters": extraction.MAX_REFERENCE_LENGTH,
}


@dataclass(frozen=True, slots=True)
class SchemaField:
    name: str
    kind: str
    #: The name of the schema that it refers to, or empty.
    record: str
    description: str
    default: str
    is_required: bool


@login_not_required
@require_safe
def document(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_schema())


@login_not_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    origin, records = base_url(), _schema()["components"]["schemas"]
    operations = [
        _operation(method.upper(), origin, path, operation)
        for path, methods in _schema()["paths"].items()
        for method, operation in methods.items()
    ]
    names = list(dict.fromkeys(filter(None, (operation["record"] for operation in operations))))
    for name in names:  # the loop appends the schemas that these refer to
        names += {field.record: None for field in _fields(records[name]) if field.record not in ("", *names)}
    shown = [_record(name, records[name], records["Citation"]) for name in names]
    return render(request, "api/docs.html", {"operations": operations, "records": shown, "limits": LIMITS})


@cache
def _schema() -> Json:
    return dict(api.get_openapi_schema(path_prefix=PREFIX))


def _operation(method: str, origin: str, path: str, operation: Json) -> Json:
    status, answer = next(iter(operation["responses"].items()))
    content = operation.get("requestBody", {}).get("content", {})
    body = _schema()["components"]["schemas"].get(_schema_name(content.get("application/json", {})), {})
    in_query = [each for each in operation["parameters"] if each["in"] == "query"]
    words = [f"curl{'' if method == 'GET' else f' -X {method}'} {origin}{path.replace('{id}', '$ID')}"]
    words.append('-H "Authorization: Bearer $TOKEN"')
    words += (f"-H 'Content-Type: {kind}'" for kind in content)
    if body:
        example = {name: field["examples"][0] for name, field in body["properties"].items() if "examples" in field}
        words.append(f"-d {shlex.quote(json.dumps(example))}")
    elif content:
        words.append("--data-binary @papers.html")
    return {
        "id": operation["operationId"],
        "group": operation["tags"][0],
        "summary": operation["summary"],
        "description": operation["description"],
        "method": method,
        "path": path,
        "parameters": [_field(each["name"], each["schema"], each["required"]) for each in in_query],
        "body": _fields(body),
        "curl": " \\\n  ".join(words),
        "status": status,
        "record": _schema_name(answer.get("content", {}).get("application/json", {})),
    }


def _record(name: str, record: Json, citation: Json) -> Json:
    """Describe a schema. If it extends Citation, leave out the citation's fields, which are listed once."""
    is_wider = record["properties"].keys() > citation["properties"].keys()
    fields = [field for field in _fields(record) if not (is_wider and field.name in citation["properties"])]
    return {"name": name, "description": record.get("description"), "fields": fields, "is_citation": is_wider}


def _fields(record: Json) -> list[SchemaField]:
    required = record.get("required", ())
    return [_field(name, schema, name in required) for name, schema in record.get("properties", {}).items()]


def _field(name: str, schema: Json, is_required: bool) -> SchemaField:
    default = "" if schema.get("default") in (None, "", []) else json.dumps(schema["default"])
    return SchemaField(
        name, _type_name(schema), _schema_name(schema), schema.get("description", ""), default, is_required
    )


def _type_name(schema: Json) -> str:
    if "anyOf" in schema:
        return " or ".join(map(_type_name, schema["anyOf"]))
    if "enum" in schema:
        return ", ".join(map(json.dumps, schema["enum"]))
    if "items" in schema:
        return f"list of {_type_name(schema['items'])}"
    return _schema_name(schema) or str(schema.get("format", schema["type"]))


def _schema_name(schema: Json) -> str:
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    inner = (*schema.get("anyOf", ()), schema.get("items"), schema.get("schema"))
    return next(filter(None, map(_schema_name, filter(None, inner))), "")
