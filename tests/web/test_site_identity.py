"""One site under all spellings of its address, and counts, exports and banners that agree with the folder."""

import csv
import io
import json

import pytest

from pubwatch.cli import main
from pubwatch.service.accounts import tokens
from pubwatch.service.models import Site
from pubwatch.service.sites import subscriptions
from tests.lab import NEW, OLD, TITLES, home_page, lab, list_page
from tests.web.test_sites import texts, titles_of
from tests.web.waiting import finish_crawls

READINGS = ["Tram lines and house prices in the valley", "Census errors in border towns", "Who owns the foreshore"]


@pytest.mark.parametrize(
    "spellings",
    [
        ["a.example/~berg", "a.example/~berg/", "https://www.a.example/%7Eberg/"],
        ["a.example", "a.example/index.html", "<http://a.example/?utm_source=x>"],
        ["a.example/" + "".join(chr(0x4E00 + 7 * n) for n in range(700))] * 2,
    ],
)
def test_every_spelling_is_one_site_which_keeps_its_name(client, user, spellings):
    for url, name, tag in zip(spellings, ("Berg", "Other", ""), ("econ", "Econ", "ECON"), strict=False):
        client.post("/sites/add", {"url": url, "name": name, "tags": tag})
    client.post("/sites/import", {"text": f"{spellings[-1]} Third"})
    assert [(each.researcher, each.tags) for each in user.subscriptions.all()] == [("Berg", ["econ"])]
    subscriptions.unfollow(user, spellings[-1])
    assert (user.subscriptions.count(), Site.objects.count()) == (0, 1)


@pytest.mark.parametrize("worked_once", [False, True])
def test_a_failing_site_takes_a_spelling_that_works(client, user, serve, check, worked_once):
    site = serve({"/lab": list_page(OLD) if worked_once else 404})
    client.post("/sites/add", {"url": site.url("/lab")})
    check()
    site.pages = {"/lab/": list_page(OLD)}
    check()
    client.post("/sites/add", {"url": site.url("/lab/")})
    check()
    assert list(Site.objects.values_list("url", "trouble")) == [(site.url("/lab/"), "")]
    client.post("/sites/add", {"url": site.url("/lab/index.html")})
    assert (Site.objects.get().target.url, titles_of(user)) == (site.url("/lab/"), sorted(OLD))


def test_a_mark_holds_under_another_spelling_and_in_every_count(client, user, serve, follow, check, settings, capsys):
    site = serve(lab() | {"/": home_page("/papers.html", "/more.html"), "/more.html": list_page(READINGS[:2])})
    mine = follow(site)
    check()
    client.post(f"/sites/{mine.id}/mark", {"url": site.url("/more.html"), "is_list": "0"}, follow=True)
    site.pages = lab(TITLES) | {"/": home_page("/papers.html", "/more"), "/more": list_page(READINGS)}
    client.post(f"/sites/{mine.id}/check")
    finish_crawls(settings)
    assert titles_of(user) == sorted(TITLES)
    assert texts(client.get(f"/sites/{mine.id}"), ".notice") == ["Found 1 new paper."]
    [row] = csv.DictReader(io.StringIO(client.get("/sites/export.csv").text))
    bearer = {"authorization": f"Bearer {tokens.create(user, 'api', 'laptop')[1]}"}
    capsys.readouterr()
    assert main(["sites", "--format", "jsonl"]) == 0
    for record in (
        row,
        client.get(f"/api/v1/sites/{mine.id}", headers=bearer).json(),
        json.loads(capsys.readouterr().out),
    ):
        assert (int(record["lists"]), int(record["publications"])) == (1, 6)


@pytest.mark.parametrize("format", ["csv", "opml"])
def test_an_export_reads_back_the_same(client, client_of, user, outsider, serve, follow, check, format):
    mine = follow(site := serve(lab() | {"/old.html": list_page([NEW])}), tags=["Earth, Ocean and Space"])
    check()
    client.post(f"/sites/{mine.id}/mark", {"url": site.url("/papers.html"), "is_list": "0"})
    client.post(f"/sites/{mine.id}/mark", {"url": "old.html", "is_list": "1"})
    check()
    client.post(f"/sites/{mine.id}/pause", {"paused": "1"})
    theirs, exported = client_of(outsider), client.get(f"/sites/export.{format}").text
    theirs.post("/sites/import", {"text": exported})
    assert theirs.get(f"/sites/export.{format}").text == exported
    assert [each.tags for each in outsider.subscriptions.filter(part_of=None)] == [["Earth, Ocean and Space"]]
    assert titles_of(outsider) == titles_of(user) == [NEW]


def test_an_import_that_is_sent_twice_has_one_report_which_only_its_user_can_open(client, client_of, outsider):
    form = {"text": "name,url,tags\nBerg,a.example,ice\nLi,a.example/,sea\nBerg,www.a.example,snow"}
    report = client.post("/sites/import", form).url
    assert client.post("/sites/import", form).url == report
    assert texts(client.get(report), ".imported .name, .imported .badge") == [
        *("Li", "Not taken", "Berg", "Added", "Berg", "Repeated")
    ]
    assert texts(client.get("/sites"), ".tag") == ["ice", "snow"]
    assert report in client.get("/sites/import").text
    assert client_of(outsider).get(report).status_code == 404


def test_removing_twice_is_removing_once(client, serve, follow):
    address = f"/sites/{follow(serve()).id}/remove"
    assert client.post(address).url == client.post(address).url == "/sites"


def test_checking_a_failing_site_by_hand_keeps_its_retry(client, serve, follow, check, settings):
    mine = follow(serve({"/": 500}))
    check()
    before = Site.objects.get()
    for _ in range(3):
        client.post(f"/sites/{mine.id}/check")
        finish_crawls(settings)
    after = Site.objects.get()
    assert (after.due_at, after.failures, after.checked_at > before.checked_at) == (before.due_at, 1, True)


def test_a_banner_goes_once_a_later_check_or_a_mark_outdates_it(client, serve, follow, check, settings):
    page = f"/sites/{follow(site := serve({'/': 500})).id}"
    client.post(f"{page}/check")
    finish_crawls(settings)
    site.pages = lab() | {"/": home_page("/papers.html", "/more.html"), "/more.html": list_page(READINGS)}
    check()
    assert texts(client.get(page), ".notice") == []
    client.post(f"{page}/check")
    finish_crawls(settings)
    assert texts(client.get(page), ".notice") == ["No new papers."]
    client.post(f"{page}/mark", {"url": site.url("/more.html"), "is_list": "0"})
    assert "No new papers." not in texts(client.get(page), ".notice")


def test_a_local_file_is_found_by_its_path_and_offered_to_nobody_else(
    client, client_of, user, outsider, tmp_path, capsys
):
    file = tmp_path / "papers.bib"
    file.write_text(f"@article{{a, author={{N. Berg}}, title={{{NEW}}}, journal={{Alpine Ice}}, year=2024}}")
    assert main(["add", str(file)]) == main(["check"]) == 0
    capsys.readouterr()
    assert main(["papers", "--site", str(file), "--format", "jsonl"]) == 0
    assert json.loads(capsys.readouterr().out)["title"] == NEW
    page = client.get(f"/sites/{user.subscriptions.get().id}")
    assert (texts(page, ".facts span")[0][:11], texts(page, "a[href=''], #missed")) == ("Local file ", [])
    client_of(outsider).post("/sites/add", {"url": file.as_uri()})
    client_of(outsider).post("/sites/import", {"text": client.get("/sites/export.opml").text})
    assert not outsider.subscriptions.exists()


def test_the_command_line_accepts_a_loss(user, serve, follow, check):
    site = serve(lab() | {"/": home_page("/papers.html", "/more.html"), "/more.html": list_page(READINGS[:2])})
    follow(site)
    check()
    assert main(["add", site.url(), "--accept-loss"]) == 1
    site.pages["/papers.html"] = 404
    check()
    assert user.subscriptions.get().trouble
    assert main(["add", site.url(), "--accept-loss"]) == 0
    assert not user.subscriptions.get().trouble
