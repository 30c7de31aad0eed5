import ssl

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

LOGIN = "ada%40example.org:s3cret%2Fword"

# aiosmtpd warns of its own attribute, and cannot see that a connection was encrypted from the start.
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")


def authenticate(server, session, envelope, mechanism, login):
    return AuthResult(success=tuple(login) == (b"ada@example.org", b"s3cret/word"), handled=False)


@pytest.fixture
def secure(start_smtp, tmp_path, monkeypatch):
    """Start a server that wants a login, with a certificate from an authority that this test trusts."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    def start(scheme, issuer=authority, name="127.0.0.1"):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        issuer.issue_cert(name).configure_cert(context)
        starttls = {"tls_context": context, "require_starttls": True}
        options = {"tls": context, "auth_require_tls": False} if scheme == "smtps" else starttls
        return start_smtp(authenticator=authenticate, auth_required=True, **options)

    return start


@pytest.fixture
def try_mail(run, monkeypatch):
    run("user", "set", "--email", "bo@example.org")

    def send(url, code=1):
        monkeypatch.setenv("PUBWATCH_SMTP_URL", url)
        (line,) = run("mail", "test", code=code).err.splitlines()
        assert "s3cret" not in line
        return line

    return send


@pytest.mark.parametrize("scheme", ["smtp+starttls", "smtps"])
def test_mail_is_sent_encrypted_and_logged_in(secure, try_mail, scheme):
    server = secure(scheme)
    assert "Sent a test message to bo@example.org" in try_mail(f"{scheme}://{LOGIN}@{server.host}", code=0)
    assert [mail["From"] for mail in server.take()] == ["pubwatch <ada@example.org>"]
    assert "refused the login" in try_mail(f"{scheme}://{LOGIN}s@{server.host}")


@pytest.mark.parametrize("scheme", ["smtp+starttls", "smtps"])
@pytest.mark.parametrize("flaw", [{"issuer": trustme.CA()}, {"name": "other.test"}])
def test_a_certificate_is_verified(secure, try_mail, scheme, flaw):
    assert "cannot be trusted" in try_mail(f"{scheme}://{LOGIN}@{secure(scheme, **flaw).host}")


def test_a_wrong_scheme_or_port_is_explained(secure, start_smtp, try_mail):
    plain, strict = start_smtp(), secure("smtp+starttls")
    assert "does not offer STARTTLS" in try_mail(f"smtp+starttls://{LOGIN}@{plain.host}")
    assert "did not agree on encryption" in try_mail(f"smtps://{plain.host}")
    assert "does not offer a login" in try_mail(f"smtp://{LOGIN}@{strict.host}")
    assert "wants a login or encryption" in try_mail(f"smtp://{strict.host}")
    plain.stop()
    assert "refused the connection" in try_mail(f"smtp://{plain.host}")
    assert plain.mails == strict.mails == []


@pytest.mark.parametrize("url", ["imap://ada:s3cret@127.0.0.1", "smtp://ada:s3cret/x@127.0.0.1", "ada:s3cret"])
def test_a_bad_url_is_refused_without_being_shown(try_mail, url):
    assert "PUBWATCH_SMTP_URL must be" in try_mail(url)


def test_the_test_mail_says_what_is_missing(run, try_mail, smtp):
    assert "until PUBWATCH_SMTP_URL names" in try_mail("")
    run("user", "set", "--email", "")
    assert "user set me --email" in try_mail(f"smtp://{smtp.host}")
