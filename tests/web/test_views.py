"""Paging, counts and feeds follow the view of the folder."""

from urllib.parse import urljoin

import feedparser
import pytest
from selectolax.lexbor import LexborHTMLParser

from pubwatch.service.accounts import tokens
from pubwatch.service.folder import corrections, entries
from pubwatch.service.sites import subscriptions
from pubwatch.web.folder import paging
from tests.stored import DUNES, TIDES, add, paper, site_of


@pytest.fixture
def many(user, monkeypatch):
    """Eight unread papers, three on a page."""
    monkeypatch.setattr(paging, "PAGE_SIZE", 3)
    monkeypatch.setattr(entries, "MAX_IDS_LOADED", 4)
    site = site_of(user)
    for number in range(8):
        add(site, paper(f"Survey {number} of the marsh", 2020 - number // 2))
    user.entries.update(is_read=False)
    return list(entries.select(user))


@pytest.fixture
def two(user):
    site = site_of(user)
    add(site, TIDES, "new")
    add(site, DUNES)
    tokens.create(user, "feed")


def get(client, url):
    return LexborHTMLParser(client.get(urljoin("/", url)).text)


def numbers(page):
    return [int(node.text().split()[1]) for node in page.css(".title")]


def link(page, text):
    return next(node.attrs["href"] for node in page.css("a") if text in node.text())


@pytest.mark.parametrize("query", ["", "q=marsh&", "show=unread&"])
def test_numbered_pages_hold_every_paper_once(client, many, query):
    pages = [numbers(get(client, f"?{query}page={number}")) for number in (1, 2, 3, 99, "x")]
    assert pages == [[0, 1, 2], [3, 4, 5], [6, 7], [6, 7], [0, 1, 2]]


@pytest.mark.parametrize("read", [(0, 1), (1, 2), (0, 1, 2)])
def test_next_skips_no_unread_paper_after_some_are_read(client, many, read):
    first = get(client, "?show=unread")
    for at in read:
        corrections.mark(many[at], is_read=True)
    second = get(client, link(first, "Next"))
    assert numbers(second) == [3, 4, 5]
    third = get(client, link(second, "Next"))
    assert (numbers(third), third.css("[rel=next]")) == ([6, 7], [])
    assert numbers(get(client, link(third, "Previous"))) == [3, 4, 5]


def test_the_unread_count_and_mark_all_read_follow_the_view(client, many):
    assert get(client, "?year=2020").css_first("#unread").text() == "2"
    corrections.mark(many[0], is_read=True, is_starred=True)
    url, as_json = f"/papers/{many[1].shown_id}/mark?year=2020", {"accept": "application/json"}
    assert client.post(url, {"read": "1"}, headers=as_json).json() == {"unread": 0, "has_unread": False}
    offered = [bool(get(client, url).css("#read-all")) for url in ("?year=2020", "?show=starred", "?year=2019")]
    assert offered == [False, False, True]


def test_editing_and_hiding_lead_back_to_the_same_page_of_the_view(client, many):
    url, back = link(get(client, "?q=marsh&page=2"), "Edit"), f"/?q=marsh&page=2#paper-{many[3].id}"
    page = get(client, url)
    assert link(page, "Back") == client.post(url, {"title": "Marsh"}).url == back
    assert client.post(page.css_first(".danger").parent.attrs["action"], {"hidden": "1"}).url == back
    assert link(get(client, f"/papers/{many[0].shown_id}?next=//elsewhere.example"), "Back") == "/"


def feed_of(client, url):
    feed = feedparser.parse(client.get(url).content)
    assert not feed.bozo
    return feed


def test_each_view_has_its_own_feed(client, user, two):
    corrections.mark(entries.select(user, query="dunes").get(), is_starred=True)
    views = {
        "": TIDES.title,
        "q=tidal": TIDES.title,
        "q=dunes": "No new papers yet",
        "year=2021": TIDES.title,
        "year=2019": "No new papers yet",
        "show=starred": DUNES.title,
    }
    feeds = [feed_of(client, link(get(client, f"?{query}"), "Atom feed")) for query in views]
    assert [[entry.title for entry in feed.entries] for feed in feeds] == [[title] for title in views.values()]
    assert len({feed.feed.id for feed in feeds}) == len({feed.feed.title for feed in feeds}) == len(views)
    assert all(entry.updated_parsed for feed in feeds for entry in feed.entries)


def test_hidden_papers_have_no_feed(client, user, two):
    url = link(get(client, "/"), "Atom feed")
    user.entries.update(is_hidden=True)
    assert "feed" not in get(client, "?show=hidden").css_first(".tools").text()
    assert client.get(url, {"show": "hidden"}).status_code == 404


def test_the_feed_of_a_renamed_tag_says_so(client, user, two):
    subscriptions.set_name_and_tags(user.subscriptions.get(), tags=["sea"])
    url = link(get(client, "?tag=sea"), "Atom feed")
    subscriptions.set_name_and_tags(user.subscriptions.get(), tags=["ocean"])
    assert [entry.title for entry in feed_of(client, url).entries] == ["None of your sites has the tag “sea”"]


@pytest.mark.parametrize("path", ["publications?site_id=5", "events?cursor=3", "sites?tags=sea", "publications/x?id=1"])
def test_the_api_refuses_an_unknown_parameter(client, user, path):
    response = client.get(f"/api/v1/{path}", headers={"authorization": f"Bearer {tokens.create(user, 'api')[1]}"})
    assert response.status_code == 400
    assert f"no parameter '{path.partition('?')[2].partition('=')[0]}'" in response.json()["error"]
    assert client.get(f"/api/v1/{path}").status_code == 401
