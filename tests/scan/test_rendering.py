"""Lists that scripts draw, in real Chromium."""

import json
import shutil
from dataclasses import replace

import pytest

import pubwatch
from pubwatch.errors import FetchError, InputError
from pubwatch.fetch.browser import chromium, relay
from pubwatch.scan import Site
from pubwatch.service.accounts import users
from pubwatch.service.checks import rounds
from pubwatch.service.db import database
from pubwatch.service.sites import subscriptions
from pubwatch.settings import EVERY_NETWORK, Settings
from tests.stored import count_listed

needs_chromium = pytest.mark.skipif(
    not (shutil.which("chromium") or shutil.which("chromium-browser")), reason="Chromium is not installed"
)
SHELL = '<title>Mei Li: Publications</title><h1>Publications</h1><img src="me.png"><ul id="pubs"></ul>'
DRAW = """for (const file of ['old.json', 'new.json']) fetch(file).then(reply => reply.json()).then(papers => {
    for (const title of papers) document.querySelector('#pubs').insertAdjacentHTML('beforeend',
        `<li>M. Li and K. Berg. ${title}. <i>Marine Geology</i>, 12(3):45-67, ${new Date().getFullYear()}.</li>`)
})"""
NEW = "Dune growth under rising seas in Nørre Vorupør"


def data(site, value):
    return site.reply(200, json.dumps(value), {"Content-Type": "application/json"})


@pytest.fixture
def drawn(lab, titles):
    lab.pages["/papers.html"] = f'{SHELL}<script src="draw.js"></script>'
    lab.pages["/teaching.html"] += '<script src="clock.js"></script>'
    lab.pages["/draw.js"] = lab.reply(200, DRAW, {"Content-Type": "text/javascript"})
    lab.pages["/old.json"], lab.pages["/new.json"] = data(lab, titles[:4]), data(lab, titles[4:])
    return lab


@pytest.fixture
def settings(own_environment):
    settings = replace(Settings.from_environment(), allow_private=EVERY_NETWORK)
    with database.open_database(settings):
        yield settings


def check(settings):
    outcomes = list(rounds.check(rounds.due_sites(everything=True), settings))
    return [(each.kind, each.citation.title if each.citation else each.detail) for o in outcomes for each in o.events]


@needs_chromium
def test_a_scan_reads_a_list_built_from_json_and_renders_no_other_page(drawn, titles):
    assert "filled in by JavaScript" in pubwatch.scan_site(drawn.url()).notice
    scan = pubwatch.scan_site(drawn.url(), render=True)
    assert sorted(citation.title for citation in scan.citations) == sorted(titles)
    assert [page.url for page in scan.pages if page.rendering.is_rendered] == [drawn.url("/papers.html")]
    assert not {"/me.png", "/clock.js", "/favicon.ico"} & set(drawn.paths)
    assert all(request.headers["User-Agent"].startswith("pubwatch/") for request in drawn.requests)


@needs_chromium
def test_checks_report_only_the_new_paper_and_keep_the_list_when_its_data_fails(drawn, titles, settings):
    user = users.get_operator()
    subscriptions.follow(user, drawn.url(), Site(drawn.url()))
    assert check(settings) == []
    subscriptions.set_render(user.subscriptions.get(), True, settings)
    assert check(settings) == []
    assert count_listed(user.subscriptions.get().site) == 5
    drawn.pages["/new.json"] = 500
    [(kind, sentence)] = check(settings)
    assert (kind, "new.json could not be served" in sentence) == ("failing", True)
    drawn.pages["/new.json"] = data(drawn, [*titles[4:], NEW])
    assert check(settings) == [("recovered", ""), ("new", NEW)]


@needs_chromium
def test_a_script_reaches_nothing_that_the_guard_or_robots_txt_forbids(drawn, serve, titles):
    other = serve()
    connections = []
    other.server.verify_request = lambda *request: connections.append(request)
    drawn.pages["/robots.txt"] = drawn.reply(200, "User-agent: *\nDisallow: /closed")
    drawn.pages["/moved"] = drawn.redirect(other.url())
    attempts = [
        *(f"fetch('{url}').catch(() => 0)" for url in (other.url(), "/moved", "/closed.json")),
        f"new WebSocket('ws://{other.host}/')",
        f"new EventSource('{other.url()}')",
        f"navigator.sendBeacon('{other.url()}')",
        f"open('{other.url()}')",
        f"new Worker(URL.createObjectURL(new Blob([`fetch('{other.url()}')`])))",
        f"new RTCPeerConnection({{iceServers: [{{urls: 'turn:{other.host}?transport=tcp', username: 'a', "
        "credential: 'b'}], iceCandidatePoolSize: 1})",
        f"setTimeout(() => location = '{other.url()}', 700)",
    ]
    drawn.pages["/papers.html"] += "".join(
        [f'<link rel="{rel}" href="{other.url()}">' for rel in ("preconnect", "prefetch")]
        + [f'<iframe src="{other.url()}"></iframe><script src="{other.url()}"></script>']
        + [f"<script>{attempt}</script>" for attempt in attempts]
    )
    assert len(pubwatch.extract(drawn.url("/papers.html"), render=True)) == len(titles)
    assert connections == []
    assert "/moved" in drawn.paths
    assert "/closed.json" not in drawn.paths


@needs_chromium
@pytest.mark.parametrize(
    ("script", "limit", "sentence"),
    [
        ("for (;;);", (chromium, "SCRIPT_SECONDS", 2), "runs for more than 2 seconds"),
        ("for (let n = 0; n < 9; n++) fetch('/' + n)", (relay, "MAX_REQUESTS", 5), "more than 5 requests"),
        ("fetch('/large')", (relay, "MAX_BYTES", 1_000_000), "loads more than 1 MB"),
        ("self.kept = new Uint8Array(5e8).fill(1)", (chromium, "MAX_MEMORY", 450_000_000), "more than 450 MB"),
    ],
)
def test_a_page_past_a_limit_is_refused(serve, monkeypatch, script, limit, sentence):
    monkeypatch.setattr(*limit)
    site = serve({"/": f"{SHELL}<script>{script}</script>", "/large": " " * 1_100_000})
    with pytest.raises(FetchError, match=sentence):
        pubwatch.extract(site.url(), render=True)


def test_without_a_browser_that_site_fails_and_the_round_goes_on(drawn, serve, list_page, settings, monkeypatch):
    monkeypatch.setenv("PATH", "")
    plain, user = serve({"/": list_page}), users.get_operator()
    subscriptions.follow(user, drawn.url(), Site(drawn.url(), render=True))
    subscriptions.follow(user, plain.url(), Site(plain.url()))
    [(kind, sentence)] = check(settings)
    assert (kind, "needs Chromium" in sentence) == ("failing", True)
    assert [count_listed(each.site) for each in subscriptions.list_all(user)] == [0, 5]


def test_a_file_is_not_rendered(tmp_path):
    with pytest.raises(InputError, match="only pages at a URL"):
        pubwatch.extract(tmp_path / "papers.html", render=True)
