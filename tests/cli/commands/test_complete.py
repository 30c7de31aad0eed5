"""`--complete` on `parse`, `extract` and `scan`."""

import pytest

from tests.index_servers import IndexServers, Work

TITLE = "A simple model of salt marsh retreat"
WORK = Work("10.5555/mg.3", TITLE, ("Ana Sousa", "Kai Berg", "Mei Li"), 2022, "Marine Geology", is_retracted=True)


@pytest.fixture
def servers(monkeypatch):
    with IndexServers() as started:
        started.install(monkeypatch, "")
        started.crossref.add(WORK)
        yield started


@pytest.fixture(params=["parse", "extract", "scan"])
def command(request, list_file, lab):
    sources = {"parse": f"A. Sousa, K. Berg and M. Li. {TITLE}. 2022.", "extract": list_file, "scan": lab.url()}
    return request.param, sources[request.param]


def test_only_the_flag_sends_papers_to_the_indexes(run, servers, command, monkeypatch):
    monkeypatch.setenv("PUBWATCH_INDEXES", "crossref")
    assert (run(*command).code, servers.requests) == (0, [])
    monkeypatch.delenv("PUBWATCH_INDEXES")
    outcome = run(*command, "--complete", "--format", "jsonl")
    assert [(each["title"], each["doi"]) for each in outcome.records if each["doi"]] == [(TITLE, WORK.doi)]
    assert "Completed 1 of" in outcome.err
    assert servers.openalex.requests == [f"/works/doi:{WORK.doi}"]


def test_the_table_shows_a_retraction_and_the_doi(run, servers, command):
    table = run(*command, "--complete").out
    assert all(part in table for part in ("RETRACTED", f"doi:{WORK.doi}", "from crossref"))


def test_a_failed_index_is_reported_once_and_changes_nothing(run, servers, command):
    servers.crossref.fault = 503
    outcome = run(*command, "--complete", "--format", "jsonl")
    assert (outcome.code, outcome.out) == (0, run(*command, "--format", "jsonl").out)
    assert outcome.err.count("Crossref could not be asked") == 1
