"""The pages and the API of researchers. test_access.py asks them as an outsider and as nobody."""

import json
import re

import pytest

from pubwatch.service.accounts import tokens
from pubwatch.service.folder import entries
from pubwatch.service.researchers import queries
from tests.lab import TITLES
from tests.researchers import site_of

DRAINAGE, SLIDING, DEBRIS, STORAGE, FIRN, CALVING = TITLES


@pytest.fixture
def nils(user, serve, follow, check):
    papers = {DRAINAGE: "Ana Lima and Nils Berg", SLIDING: "A. Lima and N. Berg", DEBRIS: "A. Lima and N. Berg"}
    follow(serve(site_of("Ana Lima", papers)), tags=["ice"])
    follow(serve(site_of("Nils Berg", dict.fromkeys((STORAGE, FIRN, CALVING), "N. Berg and K. Moss"))))
    check()
    return queries.find_researcher(user, "Nils Berg")


def paper(user, title):
    return next(each for each in entries.iter_entries(user.entries.all()) if each.citation.title == title)


def test_the_list_is_searched_and_filtered(client, nils):
    def listed(query):
        return re.findall(r"<bdi>(.*?)</bdi>", client.get(f"/researchers?{query}").text)

    assert [listed(each) for each in ("", "q=BERG", "tag=Ice", "waiting=1")] == [
        ["Ana Lima", "Nils Berg"],
        ["Nils Berg"],
        ["Ana Lima"],
        ["Nils Berg"],
    ]


def test_a_researchers_page_has_their_sites_papers_and_coauthors(client, nils):
    page = client.get(f"/researchers/{nils.id}").text
    about, waiting, papers = re.split(r"Are these theirs|<h2>Papers", page)
    assert [{title for title in TITLES if title in part} for part in (waiting, papers)] == [
        {SLIDING, DEBRIS},
        {DRAINAGE, STORAGE, FIRN, CALVING},
    ]
    assert re.search(r"Writes with.*Ana Lima.*\(1\)", about)
    assert f'href="/sites/{nils.subscriptions.get().id}"' in about


def test_papers_are_claimed_and_rejected(client, user, nils):
    url = f"/researchers/{nils.id}/decide"
    client.post(url, {"paper": [paper(user, SLIDING).id], "answer": "claim"})
    page = client.post(url, {"paper": [paper(user, DEBRIS).key], "answer": "reject"}, follow=True)
    assert [paper(user, each).researchers for each in (SLIDING, DEBRIS)] == [("Ana Lima", "Nils Berg"), ("Ana Lima",)]
    assert "Are these theirs" not in page.text
    assert DEBRIS in page.text.partition("not theirs")[2]
    client.post(url, {"variant": "N. Berg"})
    assert paper(user, DEBRIS).researchers == ("Ana Lima",)
    client.post(f"/papers/{paper(user, DEBRIS).id}/credit", {"researcher": "nils berg", "answer": "forget"})
    assert paper(user, DEBRIS).researchers == ("Ana Lima", "Nils Berg")


def test_an_outsider_cannot_credit_my_paper_to_their_researcher(client_of, user, outsider, nils):
    theirs = outsider.researchers.create(name="Kim Moss")
    data = {"paper": [paper(user, FIRN).id], "answer": "claim"}
    assert client_of(outsider).post(f"/researchers/{theirs.id}/decide", data).status_code == 404
    page = client_of(user).post(
        f"/papers/{data['paper'][0]}/credit", {"researcher": f"#{theirs.id}", "answer": "claim"}, follow=True
    )
    assert "No researcher is named" in page.text
    assert not theirs.credits.exists()


def test_a_bad_edit_says_why_and_changes_nothing(client, nils):
    page = client.post(f"/researchers/{nils.id}/edit", {"name": "N. <b>Berg</b>", "orcid": "0000-0002-1825-0098"})
    assert "check digit" in page.text
    assert "<b>Berg" not in page.text
    nils.refresh_from_db()
    assert (nils.name, nils.orcid) == ("Nils Berg", "")


def test_a_site_added_in_the_app_gives_a_researcher_at_once(client, user, nils, serve):
    client.post("/sites/add", {"url": serve({"/": "<p>Soon</p>"}).url(), "name": "Kim Moss"})
    kim = queries.find_researcher(user, "Kim Moss")
    assert client.get(f"/researchers/{kim.id}").text.count('name="paper"') == 3


def test_the_api_lists_and_settles(client_of, user, nils):
    api, headers = client_of(None), {"authorization": f"Bearer {tokens.create(user, 'api')[1]}"}
    listed = api.get("/api/v1/researchers", headers=headers).json()["researchers"]
    assert [(each["name"], each["papers"], each["waiting"]) for each in listed] == [
        ("Ana Lima", 3, 0),
        ("Nils Berg", 4, 2),
    ]
    body = json.dumps({"claim": [paper(user, SLIDING).key], "orcid": "https://orcid.org/0000-0002-1825-0097"})
    found = api.patch(f"/api/v1/researchers/{nils.id}", body, "application/json", headers=headers).json()
    assert (found["papers"], found["orcid"]) == (5, "0000-0002-1825-0097")
    assert [(each["title"], each["author"]) for each in found["waiting_papers"]] == [(DEBRIS, "N. Berg")]
