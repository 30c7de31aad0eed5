"""A site that says that it has moved."""

import pytest

from pubwatch.page import read_page
from pubwatch.scan import Site
from pubwatch.scan.wording import find_new_addresses
from pubwatch.service import models
from pubwatch.service.db.leases import leased
from pubwatch.service.folder import corrections
from pubwatch.service.sites import moves, subscriptions
from tests.lab import NEW, OLD, TITLES, lab
from tests.stored import list_entries

OTHER = [f"Rents and commuting in {place}" for place in ("port cities", "border towns", "new suburbs", "old centres")]


def notice(url):
    return f'<p>This page is no longer updated. See <a href="{url}">here</a>.</p>'


def titles(user):
    return sorted(entry.citation.title for entry in list_entries(user))


@pytest.fixture
def old(user, serve, check):
    site = serve(lab())
    subscriptions.follow(user, site.url(), Site(site.url()), researcher="Nils Berg", tags=["ice"])
    check()
    return site


@pytest.mark.parametrize(
    "text",
    [
        'I have joined <a href="/u">Northfield</a>, and my new homepage is {}.',
        "This site has moved.</p><p>{}",
        "Diese Seite wird nicht mehr gepflegt: {}",
        "Esta página ya no se actualiza: {}",
        "Ce site a déménagé : {}",
        "Visitate il mio nuovo sito: {}",
        "Veja o meu novo site: {}",
        "Сайт переехал: {}",
        "このページは{}に移転しました。",
        "새 홈페이지는 {}입니다.",
        "本页面不再更新，请访问{}",
    ],
)
def test_the_wording_is_known_in_ten_languages(text):
    html = "<p>" + text.format('<a href="/new#top">link</a>')
    page = read_page(html.encode(), "http://localhost/old", "text/html; charset=utf-8")
    assert find_new_addresses(page)[0] == "http://localhost/new"


@pytest.mark.parametrize("is_emptied", [False, True])
def test_a_site_moves_with_its_history(old, serve, check, user, is_emptied):
    corrections.mark(user.entries.first(), is_starred=True)
    new = serve(lab(TITLES))
    old.pages = {"/": notice(new.url())} if is_emptied else old.pages | {"/": old.pages["/"] + notice(new.url())}
    assert check() == [("moved", None), ("new", NEW)]
    old.requests.clear()
    assert check() == []
    assert not old.requests
    [found] = subscriptions.find_by_url(user, old.url())
    assert (found.site.url, found.researcher, found.tags, found.site.notice) == (new.url(), "Nils Berg", ["ice"], "")
    assert titles(user) == sorted(TITLES)
    assert user.entries.filter(is_starred=True, is_present=True).count() == 1


@pytest.mark.parametrize("is_checked", [False, True])
@pytest.mark.parametrize("is_same_user", [False, True])
def test_a_site_that_is_followed_at_the_new_address_is_merged(old, serve, check, user, is_checked, is_same_user):
    new = serve(lab(TITLES))
    other = user if is_same_user else models.User.objects.create(username="ines")
    subscriptions.follow(other, new.url(), Site(new.url()), tags=["snow"])
    if is_checked:
        check()
    else:
        other.subscriptions.filter(site__url=new.url()).update(is_paused=True)
    old.pages["/"] += notice(new.url())
    events = check()
    assert events[0] == ("moved", None)
    assert events[1:] == [("new", NEW)] or (is_same_user and is_checked and not events[1:])
    assert check() == []
    assert models.Site.objects.get().url == new.url()
    assert user.subscriptions.get().tags == (["ice", "snow"] if is_same_user else ["ice"])
    assert titles(user) == titles(other) == sorted(TITLES)


def test_a_move_waits_for_the_lease_of_the_new_host(old, serve, check, settings):
    new = serve(lab(TITLES))
    old.pages["/"] += notice(new.url())
    with leased([models.Site.LEASE_PREFIX + new.url().split("/")[2]], settings.home):
        assert check() == []
    assert check() == [("moved", None), ("new", NEW)]


@pytest.mark.parametrize("is_shared", [False, True])
def test_an_address_with_other_papers_is_only_offered(old, serve, check, user, settings, is_shared):
    if is_shared:
        subscriptions.follow(models.User.objects.create(username="ines"), old.url(), Site(old.url()))
    new = serve(lab(OTHER))
    old.pages["/"] += notice(new.url())
    assert check() == []
    new.requests.clear()
    assert check() == []
    assert not new.requests
    assert new.url() in models.Site.objects.get().notice
    moves.accept(user.subscriptions.get(), new.url(), settings)
    check()
    [found] = subscriptions.find_by_url(user, old.url())
    assert (found.site.url, found.tags, found.trouble) == (new.url(), ["ice"], "")
    assert models.Site.objects.filter(url=old.url(), subscriptions__isnull=False).exists() == is_shared


def test_robots_txt_and_no_external_keep_the_check_away(old, serve, check):
    new = serve(lab(TITLES) | {"/robots.txt": "User-agent: *\nDisallow: /"})
    old.pages["/"] += notice(new.url())
    models.Site.objects.update(external=False)
    assert check() == new.requests == []
    models.Site.objects.update(external=True, probed_at=None)
    assert check() == []
    assert [request.path for request in new.requests] == ["/robots.txt"]
    assert models.Site.objects.get().moved_to == new.url()


def test_two_pages_that_point_at_each_other_move_nothing(old, serve, check):
    new = serve(lab(OLD))
    new.pages["/"] += notice(old.url())
    old.pages["/"] += notice(new.url())
    assert check() == []


def test_a_change_of_job_is_no_move(old, serve, check):
    university = serve(lab(OTHER))
    old.pages["/"] += f'<p>I have moved to <a href="{university.url()}">Northfield University</a>.</p>'
    assert check() == university.requests == []
    assert not models.Site.objects.get().notice
