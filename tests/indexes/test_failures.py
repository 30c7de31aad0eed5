"""How each client keeps to its index's limits, and what it does when the index fails."""

import asyncio
from dataclasses import replace

import pytest

from pubwatch import Citation
from pubwatch.indexes import Indexes, Lookup
from pubwatch.settings import INDEX_URLS, INDEXES, Settings
from tests.conftest import Reply
from tests.index_servers import IndexServers, Work

WORK = Work("10.5555/om.7", "Learning estuary currents from buoys", ("Ana Sousa",), 2024, arxiv="2403.01234")
PAPER = Citation(title=WORK.title, authors=("A. Sousa",), doi=WORK.doi, arxiv=WORK.arxiv, text=WORK.title)
UNNUMBERED = replace(PAPER, doi=None, arxiv=None)
ENTITIES = '<!DOCTYPE feed [<!ENTITY a "b">]><feed xmlns="http://www.w3.org/2005/Atom">&a;</feed>'


@pytest.fixture
def servers():
    with IndexServers() as started:
        yield started


@pytest.fixture
def pauses(monkeypatch):
    """The waits that were asked for, which are skipped."""
    asked, sleep = [], asyncio.sleep

    async def skip(seconds):
        asked.append(seconds)
        await sleep(0)

    monkeypatch.setattr("pubwatch.fetch.hosts.asyncio.sleep", skip)
    monkeypatch.setattr("pubwatch.fetch.hosts.time", clock := type("Clock", (), {"monotonic": lambda: sum(asked)}))
    monkeypatch.setattr("pubwatch.fetch.connection.time", clock)
    monkeypatch.setattr("pubwatch.indexes.client.time", clock)
    return asked


@pytest.mark.parametrize("paper", [PAPER, UNNUMBERED])
def test_an_unknown_paper_is_no_failure(servers, paper):
    indexes = Indexes(servers.settings())
    assert (indexes.look_up(paper), indexes.errors) == (Lookup(), {})
    assert servers.requests


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize(
    "fault",
    [429, 500, 504, 403, "silence", *(Reply(200, body) for body in ("<p>Hello", "[]", "{}", "[" * 9999, ENTITIES))],
    ids=lambda fault: str(fault)[:40],
)
def test_a_failed_index_is_not_asked_again(servers, monkeypatch, index, fault):
    if fault == "silence":
        monkeypatch.setattr("pubwatch.fetch.connection.PAGE_SECONDS", 0.05)
    (server := getattr(servers, index)).fault = fault
    indexes = Indexes(servers.settings(index))
    assert indexes.look_up(PAPER) == Lookup(failed=(index,))
    server.fault = None
    server.add(WORK)
    assert indexes.look_up(PAPER) == Lookup(failed=(index,))
    assert len(server.requests) <= 3
    assert "could not be asked" in indexes.errors[index]


@pytest.mark.parametrize("index", INDEXES)
def test_a_passing_error_is_retried_after_growing_pauses(servers, pauses, index):
    (server := getattr(servers, index)).add(WORK)
    server.faults = [429, 502]
    lookup = Indexes(replace(servers.settings(index), delay=1)).look_up(PAPER)
    assert [record.index for record in lookup.records] == [index]
    assert pauses[:2] == pytest.approx([3 if index == "arxiv" else 2, 8])


@pytest.mark.parametrize(
    "headers", [{"Retry-After": "7200"}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "7200"}]
)
def test_a_spent_budget_is_not_waited_for(servers, pauses, headers):
    servers.openalex.fault = Reply(429, headers=headers)
    indexes = Indexes(servers.settings("openalex"))
    assert indexes.look_up(PAPER).failed == ("openalex",)
    assert (indexes.retry_after, len(servers.requests), pauses) == ({"openalex": 7200}, 1, [])


@pytest.mark.parametrize(
    ("headers", "pace"), [({}, 1), ({"x-rate-limit-limit": "4", "x-rate-limit-interval": "2s"}, 0.5)]
)
def test_the_headers_set_the_pace(servers, pauses, headers, pace):
    servers.crossref.headers = headers
    indexes = Indexes(replace(servers.settings("crossref"), delay=1))
    for year in (2021, 2022, 2022, 2023):
        indexes.look_up(replace(UNNUMBERED, year=year))
    assert pauses == [pace, pace]


def test_a_redirect_is_followed_only_within_the_index(servers):
    servers.crossref.add(WORK)
    servers.crossref.faults = [Reply(301, headers={"Location": f"/works/{WORK.doi}"})]
    assert Indexes(servers.settings("crossref")).look_up(PAPER).records
    servers.crossref.fault = Reply(301, headers={"Location": servers.openalex.url})
    assert Indexes(servers.settings("crossref")).look_up(PAPER).failed == ("crossref",)
    assert not servers.openalex.requests


def test_a_default_address_gets_no_pass_from_the_guard(servers, monkeypatch):
    monkeypatch.setitem(INDEX_URLS, "crossref", servers.crossref.url)
    monkeypatch.setattr("pubwatch.indexes.client.BACKOFF_SECONDS", ())
    indexes = Indexes(Settings(indexes=("crossref",), crossref_url=servers.crossref.url))
    assert indexes.look_up(PAPER).failed == ("crossref",)
    assert ("private address" in indexes.errors["crossref"], servers.requests) == (True, [])
