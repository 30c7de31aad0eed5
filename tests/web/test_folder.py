import csv
import io
import json

import pytest
from selectolax.lexbor import LexborHTMLParser

from pubwatch.service.folder import corrections, entries
from pubwatch.service.sites import subscriptions
from pubwatch.web.folder.forms import CitationForm
from tests.lab import NEW, OLD, TITLES, home_page, lab, list_page
from tests.stored import list_entries

JAPANESE = "氷河湖の決壊による洪水の予測に関する研究"


@pytest.fixture
def site(serve, follow, check):
    """It had five papers when Ada began to follow it, and has gained one."""
    site = serve(lab())
    site.subscription = follow(site, researcher="Nils Berg", tags=["Ice"])
    check()
    site.pages |= lab(TITLES)
    check()
    return site


def titles(client, **view):
    response = client.get("/", view)
    assert response.status_code == 200
    return [node.text() for node in LexborHTMLParser(response.text).css(".paper .title a")]


def entry_of(user, title):
    rows = list(user.entries.all())
    return next(entry for entry in entries.load(rows) if entry.citation.title == title)


def correct(client, entry, **changes):
    fields = {name: value or "" for name, value in CitationForm(entry.citation).initial.items()}
    return client.post(f"/papers/{entry.id}", fields | changes)


def test_an_empty_folder_says_what_to_do_next(client, serve, follow, check):
    assert "Add a site" in client.get("/").text
    follow(serve({"/": home_page()}))
    assert "first check is still to come" in client.get("/").text
    check()
    assert "No papers were found" in client.get("/").text


def test_the_new_paper_comes_first_and_alone_is_unread(client, site):
    assert titles(client) == [NEW, *OLD]
    assert titles(client, show="unread") == [NEW]


def test_a_later_follower_can_browse_at_once_and_has_nothing_unread(client_of, outsider, site, follow):
    follow(site, outsider)
    assert set(titles(client_of(outsider))) == set(TITLES)
    assert titles(client_of(outsider), show="unread") == []


def test_a_paper_on_two_sites_is_there_once_and_is_news_once(client, user, site, serve, follow, check):
    second = serve(lab(OLD[:3]))
    follow(second)
    check()
    client.post(f"/papers/{entry_of(user, NEW).id}/mark", {"read": "1"})
    second.pages |= lab([*OLD[:3], NEW])
    check()
    assert titles(client) == [NEW, *OLD]
    assert titles(client, show="unread") == []


@pytest.mark.parametrize(
    ("query", "wanted"),
    [("FIRN", [OLD[4]]), ("moss crevasse", [OLD[3]]), ("lake terminating alpine", [NEW]), ('"fields crevasse"', [])],
)
def test_search_wants_every_word_in_title_authors_or_venue(client, site, query, wanted):
    assert titles(client, q=query) == wanted


@pytest.mark.parametrize("query", ["%", "_", "\\", "'; --"])
def test_no_character_is_a_wildcard(client, site, query):
    assert titles(client, q=query) == []


@pytest.mark.parametrize("query", ["洪水", "氷河湖　予測", "ﾊﾟﾀｺﾞﾆｱ", "nunez"])
def test_search_finds_japanese_and_ignores_width_and_accents(client, user, site, query):
    correct(client, entry_of(user, NEW), title=JAPANESE, venue="パタゴニア学会誌", authors="A. Núñez")
    assert titles(client, q=query) == [JAPANESE]


def test_filters_narrow_the_view_and_its_export(client, site, serve, follow, check):
    others = ["Wind ripples on polar dunes", "Salt crusts of dry valleys", "Dust storms over frozen lakes"]
    desert = follow(serve({"/": list_page(others, year=2019)}))
    check()
    assert titles(client, site=desert.id) == titles(client, year=2019) == others
    assert titles(client, tag="ice") == [NEW, *OLD]
    exported = client.get("/export", {"format": "csv", "year": 2019}).getvalue().decode("utf-8-sig")
    assert [row["title"] for row in csv.DictReader(io.StringIO(exported))] == others


def test_a_tag_on_most_sites_shows_exactly_their_papers(client, user, serve, follow, check):
    shown = [TITLES[:3], TITLES[1:4], TITLES[:3]]
    for each in shown:
        follow(serve({"/": list_page(each)}), tags=["ice"])
    follow(serve({"/": list_page(TITLES[2:5])}))
    left = follow(serve({"/": list_page(TITLES[3:])}), tags=["ice"])
    check()
    for title in (TITLES[0], NEW):
        corrections.mark(entry_of(user, title).row, is_starred=True)
    subscriptions.unsubscribe(left)
    assert set(titles(client)) == set(TITLES)
    assert set(titles(client, tag="ice")) == set(TITLES[:4])


@pytest.mark.parametrize("format", ["bibtex", "ris", "csl-json", "csv", "jsonl"])
def test_a_view_exports_in_every_format(client, site, format):
    response = client.get("/export", {"format": format, "show": "unread"})
    text = response.getvalue().decode()
    assert response["Content-Disposition"].startswith("attachment")
    assert "lake-terminating" in text
    assert "crevasse" not in text


@pytest.mark.parametrize("view", [{"year": "soon"}, {"site": "9" * 30}, {"q": "a\0b"}, {"show": "x"}, {"format": "x"}])
def test_a_malformed_view_is_refused(client, view):
    assert client.get("/export", {"format": "csv"} | view).status_code == 400


def test_marking_all_as_read_spares_what_has_come_since(client, site, check):
    newest = LexborHTMLParser(client.get("/").text).css_first("[name=newest]").attrs["value"]
    site.pages |= lab([*TITLES, later := "Meltwater lakes on the tongues of Himalayan glaciers"])
    check()
    client.post("/read", {"newest": newest})
    assert titles(client, show="unread") == [later]


def test_a_star_keeps_a_paper_after_its_site_is_left(client, user, site):
    starred = entry_of(user, OLD[1])
    client.post(f"/papers/{starred.id}/mark", {"starred": "1"})
    subscriptions.unsubscribe(site.subscription)
    assert titles(client) == [OLD[1]]
    assert starred.key in client.get(f"/papers/{starred.id}.bib").text
    client.post(f"/papers/{starred.id}/mark", {"starred": "0"})
    assert titles(client) == []


def test_a_mark_leads_back_only_within_the_app(client, user, site):
    path = f"/papers/{entry_of(user, NEW).id}/mark"
    assert client.post(path, {"read": "1", "next": "/?year=2024"}).url == "/?year=2024"
    assert client.post(path, {"read": "1", "next": "//elsewhere.example/"}).url == "/"


def test_corrections_outlast_checks_and_belong_to_their_user(client, client_of, user, outsider, site, follow, check):
    follow(site, outsider)
    correct(client, entry_of(user, NEW), venue="Annals of Ice", doi="https://doi.org/10.1000/182")
    client.post(f"/papers/{entry_of(user, OLD[0]).id}/mark", {"hidden": "1"})
    site.pages["/papers.html"] = list_page(TITLES[::-1], year=2025)
    check()

    mine = json.loads(client.get("/export", {"format": "jsonl", "show": "unread"}).getvalue())
    assert (mine["venue"], mine["doi"], mine["year"]) == ("Annals of Ice", "10.1000/182", 2025)
    assert titles(client, show="hidden") == [OLD[0]]
    assert OLD[0] not in titles(client) + [entry.citation.title for entry in list_entries(user)]
    assert entry_of(outsider, NEW).citation.venue == "Journal of Alpine Ice"
    assert OLD[0] in titles(client_of(outsider))


def test_a_correction_can_be_undone_and_a_bad_one_is_explained(client, user, site):
    entry = entry_of(user, NEW)
    assert "must start with http" in correct(client, entry, pdf_url="javascript:alert(1)").text
    correct(client, entry, year="1999")
    assert titles(client, year=1999) == [NEW]
    client.post(f"/papers/{entry.id}", {"undo": ""})
    assert entry_of(user, NEW).citation == entry.citation


def test_a_page_that_is_set_aside_and_taken_back_loses_nothing(client, user, site):
    correct(client, entry_of(user, OLD[0]), year="1999")
    client.post(f"/papers/{entry_of(user, NEW).id}/mark", {"read": "1"})
    corrections.exclude_page(site.subscription, site.url("/papers.html"))
    assert titles(client) == []
    corrections.exclude_page(site.subscription, site.url("/papers.html"), is_excluded=False)
    assert titles(client, year=1999) == [OLD[0]]
    assert titles(client, show="unread") == []
