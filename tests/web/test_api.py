import threading
import time
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from selectolax.lexbor import LexborHTMLParser

from pubwatch.service.accounts import tokens, users
from pubwatch.service.checks import queue
from pubwatch.service.db.leases import leased
from pubwatch.service.folder import corrections, entries
from pubwatch.service.sites import subscriptions
from pubwatch.web import config
from tests import cvs
from tests.stored import list_entries

NEW = "<li>M. Li and K. Berg. {}. <i>Marine Geology</i>, 14(1):1-9, 2026.</li>"
DUNES, KELP = "How dunes recover after winter storms", "Kelp forests damp long ocean waves"
REFERENCE = "M. Li and A. Sousa. Tidal mixing in narrow estuaries. Marine Geology 12(3):45-67, 2023."


@pytest.fixture
def api_of(client_of):
    def make(user):
        client, (_, secret) = client_of(None, enforce_csrf_checks=True), tokens.create(user, "api")

        def call(method, path, body=None, *, status=200, kind="application/json", **query):
            headers = {"authorization": f"Bearer {secret}"}
            url = f"/api/v1{path}?{urlencode(query)}"
            sent = {} if body is None else {"data": body, "content_type": kind}
            response = getattr(client, method)(url, headers=headers, **sent)
            assert response.status_code == status, response.content
            return response.json() if response.content else None

        return call

    return make


@pytest.fixture
def api(api_of, user):
    return api_of(user)


def publish(lab, *titles):
    lab.pages["/papers.html"] = lab.pages["/papers.html"].replace("<ul>", "<ul>" + "".join(map(NEW.format, titles)))


def titles_in(answer):
    return [each["title"] for each in answer.get("publications", answer.get("citations"))]


def told(answer):
    return [(each["event"], each["publication"] and each["publication"]["title"]) for each in answer["events"]]


def test_only_a_live_api_token_is_let_in(client, user):
    (token, secret), (_, feed_secret) = tokens.create(user, "api"), tokens.create(user, "feed")
    assert client.get("/api/v1/sites", headers={"authorization": f"Bearer {secret}"}).status_code == 200
    tokens.revoke(token)
    for headers in ({}, {"authorization": f"Bearer {secret}"}, {"authorization": f"Bearer {feed_secret}"}):
        response = client.get("/api/v1/sites", headers=headers)
        assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
        assert "Authorization: Bearer" in response.json()["error"]


def test_a_site_is_added_checked_changed_and_removed(api, lab, settings):
    site = api("post", "/sites", {"url": lab.url(), "researcher": "Mei Li", "tags": ["sea"]}, status=201)
    path = f"/sites/{site['id']}"
    assert (site["state"], site["checking"], lab.paths) == ("not checked yet", False, [])
    assert api("post", "/sites", {"url": lab.url(), "tags": ["sand"]})["tags"] == ["sand", "sea"]
    assert api("post", f"{path}/check", status=202)["checking"]
    with queue.run_in_background(settings):
        while (site := api("get", path))["checking"]:
            time.sleep(0.05)
    assert (site["state"], site["lists"], site["publications"]) == ("ok", 1, 5)
    site = api("patch", path, {"paused": True, "tags": ["Coast"]})
    assert (site["researcher"], site["tags"], site["paused"]) == ("Mei Li", ["Coast"], True)
    assert api("get", "/sites", tag="coast") == {"count": 1, "sites": [site]}
    assert api("get", "/sites", tag="sea") == {"count": 0, "sites": []}
    api("delete", path, status=204)
    assert api("get", "/sites")["count"] == api("get", "/publications")["count"] == 0


def test_publications_have_the_fields_of_the_command_line(api, user, lab, follow, check):
    follow(lab)
    check()
    expected = {entry.json["id"]: entry.json for entry in list_entries(user)}
    for paper in api("get", "/publications")["publications"]:
        printed = expected.pop(paper["id"])
        assert {
            name: tuple(paper[name]) if isinstance(paper[name], list) else paper[name] for name in printed
        } == printed
    assert not expected


def test_publications_are_filtered_paged_and_marked(api, lab, follow, check, titles):
    site = follow(lab, tags=["sea"])
    check()
    publish(lab, DUNES)
    check()
    pages = [api("get", "/publications", limit=4, offset=offset) for offset in (0, 4, 8)]
    assert [page["count"] for page in pages] == [6, 6, 6]
    assert [title for page in pages for title in titles_in(page)] == [DUNES, *titles]
    assert titles_in(api("get", "/publications", q="SALT marsh", site=site.id, tag="sea")) == [titles[1]]
    assert titles_in(api("get", "/publications", year=2020)) == [titles[3]]
    assert titles_in(api("get", "/publications", tag="land")) == []
    [paper] = api("get", "/publications", show="unread")["publications"]
    path = f"/publications/{paper['id']}"
    assert api("patch", path, {}) == paper
    assert api("patch", path, {"read": True, "starred": True}) == paper | {"read": True, "starred": True}
    assert titles_in(api("get", "/publications", show="starred")) == [DUNES]
    assert api("patch", path, {"hidden": True}) == api("get", path)
    assert titles_in(api("get", "/publications")) == titles


def test_polling_neither_misses_nor_repeats_an_event(api, lab, follow, check):
    follow(lab)
    check()
    assert api("get", "/events") == {"events": [], "cursor": 0, "more": False}
    publish(lab, DUNES, KELP)
    check()
    first = api("get", "/events", limit=1)
    lab.pages["/"] = lab.pages["/papers.html"] = 500
    check()
    rest = api("get", "/events", after=first["cursor"])
    assert told(first) + told(rest) == [("new", DUNES), ("new", KELP), ("failing", None)]
    assert (first["more"], rest["more"]) == (True, False)
    assert api("get", "/events", after=rest["cursor"]) == {"events": [], "cursor": rest["cursor"], "more": False}


def test_events_begin_with_following_and_show_only_ones_own_corrections(api_of, user, outsider, lab, follow, check):
    site = follow(lab)
    check()
    publish(lab, DUNES)
    check()
    follow(lab, outsider)
    publish(lab, KELP)
    check()
    corrections.edit(entries.select(user, query="kelp").get(), {"title": "Kelp and waves"})
    assert told(api_of(user)("get", "/events")) == [("new", DUNES), ("new", "Kelp and waves")]
    corrections.mark(entries.select(user, query="dunes").get(), is_hidden=True)
    assert told(api_of(user)("get", "/events")) == [("new", "Kelp and waves")]
    corrections.exclude_page(site, lab.url("/papers.html"))
    assert told(api_of(user)("get", "/events")) == []
    assert told(api_of(outsider)("get", "/events")) == [("new", KELP)]


def test_citations_come_from_a_url_from_html_and_from_references(api, user, lab, list_page, titles):
    assert titles_in(api("post", "/extract/url", {"url": lab.url("/papers.html")})) == titles
    answer = api("post", "/extract/html", list_page.encode("utf-16"), kind="text/html", base_url="https://li.example/")
    assert (titles_in(answer), answer["citations"][0]["pdf_url"]) == (titles, "https://li.example/files/2023.pdf")
    assert titles_in(api("post", "/parse", {"references": [REFERENCE, ""]})) == [
        "Tidal mixing in narrow estuaries",
        None,
    ]
    assert not subscriptions.list_all(user)


def test_a_private_host_is_refused_unless_the_operator_allows_it(api, lab, settings):
    config.configure(replace(settings, allow_private=()))
    assert "is a private address" in api("post", "/extract/url", {"url": lab.url()}, status=422)["error"]
    assert lab.requests == []


def test_a_url_is_never_read_as_a_file(api):
    assert "is not a web address" in api("post", "/extract/url", {"url": __file__}, status=422)["error"]


def test_a_host_that_is_being_checked_is_left_alone(api, lab, follow, settings):
    with leased([follow(lab).site.lease], settings.home):
        assert "A check is visiting" in api("post", "/extract/url", {"url": lab.url()}, status=429)["error"]
    assert lab.requests == []


def test_a_user_has_one_extraction_at_a_time_and_the_server_two(api_of, user, outsider, serve):
    arrived, done = threading.Semaphore(0), threading.Event()

    def stall(handler):
        arrived.release()
        done.wait(20)
        handler.send_error(404)

    def start(api):
        url = serve({"/": stall}).url()
        threads.append(
            threading.Thread(target=api, args=("post", "/extract/url", {"url": url}), kwargs={"status": 422})
        )
        threads[-1].start()
        assert arrived.acquire(timeout=20)

    threads, third, parse = [], api_of(users.add("cy", users.Preferences())), ("post", "/parse", {"references": []})
    try:
        start(api_of(user))
        assert "running already" in api_of(user)(*parse, status=429)["error"]
        third(*parse)
        start(api_of(outsider))
        assert "busy" in third(*parse, status=429)["error"]
    finally:
        done.set()
        for thread in threads:
            thread.join()
    api_of(user)(*parse)


def test_citations_come_from_a_cv_by_upload_and_by_url(api, serve):
    assert titles_in(api("post", "/extract/html", cvs.pdf_cv(), kind="application/pdf")) == cvs.TITLES
    assert (
        titles_in(api("post", "/extract/url", {"url": serve({"/cv.pdf": cvs.pdf_cv()}).url("/cv.pdf")})) == cvs.TITLES
    )


def test_what_is_too_large_is_refused(api, serve):
    page = "<p>" + "sand " * 400_000
    assert api("post", "/extract/html", page, kind="text/html", status=413) == {
        "error": "The body is larger than 2 MB."
    }
    assert "larger than 2 MB" in api("post", "/extract/url", {"url": serve({"/": page}).url()}, status=422)["error"]
    wordy = page[:400_000]
    assert "characters of text" in api("post", "/extract/html", wordy, kind="text/html", status=422)["error"]
    assert "characters of text" in api("post", "/extract/url", {"url": serve({"/": wordy}).url()}, status=422)["error"]
    assert "together" in api("post", "/parse", {"references": ["x" * 1000] * 301}, status=422)["error"]
    assert "at most 500" in api("post", "/parse", {"references": ["x"] * 501}, status=400)["error"]


def test_every_refusal_is_one_sentence_that_names_its_cause(api):
    for method, path, body, query, status, words in [
        ("post", "/sites", "{", {}, 400, "not JSON"),
        ("post", "/sites", '{"url": "\\ud800"}', {}, 400, "not JSON"),
        ("post", "/sites", "[]", {}, 400, "must be a JSON object"),
        ("post", "/sites", {}, {}, 400, "url is missing"),
        ("post", "/sites", {"url": "li.example", "tag": "x"}, {}, 400, "no field 'tag'"),
        ("post", "/sites", {"url": "li.example", "tags": [1]}, {}, 400, "tags.0"),
        ("post", "/sites", {"url": "javascript:alert(1)"}, {}, 422, "not a web address"),
        ("post", "/extract/html", {"html": "<p>"}, {}, 422, "the page itself"),
        ("get", "/publications", None, {"year": 10**30}, 400, "year"),
        ("get", "/publications", None, {"show": "some"}, 400, "'starred'"),
        ("get", "/publications/7", None, {}, 404, "nothing with that id"),
        ("get", f"/sites/{10**30}", None, {}, 404, "nothing with that id"),
        ("get", "/papers", None, {}, 404, "/api/docs"),
        ("put", "/sites", {}, {}, 405, "only GET, POST"),
    ]:
        [(name, sentence)] = api(method, path, body, status=status, **query).items()
        assert (name, sentence[-1]) == ("error", ".")
        assert words in sentence


def test_the_page_shows_every_operation_of_the_document_with_an_example(client_of):
    client = client_of(None)
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    page = LexborHTMLParser(client.get("/api/docs").text)
    for path, methods in paths.items():
        for operation in methods.values():
            example = page.css_first(f"#{operation['operationId']} pre").text()
            assert example.startswith("curl ")
            assert path.replace("{id}", "$ID") in example
    assert "/api/v1/events" in paths
    assert all(page.css_first(link.attrs["href"]) for link in page.css("a[href^='#']"))
