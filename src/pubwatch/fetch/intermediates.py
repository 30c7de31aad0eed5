"""Download the intermediate certificates that a server leaves out, from the address in its certificate (AIA)."""

import ssl
import warnings
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.utils import CryptographyDeprecationWarning
from cryptography.x509.oid import AuthorityInformationAccessOID

from pubwatch.errors import FetchError
from pubwatch.fetch.tls import web_context

#: For one scan of a site, over all its hosts.
MAX_DOWNLOADS = 8
#: The issuers that are taken from one file, and the addresses that are tried for one certificate.
MAX_CANDIDATES = 3
PARSE_ERRORS = (
    ValueError,
    TypeError,
    UnsupportedAlgorithm,
    x509.InvalidVersion,
    x509.DuplicateExtension,
    x509.UnsupportedGeneralNameType,
)
#: Authorities publish one certificate or a PKCS #7 bundle, in DER or PEM.
LOADERS: tuple[Callable[[bytes], list[x509.Certificate]], ...] = (
    lambda data: [x509.load_der_x509_certificate(data)],
    x509.load_pem_x509_certificates,
    pkcs7.load_der_pkcs7_certificates,
    pkcs7.load_pem_pkcs7_certificates,
)

# Sloppy certificates are for OpenSSL to judge, and the user can do nothing about them.
warnings.filterwarnings("ignore", category=CryptographyDeprecationWarning, module=__name__)
warnings.filterwarnings("ignore", category=UserWarning, module=__name__)


class Intermediates:
    """The certificates downloaded for one site. None of them is trusted."""

    def __init__(self, download: Callable[[str], Awaitable[bytes]]) -> None:
        self._download = download
        self._certificates: list[x509.Certificate] = []
        #: The addresses that were tried, each with the reason why it is of no further use.
        self._tried: dict[str, str] = {}

    async def extend(self, chain: Sequence[str]) -> ssl.SSLContext:
        """Download the next issuer of a PEM chain, and return a context that has it.

        Raises `FetchError` with a clause that says why there is none.
        """
        try:
            last = self._last_certificate([x509.load_pem_x509_certificate(each.encode()) for each in chain])
            urls = _issuer_urls(last)
        except (*PARSE_ERRORS, IndexError):
            raise FetchError("its issuer is unknown") from None
        for url in urls:
            if url in self._tried:
                continue
            if len(self._tried) >= MAX_DOWNLOADS:
                raise FetchError(f"its chain is not complete after {MAX_DOWNLOADS} downloads")
            self._tried[url] = "its authority is not one that this machine trusts"
            try:
                issuers = _read_issuers(await self._download(url), last)
                known = [*self._certificates, *issuers]
                context = web_context([each.public_bytes(Encoding.DER) for each in known])
            except (FetchError, ssl.SSLError) as error:
                reason = str(error).rstrip(".")
                self._tried[url] = f"its issuer's certificate was not sent and could not be fetched ({reason})"
                continue
            if issuers:
                self._certificates = known
                return context
        raise FetchError(self._tried[urls[0]] if urls else "its issuer is unknown")

    def _last_certificate(self, chain: list[x509.Certificate]) -> x509.Certificate:
        """Follow the issuers from the server's certificate as far as they are known. Servers send them in any order."""
        last, others = chain[0], {each.subject: each for each in (*chain[1:], *self._certificates)}
        while issuer := others.pop(last.issuer, None):
            last = issuer
        return last


def _issuer_urls(certificate: x509.Certificate) -> list[str]:
    try:
        access = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value
    except x509.ExtensionNotFound:
        return []
    places = (each.access_location for each in access if each.access_method == AuthorityInformationAccessOID.CA_ISSUERS)
    urls = (place.value for place in places if isinstance(place, x509.UniformResourceIdentifier))
    return [url for url in urls if url.lower().startswith(("http://", "https://"))][:MAX_CANDIDATES]


def _read_issuers(data: bytes, certificate: x509.Certificate) -> list[x509.Certificate]:
    """Return the certificate's issuers in a file, and their issuers, without any root."""
    for load in LOADERS:
        with suppress(*PARSE_ERRORS):
            found = load(data)
            if any(each.subject == certificate.issuer for each in found):
                found.sort(key=lambda each: each.subject != certificate.issuer)
                return [each for each in found if each.subject != each.issuer][:MAX_CANDIDATES]
    raise FetchError("the file at its address does not hold it")
