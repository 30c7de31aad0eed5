"""`add` with files, and the exports of `sites`."""

import pytest

SETTINGS = ("site", "scope", "external", "max_pages", "render", "researcher", "tags")


def watched(run):
    return [[site[field] for field in SETTINGS] for site in run("sites", "--format", "jsonl").records]


def test_the_good_rows_are_added_and_each_bad_one_is_named(run, tmp_path):
    (tmp_path / "sites.csv").write_text("name;url;tags\nBerg;example.org/a/;sea\nLi;soon;\nAna;example.org/b/;\n")
    done = run("add", "sites.csv", "--tag", "2025")
    assert done.code == 1
    assert "error: sites.csv, line 3: 'soon' is not a web address" in done.err
    assert "sites.csv: 2 sites added, 1 row not taken." in done.err
    assert [site[-2:] for site in watched(run)] == [["Berg", ["2025", "sea"]], ["Ana", ["2025"]]]


def test_a_list_comes_from_standard_input(run):
    run("add", "example.org/a/")
    done = run("add", "-", stdin="example.org/a/\r\nexample.org/b/\r\n".encode("utf-16"))
    assert done.code == 0
    assert "standard input: 1 site added, 1 already watched." in done.err


@pytest.mark.parametrize("name", ["sites.opml", "lists/sites.csv", "."])
def test_a_file_that_cannot_be_read_is_not_taken_for_a_host(run, name):
    done = run("add", name, "example.org/sites.xml")
    assert done.code == 1
    assert f"{name} cannot be read" in done.err
    assert [site[0] for site in watched(run)] == ["example.org/sites.xml"]


@pytest.mark.parametrize("format", ["opml", "csv"])
def test_an_export_is_read_back_whole(run, format, monkeypatch, tmp_path):
    run("add", "example.org/a/", "--name", "=Berg & Li", "--tag", "sea, ice", "--tag", "a/b", "--scope", "host")
    run("add", "example.org/a/", "--no-external", "--max-pages", "12", "--render")
    before, exported = watched(run), run("sites", "--format", format).out
    monkeypatch.setenv("PUBWATCH_HOME", str(tmp_path / "other"))
    assert run("add", "-", stdin=exported.encode()).code == 0
    assert watched(run) == before


def test_a_site_added_again_loses_nothing_that_is_not_given(run):
    run("add", "example.org", "--name", "Berg", "--tag", "sea", "--no-external", "--max-pages", "12")
    run("add", "-", "--tag", "ice", stdin=b"example.org")
    assert watched(run) == [["example.org", None, False, 12, False, "Berg", ["ice", "sea"]]]
    run("add", "example.org", "--external", "--tag", "silt")
    assert watched(run) == [["example.org", None, True, 12, False, "Berg", ["silt"]]]


def test_a_site_says_why_it_has_no_list_to_read(run, serve, monkeypatch):
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "1")
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /"})
    run("add", site.url())
    run("check")
    [notice] = [record["notice"] for record in run("sites", "--format", "jsonl").records]
    assert "robots.txt" in notice
    assert run("sites").out.count(notice) == 1
    assert run("scan", site.url()).err.count(notice) == 1


def test_an_unknown_user_gets_no_sites(run):
    done = run("add", "example.org", "--user", "nobody")
    assert (done.code, watched(run)) == (1, [])
