"""The URLs of static files. Each includes a hash of the content, so browsers can cache it indefinitely."""

import hashlib
from functools import cache

from django import template

from pubwatch.web.config import HERE

register = template.Library()


@register.simple_tag
def static(name: str) -> str:
    return f"/static/{name}?v={_version(name)}"


@cache
def _version(name: str) -> str:
    return hashlib.sha256((HERE / f"static/{name}").read_bytes()).hexdigest()[:10]
