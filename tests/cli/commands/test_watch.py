import json

import pytest

from pubwatch.cli import main
from tests.lab import NEW, OLD, TITLES, home_page, lab


@pytest.fixture
def run(migrated, capsys, monkeypatch):
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "1")

    def command(*words, code=0):
        assert main(words) == code
        return capsys.readouterr()

    return command


def records(printed):
    return [json.loads(line) for line in printed.out.splitlines()]


def test_a_site_is_added_read_and_its_new_paper_shown(run, serve):
    site = serve(lab())
    assert "pubwatch check" in run("add", site.url(), "--name", "Nils Berg").err
    assert site.requests == []
    first = run("check")
    assert first.out == ""
    assert "found 5 publications on 1 list" in first.err
    site.pages |= lab(TITLES)
    assert "No site is due" in run("check").err
    second = run("check", "--all")
    assert [title for title in TITLES if title in second.out] == [NEW]
    assert "Nils Berg" in second.out
    assert "1 new paper." in second.err
    assert records(run("papers", "--format", "jsonl"))[0]["title"] == NEW


def test_an_event_names_the_site_as_it_was_typed(run, serve):
    site = serve(lab())
    run("add", site.host)
    run("check")
    site.pages |= lab([*OLD[1:], NEW])
    events = records(run("check", "--all", "--format", "jsonl"))
    assert {(event["event"], event["site"], event["title"]) for event in events} == {
        ("new", site.host, NEW),
        ("removed", site.host, OLD[0]),
    }


def test_a_paper_that_two_sites_add_is_shown_once(run, serve):
    sites = [serve(lab()), serve(lab())]
    run("add", *(site.url() for site in sites))
    run("check")
    for site in sites:
        site.pages |= lab(TITLES)
    assert run("check", "--all").out.count(NEW) == 1


def test_each_site_says_how_it_stands(run, serve, dead_url):
    good, bare = serve(lab()), serve({"/": home_page()})
    run("add", good.url(), bare.url(), dead_url)
    assert run("sites").out.count("not checked yet") == 3
    told = run("check").err
    assert "found no publication list" in told
    assert "1 site failing" in told
    states = [(site["state"], site["publications"]) for site in records(run("sites", "--format", "jsonl"))]
    assert states == [("ok", 5), ("no list found", 0), ("failing", 0)]
    assert OLD[0] in run("papers", "--site", good.host).out
    assert run("papers", "--site", bare.host).out == ""


def test_a_private_address_is_not_watched_unless_allowed(run, serve, monkeypatch):
    monkeypatch.delenv("PUBWATCH_ALLOW_PRIVATE")
    site = serve(lab())
    run("add", site.url())
    assert "PUBWATCH_ALLOW_PRIVATE" in run("check").err
    assert site.requests == []


def test_a_bad_address_is_refused_and_the_others_are_added(run):
    assert "not a web address" in run("add", "no such thing", "example.org/lab", code=1).err
    assert "Already watching" in run("add", "http://example.org/lab").err
    assert len(records(run("sites", "--format", "jsonl"))) == 1


def test_a_site_is_removed_however_its_address_is_spelled(run):
    run("add", "https://www.example.org/lab/")
    assert "You do not watch example.org/other" in run("remove", "example.org/other", "example.org/lab", code=1).err
    for command in ("sites", "check", "papers"):
        assert "pubwatch add" in run(command).err


def test_text_stays_text(run):
    name = "'); DROP TABLE service_site; -- [red]"
    run("add", "example.org", "--name", f"{name}\x1b\udcff")
    assert name in run("sites").out


def test_a_damaged_database_gets_one_sentence(run, tmp_path):
    run("sites")
    (tmp_path / "home/pubwatch.sqlite3").write_text("damaged " * 1000)
    (sentence,) = run("check", code=1).err.splitlines()
    assert "pubwatch.sqlite3 cannot be used" in sentence
