"""A site that release cc9f451 stored under several spellings becomes one, with no alert and no loss.

`format1/write_doubled.py` tells how the data came about.
"""

import json

import pytest

from pubwatch.cli import main
from pubwatch.service.models import News, Site
from tests.upgrade.test_format1 import FIXTURES, feed, get, proxy, records  # noqa: F401

REPORTED = json.loads((FIXTURES / "doubled.json").read_text("utf-8"))


@pytest.fixture
def restored(proxy, monkeypatch):  # noqa: F811
    from django.db import connection

    proxy.pages = dict(REPORTED["pages"])
    monkeypatch.setenv("PUBWATCH_BASE_URL", "https://papers.example")
    assert main(["restore", str(FIXTURES / "doubled.zip")]) == main(["check", "--deploy"]) == 0
    yield
    connection.close()


def api(path):
    return get(f"/api/v1/{path}", headers={"authorization": f"Bearer {REPORTED['api_token']}"}).json()


def test_the_spellings_become_one_site_with_every_tag_mark_and_id(restored, records):  # noqa: F811
    news = News.objects.count()
    for _ in range(2):
        [site] = api("sites")["sites"]
        assert (site["researcher"], site["state"], site["lists"], site["publications"]) == ("Mara Okoro", "ok", 1, 4)
        assert sorted(map(str.casefold, site["tags"])) == ["first", "gravel", "rivers"]
        papers = [[each["id"], each["key"], each["starred"]] for each in api("publications")["publications"]]
        assert sorted(papers) == sorted(REPORTED["papers"])
        assert records("check", "--all") == []
    assert (Site.objects.count(), News.objects.count()) == (1, news)
    assert [(each["tags"], each["publications"]) for each in records("sites", "--user", "bo")] == [(["first"], 7)]
    for reported in REPORTED["feeds"].values():
        assert feed(reported["path"])["entries"] == reported["entries"]
