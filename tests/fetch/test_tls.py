"""Certificates and ciphers, against real servers."""

import asyncio
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from typing import NamedTuple

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, pkcs7

from pubwatch.errors import FetchError
from pubwatch.fetch import connection, intermediates, tls
from pubwatch.fetch.guard import Guard
from pubwatch.fetch.hosts import Hosts
from pubwatch.service.delivery import smtp
from pubwatch.settings import EVERY_NETWORK
from tests.fetch.test_fetcher import fetch

OWN_KEY, STRANGERS_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


class Issued(NamedTuple):
    certificate: x509.Certificate
    key: rsa.RSAPrivateKey

    def encoded(self, encoding=Encoding.DER):
        return self.certificate.public_bytes(encoding)


def named(name):
    return x509.Name.from_rfc4514_string(f"CN={name}")


def issue(name, issuer=None, url=None, *, key=OWN_KEY, issuer_name=None, days=1, address="127.0.0.1"):
    """A certificate without key identifiers, which VERIFY_X509_STRICT demands. Only "site" is not an authority."""
    now = datetime.now(UTC)
    signer = issuer.certificate.subject if issuer else named(issuer_name or name)
    builder = x509.CertificateBuilder(
        signer, named(name), key.public_key(), x509.random_serial_number(), now - timedelta(9), now + timedelta(days)
    ).add_extension(x509.BasicConstraints(name != "site", None), True)
    if name == "site":
        builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), False)
    if url:
        place = x509.AccessDescription(
            x509.AuthorityInformationAccessOID.CA_ISSUERS, x509.UniformResourceIdentifier(url)
        )
        builder = builder.add_extension(x509.AuthorityInformationAccess([place]), False)
    return Issued(builder.sign(issuer.key if issuer else key, hashes.SHA256()), key)


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A trusted root, with the verification flags of Python 3.13 on every version."""
    root, create = issue("root"), ssl.create_default_context
    (tmp_path / "root.pem").write_bytes(root.encoded(Encoding.PEM))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))

    def create_strict():
        context = create()
        context.verify_flags |= ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
        return context

    monkeypatch.setattr(ssl, "create_default_context", create_strict)
    tls.shared_web_context.cache_clear()
    yield root
    tls.shared_web_context.cache_clear()


@pytest.fixture
def secure(serve, tmp_path):
    def start(*chain, cipher=None):
        key = chain[0].key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        (tmp_path / "site.pem").write_bytes(key + b"".join(each.encoded(Encoding.PEM) for each in chain))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(tmp_path / "site.pem")
        if cipher:
            context.maximum_version = ssl.TLSVersion.TLSv1_2
            context.set_ciphers(cipher)
        site = serve({"/": "<p>Hello"})
        site.server.get_request = lambda: accept(site.server.socket, context)
        return f"https://{site.host}/"

    def accept(listener, context):
        client, address = listener.accept()
        return context.wrap_socket(client, server_side=True), address

    return start


def read(url):
    result = fetch(url, allow=EVERY_NETWORK)
    return result if isinstance(result, str) else result.body


@pytest.mark.parametrize("cipher", [None, "AES128-GCM-SHA256", "AES256-SHA", "ECDHE-RSA-AES128-SHA"])
def test_the_ciphers_and_roots_of_browsers_are_accepted(root, secure, cipher):
    assert read(secure(issue("site", root), cipher=cipher)) == b"<p>Hello"


def test_mail_accepts_the_roots_of_browsers_too(root, secure):
    port = int(secure(issue("site", root)).split(":")[2].rstrip("/"))

    async def shake_hands():
        _, writer = await asyncio.open_connection("127.0.0.1", port, ssl=smtp.verifying_context())
        certificate = writer.get_extra_info("peercert")
        writer.transport.abort()
        return certificate

    assert asyncio.run(shake_hands())["subject"] == ((("commonName", "site"),),)


def test_each_fault_is_named(root, secure):
    assert "it has expired" in read(secure(issue("site", root, days=-1)))
    assert "for another address" in read(secure(issue("site", root, address="127.0.0.2")))
    assert "it is self-signed" in read(secure(issue("site")))
    assert "its issuer is unknown" in read(secure(issue("site", issue("other"))))
    assert "no cipher that is still safe" in read(secure(issue("site", root), cipher="eNULL:@SECLEVEL=0"))


@pytest.mark.parametrize("encoding", [Encoding.DER, Encoding.PEM])
@pytest.mark.parametrize("is_bundle", [False, True])
def test_missing_intermediates_are_downloaded_once(root, secure, serve, encoding, is_bundle):
    files = serve()
    upper = issue("upper", root, files.url("/root"))
    lower = issue("lower", upper, files.url("/moved"))
    for path, each in {"/upper": upper, "/lower": lower}.items():
        bundle = pkcs7.serialize_certificates([root.certificate, each.certificate], encoding)
        files.pages[path] = bundle if is_bundle else each.encoded(encoding)
    files.pages["/moved"] = files.redirect("/upper")
    leaf = issue("site", lower, files.url("/lower"))
    assert read(secure(leaf)) == read(secure(leaf, lower)) == b"<p>Hello"
    assert files.paths == ["/lower", "/moved", "/upper", "/moved", "/upper"]


@pytest.mark.parametrize("issuer_name", ["stranger", "STRANGER", "root", "nobody"])
def test_a_downloaded_certificate_is_never_trusted(root, secure, serve, issuer_name):
    """OpenSSL ignores case in names, so it takes the second for self-signed."""
    stranger = issue("stranger", key=STRANGERS_KEY, issuer_name=issuer_name)
    files = serve({"/ca": stranger.encoded()})
    assert "cannot be trusted" in read(secure(issue("site", stranger, files.url("/ca"))))
    assert files.paths == ["/ca"]


@pytest.mark.parametrize(
    ("answer", "words"),
    [(404, "HTTP 404"), ("<p>Hello", "does not hold it"), ("a" * 70_000, "larger than 64 KiB")],
    ids=["missing", "page", "large"],
)
def test_a_failed_download_is_named(root, secure, serve, answer, words):
    assert words in read(secure(issue("site", issue("middle", root), serve({"/ca": answer}).url("/ca"))))


def test_downloads_are_limited_in_number(root, secure, serve):
    files, issuer = serve(), root
    for number in range(12):
        issuer = issue(f"ca{number}", issuer, files.url(f"/{number - 1}"))
        files.pages[f"/{number}"] = issuer.encoded()
    assert "not complete after" in read(secure(issue("site", issuer, files.url("/11"))))
    assert len(files.requests) == intermediates.MAX_DOWNLOADS


def test_a_download_goes_through_the_guard(root, secure, serve):
    middle = issue("middle", root)
    files = serve({"/ca": middle.encoded()})
    assert f"{files.host} is a private address" in fetch(secure(issue("site", middle, files.url("/ca"))))
    assert files.requests == []


def test_a_local_site_gets_no_certificate_from_off_loopback(monkeypatch):
    sent = []
    monkeypatch.setattr(connection.Connection, "_send", lambda *arguments: sent.append(arguments))

    async def run():
        local = connection.Connection(Guard(EVERY_NETWORK, local_host="127.0.0.1:8000"), Hosts(0))
        try:
            await local._download_certificate("http://authority.example/ca")
        finally:
            await local.close()

    with pytest.raises(FetchError, match="is off this machine"):
        asyncio.run(run())
    assert sent == []
