"""Papers that release cc9f451 doubled, merged wrongly or misattributed are put right, with no alert and no loss.

`format1/write_misgrouped.py` tells how the data came about.
"""

import json

import pytest

from pubwatch.cli import main
from tests.upgrade.test_format1 import FIXTURES, feed, get, proxy, records  # noqa: F401

REPORTED = json.loads((FIXTURES / "misgrouped.json").read_text("utf-8"))


@pytest.fixture
def restored(proxy, monkeypatch):  # noqa: F811
    from django.db import connection

    proxy.pages = dict(REPORTED["pages"])
    monkeypatch.setenv("PUBWATCH_BASE_URL", "https://papers.example")
    assert main(["restore", str(FIXTURES / "misgrouped.zip")]) == main(["check", "--deploy"]) == 0
    yield
    connection.close()


def api(user, path):
    return get(f"/api/v1/{path}", headers={"authorization": f"Bearer {REPORTED[user]['api_token']}"}).json()


def titled(user, words):
    return [paper for paper in api(user, "publications?limit=200")["publications"] if words in paper["title"]]


def assert_put_right():
    [jams] = titled("ada", "ice jams")
    assert (jams["starred"], jams["venue"]) == (True, "Water Tools Quarterly")
    assert sorted(paper["year"] for paper in titled("ada", "Counting pebbles")) == [2023, 2025]
    assert sorted(paper["authors"][0] for paper in titled("ada", "Machine learning")) == ["M. Okoro", "Z. Harlow"]
    assert len(titled("ada", "transport in steep")) == len(titled("bo", "transport in steep")) == 2
    assert (len(titled("ada", "Tram lines")), len(titled("ada", "Who owns"))) == (0, 1)  # a starred reading stays
    [review] = titled("bo", "Machine learning")
    assert (review["authors"][0], review["starred"], review["year"]) == ("Z. Harlow", True, 2026)


def assert_ids_kept():
    for paper in REPORTED["bo"]["papers"]:
        assert {name: api("bo", f"publications/{paper['id']}")[name] for name in ("id", "key", "starred")} == {
            name: paper[name] for name in ("id", "key", "starred")
        }
    for paper in REPORTED["ada"]["papers"]:
        by_id, by_key = (api("ada", f"publications/{paper[name]}") for name in ("id", "key"))
        assert by_id == by_key
        assert by_id["title"][-20:] == paper["title"][-20:]
    assert feed(REPORTED["bo"]["feed"]["path"]) == REPORTED["bo"]["feed"]
    entries, earlier = feed(REPORTED["ada"]["feed"]["path"])["entries"], REPORTED["ada"]["feed"]["entries"]
    assert set(entries) < set(earlier)
    assert len(entries) == len(earlier) - 1  # the duplicate


def test_the_papers_are_regrouped_and_a_check_finds_no_news(restored, records):  # noqa: F811
    for _ in range(2):
        assert_put_right()
        assert_ids_kept()
        assert records("check", "--all") == []
