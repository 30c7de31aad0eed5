"""Read where a reply leads: its Location header, and its Refresh header."""

import codecs
import html
import re
from urllib.parse import quote

from ada_url import join_url
from aiohttp import ClientResponse

from pubwatch.errors import FetchError
from pubwatch.fetch.media import HEAD_BYTES, PAGE_TYPES
from pubwatch.fetch.urls import host_of
from pubwatch.page import document_format
from pubwatch.page.limits import MAX_URL_LENGTH

REDIRECTS = frozenset({301, 302, 303, 307, 308})
NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
#: A Refresh header that names an address: "0; url=/new/", "5 /new/".
REFRESH = re.compile(r"([\d.]++)[\s;,]++(.+)")
UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
#: How JSON and BibTeX start. Servers often declare them as HTML.
DATA_STARTS = (b"{", b"[", b"@", b"%")


def redirect_target(url: str, reply: ClientResponse) -> str:
    try:
        target = join_url(url, _escape_bytes(reply.headers["Location"])).partition("#")[0]
    except (KeyError, ValueError):
        target = ""
    if not target.startswith(("http://", "https://")):
        raise FetchError(f"{url} redirects to something that is not a web address.")
    if len(target) > MAX_URL_LENGTH:
        raise FetchError(f"{url} redirects to an address of more than {MAX_URL_LENGTH:,} characters.")
    if "@" in host_of(target):
        raise FetchError(f"{url} redirects to an address that holds a login.")
    return target


def with_refresh(body: bytes, reply: ClientResponse) -> bytes:
    """Return a page with its Refresh header added as a meta refresh, which the HTML standard makes its equal."""
    refresh = REFRESH.match(reply.headers.get("Refresh", ""))
    if not refresh or ("Content-Type" in reply.headers and reply.content_type not in PAGE_TYPES):
        return body
    if document_format(head := body[:HEAD_BYTES]) or head.lstrip().startswith(DATA_STARTS):
        return body
    content = html.escape(f"{refresh[1]}; {_escape_bytes(refresh[2])}")
    return body + f'<meta http-equiv="refresh" content="{content}">'.encode(UTF16.get(body[:2], "ascii"))


def _escape_bytes(header: str) -> str:
    """Percent-encode the bytes outside ASCII as they were sent, whatever their encoding."""
    return NOT_ASCII.sub(lambda found: quote(found[0], errors="surrogateescape"), header)
