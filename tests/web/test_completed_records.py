"""Completed records in the folder, exports, feeds and the API."""

import re
from dataclasses import replace
from datetime import date

import pytest

from pubwatch.service.accounts import tokens
from pubwatch.service.completion.batches import complete_batch
from pubwatch.service.folder import corrections, entries
from pubwatch.service.models import Token
from tests.index_servers import IndexServers, Work
from tests.lab import OLD, list_page

YEAR = date.today().year
ABSTRACT = "Drainage is fast if p &lt; 0.05 &amp; &lt;/p&gt; holds."
WORK = Work("10.5555/ai.1", OLD[0], ("Nils Berg", "Karin Moss"), YEAR, "Journal of Alpine Ice", abstract=ABSTRACT)


@pytest.fixture
def paper(user, follow, serve, check, settings):
    follow(serve({"/": list_page(OLD, YEAR)}))
    check()
    with IndexServers() as servers:
        servers.crossref.add(replace(WORK, is_retracted=True))
        complete_batch(replace(settings, indexes=("crossref",), crossref_url=servers.crossref.url))
    return entries.load(entries.select(user, query=WORK.doi))[0]


def test_a_papers_page_gives_each_fields_source_and_keeps_the_printed_text(client, paper):
    corrections.edit(paper.row, {"volume": "40"})
    page = client.get(f"/papers/{paper.id}")
    sources = dict(re.findall(r'<th scope="row">(.*?)</th>.*?<td class="muted">(.*?)</td>', page.text))
    assert [sources[label] for label in ("Title", "DOI", "Volume")] == ["The site", "Crossref", "You"]
    assert all(text in page.text for text in ("N. Berg and K. Moss", "p &lt; 0.05 &amp;", ">Retracted<"))


def test_the_folder_filters_by_not_in_crossref(client, paper):
    assert "show=not-in-crossref" in client.get("/").text
    page = client.get("/?show=not-in-crossref").text
    assert [title in page for title in OLD] == [False, True, True, True, True]


def test_the_api_and_feeds_have_the_completed_record(client_of, user, paper):
    _, secret = tokens.create(user, Token.Kind.API, "test")
    api = client_of(None)
    headers = {"authorization": f"Bearer {secret}"}
    missing = api.get("/api/v1/publications?show=not-in-crossref", headers=headers).json()["publications"]
    assert [each["not_in_crossref"] for each in missing] == [True] * 4
    record = api.get(f"/api/v1/publications/{paper.id}", headers=headers).json()
    assert (record["doi"], record["is_retracted"], record["not_in_crossref"]) == (WORK.doi, True, False)
    corrections.mark(paper.row, is_starred=True)
    tokens.create(user, Token.Kind.FEED)
    feed = api.get(f"/feeds/{tokens.feed_secret(user)}/folder.atom?show=starred").text
    assert all(text in feed for text in (WORK.doi, "Karin Moss", "Drainage is fast", "Retracted."))


def test_the_settings_say_how_to_turn_it_on(client):
    assert "PUBWATCH_INDEXES=" in client.get("/settings").text
