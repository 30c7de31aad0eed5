"""Resumption tokens. A token holds the rest of its selection and is signed, so the server stores nothing."""

from datetime import datetime

from django.core.signing import BadSignature, Signer

from pubwatch.web.oai.errors import ProtocolError
from pubwatch.web.oai.items import Position, Selection


def write_token(rest: Selection, link_secret: str, verb: str) -> str:
    values = [rest.after.changed_at.isoformat(), rest.after.entry_id, rest.until.isoformat(), rest.set_spec]
    return _signer(link_secret, verb).sign_object(values)


def read_token(token: str, link_secret: str, verb: str) -> Selection:
    try:
        changed_at, entry_id, until, set_spec = _signer(link_secret, verb).unsign_object(token)
    except BadSignature:
        raise ProtocolError("badResumptionToken", f"This link gave out no such token for {verb}.") from None
    return Selection(Position(datetime.fromisoformat(changed_at), entry_id), datetime.fromisoformat(until), set_spec)


def _signer(link_secret: str, verb: str) -> Signer:
    """The separator is one that needs no escaping in a URL, which some harvesters forget."""
    return Signer(salt=f"pubwatch harvest {link_secret} {verb}", sep=".")
