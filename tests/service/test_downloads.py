import gzip
import socket
import threading
from dataclasses import replace
from pathlib import Path

import pytest

from pubwatch.cli.display.downloads import download_full_texts
from pubwatch.errors import InputError
from pubwatch.fetch import connection, http
from pubwatch.service.checks import retry_after
from pubwatch.service.db.leases import active_names, leased
from pubwatch.service.downloads import fetching
from pubwatch.service.downloads.files import file_name
from pubwatch.service.downloads.links import find_links
from pubwatch.service.downloads.saving import save_full_texts
from pubwatch.service.models import Site
from tests.stored import list_entries

PDF = b"%PDF-1.4\n1 0 obj\n<<>>\nendobj\n" + b"% tide\n" * 30_000 + b"startxref\n9\n%%EOF\n"
PATH = "/files/2021.pdf"


@pytest.fixture
def site(watch, check, list_page):
    site = watch({"/": list_page} | {f"/files/{year}.pdf": PDF for year in range(2019, 2024)})
    check()
    site.requests.clear()
    return site


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "full texts"


@pytest.fixture
def paper(site, user):
    """The paper of 2021, with some fields changed on its site."""

    def load(**fields):
        [entry] = [each for each in list_entries(user) if each.citation.year == 2021]
        entry.versions[0].row.data.update(fields)
        return replace(entry, citation=replace(entry.citation, **fields))

    return load


@pytest.fixture
def save(folder, settings):
    return lambda *entries: list(save_full_texts(entries, folder, settings))


@pytest.fixture
def invented_hosts(monkeypatch):
    """Only lab.example.org is found, at a public address. A connection to anything off loopback fails the test."""
    look_up, connect = socket.getaddrinfo, socket.socket.connect

    def resolve(host, *rest, **options):
        assert host in ("lab.example.org", "127.0.0.1")
        return look_up("93.184.216.34" if host == "lab.example.org" else host, *rest, **options)

    def connect_locally(self, address):
        assert address[0] == "127.0.0.1"
        return connect(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", connect_locally)


def raw(body, headers=b"", then=lambda: None):
    def answer(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: application/pdf\r\n" + headers + b"\r\n" + body)
        then()

    return answer


def test_files_are_saved_under_their_keys_and_only_the_missing_are_fetched_again(site, user, folder, settings, capsys):
    entries, site.pages[PATH] = list_entries(user), 404
    first = download_full_texts(entries, folder, settings)
    [failed] = [each for each in entries if each.key not in first.files]
    out, err = capsys.readouterr()
    assert first.has_failures
    assert not out
    assert f'{failed.key} ("{failed.citation.title}") failed: {site.url(PATH)} was not found' in err

    site.pages[PATH] = site.reply(200, gzip.compress(PDF + b"\0" * 3000), {"Content-Encoding": "gzip"})
    site.requests.clear()
    second = download_full_texts(entries, folder, settings)
    assert not second.has_failures
    assert site.paths == [PATH]
    assert second.files == {each.key: folder / f"{each.key}.pdf" for each in entries}
    assert set(folder.iterdir()) == set(second.files.values())
    assert all(path.read_bytes().rstrip(b"\0") == PDF for path in folder.iterdir())
    assert "4 already there" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (raw(b"<!doctype html><h1>Log in</h1>%PDF- %%EOF"), "a web page, not a PDF"),
        (raw(b"%!PS-Adobe-3.0\n%%EOF"), "a PostScript file"),
        (raw(b""), "an empty file"),
        (raw(PDF[:-100]), "cut short"),
        (raw(PDF + b"2 0 obj\n<<"), "cut short"),
        (raw(PDF, b"Content-Length: %d\r\n" % (len(PDF) + 1)), "cut short"),
        (raw(PDF, b"Content-Length: 2000000\r\n"), "larger than 1 MB"),
        (raw(gzip.compress(PDF * 10), b"Content-Encoding: gzip\r\n"), "larger than 1 MB"),
        (403, "HTTP 403"),
    ],
)
def test_anything_but_a_whole_pdf_leaves_no_file(site, paper, save, folder, monkeypatch, reply, reason):
    monkeypatch.setattr(fetching, "MAX_FILE_BYTES", 1_000_000)
    site.pages[PATH] = reply
    [result] = save(paper())
    assert result.state == "failed"
    assert reason in result.reason
    assert not list(folder.iterdir())


def test_a_stalled_or_endless_download_is_given_up(site, paper, save, monkeypatch):
    monkeypatch.setattr(connection, "PAGE_SECONDS", 1000)
    with monkeypatch.context() as patch:
        patch.setattr(fetching, "MAX_FILE_SECONDS", -1)
        assert "took more than" in save(paper())[0].reason
    monkeypatch.setattr(http, "STALL_SECONDS", 0.05)
    site.pages[PATH] = raw(PDF[:100_000], then=(done := threading.Event()).wait)
    assert "in time" in save(paper())[0].reason
    done.set()


def test_robots_txt_is_obeyed(site, paper, save):
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /files/"
    assert "robots.txt" in save(paper())[0].reason
    assert site.paths == []


def test_a_long_retry_after_ends_the_paper_and_is_remembered(site, paper, save, serve):
    site.pages[PATH] = site.reply(429, headers={"Retry-After": "3600"})
    other = serve({"/a.pdf": PDF})
    for _ in range(2):
        assert "is busy" in save(paper(url=other.url("/a.pdf")))[0].reason
    assert (site.paths, other.paths) == ([PATH], [])
    assert retry_after.ends_at(site.host)


def test_the_next_link_is_tried_after_a_dead_one(site, paper, save, serve):
    site.pages[PATH] = 404
    other = serve({"/pdf/7": site.redirect("/7"), "/7": PDF})
    assert [result.state for result in save(paper(url=other.url("/pdf/7")))] == ["saved"]


def test_links_are_in_order_and_a_corrected_one_replaces_the_site_s(site, paper, settings):
    entry = paper(arxiv="2101.00010", url="https://example.org/a.pdf")
    rest = ["https://arxiv.org/pdf/2101.00010", "https://example.org/a.pdf"]
    assert [link.url for link in find_links(entry, settings)] == [site.url(PATH), *rest]
    entry.row.edits = {"pdf_url": None}
    entry = replace(entry, citation=replace(entry.citation, pdf_url=None))
    assert [link.url for link in find_links(entry, settings)] == rest


def test_hosts_are_visited_at_once(site, paper, save, serve):
    both = threading.Barrier(2, timeout=30)

    def answer(handler):
        both.wait()
        raw(PDF)(handler)

    entries = [replace(paper(pdf_url=serve({PATH: answer}).url(PATH)), key=key) for key in ("li", "Li")]
    assert [result.state for result in save(*entries)] == ["saved", "saved"]


def test_a_host_that_a_check_is_visiting_is_left_alone(site, paper, save, settings, monkeypatch):
    monkeypatch.setattr(fetching, "LEASE_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(fetching, "LEASE_POLL_SECONDS", 0.01)
    with leased([Site.objects.get().lease], settings.home):
        assert "Another pubwatch process" in save(paper())[0].reason
    assert site.requests == []
    assert save(paper())[0].state == "saved"
    assert not active_names(settings.home)


def test_nothing_off_loopback_is_requested_for_a_local_site(site, paper, save, invented_hosts):
    [result] = save(paper(pdf_url="http://files.invalid/a.pdf", arxiv="2101.00010"))
    assert result.state == "no link"
    assert result.reason.count("only a local site gives it") == 2
    site.pages[PATH] = site.redirect("http://files.invalid/a.pdf")
    assert "off this machine" in save(paper())[0].reason


def test_a_public_site_s_link_reaches_no_private_address_even_if_allowed(site, paper, save, invented_hosts):
    Site.objects.update(url="http://lab.example.org/")
    assert "a public site's link may not reach" in save(paper())[0].reason
    assert site.requests == []


def test_a_file_link_is_not_read_and_no_link_is_no_failure(paper, folder, settings, tmp_path, capsys):
    (own := tmp_path / "own.pdf").write_bytes(PDF)
    for link, reason in ((own.as_uri(), "not a public web address"), (None, "no link to a PDF")):
        downloads = download_full_texts([paper(pdf_url=link)], folder, settings)
        assert (downloads.files, downloads.has_failures) == ({}, False)
        assert reason in capsys.readouterr().err


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_a_user_s_file_is_never_overwritten(site, paper, save, folder, monkeypatch, has_hard_links):
    def refuse(*_):
        raise PermissionError

    if not has_hard_links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    path = folder / f"{paper().key}.pdf"
    site.pages[PATH] = lambda handler: (path.write_text("my notes"), raw(PDF)(handler))
    assert "meanwhile" in save(paper())[0].reason
    assert "move it away" in save(paper())[0].reason
    assert [each.read_text() for each in folder.iterdir()] == ["my notes"]
    path.unlink()
    site.pages[PATH] = PDF
    assert save(paper())[0].state == "saved"


def test_stopping_leaves_only_whole_files_and_no_lease(site, paper, folder, settings, serve):
    started, done = threading.Event(), threading.Event()
    slow = serve({PATH: raw(PDF[:100_000], then=lambda: (started.set(), done.wait()))})
    site.pages[PATH] = lambda handler: (started.wait(30), raw(PDF)(handler))
    results = save_full_texts([paper(), replace(paper(pdf_url=slow.url(PATH)), key="slow")], folder, settings)
    saved = next(results)
    with pytest.raises(InputError, match="Another pubwatch process"):
        next(save_full_texts([], folder, settings))
    results.close()
    done.set()
    assert list(folder.iterdir()) == [saved.path]
    assert not active_names(settings.home)


def test_only_the_partial_files_of_a_killed_run_are_removed(user, save, folder):
    folder.mkdir()
    for name in (f".pubwatch-{'a' * 32}.part", "mine.part"):
        (folder / name).write_bytes(PDF[:100])
    save()
    assert [path.name for path in folder.iterdir()] == ["mine.part"]


def test_a_folder_that_cannot_be_used_is_an_error(user, save, folder):
    folder.write_text("")
    with pytest.raises(InputError, match="is not a folder"):
        save()


def test_names_stay_in_the_folder_and_differ_by_more_than_case():
    assert [file_name(key) for key in ("li-a", "Li-a", "../é")] == ["li-a.pdf", "%4Ci-a.pdf", "%2E%2E%2F%C3%A9.pdf"]
