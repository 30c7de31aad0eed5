"""TLS settings. Every context here verifies the host name, and a chain that ends at a trusted root."""

import ssl
from collections.abc import Collection, Iterable
from functools import cache

#: The TLS 1.2 ciphers of browsers, the best first. Like them it has no DHE, for which old servers have weak keys.
BROWSER_CIPHERS = (
    "ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES:AES128-GCM-SHA256:AES256-GCM-SHA384:AES128-SHA:AES256-SHA:!AESCCM:!aNULL"
)
#: Connect to servers that predate RFC 5746, as browsers do. `ssl` names this option only from Python 3.12.
OP_LEGACY_SERVER_CONNECT = 0x4
#: OpenSSL's verification codes.
MISSING_ISSUER_CODES = (2, 20, 21)
UNTRUSTED_ROOT_CODE = 19
CERTIFICATE_FAULTS = {
    9: "it is not valid yet, or this machine's clock is wrong",
    10: "it has expired",
    18: "it is self-signed",
    UNTRUSTED_ROOT_CODE: "its authority is not one that this machine trusts",
    62: "it is for another name",
    64: "it is for another address",
} | dict.fromkeys(MISSING_ISSUER_CODES, "its issuer is unknown")
OLD_VERSION = "offers only a version of TLS before 1.2, which is no longer safe"
NO_CIPHER = "offers no cipher that is still safe, or has no certificate for this name"
#: By OpenSSL's reason.
HANDSHAKE_FAULTS = {
    "UNSUPPORTED_PROTOCOL": OLD_VERSION,
    "TLSV1_ALERT_PROTOCOL_VERSION": OLD_VERSION,
    "SSLV3_ALERT_HANDSHAKE_FAILURE": NO_CIPHER,
    "TLSV1_ALERT_INSUFFICIENT_SECURITY": NO_CIPHER,
    "WRONG_SIGNATURE_TYPE": "signs its handshake with an algorithm that is no longer safe",
}


class MissingIssuerError(ssl.SSLCertVerificationError):
    """Raised when a server's certificates lead to no trusted root, because an issuer is missing."""

    #: What the server sent, in PEM, its own certificate first.
    chain: list[str]


def verifying_context() -> ssl.SSLContext:
    """Return Python's default context without `VERIFY_X509_STRICT`, which rejects roots that browsers trust."""
    context = ssl.create_default_context()
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


@cache  # loading the roots is slow
def shared_web_context() -> ssl.SSLContext:
    return web_context(())


def web_context(intermediates: Collection[bytes]) -> ssl.SSLContext:
    """Return a context for web sites. The DER `intermediates` may complete a chain, but never end one."""
    context = verifying_context()
    context.set_ciphers(BROWSER_CIPHERS)
    context.set_alpn_protocols(["http/1.1"])
    context.options |= OP_LEGACY_SERVER_CONNECT
    if intermediates:
        context.verify_flags &= ~ssl.VERIFY_X509_PARTIAL_CHAIN
        context.load_verify_locations(cadata=b"".join(intermediates))
    context.sslobject_class = type("SSLObject", (_ChainChecker,), {"untrusted": frozenset(intermediates)})
    return context


def describe_certificate_error(error: Exception) -> str:
    """Return why a certificate was rejected, as a clause."""
    message = str(getattr(error, "verify_message", "it could not be verified")).rstrip(".")
    return CERTIFICATE_FAULTS.get(getattr(error, "verify_code", 0), message)


class _ChainChecker(ssl.SSLObject):
    """Reads the chains through `_sslobj`, because `ssl` makes them public only from Python 3.13."""

    untrusted: frozenset[bytes]

    def do_handshake(self) -> None:
        connection = self._sslobj  # type: ignore[attr-defined]
        try:
            super().do_handshake()
        except ssl.SSLCertVerificationError as error:
            if error.verify_code not in MISSING_ISSUER_CODES:
                raise
            missing = MissingIssuerError(*error.args)
            missing.verify_code = error.verify_code
            missing.chain = [each.public_bytes() for each in connection.get_unverified_chain() or ()]
            raise missing from error
        if self.untrusted:
            self._check_root(each.public_bytes() for each in connection.get_verified_chain())

    def _check_root(self, chain: Iterable[str]) -> None:
        """`ssl` keeps intermediates only among the roots, where OpenSSL would trust one that looks self-signed."""
        *_, root = chain
        if ssl.PEM_cert_to_DER_cert(root) in self.untrusted:
            error = ssl.SSLCertVerificationError("The chain ends at a downloaded certificate.")
            error.verify_code = UNTRUSTED_ROOT_CODE
            raise error
