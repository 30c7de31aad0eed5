"""The harvest link. The secret in its URL authenticates the user."""

from datetime import datetime
from xml.etree.ElementTree import Element, tostring

from django.contrib.auth.decorators import login_not_required
from django.db import OperationalError, transaction
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt

from pubwatch.service.accounts import tokens
from pubwatch.service.db.database import transient_remedy
from pubwatch.service.models import Token, User
from pubwatch.web import config
from pubwatch.web.form_views import get_or_post
from pubwatch.web.oai import verbs
from pubwatch.web.oai.arguments import echo, parse_arguments
from pubwatch.web.oai.elements import add_text, format_datestamp, schema_attributes
from pubwatch.web.oai.errors import ProtocolError

NAMESPACE = "http://www.openarchives.org/OAI/2.0/"
SCHEMA = "http://www.openarchives.org/OAI/2.0/OAI-PMH.xsd"
RETRY_SECONDS = 60


def harvest_url(secret: str) -> str:
    return config.base_url() + reverse("harvest", args=[secret])


@csrf_exempt
@login_not_required
@get_or_post
def harvest(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        if not (user := tokens.authenticate(Token.Kind.HARVEST, secret)):
            raise Http404
        reply = _write_reply(user, secret, request.POST or request.GET)
    except OperationalError as error:
        if not transient_remedy(error):
            raise
        text, headers = "The database is busy. Try again in a minute.\n", {"Retry-After": str(RETRY_SECONDS)}
        return HttpResponse(text, content_type="text/plain", status=503, headers=headers)
    content = tostring(reply, encoding="UTF-8", xml_declaration=True)
    return HttpResponse(content, content_type="text/xml; charset=utf-8", headers={"X-Robots-Tag": "noindex"})


def _write_reply(user: User, secret: str, query: QueryDict) -> Element:
    reply, url = Element("OAI-PMH", {"xmlns": NAMESPACE, **schema_attributes(NAMESPACE, SCHEMA)}), harvest_url(secret)
    add_text(reply, "responseDate", format_datestamp(_response_date()))
    echoed = add_text(reply, "request", url)
    try:
        arguments = parse_arguments(query)
        echoed.attrib.update(echo(arguments))
        reply.append(verbs.answer(verbs.Request(user, secret, url, arguments)))
    except ProtocolError as error:
        add_text(reply, "error", str(error)).set("code", error.code)
    return reply


def _response_date() -> datetime:
    """Return a time before which every change is committed, so that the next harvest may start from it.

    A change gets its `changed_at` while it holds the write lock. Taking that lock waits for one that is under way.
    """
    with transaction.atomic():
        return timezone.now()
