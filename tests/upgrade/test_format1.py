"""What release cc9f451 stored opens whole, from its database file and from its backup.

`format1/reported.json` is what that release said of the data, and `format1/write.py` tells how the data came about.
"""

import json
import os
import shutil
import socket
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pubwatch.cli import main
from tests.service.delivery.conftest import MailServer

FIXTURES = Path(__file__).parent / "format1"
REPORTED = json.loads((FIXTURES / "reported.json").read_text("utf-8"))
ACCOUNTS, DIGEST = REPORTED["accounts"], REPORTED["digest"]
ATOM = "{http://www.w3.org/2005/Atom}"
#: A check may read a citation better than the release did, but it changes none of these.
PERMANENT = ("id", "key", "site_id", "first_seen", "announced_at", "listed", "read", "starred", "hidden")
EDITED = {
    "ada": {"Mapping overwash": ("title", "year"), "Quota Auctions": ("authors", "doi")},
    "bo": {"Groundwater seepage": ("venue",)},
}


@pytest.fixture
def proxy(own_environment, serve, monkeypatch):
    """Serve the stored URLs through a proxy on loopback. Their names do not resolve, and no DNS server is asked."""
    resolve = socket.getaddrinfo

    def getaddrinfo(host, *args, **options):
        if host not in ("127.0.0.1", "localhost", os.environ.get("PGHOST")):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return resolve(host, *args, **options)

    server, root = serve(), FIXTURES / "pages"
    for file in filter(Path.is_file, root.rglob("*")):
        url, text = f"http://{file.relative_to(root).as_posix()}".removesuffix("index.html"), file.read_text("utf-8")
        server.pages[url] = (
            server.reply(200, text, {"Content-Type": "text/x-bibtex"}) if file.suffix == ".bib" else text
        )
    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setenv("http_proxy", server.url())
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "1")
    monkeypatch.setenv("PUBWATCH_WORKERS", "1")  # another process would have the real resolver
    return server


@pytest.fixture
def smtp(own_environment, monkeypatch):
    server = MailServer()
    monkeypatch.setenv("PUBWATCH_SMTP_URL", f"smtp://{server.host}")
    yield server
    server.stop()


@pytest.fixture
def records(capsys):
    def run(*words):
        capsys.readouterr()
        assert main([*words, "--format", "jsonl"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.fixture(params=[pytest.param("database", marks=pytest.mark.sqlite_only), "backup"])
def upgraded(request, proxy, smtp, monkeypatch, tmp_path):
    from django.db import connection

    monkeypatch.setenv("PUBWATCH_BASE_URL", "https://papers.example")
    monkeypatch.setenv("PUBWATCH_TIME_ZONE", "UTC")
    if request.param == "database":
        (tmp_path / "home").mkdir()
        shutil.copy(FIXTURES / "pubwatch.sqlite3", tmp_path / "home")
    else:
        assert main(["restore", str(FIXTURES / "backup.zip")]) == 0
    # This sets up the web app in this process. Unlike `serve`, it checks no site and sends no mail.
    assert main(["check", "--deploy"]) == 0
    yield
    connection.close()


def browser():
    from django.test import Client

    return Client(headers={"host": "papers.example"})


def get(path, client=None, **options):
    response = (client or browser()).get(path, secure=True, **options)
    assert response.status_code == 200, path
    return response


def api(user, path):
    return get(f"/api/v1/{path}", headers={"authorization": f"Bearer {ACCOUNTS[user]['api_token']}"}).json()


def papers(user, show="all"):
    return api(user, f"publications?limit=200&show={show}")["publications"]


def feed(path):
    root = ElementTree.fromstring(get(path).content)
    entries = [entry.findtext(f"{ATOM}id") for entry in root.iter(f"{ATOM}entry")]
    return {"path": path, "id": root.findtext(f"{ATOM}id"), "entries": entries}


def as_reported(found, reported):
    """`found` without the fields that have been added since the release."""
    if isinstance(found, dict) and isinstance(reported, dict):
        return {name: as_reported(value, reported[name]) for name, value in found.items() if name in reported}
    if isinstance(found, list) and isinstance(reported, list) and len(found) == len(reported):
        return list(map(as_reported, found, reported))
    return found


def assert_kept(found, reported):
    assert as_reported(found, reported) == reported


def without_counts(sites):
    """The release counted a site's papers without regard to the user's marks."""
    return [{name: value for name, value in site.items() if name != "publications"} for site in sites]


def assert_marks_and_edits_kept(user):
    reported = ACCOUNTS[user]["papers"] + ACCOUNTS[user]["hidden"]
    found = {paper["id"]: paper for paper in papers(user) + papers(user, "hidden")}
    assert found.keys() == {paper["id"] for paper in reported}
    for paper in reported:
        edited = [name for start, names in EDITED[user].items() if paper["title"].startswith(start) for name in names]
        assert_kept(found[paper["id"]], {name: paper[name] for name in (*PERMANENT, *edited)})


def text_of(mail):
    return mail.get_body(("plain",)).get_content().replace("\r\n", "\n")


def test_everything_is_found(upgraded, records):
    from pubwatch.service.models import Member, Publication

    assert_kept(records("user", "list"), REPORTED["users"])
    assert {str(each.id): each.key for each in Publication.objects.all()} == REPORTED["keys"]
    assert list(Member.objects.order_by("id").values("department", "name", "url", "status")) == REPORTED["members"]

    clients = {}
    for user, account in ACCOUNTS.items():
        assert_kept(records("sites", "--user", user), without_counts(account["sites"]))
        assert {paper["id"]: paper["key"] for paper in records("papers", "--user", user)} == account["exported_keys"]
        assert_kept(api(user, "sites")["sites"], without_counts(account["api_sites"]))
        for site in api(user, "sites")["sites"]:
            assert site["publications"] == api(user, f"publications?site={site['id']}")["count"]
        assert_kept(papers(user), account["papers"])
        assert_kept(papers(user, "hidden"), account["hidden"])
        assert_kept(api(user, "events"), account["events"])
        assert [feed(each["path"]) for each in account["feeds"]] == account["feeds"]
        starred = [paper for paper in account["papers"] if paper["starred"]]
        assert_kept(papers(user, "starred"), starred)
        assert_kept(papers(user, "unread"), [paper for paper in account["papers"] if not paper["read"]])

        client = clients[user] = browser()
        client.post("/login", {"username": user, "password": account["password"]}, secure=True)
        folder = get("/", client).text
        for paper in starred:
            assert paper["id"] in folder
            assert paper["title"] in get(f"/papers/{paper['id']}", client).text
            assert paper["key"] in get(f"/papers/{paper['id']}.bib", client).text
        for site in account["api_sites"]:
            assert site["url"] in get(f"/sites/{site['id']}", client).text

    for member in REPORTED["members"]:
        assert member["name"] in get(f"/discover/{member['department']}?show={member['status']}", clients["ada"]).text

    for account in ACCOUNTS.values():
        browser().post(f"/unsubscribe/{account['unsubscribe_secret']}", secure=True)
    assert [user["digest"] for user in records("user", "list")] == ["never", "never"]


def test_checks_send_the_waiting_digest_once_and_then_only_news(upgraded, records, proxy, smtp):
    assert records("check", "--all") == []
    [mail] = smtp.take()
    assert (mail["To"], mail["Subject"].strip()) == (DIGEST["to"], DIGEST["subject"])
    assert text_of(mail).strip() == DIGEST["text"].strip()
    assert DIGEST["token"] in mail["Message-ID"]
    assert ACCOUNTS["ada"]["unsubscribe_secret"] in mail["List-Unsubscribe"]

    # With a comment added, no validator or hash matches, so today's code reads every page.
    proxy.pages = {url: f"{page}<!-- -->" if isinstance(page, str) else page for url, page in proxy.pages.items()}
    assert records("check", "--all") == []
    assert smtp.take() == []
    for user, account in ACCOUNTS.items():
        assert_marks_and_edits_kept(user)
        assert api(user, f"events?after={account['events']['cursor']}")["events"] == []
        assert [feed(each["path"]) for each in account["feeds"]] == account["feeds"]
        assert [site["state"] for site in records("sites", "--user", user)] == [s["state"] for s in account["sites"]]

    url, title = "http://earth.example/halvorsen/publications.html", "Beaver dams and the timing of spring runoff"
    item = f"<li>T. Halvorsen and J. Müller. {title}. <i>Northern Water Research</i>, 33(2):120-141, 2025.</li>"
    proxy.pages[url] = proxy.pages[url].replace("<ul>", f"<ul>{item}")
    [event] = records("check", "--all")
    assert (event["event"], event["title"]) == ("new", title)
    assert event["id"] not in REPORTED["keys"]
    [mail] = smtp.take()
    assert mail["To"] == "ada@example.org"
    assert title in text_of(mail)
    assert not [paper["title"] for paper in ACCOUNTS["ada"]["papers"] if paper["title"] in text_of(mail)]
    [polled] = api("ada", f"events?after={ACCOUNTS['ada']['events']['cursor']}")["events"]
    assert polled["publication"]["id"] == event["id"]
    folder_feed = ACCOUNTS["ada"]["feeds"][0]
    assert feed(folder_feed["path"])["entries"] == [f"urn:uuid:{event['id']}", *folder_feed["entries"]]

    # Ada marked this page as no list, and Bo did not.
    url, title = "http://sousa.example/reports.html", "Repairs to the southern groynes"
    item = f"<li>R. Sousa and N. Takeda. {title}. Technical Report 25-01, Example University, 2025.</li>"
    proxy.pages[url] = proxy.pages[url].replace("<ul>", f"<ul>{item}")
    records("check", "--all")
    assert [user for user in ACCOUNTS if title in [paper["title"] for paper in papers(user)]] == ["bo"]
    assert smtp.take() == []
