"""Send mail over SMTP, and explain failures in plain words."""

import re
import smtplib
import socket
import ssl
from base64 import b64encode
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime, formataddr

from pubwatch.fetch.tls import verifying_context
from pubwatch.service.delivery.message import (
    ChannelDownError,
    DeliveryError,
    Message,
    RecipientRefusedError,
    RefusedError,
    TooLongError,
)
from pubwatch.settings import MAIL_ADDRESS, MailServer, Settings

MAIL = "mail"
TIMEOUT = 30
#: A server may scan a mail before it answers. Timing out meanwhile would send the mail twice.
ACCEPT_TIMEOUT = 300
SEVEN_BIT = policy.SMTP.clone(cte_type="7bit", refold_source="none")
#: The enhanced status codes of RFC 3463 for a message that is too big.
TOO_BIG = re.compile(rb"5\.(3\.4|2\.3)\b")
SCHEMES = "smtp:// is plain, smtp+starttls:// is usual on port 587, and smtps:// on 465"


@dataclass(frozen=True, slots=True)
class Mailbox:
    """The channel for one mail address."""

    server: MailServer
    sender: str
    address: str

    @property
    def key(self) -> str:
        return MAIL

    def __str__(self) -> str:
        return self.address

    def max_size(self, subject: str) -> int | None:
        return None

    def send(self, message: Message, on_accepted: Callable[[], object] = lambda: None) -> None:
        mail = self._build_mail(message).as_bytes()
        is_up = False
        try:
            with closing(_connect(self.server)) as session:
                _log_in(session, self.server)
                is_up = True
                if session.sock:
                    session.sock.settimeout(ACCEPT_TIMEOUT)
                session.sendmail(self.sender, [self.address], mail)
                on_accepted()
                with suppress(OSError):  # the mail is accepted, so a failed QUIT does not matter
                    session.putcmd("quit")
        except OSError as error:  # includes the errors of smtplib and ssl
            kind = _classify(error) if is_up else ChannelDownError
            raise kind(f"The mail server {self.server} {self._explain(error)}.") from None

    def _build_mail(self, message: Message) -> EmailMessage:
        mail = EmailMessage(SEVEN_BIT)
        mail["From"] = formataddr(("pubwatch", self.sender))
        mail["To"] = self.address
        # "=?utf-8?q?...?=" in a title would be decoded, line breaks and all.
        subject = " ".join(message.subject.replace("=?", "= ?").splitlines())
        # `EmailMessage` would drop the spaces between two encoded words when it folds the line.
        mail.set_raw("Subject", Header(subject, header_name="Subject").encode())
        mail["Date"] = format_datetime(message.date)
        mail["Message-ID"] = f"<{message.token.hex}@{self.sender.rpartition('@')[2]}>"
        mail["Auto-Submitted"] = "auto-generated"  # asks for no out-of-office replies
        if message.unsubscribe:  # RFC 8058
            mail.set_raw("List-Unsubscribe", f"<{message.unsubscribe}>")  # folded, it would become encoded words
            mail["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        mail.set_content(message.text, cte="quoted-printable")
        if message.html:
            mail.add_alternative(message.html, subtype="html", cte="quoted-printable")
        return mail

    def _explain(self, error: OSError) -> str:
        match error:
            case smtplib.SMTPRecipientsRefused():
                return f"refused the address {self.address} ({self._format_reply(*error.recipients[self.address])})"
            case smtplib.SMTPAuthenticationError():
                return f"refused the login of {self.server.user}: check the user and password in PUBWATCH_SMTP_URL"
            case smtplib.SMTPResponseException(smtp_code=code, smtp_error=words):
                reply = self._format_reply(code, words)
                if code == 530:
                    return f"wants a login or encryption ({reply}): use smtp+starttls://USER:PASSWORD@HOST"
                if isinstance(error, smtplib.SMTPSenderRefused):
                    return f"refused the sender {self.sender} ({reply}): check PUBWATCH_MAIL_FROM"
                return f"did not accept the mail ({reply})"
            case smtplib.SMTPNotSupportedError():
                return f"does not offer {'STARTTLS' if 'STARTTLS' in str(error) else 'a login here'}: {SCHEMES}"
            case ssl.SSLCertVerificationError():
                return f"has a certificate that cannot be trusted ({error.verify_message.rstrip('.')})"
            case ssl.SSLError():
                return f"did not agree on encryption: {SCHEMES}"
            case socket.gaierror():
                return "was not found: check its name in PUBWATCH_SMTP_URL, and this machine's network"
            case ConnectionRefusedError():
                return "refused the connection: check that it runs, and its port in PUBWATCH_SMTP_URL"
            case smtplib.SMTPServerDisconnected() | TimeoutError():
                return f"hung up or did not answer. If it always does, check the scheme: {SCHEMES}"
            case _:
                return f"could not be used ({str(error.strerror or error).rstrip('.')})"

    def _format_reply(self, code: int, words: bytes | str) -> str:
        text = " ".join((words.decode(errors="replace") if isinstance(words, bytes) else words).split())
        return f"{code} {text.replace(self.server.password, '***') if self.server.password else text}"


def mailbox(address: str, settings: Settings) -> Mailbox | None:
    """Return the mail channel, or None if the address or the mail server is missing."""
    if not (address and (server := settings.smtp_url)):
        return None
    login = server.user if MAIL_ADDRESS.fullmatch(server.user) else None
    return Mailbox(server, settings.mail_from or login or "pubwatch@localhost", address)


def _classify(error: OSError) -> type[DeliveryError]:
    """A 5xx reply is permanent (RFC 5321, 4.2.1). One about the sender or the login lasts until the setup is mended."""
    match error:
        case smtplib.SMTPRecipientsRefused():
            [(code, _)] = error.recipients.values()
            # 552 to a recipient is to be taken as temporary (RFC 5321, 4.5.3.1.10).
            return RecipientRefusedError if code >= 500 and code not in (530, 552) else DeliveryError
        case smtplib.SMTPResponseException(smtp_code=code, smtp_error=bytes(words)) if code == 552 or TOO_BIG.match(
            words
        ):
            return TooLongError
        case smtplib.SMTPDataError(smtp_code=code) if code >= 500 and code != 530:
            return RefusedError
        case _:
            return DeliveryError


def _connect(server: MailServer) -> smtplib.SMTP:
    if server.scheme == "smtps":
        return smtplib.SMTP_SSL(server.host, server.port, timeout=TIMEOUT, context=verifying_context())
    return smtplib.SMTP(server.host, server.port, timeout=TIMEOUT)


def _log_in(session: smtplib.SMTP, server: MailServer) -> None:
    if server.scheme == "smtp+starttls":
        session.starttls(context=verifying_context())
    if not (server.user + server.password).isascii():
        _log_in_with_utf8(session, server)
    elif server.user:
        session.login(server.user, server.password)


def _log_in_with_utf8(session: smtplib.SMTP, server: MailServer) -> None:
    """smtplib sends only ASCII logins, although AUTH PLAIN carries UTF-8 (RFC 4616)."""
    session.ehlo_or_helo_if_needed()
    offered = session.esmtp_features.get("auth", "").upper().split()
    if "PLAIN" in offered:
        lines = ["AUTH PLAIN " + b64encode(f"\0{server.user}\0{server.password}".encode()).decode()]
    elif "LOGIN" in offered:
        lines = ["AUTH LOGIN", *(b64encode(word.encode()).decode() for word in (server.user, server.password))]
    else:
        raise smtplib.SMTPNotSupportedError
    for line in lines:
        code, words = session.docmd(line)
        if code != 334:  # 334 asks for the next line
            break
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, words)
