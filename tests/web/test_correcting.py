from dataclasses import fields

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from pubwatch.citations import Citation
from pubwatch.service.accounts import tokens
from pubwatch.service.corrections.validation import RULES
from pubwatch.service.folder import corrections
from pubwatch.service.researchers.people import update_people
from pubwatch.web import config
from pubwatch.web.api.corrections import Correction
from pubwatch.web.folder.forms import CitationForm
from tests.index_servers import IndexServers, Work
from tests.sheets import parse_rows, save_rows
from tests.stored import TIDES, add, site_of, titles
from tests.web.test_corrections import correct, entry_of, open_form

REFERENCE = "Moss, K. (2019). Firn compaction under a warming climate. Ice Letters, 3, 1-9."
VALUES = {
    **{"title": "Tides", "year": 2022, "month": 4, "venue": "Coasts", "publisher": "Harbour Press", "volume": "7"},
    **{"issue": "2", "pages": "5-9", "article_number": "e12", "edition": "2", "type": "chapter", "status": "to_appear"},
    **{"doi": "10.5555/t.1", "arxiv": "2101.00010", "url": "https://example.org/t", "abstract": "It is wet."},
    **{"pdf_url": "https://example.org/t.pdf", "is_retracted": True},
}
LISTS = {"authors": ["Mei Li"], "et_al": True, "editors": ["Ana Sousa"], "translators": ["Tom Rao"]}
LISTS |= {"links": [{"kind": "code", "url": "https://example.org/c"}]}


@pytest.fixture
def entry(user):
    add(site_of(user, name="Mei Li"), TIDES)
    update_people(user)
    return entry_of(user)


@pytest.fixture
def call(client_of, user):
    def send(method, path, body=None, who=user):
        headers = {"authorization": f"Bearer {tokens.create(who, 'api')[1]}"} if who else {}
        return getattr(client_of(None), method)(f"/api/v1{path}", body, "application/json", headers=headers)

    return send


def upload(client, exporter=None, **cells):
    [row] = parse_rows(b"".join((exporter or client).get("/export?format=csv")).decode())
    return client.post("/corrections", {"file": SimpleUploadedFile("<b>.csv", save_rows([row | cells]))}).url


def test_the_form_and_the_api_have_every_field_that_describes_a_paper():
    derived = {"omits_owner", "owner", "section", "text", "confidence", "source", "completed_from"}
    wanted = {field.name for field in fields(Citation)} - derived
    assert RULES.keys() == Correction.model_fields.keys() == {*CitationForm.base_fields, "et_al"} == wanted


def test_the_form_and_the_api_store_the_same(client, call, user, entry):
    typed = {"authors": "Mei Li et al.", "editors": "Ana Sousa", "translators": "Tom Rao"}
    by_form = correct(client, user, **VALUES, **typed, links="code https://example.org/c").row.edits
    assert call("delete", f"/publications/{entry.key}/citation").json()["title"] == TIDES.title
    answer = call("patch", f"/publications/{entry.id}/citation", VALUES | LISTS).json()
    assert {name: answer[name] for name in RULES} == VALUES | LISTS
    assert entry_of(user).row.edits == by_form
    assert call("patch", f"/publications/{entry.id}/citation", {"venue": None}).json()["venue"] is None
    assert entry_of(user).citation.year == 2022


@pytest.mark.parametrize(
    ("name", "value", "sentence"),
    [
        ("month", 13, "is not a month"),
        ("year", 99, "is not a year"),
        ("doi", "tides", "A DOI starts with"),
        ("url", "javascript:alert(1)", "must start with http"),
        ("volume", "7" * 200, "the limit is 100"),
    ],
)
def test_all_three_refuse_the_same(client, call, user, entry, name, value, sentence):
    url, shown = open_form(client, user)
    refusal = call("patch", f"/publications/{entry.id}/citation", {name: value})
    assert refusal.status_code == 400
    assert sentence in refusal.text
    assert sentence in client.post(url, shown | {name: value}).text
    assert sentence in client.get(upload(client, **{name: value})).text
    assert entry_of(user).row.edits == {}


def test_an_upload_is_previewed_then_applied_then_undone(client, user, entry):
    url = upload(client, title="<i>Tides</i>")
    page = client.get(url).text
    assert "This is a preview" in page
    assert "&lt;i&gt;Tides" in page
    assert "<b>.csv" not in page
    assert titles(user) == [TIDES.title]
    for _ in range(2):
        assert "Changed 1 paper" in client.post(f"{url}/apply", follow=True).text
    assert titles(user) == ["<i>Tides</i>"]
    assert "Applied" in client.get("/corrections").text
    assert "were undone" in client.post(f"{url}/undo", follow=True).text
    assert titles(user) == [TIDES.title]


def test_only_what_the_preview_showed_is_applied(client, user, entry):
    url = upload(client, year="2022")
    corrections.edit(entry.row, {"year": 2023})
    assert "Nothing was applied" in client.post(f"{url}/apply", follow=True).text
    assert entry_of(user).citation.year == 2023
    client.post(f"{url}/apply")
    assert entry_of(user).citation.year == 2022


def test_a_bad_upload_cannot_be_applied(client, user, entry):
    assert "has no header" in client.post("/corrections", {"file": SimpleUploadedFile("a.csv", b"a,b")}).text
    url = upload(client, year="soon", title="Tides")
    assert "1 bad row" in client.post(f"{url}/apply", follow=True).text
    assert titles(user) == [TIDES.title]


def test_a_paper_is_added_and_removed_in_the_app(client, user, entry):
    assert "neither a DOI" in client.post("/add-paper", {"reference": "?"}).text
    url = client.post("/add-paper", {"reference": REFERENCE, "researcher": user.researchers.get().id}).url
    page = client.get(url).text
    assert "You added this paper" in page
    assert "claimed by you" in page
    assert len(titles(user)) == 2
    client.post(f"{url}/remove")
    assert client.get(url).status_code == 404
    assert "Hide it" in client.post(f"/papers/{entry.id}/remove", follow=True).text
    assert titles(user) == [TIDES.title]


def test_a_doi_is_added_and_removed_by_the_api(call, user, entry):
    with IndexServers() as servers:
        config.configure(servers.settings("crossref"))
        servers.crossref.add(Work("10.5555/ice.7", "Firn compaction under a warming climate", ("Kim Moss",), 2019))
        new = {"reference": "10.5555/ice.7", "researcher": user.researchers.get().id}
        first, second = (call("post", "/added-publications", new) for _ in range(2))
        assert call("post", "/added-publications", {"reference": "10.5555/none"}).status_code == 422
    assert (first.status_code, second.status_code, first.json()["researchers"]) == (201, 200, ["Mei Li"])
    assert call("delete", f"/added-publications/{entry.id}").status_code == 422
    assert call("delete", f"/added-publications/{first.json()['id']}").status_code == 204
    assert titles(user) == [TIDES.title]


def test_outsiders_and_anonymous_visitors_reach_nothing(client, client_of, call, user, outsider, entry):
    url, stranger, anonymous = upload(client, year="2022"), client_of(outsider), client_of(None)
    assert "Your folder has no paper" in stranger.get(upload(stranger, client, year="2022")).text
    paper = client.post("/add-paper", {"reference": REFERENCE}).url
    for method, path in [("get", url), ("post", f"{url}/apply"), ("post", f"{url}/undo"), ("post", f"{paper}/remove")]:
        assert getattr(stranger, method)(path).status_code == 404
        assert "login" in getattr(anonymous, method)(path).url
    assert all("login" in anonymous.get(path).url for path in ("/corrections", "/add-paper"))
    theirs = {"reference": REFERENCE, "researcher": user.researchers.get().id}
    assert "valid choice" in stranger.post("/add-paper", theirs).text
    for request in [
        ("patch", f"/publications/{entry.id}/citation", {"year": 2022}),
        ("delete", f"/publications/{entry.id}/citation", None),
        ("post", "/added-publications", theirs),
        ("delete", f"/added-publications/{paper.rpartition('/')[2]}", None),
    ]:
        assert [call(*request, who=who).status_code for who in (outsider, None)] == [404, 401]
    assert len(titles(user)) == 2
    assert titles(outsider) == []
    assert not user.entries.exclude(edits={})
