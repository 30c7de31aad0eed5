from dataclasses import replace
from datetime import date, timedelta

import pytest
from django.db import IntegrityError, connection
from django.utils import timezone

from pubwatch.codec import to_json
from pubwatch.scan import Site
from pubwatch.scan.state import Extraction
from pubwatch.service import models
from pubwatch.service.checks import rounds
from pubwatch.service.db.leases import leased
from pubwatch.service.sites import subscriptions
from tests.lab import NEW, OLD, TITLES, home_page, lab, list_page
from tests.stored import list_entries

THIS_YEAR = date.today().year


def ids(user):
    return {entry.citation.title: entry.id for entry in list_entries(user)}


def test_the_first_check_is_silent_and_a_new_paper_is_told_once(watch, check, user):
    site = watch(lab())
    assert check() == []
    assert set(ids(user)) == set(OLD)
    site.pages |= lab(TITLES)
    assert check() == [("new", NEW)]
    assert check() == []


def test_an_unchanged_site_is_only_asked_whether_it_changed(watch, check):
    site = watch(lab())
    check()
    site.requests.clear()
    assert check() == []
    assert {request.status for request in site.requests if request.path != "/robots.txt"} == {304}


def test_a_site_is_due_until_it_is_checked_and_again_by_the_next_night(watch, check):
    watch(lab())
    assert rounds.due_sites().count() == 1
    check()
    assert not rounds.due_sites()
    assert models.Site.objects.get().due_at < timezone.now() + timedelta(hours=25)


@pytest.mark.parametrize("path", ["/", "/papers.html"])
@pytest.mark.parametrize("trouble", [500, 404, "", "<title>Log in</title><p>Prove that you are human."])
def test_an_error_or_an_empty_page_never_replaces_good_state(watch, check, path, trouble):
    site = watch(lab())
    check()
    site.pages[path] = trouble
    assert check() == [("failing", None)]
    assert check() == []
    site.pages |= lab(TITLES)
    assert check() == [("recovered", None), ("new", NEW)]


def test_a_site_that_is_down_at_first_still_gets_a_silent_baseline(watch, check):
    site = watch({"/": 500})
    assert check() == [("failing", None)]
    site.pages |= {"/": list_page(OLD, THIS_YEAR)}
    assert check() == [("recovered", None)]


def test_a_list_that_is_down_at_first_gets_a_silent_baseline_of_its_own(watch, check):
    site = watch(lab() | {"/papers.html": 500})
    check()
    site.pages["/papers.html"] = list_page(OLD, THIS_YEAR)
    assert check() == []
    site.pages["/papers.html"] = list_page(TITLES, THIS_YEAR)
    assert check() == [("new", NEW)]


def test_a_server_that_asks_to_be_left_alone_is_not_due_before_then(watch, check):
    site = watch({})
    site.pages["/"] = replace(site.redirect("/", 429), headers={"Retry-After": str(3 * 24 * 3600)})
    assert check() == [("failing", None)]
    assert models.Site.objects.get().due_at > timezone.now() + timedelta(days=2)


def test_half_a_page_that_never_had_end_tags_changes_nothing(watch, check):
    whole = list_page(OLD).replace("</body>", "").replace("</html>", "")
    site = watch({"/": whole})
    check()
    site.pages["/"] = whole[: whole.index(OLD[-1]) + 25]
    assert check() == [("failing", None)]
    site.pages["/"] = whole
    assert check() == [("recovered", None)]


def test_one_failing_list_of_two_is_kept_until_it_returns(watch, check):
    site = watch({"/": home_page("/all", "/best"), "/all": list_page(OLD, 2010), "/best": list_page(OLD[:4], 2010)})
    check()
    site.pages["/all"] = 500
    assert check() == [("failing", None)]
    site.pages["/all"] = list_page(TITLES, 2010)
    assert check() == [("recovered", None), ("new", NEW)]


def test_a_list_that_stays_away_for_a_month_is_given_up(watch, check):
    site = watch({"/": home_page("/all", "/best"), "/all": list_page(OLD), "/best": list_page(OLD[:4])})
    check()
    del site.pages["/all"]
    check()
    models.Page.objects.exclude(missing_since=None).update(missing_since=timezone.now() - timedelta(days=31))
    assert check() == [("removed", OLD[4])]


def test_a_list_that_moves_is_followed_and_keeps_its_ids(watch, check, user):
    site = watch(lab())
    check()
    before = ids(user)
    site.pages = {"/": home_page("/work.html"), "/work.html": list_page(OLD)}
    assert check() == []
    assert ids(user) == before
    assert not models.Page.objects.filter(url=site.url("/papers.html"))


@pytest.mark.parametrize(("year", "count"), [(THIS_YEAR, 3), (THIS_YEAR - 2, 0)])
def test_a_page_reached_for_the_first_time_is_news_unless_it_is_an_archive(watch, check, year, count):
    site = watch(lab(TITLES[:3]))
    check()
    site.pages |= {"/": home_page("/papers.html", "/more.html"), "/more.html": list_page(TITLES[3:], year)}
    assert [kind for kind, _ in check()] == ["new"] * count


def test_better_models_raise_no_alert_and_hide_no_new_paper(watch, check, user):
    site = watch(lab())
    check()
    page = models.Page.objects.exclude(index="").get()
    state = page.state
    blocks = tuple(replace(block, citations=block.citations[2:]) for block in state.verdict.blocks)
    page.data = to_json(
        replace(state, content=None, extraction=Extraction("old"), verdict=replace(state.verdict, blocks=blocks))
    )
    page.save()
    models.Entry.objects.filter(publication__citations__data__title__in=OLD[:2]).delete()
    models.Citation.objects.filter(data__title__in=OLD[:2]).delete()
    site.pages |= lab(TITLES)
    assert check() == [("new", NEW)]
    assert set(ids(user)) == set(TITLES)


def test_an_unchanged_page_that_is_only_now_taken_for_a_list_raises_no_alert(watch, check, user):
    watch({"/": list_page(OLD, THIS_YEAR)})
    check()
    page = models.Page.objects.get()
    page.data |= {"extraction": {"version": "old"}, "verdict": {"index": None}}
    page.index, page.content = "", None
    page.save()
    models.Citation.objects.all().delete()
    models.Entry.objects.all().delete()
    assert check() == []
    assert set(ids(user)) == set(OLD)


def test_two_sites_that_list_one_paper_share_its_publication(watch, check, user):
    first, second = watch(lab()), watch(lab())
    check()
    first.pages |= lab(TITLES)
    second.pages |= lab(TITLES)
    assert check() == [("new", NEW)] * 2
    assert len(list_entries(user)) == len(TITLES)


def test_a_site_that_is_removed_and_added_again_keeps_its_ids_and_starts_silently(watch, check, user):
    site = watch(lab())
    check()
    before = ids(user)
    subscriptions.unfollow(user, site.host)
    assert not rounds.due_sites(everything=True)
    site.pages |= lab(TITLES)
    subscriptions.follow(user, site.url(), Site(site.url()))
    assert check() == []
    assert ids(user).items() > before.items()


def test_a_host_that_another_check_holds_is_left_alone(watch, check, settings):
    site = watch(lab())
    with leased([models.Site.objects.get().lease], settings.home):
        check()
    assert site.requests == []


def test_an_unchanged_site_is_noted_as_checked_unless_the_lease_has_lapsed(watch, check):
    watch(lab())
    check()
    first = models.Site.objects.get()
    check(on_page=lambda *_: models.Lease.objects.update(expires_at=timezone.now()))
    assert models.Site.objects.get().checked_at == first.checked_at
    models.Site.objects.update(due_at=first.checked_at)
    check()
    site = models.Site.objects.get()
    assert site.due_at > site.checked_at > first.checked_at
    assert site.crawled_at == first.crawled_at


def test_a_result_under_a_lapsed_lease_is_dropped_and_found_next_time(watch, check):
    site = watch(lab())
    check()
    site.pages |= lab(TITLES)
    assert check(on_page=lambda *_: models.Lease.objects.update(expires_at=timezone.now())) == []
    assert check() == [("new", NEW)]


def test_a_result_is_committed_whole_or_not_at_all(watch, check):
    site = watch(lab())
    check()
    site.pages |= lab(TITLES)

    def fail_at_the_end(execute, sql, *rest):
        if sql.startswith("UPDATE service_site"):
            raise IntegrityError("full")
        return execute(sql, *rest)

    with pytest.raises(IntegrityError), connection.execute_wrapper(fail_at_the_end):
        check()
    assert not models.Event.objects.exists()
    assert check() == [("new", NEW)]


@pytest.mark.parametrize(("titles", "cut_at"), [(TITLES, " glaciers in Patagonia"), (OLD, "Firn")])
def test_a_list_that_comes_cut_off_is_not_believed(watch, check, titles, cut_at):
    site = watch({"/": list_page(OLD, below="</body></html>")})
    check()
    site.pages["/"] = list_page(titles).partition(cut_at)[0]
    assert check() == [("failing", None)]
    site.pages["/"] = list_page(TITLES)
    assert check() == [("recovered", None), ("new", NEW)]


def test_a_site_is_crawled_whole_once_a_week(watch, check):
    site = watch(lab() | {"/": home_page("/papers.html") + '<a href="/walks.html">Walks</a>', "/walks.html": "<p>Far"})
    check()
    check()
    assert site.paths.count("/walks.html") == 1
    models.Site.objects.update(crawled_at=timezone.now() - timedelta(days=7))
    check()
    assert site.paths.count("/walks.html") == 2
