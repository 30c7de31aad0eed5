"""Sites of several pages, as they change from one check to the next."""

from datetime import date, timedelta

import pytest
from django.utils import timezone

from pubwatch.scan import reading
from pubwatch.service import models
from tests.lab import NEW, OLD, TITLES, home_page, list_page

THIS_YEAR = date.today().year
LATEST = "Meltwater routing through a stagnant ice tongue"


def links(**texts):
    return "".join(f'<p><a href="/{path}">{text}</a></p>' for path, text in texts.items())


def home(**texts):
    return home_page() + links(teaching="Teaching", gone="Photos", **texts)


def hub(*years):
    return "<h1>Publications</h1>" + "".join(f'<a href="/{year}">{year}</a> ' for year in years)


OTHERS = {"/teaching": "<h1>Teaching</h1>" + links(course="A course"), "/course": "<p>On Mondays."}
SIMPLE = OTHERS | {"/": home(papers="Publications"), "/papers": list_page(OLD)}
BY_YEAR = OTHERS | {"/": home(hub="Publications"), "/hub": hub(2020), "/2020": list_page(OLD[:3], 2020)}


@pytest.fixture
def checked(watch, check):
    """A watched site after its first check, with no requests on record."""

    def start(pages):
        site = watch(pages)
        assert check() == []
        site.requests.clear()
        return site

    return start


def asked(site):
    """Each request since the last call, as "path status", sorted."""
    requests = sorted(f"{each.path} {each.status}" for each in site.requests if each.path in site.paths)
    site.requests.clear()
    return requests


def test_an_unchanged_site_costs_its_lists_and_the_way_to_them_and_no_parsing(checked, check, monkeypatch):
    site = checked(OTHERS | {"/": home(me="More"), "/me": links(papers="Publications"), "/papers": list_page(OLD)})
    monkeypatch.setattr(reading, "read_page", None)
    for _ in range(2):
        assert check() == []
        assert asked(site) == ["/ 304", "/me 304", "/papers 304"]
    assert models.Page.objects.count() == 5


def test_a_changed_page_costs_only_the_links_that_it_has_gained(checked, check):
    site = checked(SIMPLE)
    site.pages |= {
        "/": home(papers="Publications", lab="Our lab"),
        "/lab": links(teaching="Teaching", output="More"),
        "/output": list_page([NEW, LATEST, OLD[0]], THIS_YEAR),
    }
    assert sorted(check()) == [("new", NEW), ("new", LATEST)]
    assert asked(site) == ["/ 200", "/lab 200", "/output 200", "/papers 304"]


def test_a_list_that_moves_by_a_redirect_is_followed(checked, check):
    site = checked(SIMPLE)
    site.pages |= {"/papers": site.redirect("/work"), "/work": list_page(TITLES)}
    assert check() == [("new", NEW)]
    assert asked(site) == ["/ 304", "/course 304", "/gone 404", "/papers 301", "/teaching 304", "/work 200"]
    assert check() == []
    assert asked(site) == ["/ 304", "/papers 301", "/work 304"]


@pytest.mark.parametrize("left_behind", [404, "<p>This page is no longer kept up."])
def test_a_list_that_moves_behind_an_unwatched_page_is_found_in_the_same_check(checked, check, left_behind):
    site = checked(SIMPLE)
    site.pages |= {"/papers": left_behind, "/course": links(work="Publications"), "/work": list_page(TITLES)}
    assert check() == [("new", NEW)]
    assert sorted(site.paths) == ["/", "/course", "/gone", "/papers", "/teaching", "/work"]
    site.pages["/work"] = list_page([*TITLES, LATEST])
    assert check() == [("new", LATEST)]


def test_a_list_that_is_gone_is_searched_for_once(checked, check):
    site = checked(SIMPLE | {"/": home(papers="Publications", best="Selected papers"), "/best": list_page(OLD[:4])})
    del site.pages["/best"]
    assert check() == []
    assert "/course 304" in asked(site)
    assert check() == []
    assert asked(site) == ["/ 304", "/best 404", "/papers 304"]


def test_a_server_in_trouble_is_not_searched_and_hides_no_list_behind_it(checked, check):
    site = checked(BY_YEAR)
    site.pages |= {"/hub": 503, "/2020": list_page([*OLD[:3], NEW], 2020)}
    assert check() == [("new", NEW)]
    assert asked(site) == ["/ 304", "/2020 200", "/hub 503"]


def test_a_new_years_page_under_a_hub_is_news(checked, check):
    site = checked(BY_YEAR)
    site.pages |= {"/hub": hub(THIS_YEAR, 2020), f"/{THIS_YEAR}": list_page(TITLES[3:], THIS_YEAR)}
    assert check() == [("new", title) for title in TITLES[3:]]
    assert asked(site) == ["/ 304", "/2020 304", f"/{THIS_YEAR} 200", "/hub 200"]


@pytest.mark.parametrize("at_first", [404, "<p>Nothing yet."])
def test_a_years_page_that_is_linked_before_it_is_filled_is_not_forgotten(checked, check, at_first):
    site = checked(BY_YEAR | {"/hub": hub(THIS_YEAR, 2020), f"/{THIS_YEAR}": at_first})
    assert check() == []
    site.pages[f"/{THIS_YEAR}"] = list_page([NEW], THIS_YEAR)
    assert check() == [("new", NEW)]


def test_a_new_page_that_fails_at_first_is_tried_again(checked, check):
    site = checked(SIMPLE)
    site.pages |= {"/": home(papers="Publications", more="More"), "/more": 500}
    assert check() == []
    site.pages["/more"] = list_page([NEW, *OLD[:2]], THIS_YEAR)
    assert check() == [("new", NEW)]


def paginated(titles):
    chunks = [titles[start : start + 3] for start in range(0, len(titles), 3)]
    paths = ["/papers"] + [f"/papers?page={number}" for number in range(2, len(chunks) + 1)]
    onward = [f'<a href="{path}">Next</a>' for path in paths[1:]] + [""]
    return {path: list_page(chunk, THIS_YEAR, link) for path, chunk, link in zip(paths, chunks, onward, strict=True)}


def test_pagination_that_shifts_tells_only_of_the_new_paper(checked, check):
    site = checked(SIMPLE | paginated(TITLES))
    site.pages |= paginated([LATEST, *TITLES])
    assert check() == [("new", LATEST)]
    assert asked(site) == ["/ 304", "/papers 200", "/papers?page=2 200", "/papers?page=3 200"]
    assert check() == []
    assert asked(site) == ["/ 304", "/papers 304", "/papers?page=2 304", "/papers?page=3 304"]


def test_a_list_that_only_a_sitemap_names_is_watched_without_it(watch, check):
    site = watch({"/": home_page(), "/papers": list_page(OLD)})
    site.pages["/sitemap.xml"] = f"<urlset><url><loc>{site.url('/papers')}</loc></url></urlset>"
    check()
    site.requests.clear()
    site.pages["/papers"] = list_page(TITLES)
    assert check() == [("new", NEW)]
    assert [request.path for request in site.requests] == ["/robots.txt", "/", "/papers"]


def test_a_list_behind_an_unwatched_page_is_found_by_the_weekly_crawl(checked, check):
    site = checked(SIMPLE)
    site.pages |= {"/course": links(notes="Notes"), "/notes": list_page([NEW, *OLD[:2]], THIS_YEAR)}
    assert check() == []
    models.Site.objects.update(crawled_at=timezone.now() - timedelta(days=7))
    assert check() == [("new", NEW)]


def test_an_upgrade_reads_the_whole_site_again_and_tells_only_of_what_was_added(watch, check, monkeypatch):
    site = watch(SIMPLE | {"/course": list_page([LATEST, *OLD[:2]], THIS_YEAR)})
    with monkeypatch.context() as older:
        classify = reading.classify_with_items

        def blind_to_the_course(page, *args, **options):
            return classify(reading.read_page("") if page.url.endswith("/course") else page, *args, **options)

        older.setattr(reading, "classify_with_items", blind_to_the_course)
        check()
    for page in models.Page.objects.all():
        page.data |= {"extraction": {"version": "older"}}
        page.save()
    site.requests.clear()
    site.pages |= {"/papers": list_page(TITLES), "/course": site.pages["/course"] + "<p>You are visitor 1042."}
    assert check() == [("new", NEW)]
    assert asked(site) == ["/ 304", "/course 200", "/gone 404", "/papers 200", "/teaching 200"]
    assert check() == []
    assert asked(site) == ["/ 304", "/course 304", "/papers 304", "/teaching 304"]


def test_a_corrected_name_tells_whose_papers_an_unchanged_site_lists(watch, check):
    watch({"/": "<h1>Welcome</h1>" + links(geo610="GEO 610"), "/geo610": list_page(TITLES[:6])})
    for name, lists in (("Mara Okoro", 0), ("Nils Berg", 1)):
        models.Subscription.objects.update(researcher=name)
        assert check() == []
        assert models.Page.objects.exclude(index="").count() == lists
