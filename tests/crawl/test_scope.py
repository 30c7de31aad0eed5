import pytest

from pubwatch.crawl.scope import Scope

HOST = "https://uni.example"
PATHS = ["/", "/news.html", "/~li/", "/~li/a/b.html", "/~lin/", "/staff/", "/staff/ana.html", "/staff/ana/cv.html"]


def inside(scope):
    return [path for path in PATHS if scope.contains(HOST + path)]


@pytest.mark.parametrize(
    ("entry", "name", "paths"),
    [
        ("/", None, PATHS),
        ("/news.html", None, PATHS),
        ("/~li/", None, ["/~li/", "/~li/a/b.html"]),
        ("/~li", None, ["/~li/", "/~li/a/b.html"]),
        ("/%7Eli/papers.html", None, ["/~li/", "/~li/a/b.html"]),
        ("/staff/", None, PATHS[5:]),
        ("/staff/index.php", None, PATHS[5:]),
        ("/staff/?id=7", None, []),
        ("/staff/ana.html", None, ["/staff/ana.html", "/staff/ana/cv.html"]),
        ("/staff/ana", None, ["/staff/ana/cv.html"]),
        ("/staff/ana.html", "page", ["/staff/ana.html"]),
        ("/staff/ana.html", "folder", PATHS[5:]),
        ("/staff/ana.html", "host", PATHS),
    ],
)
def test_the_url_or_the_option_says_how_far_a_site_reaches(entry, name, paths):
    assert inside(Scope(HOST + entry, name)) == paths


def test_www_and_the_scheme_make_no_other_host():
    scope = Scope(HOST + "/")
    assert scope.contains("http://www.uni.example/a")
    assert not scope.contains("https://cs.uni.example/a")


@pytest.mark.parametrize(
    ("typed", "landed", "paths"),
    [
        ("http://old.example/", "/~li/", ["/~li/", "/~li/a/b.html"]),
        (HOST + "/", "/staff/", PATHS),
        (HOST + "/staff", "/staff/", PATHS[5:]),
        (HOST + "/ana", "/staff/ana/", ["/staff/ana/cv.html"]),
        (HOST + "/~li", "/~li/a/", ["/~li/", "/~li/a/b.html"]),
        (HOST + "/~li/", "/", ["/"]),
    ],
)
def test_a_redirected_entry_takes_the_scope_with_it(typed, landed, paths):
    scope = Scope(typed)
    scope.move_entry(HOST + landed)
    assert inside(scope) == paths


def admits(scope, url, source, from_entry=True, is_sought=True):
    return scope.admits_link(url, source, from_entry=from_entry, is_sought=is_sought)


def test_a_named_page_reaches_the_pages_that_it_links_to_as_its_publications():
    scope = Scope(entry := HOST + "/staff/ana.html")
    assert admits(scope, HOST + "/lists/ana.html", entry)
    assert not admits(scope, HOST + "/lists/ana.html", entry, is_sought=False)
    assert not admits(scope, HOST + "/lists/all.html", HOST + "/lists/ana.html", from_entry=False)


def test_a_named_page_includes_its_own_further_pages():
    assert Scope(HOST + "/staff/ana").contains(HOST + "/staff/ana?page=2")
    assert not Scope(HOST + "/staff/show.php?id=1").contains(HOST + "/staff/show.php?id=2")


def test_a_folder_does_not_reach_the_publications_of_its_whole_host():
    assert not admits(Scope(HOST + "/~li/"), HOST + "/publications/", HOST + "/~li/")


def test_another_host_is_one_hop_away_at_most():
    entry, other = HOST + "/~li/", "https://li.example/papers"
    assert admits(Scope(entry), other, entry)
    assert not admits(Scope(entry), other, entry, is_sought=False)
    assert not admits(Scope(entry), other + "/2", other, from_entry=False)
    assert not admits(Scope(entry, external=False), other, entry)
    assert not admits(Scope(entry, "page"), other, entry)
