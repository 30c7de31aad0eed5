"""A lost main list, a damaged page, and what the first check could not read."""

from datetime import date, timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from pubwatch.errors import InputError
from pubwatch.scan import Site
from pubwatch.service import models
from pubwatch.service.delivery import failure_alerts
from pubwatch.service.sites import health, subscriptions
from tests.lab import NEW, OLD, TITLES, home_page, lab, list_page

YEAR = date.today().year
MORE = [f"Meltwater routing beneath {place}" for place in ("ice caps", "rock glaciers", "outlet tongues", "snow domes")]
LAST = [f"Avalanche deposits on {place}" for place in ("north faces", "talus cones", "frozen lakes", "old moraines")]
SHELL = '<h1>Publications</h1><div id="app"></div><script src="app.js"></script>'


def state(user):
    [summary] = health.summarize_sites(user)
    subscription = user.subscriptions.get()
    assert health.site_status(subscription, summary.lists) == summary.state
    return summary.state, subscription.trouble


def pass_days(days):
    models.Site.objects.update(crawled_at=F("crawled_at") - timedelta(days))
    models.Page.objects.update(missing_since=F("missing_since") - timedelta(days))
    models.Event.objects.update(at=F("at") - timedelta(days))


@pytest.fixture
def two_lists(watch, check):
    site = watch({"/": home_page("/all", "/best"), "/all": list_page(OLD + MORE + LAST), "/best": list_page(OLD[:4])})
    check()
    return site


@pytest.mark.parametrize(("page", "cause"), [(404, "404"), (SHELL, "JavaScript"), ("<p>Please log in.", "login")])
def test_a_lost_main_list_is_named_until_it_returns(two_lists, check, user, page, cause):
    two_lists.pages["/all"] = page
    assert check() == [("failing", None)]
    assert state(user)[0] == "main list lost"
    assert cause in state(user)[1]
    pass_days(31)
    check()
    two_lists.pages["/best"] = list_page([*OLD[:4], NEW])
    assert check() == [("new", NEW)]
    assert state(user)[0] == "main list lost"
    two_lists.pages |= {"/": home_page("/full", "/best"), "/full": list_page(OLD + MORE + LAST)}
    assert check() == [("recovered", None)]
    assert state(user) == ("ok", "")


@pytest.mark.parametrize("path", ["/b", "/c"])
def test_a_small_list_or_an_archive_is_no_main_list(watch, check, user, path):
    pages = {"/a": list_page(OLD), "/b": list_page(OLD[:4]), "/c": list_page(MORE + LAST, 2009)}
    site = watch({"/": home_page(*pages), **pages})
    check()
    del site.pages[path]
    assert check() == []
    assert state(user) == ("ok", "")


class MailOnly:
    def queued_for(self, user):
        return ["mail"]


def test_a_loss_is_reported_once_and_not_to_a_user_who_accepts_it(two_lists, check, user):
    other = models.User.objects.create(username="ines")
    subscriptions.follow(other, two_lists.url(), Site(two_lists.url()))
    with pytest.raises(InputError, match="has not lost"):
        subscriptions.accept_loss(other.subscriptions.get())
    del two_lists.pages["/all"]
    check()
    subscriptions.accept_loss(other.subscriptions.get())
    pass_days(2)
    for _ in range(4):
        failure_alerts.review(list(models.Site.objects.all()), MailOnly())
    [news] = models.News.objects.filter(channel="mail")
    assert (news.user, news.kind, news.event.detail) == (user, "failing", state(user)[1])
    assert state(other) == ("ok", "")
    two_lists.pages["/all"] = list_page(OLD + MORE + LAST)
    check()
    del two_lists.pages["/all"]
    check()
    assert state(other)[0] == "main list lost"


def test_the_rest_of_a_pager_behind_a_failed_page_is_not_news(watch, check):
    def numbered(titles, number):
        return list_page(titles, YEAR, f'<a href="/?page={number + 1}">Next</a>')

    site = watch({"/": numbered(OLD, 1), "/?page=2": 500, "/?page=3": 500})
    check()
    site.pages["/?page=2"] = numbered(MORE, 2)
    assert check() == []
    site.pages["/?page=3"] = list_page(LAST, YEAR)
    assert check() == []
    site.pages["/?page=3"] = list_page([*LAST, NEW], YEAR)
    assert check() == [("new", NEW)]


@pytest.mark.parametrize(
    ("path", "wall"),
    [
        ("/", "<title>Just a moment...</title><h1>Checking your browser</h1>"),
        ("/", "<h1>Under construction</h1>"),
        ("/", "<p>ただいまメンテナンス中です。</p>"),
        ("/papers.html", '<form>Name <input name="user"> Password <input type="password"></form>'),
    ],
)
def test_what_was_behind_a_wall_is_not_news(watch, check, user, path, wall):
    pages = {"/": home_page("/papers.html"), "/papers.html": list_page(OLD, YEAR)}
    site = watch(pages | {path: wall})
    assert check() == check() == []
    assert "placeholder" in models.Site.objects.get().notice
    site.pages |= pages
    assert check() == []
    site.pages["/papers.html"] = list_page(TITLES, YEAR)
    assert check() == [("new", NEW)]


def test_a_students_first_papers_are_news(watch, check):
    site = watch({"/": home_page("/papers.html"), "/papers.html": "<h1>Publications</h1><p>Coming soon.</p>"})
    check()
    site.pages["/papers.html"] = list_page(OLD[:3], YEAR)
    assert sorted(check()) == sorted(("new", title) for title in OLD[:3])


def test_the_weekly_crawl_asks_for_lists_without_conditions(watch, check):
    site = watch(lab())
    check()
    models.Site.objects.update(crawled_at=timezone.now() - timedelta(days=7))
    site.requests.clear()
    assert check() == []
    assert {request.status for request in site.requests if request.path in site.pages} == {200}


RUSSIAN = [f"Динамика горных ледников {place}" for place in ("Алтая", "Кавказа", "Памира", "Камчатки", "Урала")]


@pytest.mark.parametrize(
    ("written", "read"), [("utf-8", "cp1252"), ("cp1251", "latin-1"), ("utf-8", "cp1251"), ("cp1251", "utf-8")]
)
def test_garbage_never_replaces_a_list(watch, check, user, written, read):
    def garbled(titles):
        return lab([title.encode(written).decode(read, "replace") for title in titles])

    site = watch(lab(RUSSIAN))
    check()
    site.pages |= garbled(RUSSIAN)
    assert check() == [("failing", None)]
    site.pages |= lab(RUSSIAN)
    assert check() == [("recovered", None)]
