"""Completion as `check` runs it: after the digests, and with updates only for those who want them."""

from datetime import date

import pytest

from tests.index_servers import IndexServers, Work
from tests.lab import NEW, OLD, list_page

YEAR = date.today().year
WORK = Work("10.5555/ai.6", NEW, ("Nils Berg", "Karin Moss"), YEAR, "Journal of Alpine Ice")


@pytest.fixture
def servers(own_environment, monkeypatch):
    with IndexServers() as started:
        started.install(monkeypatch, "crossref")
        yield started


@pytest.mark.parametrize("is_wanted", [True, False])
def test_an_alert_comes_before_the_look_up_and_the_update_once(
    servers, smtp, watch, run, records, days_pass, tmp_path, is_wanted
):
    site = watch(pages={"/": list_page(OLD, YEAR)})
    run("user", "set", "ada", "--published" if is_wanted else "--no-published")
    site.pages["/"] = list_page([*OLD, NEW], YEAR)
    requests_at_mail = []
    smtp.on_mail = lambda: requests_at_mail.append(len(servers.requests))
    assert "Looked up 1 paper: 0 found." in run("check", "--all").err
    assert (smtp.subjects(), requests_at_mail) == ([f"New paper: {NEW}"], [len(OLD)])
    assert len(records("papers", "--not-in-crossref")) == len(OLD) + 1
    servers.crossref.add(WORK)
    days_pass(3)
    assert [(each["detail"], each["doi"]) for each in records("check")] == [("published", WORK.doi)]
    assert smtp.subjects() == [f"Now published: {NEW}"] * is_wanted
    run("backup", backup := str(tmp_path / "backup.zip"))
    run("restore", backup, "--replace")
    sent = len(servers.requests)
    assert (records("check", "--all"), smtp.subjects(), len(servers.requests)) == ([], [], sent)
    assert [each["doi"] for each in records("papers") if not each["not_in_crossref"]] == [WORK.doi]
