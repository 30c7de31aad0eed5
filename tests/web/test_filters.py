"""The folder, its exports and feeds, and the API take the same filters."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import feedparser
import pytest
from selectolax.lexbor import LexborHTMLParser

from pubwatch.service.accounts import tokens
from pubwatch.service.folder import corrections, entries
from pubwatch.service.researchers import people
from tests.stored import add, paper, site_of

PAPERS = {
    "Dunes": {"type": "article", "status": "published"},
    "Tides": {"type": "conference"},
    "Kelp": {"type": "preprint", "status": "submitted"},
    "Reefs": {"type": "preprint", "venue": "arXiv"},
    "Fjords": {"type": "article", "status": "to_appear", "year": None},
    "Deltas": {"venue": None, "year": 2019, "doi": "10.5555/deltas"},
}
LONG_AGO = datetime(2020, 5, 1, 12, tzinfo=UTC)


@pytest.fixture
def folder(user):
    """Mei Li lists all papers but Deltas, which Karin Berg lists. They wrote Dunes together."""
    li, berg = site_of(user, name="Mei Li"), site_of(user, name="Karin Berg")
    for title, fields in PAPERS.items():
        authors = {"Dunes": ("Mei Li", "Karin Berg"), "Deltas": ("Karin Berg",)}.get(title, ("Mei Li",))
        add(berg if title == "Deltas" else li, replace(paper(title, 2021), authors=authors, **fields), "new")
    people.update_people(user)
    user.entries.update(changed_at=LONG_AGO)
    return {each.name: each.id for each in user.researchers.all()}


def api(client, user, query):
    return client.get(
        f"/api/v1/publications?{query}", headers={"authorization": f"Bearer {tokens.create(user, 'api')[1]}"}
    )


def everywhere(client, user, query):
    """Return the titles that pass, which must be the same in all four places."""
    page = LexborHTMLParser(client.get(f"/?{query}").text)
    shown = {node.text().removeprefix("Unread:") for node in page.css(".title")}
    lines = b"".join(client.get(f"/export?format=jsonl&{query}").streaming_content).splitlines()
    feed = feedparser.parse(client.get(f"/feeds/{tokens.create(user, 'feed')[1]}/folder.atom?{query}").text)
    assert {json.loads(line)["title"] for line in lines} == shown
    assert {each.title for each in feed.entries} == (shown or {"No new papers yet"})
    assert {each["title"] for each in api(client, user, query).json()["publications"]} == shown
    return " ".join(sorted(shown))


def test_each_filter_gives_the_same_papers_everywhere(client, user, folder):
    expected = {
        f"researcher={folder['Karin Berg']}": "Deltas Dunes",
        f"researcher={folder['Karin Berg']}&year=2021": "Dunes",
        "type=article": "Dunes Fjords",
        "type=none": "Deltas",
        "type=thesis": "",
        "status=published": "Deltas Dunes Tides",
        "status=none": "Deltas Reefs Tides",
        "status=submitted&type=preprint": "Kelp",
        "year=none": "Fjords",
        "changed_since=9999-12-31": "",
        "changed_since=0001-01-01T00:00%2B14:00&type=none": "Deltas",
        "changed_since=2020-05-01T12:00:00Z&type=none": "Deltas",
        "changed_since=2020-05-01T12:00:01Z": "",
    }
    assert {query: everywhere(client, user, query) for query in expected} == expected


def test_a_correction_is_a_change_and_a_star_is_not(client, user, folder):
    corrections.edit(entries.select(user, query="kelp").get(), {"year": 2022})
    corrections.mark(entries.select(user, query="reefs").get(), is_starred=True)
    assert everywhere(client, user, "changed_since=2021-01-01") == "Kelp"


def test_a_year_says_how_many_undated_papers_it_left_out(client, user, folder):
    link = LexborHTMLParser(client.get("/?year=2021&type=article&page=2").text).css_first("#undated a")
    assert (link.text(), link.attrs["href"]) == ("1 undated paper", "?year=none&type=article")
    queries = ("year=2021", "year=2021&type=preprint", "year=none", "")
    assert [api(client, user, query).json()["undated"] for query in queries] == [1, 0, 0, 0]
    assert ['id="undated"' in client.get(f"/?{query}").text for query in queries] == [True, False, False, False]


def test_the_form_keeps_what_was_chosen(client, folder):
    chosen = {"year": "none", "researcher": str(folder["Mei Li"]), "type": "article", "status": "to_appear"}
    page = LexborHTMLParser(client.get("/", chosen | {"changed_since": "2020-01-02"}).text)
    assert {node.parent.attrs["name"]: node.attrs["value"] for node in page.css("option[selected]")} == chosen
    assert page.css_first("details[open] [name=changed_since]").attrs["value"] == "2020-01-02"


def test_a_paper_names_its_researchers(client, user, folder):
    links = LexborHTMLParser(client.get("/?q=dunes").text).css(".paper .researcher")
    names = ["Karin Berg", "Mei Li"]
    assert [(link.text(), link.attrs["href"]) for link in links] == [
        (each, f"/researchers/{folder[each]}") for each in names
    ]
    [record] = api(client, user, "q=dunes").json()["publications"]
    [item] = json.loads(b"".join(client.get("/export?format=csl-json&q=dunes").streaming_content))
    credit = {"researchers": names, "changed_at": "2020-05-01T12:00:00+00:00"}
    assert item["custom"] == {name: record[name] for name in credit} == credit


def test_a_researcher_is_their_followers_alone(client_of, outsider, folder):
    query, client = f"researcher={folder['Mei Li']}", client_of(outsider)
    pages = (f"/?{query}", f"/export?format=csv&{query}")
    feed = f"/feeds/{tokens.create(outsider, 'feed')[1]}/folder.atom?{query}"
    assert [client.get(url).status_code for url in (*pages, feed)] == [404] * 3
    assert api(client, outsider, query).status_code == 404
    assert [client_of(None).get(url).status_code for url in pages] == [302] * 2


def test_a_value_that_is_no_filter_is_refused(client, user):
    for query in ("type=poem", "status=lost", "year=soon", "year=0", "researcher=li", "changed_since=1/2/2025"):
        assert (client.get(f"/?{query}").status_code, api(client, user, query).status_code) == (400, 400)
