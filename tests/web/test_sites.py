"""Adding, finding, pausing, correcting and removing sites in the web app."""

import csv
import io
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from pubwatch import scan
from pubwatch.service.accounts import tokens
from pubwatch.service.folder import corrections, entries
from pubwatch.service.models import Page, Site
from pubwatch.service.sites import subscriptions, user_limits, watchlists
from pubwatch.web import config
from pubwatch.web.sites.chart import build_chart
from tests.lab import NEW, OLD, TITLES, home_page, lab, list_page
from tests.stored import list_entries
from tests.web.waiting import finish_crawls


def texts(response, selector):
    return [" ".join(node.text().split()) for node in LexborHTMLParser(response.text).css(selector)]


def titles_of(user):
    return sorted(entry.citation.title for entry in list_entries(user))


def diary(titles):
    """A page that only mentions papers."""
    chat = "<p>We walked up the valley in the rain, mended the hut's roof and counted the sheep on our way home.</p>"
    items = list_page(titles).partition("</h1>")[2].replace("li>", "p>").replace("<ol>", "").replace("</ol>", "")
    return f"<title>Field diary</title><h1>Field diary</h1>{chat * 30}{items}{chat * 30}"


def test_adding_a_site_shows_progress_and_then_its_lists_and_papers(client, serve, settings):
    site = serve(lab())
    page = client.post("/sites/add", {"url": site.host, "name": "Nils Berg", "tags": "ice, Oslo"}, follow=True)
    assert texts(page, "[data-poll] strong") == ["Waiting to start…"]
    finish_crawls(settings)
    page = client.get(page.request["PATH_INFO"])
    assert texts(page, "h1, .tag, [data-poll], .notice") == ["Nils Berg", "Oslo", "ice", "Found 5 papers on 1 list."]
    assert sorted(texts(page, ".paper .title a")) == sorted(OLD)
    assert "the title names publications" in texts(page, ".rows li")[0]
    assert texts(page, ".chart a title") == ["2024: 5 papers"]


def test_a_site_without_a_list_says_why(client, serve, settings):
    site = serve({"/": '<h1>Nils Berg</h1><p>I study glaciers.</p><a href="/gone">More</a>'})
    address = client.post("/sites/add", {"url": site.url()}).url
    finish_crawls(settings)
    assert texts(client.get(address), ".card strong") == ["No publication list was found on the site."]


@pytest.mark.parametrize("url", ["", "two words", "javascript:alert(1)", "a\0.example", "example.org/" + "a" * 2000])
def test_what_is_no_address_is_a_form_error(client, user, url):
    assert len(texts(client.post("/sites/add", {"url": url}), ".problem")) == 1
    assert not user.subscriptions.exists()


def test_the_limit_of_sites_holds_for_adding_and_importing(client, settings):
    config.configure(replace(settings, max_sites=1))
    page = client.post("/sites/import", {"text": "a.example\nb.example"}, follow=True)
    assert texts(page, ".problem") == [user_limits.limit_message(config.current())]
    assert "limit of sites" in texts(client.post("/sites/add", {"url": "c.example"}), ".error")[0]
    assert not user_limits.add_site(client.get("/").wsgi_request.user, "a.example", config.current())[1]


def test_a_shared_site_keeps_its_options_and_shows_its_papers_at_once(client, user, outsider, serve, check):
    first, second = serve(lab()), serve({"/": list_page([NEW, *OLD])})
    for site in (first, second):
        subscriptions.follow(outsider, site.url(), scan.Site(site.url(), external=False, max_pages=7))
    check()
    client.post("/sites/add", {"url": first.url()})
    assert titles_of(user) == sorted(OLD)
    page = client.post("/sites/import", {"text": f"url,max_pages\n{second.url()},9999"}, follow=True)
    assert "passed over" in texts(page, ".note")[-1]
    assert titles_of(user) == sorted(TITLES)
    assert list(Site.objects.values_list("external", "max_pages")) == [(False, 7), (False, 7)]
    assert not user.crawls.exists()


def test_an_import_reports_each_row_not_taken_and_comes_back_from_an_export(client, client_of, outsider):
    sheet = "name;url;tags\r\nInês;a.example/~i/;econ\r\nLi;ask Mei;\r\nBerg;b.example;\r\n".encode("utf-16")
    page = client.post("/sites/import", {"file": SimpleUploadedFile("x.csv", sheet), "tags": "ours"}, follow=True)
    assert texts(page, ".notice")[0].startswith("2 sites added, 1 row not taken.")
    assert texts(page, "main li")[0].startswith("Li Line 3 · ask Mei 'ask Mei' is not a web address")
    rows = csv.DictReader(io.StringIO(client.get("/sites/export.csv").text))
    assert [row["why_no_papers"] for row in rows] == ["The site has not been checked yet."] * 2
    client_of(outsider).post("/sites/import", {"text": client.get("/sites/export.opml").text})
    expected = [("Inês", ["econ", "ours"]), ("Berg", ["ours"])]
    assert [(each.researcher, each.tags) for each in subscriptions.list_all(outsider)] == expected


@pytest.mark.parametrize(("body", "cause"), [(b"", "empty"), (b"PK\x03\x04", "workbook"), (b"# none", "no web")])
def test_a_file_that_is_no_list_is_refused(client, body, cause):
    page = client.post("/sites/import", {"file": SimpleUploadedFile("sites.xlsx", body)})
    assert cause in texts(page, "[role=alert]")[0]


def test_a_long_import_takes_few_queries_and_is_paged(client, user):
    with CaptureQueriesContext(connection) as queries:
        client.post("/sites/import", {"text": "\n".join(f"lab{n}.example" for n in range(1000))})
    assert (user.subscriptions.count(), len(queries) < 70) == (1000, True)
    assert texts(client.get("/sites?page=20"), ".pager .muted") == ["Page 20 of 20"]


def test_the_table_is_filtered_by_state_tag_and_words(client, serve, follow, check):
    follow(serve(lab()), researcher="Inês", tags=["Ice"])
    follow(serve({"/": 500}), researcher="Berg", tags=["Ice"])
    follow(serve({"/": "<p>Hello there."}), researcher="Li")
    check()
    assert texts(client.get("/sites"), ".tabs a") == ["All 3", "OK 1", "Failing 1", "No list found 1"]
    for query, names in {"state=failing": ["Berg"], "tag=ice": ["Berg", "Inês"], "q=ines": ["Inês"]}.items():
        assert texts(client.get(f"/sites?{query}"), "td .name") == names
    assert "500" in texts(client.get("/sites"), ".problem")[0]
    assert client.get("/sites?state=odd").status_code == client.get("/sites?q=%00").status_code == 400


def test_a_site_is_checked_until_all_its_followers_have_paused_it(client, outsider, serve, follow, check):
    mine, theirs = follow(site := serve(lab())), follow(site, outsider)
    assert client.post(f"/sites/{mine.id}/pause", {"paused": "1", "table": "tag=a"}).url == "/sites?tag=a"
    assert len(check()) == 1
    subscriptions.set_paused(theirs, True)
    assert (check(), next(watchlists.site_records([theirs]))["state"]) == ([], "paused")
    client.post(f"/sites/{mine.id}/pause", {"paused": "0"})
    assert len(check()) == 1


def test_tags_with_commas_outlast_an_edit(client, serve, follow):
    subscription = follow(serve(), researcher="Berg", tags=["Oslo, Norway"])
    typed = LexborHTMLParser(client.get(f"/sites/{subscription.id}/edit").text).css_first("#id_tags").attrs["value"]
    client.post(f"/sites/{subscription.id}/edit", {"name": "", "tags": typed + ", ice"})
    subscription.refresh_from_db()
    assert (subscription.researcher, subscription.tags) == ("", ["Oslo, Norway", "ice"])


def test_history_begins_with_following_and_leaves_out_hidden_papers(
    client, client_of, user, outsider, serve, follow, check
):
    mine = follow(site := serve(lab(OLD[:4])))
    check()
    site.pages["/papers.html"] = list_page(TITLES)
    check()
    theirs = follow(site, outsider)
    assert sorted(texts(client.get(f"/sites/{mine.id}"), ".history a")) == sorted(TITLES[4:])
    assert texts(client_of(outsider).get(f"/sites/{theirs.id}"), ".history a") == []
    corrections.mark(entries.select(user, query=NEW).get(), is_hidden=True)
    assert texts(client.get(f"/sites/{mine.id}"), ".history a") == [TITLES[4]]


def test_a_page_that_is_set_aside_stays_so_for_that_user_alone(client, user, outsider, serve, follow, check):
    mine, _ = follow(site := serve(lab())), follow(site, outsider)
    check()
    client.post(f"/sites/{mine.id}/mark", {"url": site.url("/papers.html"), "is_list": "0"})
    site.pages["/papers.html"] = list_page(TITLES)
    check()
    assert (titles_of(user), titles_of(outsider)) == ([], sorted(TITLES))
    assert texts(client.get(f"/sites/{mine.id}"), ".history a, .facts .badge") == ["No list found"]
    client.post(f"/sites/{mine.id}/mark", {"url": site.url("/papers.html"), "is_list": "1"})
    assert (titles_of(user), user.subscriptions.count()) == (sorted(TITLES), 1)


def test_a_page_marked_as_a_list_counts_with_its_site(client, user, outsider, serve, follow, check, settings):
    site = serve({"/": '<h1>Nils Berg</h1><a href="diary">Diary</a>', "/diary": diary(OLD[:1])})
    mine, _ = follow(site, researcher="Berg", tags=["ice"]), follow(site, outsider)
    check()
    assert titles_of(user) == []
    client.post(f"/sites/{mine.id}/mark", {"url": site.url("/diary"), "is_list": "1"})
    finish_crawls(settings)
    assert (titles_of(user), titles_of(outsider)) == (OLD[:1], [])
    assert texts(client.get("/sites"), "td .name, td .success, td.figure") == ["Berg", "OK", "1"]

    for page in Page.objects.all():  # as after an upgrade
        Page.objects.filter(id=page.id).update(data=page.data | {"extraction": {"version": "older"}})
    site.pages["/diary"] = diary([OLD[0], NEW])
    crawl = client.post(f"/sites/{mine.id}/check")
    finish_crawls(settings)
    assert texts(client.get(crawl.url), ".notice, .history a") == ["Found 1 new paper.", NEW]

    client.post(f"/sites/{mine.id}/pause", {"paused": "1"})
    part = mine.marked_lists.get()
    assert (part.researcher, part.tags, part.is_paused) == ("Berg", ["ice"], True)
    assert client.get(f"/sites/{part.id}").url == client.post(f"/sites/{part.id}/remove").url == f"/sites/{mine.id}"
    assert titles_of(user) == []


def test_a_marked_page_without_items_fails_no_site(client, user, serve, follow, check):
    mine = follow(site := serve(lab() | {"/soon": "<h1>Soon</h1><p>Nothing yet."}))
    client.post(f"/sites/{mine.id}/mark", {"url": site.url("/soon"), "is_list": "1"})
    check()
    assert [outcome.site.trouble for outcome in check()] == ["", ""]
    assert "No paper could be read: no item reads as a publication." in client.get(f"/sites/{mine.id}").text
    client.post(f"/sites/{mine.id}/remove")
    assert not user.subscriptions.exists()


def test_a_site_links_to_its_feed_once_there_is_one(client, user, serve, follow):
    address = f"/sites/{(id_ := follow(serve()).id)}"
    assert "Atom feed" not in client.get(address).text
    _, secret = tokens.create(user, "feed")
    assert f"/feeds/{secret}/folder.atom?site={id_}" in client.get(address).text


@given(st.dictionaries(st.none() | st.integers(1900, 2030), st.integers(1, 500)))
def test_a_chart_accounts_for_every_paper(counts):
    if chart := build_chart(counts):
        assert sum(bar.papers for bar in chart.bars) + chart.earlier + chart.undated == sum(counts.values())
        assert all(0 < bar.height <= 100 for bar in chart.bars if bar.papers)
    else:
        assert not any(counts)


def test_a_lost_main_list_is_shown_and_can_be_accepted(client, user, serve, check):
    site = serve({"/": home_page("/all", "/best"), "/all": list_page(TITLES), "/best": list_page(OLD[:4])})
    address = client.post("/sites/add", {"url": site.url()}).url
    check()
    del site.pages["/all"]
    check()
    assert "404" in texts(client.get("/sites?state=list-lost"), ".problem")[0]
    assert "Main list lost" in texts(client.get(address), ".badge")
    assert "OK" in texts(client.post(f"{address}/accept-loss", follow=True), ".badge")


def test_an_offered_address_is_followed_with_one_click(client, user, serve, settings):
    new = serve(lab())
    old = serve({"/": f'<h1>Nils Berg</h1><p>This site has moved <a href="{new.url()}">here</a>.</p>'})
    address = client.post("/sites/add", {"url": old.url()}).url
    finish_crawls(settings)
    assert texts(client.get(address), ".notice button") == ["Follow the new address"]
    refused = client.post(f"{address}/move", {"url": old.url("/other")}, follow=True)
    assert "no longer gives that address" in refused.text
    client.post(f"{address}/move", {"url": new.url()})
    finish_crawls(settings)
    assert titles_of(user) == sorted(OLD)
    assert f"Now followed at {new.url()}" in texts(client.get(address), ".history td")


def test_other_peoples_papers_are_left_out_with_a_reason_until_the_user_overrules_it(client, user, serve, settings):
    theirs = [
        f"Rents and commuting in {place}" for place in ("ports", "towns", "suburbs", "valleys", "capitals", "camps")
    ]
    reading = list_page(theirs)
    for name in ("Z. Harlow", "D. Ferro", "H. Lunde", "T. Quill", "Y. Petrakis", "R. Amsel"):
        reading = reading.replace("N. Berg and K. Moss", name, 1)
    site = serve(lab() | {"/": home_page("/papers.html", "/more.html"), "/more.html": reading})
    address = client.post("/sites/add", {"url": site.url(), "name": "Nils Berg"}).url
    finish_crawls(settings)
    assert titles_of(user) == sorted(OLD)
    assert any("other people" in row.lower() for row in texts(client.get(address), ".others li"))
    client.post(f"{address}/mark", {"url": site.url("/more.html"), "is_list": "1"})
    finish_crawls(settings)
    assert titles_of(user) == sorted(OLD + theirs)
