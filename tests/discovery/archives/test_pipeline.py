from contextlib import closing
from dataclasses import replace
from pathlib import Path

import fsspec
import pytest

from pubwatch.discovery.archives.pipeline import discover_homepages
from pubwatch.discovery.homepages.groups import parse_group_model
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.keywords.matching import KeywordList, Keywords
from pubwatch.errors import InputError, StorageError

KEYWORDS = Keywords(KeywordList(word, False, (word,)) for word in ("tides", "reefs", "kelp"))
#: Only a page that takes on the words of both its subpages passes.
METHOD = Method(KEYWORDS, parse_group_model("od(0,2)"), threshold=3, rough=True)
HOMES = ["http://a.example/~li/", "http://b.example/~li/"]
PARTS = {"": "tides <a href=x.html>x</a> <a href=y.html>y</a>", "x.html": "reefs", "y.html": "kelp"}
PAGES = {home + file: html for home in HOMES for file, html in PARTS.items()}


def test_a_site_scattered_over_files_gives_the_same_as_in_one(write_warc):
    pages, counts = list(PAGES.items()), []
    files = [write_warc(dict(pages[n::3]), f"{n}.warc.gz") for n in (2, 0, 1)]
    scattered = list(discover_homepages(files, METHOD, pytest.fail, counts.append))
    assert scattered == list(discover_homepages([write_warc(PAGES)], METHOD, pytest.fail))
    assert [(found.url, found.score) for found in scattered] == [(home, 3) for home in HOMES]
    assert sorted(set(counts)) == [0, 2, 4, 6]


def test_a_later_file_replaces_an_earlier_capture(write_warc):
    files = [write_warc(PAGES), write_warc({HOMES[0]: "Moved."}, "later.warc.gz")]
    assert [found.url for found in discover_homepages(files, METHOD, pytest.fail)] == HOMES[1:]


def test_bad_files_are_told_apart_from_skipped_pages_and_the_rest_is_used(write_warc, tmp_path):
    cut = Path(write_warc(PAGES | {"http://a.example/" + "long" * 1500: "x", "http://a.example/last": "x"}))
    cut.write_bytes(cut.read_bytes()[:-60])
    errors, skips = [], []
    found = discover_homepages([str(tmp_path / "gone.warc"), str(cut)], METHOD, errors.append, on_skip=skips.append)
    assert [each.url for each in found] == HOMES
    assert errors == [
        f"{tmp_path / 'gone.warc'} cannot be read: No such file or directory.",
        f"{cut} is truncated or corrupt; the 7 records that could be read are used.",
    ]
    assert [skip.partition("long")[0] for skip in skips] == [f"A page of {cut} is skipped: http://a.example/"]


def test_a_page_too_deep_to_parse_is_skipped_only_where_the_second_stage_needs_it(write_warc):
    home = "<title>Mei Li's Home Page</title><h1>Mei Li</h1>Professor. My research interests. Publications"
    path = write_warc({HOMES[0]: home + "<div>" * 20_000, HOMES[1]: home})
    assert [each.url for each in discover_homepages([path], Method(rough=True), pytest.fail)] == HOMES
    skips = []
    assert [each.url for each in discover_homepages([path], Method(), pytest.fail, on_skip=skips.append)] == HOMES[1:]
    assert [skip.partition(" nests")[0] for skip in skips] == [f"A page of {path} is skipped: {HOMES[0]}"]


def found_in(sources, method=METHOD, on_error=pytest.fail, **options):
    return [found.url for found in discover_homepages(sources, method, on_error, **options)]


def test_kept_work_follows_files_that_change_go_or_swap(write_warc, tmp_path):
    work, first, later = tmp_path / "work", write_warc(PAGES), write_warc({HOMES[0]: "Moved."}, "later.warc.gz")
    assert found_in([first, later], work=work) == HOMES[1:]
    assert found_in([later, first], work=work) == found_in([first], work=work) == HOMES
    write_warc({HOMES[1]: "Moved away."}, "later.warc.gz")
    assert found_in([first, later], work=work) == HOMES[:1]


def test_kept_work_serves_another_threshold_but_not_other_keywords(write_warc, tmp_path):
    files, work = [write_warc(PAGES)], tmp_path / "work"
    assert found_in(files, work=work) == HOMES
    assert len(found_in(files, replace(METHOD, threshold=1), work=work)) == len(PAGES)
    with pytest.raises(InputError, match="holds work done with other options"):
        found_in(files, replace(METHOD, keywords=Keywords(KEYWORDS.lists[:2])), work=work)


def test_a_damaged_file_is_named_again_on_resuming(write_warc, tmp_path):
    cut, errors = Path(write_warc(PAGES | {"http://a.example/last": "x"})), []
    cut.write_bytes(cut.read_bytes()[:-60])
    for _ in range(2):
        assert found_in([str(cut)], on_error=errors.append, work=tmp_path / "work") == HOMES
    assert len(errors) == 2


def test_a_work_folder_serves_one_run_at_a_time(write_warc, tmp_path):
    with closing(discover_homepages([write_warc(PAGES)], METHOD, pytest.fail, work=tmp_path / "work")) as running:
        next(running)
        with pytest.raises(StorageError, match="no other run is using"):
            found_in([write_warc(PAGES)], work=tmp_path / "work")


def test_patterns_and_object_storage_are_read_in_order(write_warc, tmp_path):
    files = [write_warc({HOMES[0]: "Moved."}, "2.warc.gz"), write_warc(PAGES, "1.warc.gz")]
    for file in map(Path, files):
        fsspec.filesystem("memory").pipe(f"/{tmp_path.name}/{file.name}", file.read_bytes())
    assert found_in([f"memory://{tmp_path.name}/*.warc.gz"]) == found_in([f"{tmp_path}/*.warc.gz"]) == HOMES[1:]
    assert found_in([f"memory://{tmp_path.name}/1.warc.gz"]) == HOMES


def test_a_file_on_the_web_is_read_and_may_not_redirect_to_another_private_host(write_warc, serve):
    site, other, errors = serve(), serve(), []
    site.pages["/a.warc.gz"] = other.pages["/a.warc.gz"] = site.reply(200, Path(write_warc(PAGES)).read_bytes())
    site.pages["/moved.warc.gz"] = site.redirect(other.url("/a.warc.gz"))
    sources = [site.url(path) for path in ("/a.warc.gz", "/gone.warc.gz", "/moved.warc.gz")]
    assert found_in(sources, on_error=errors.append) == HOMES
    assert errors == [
        f"{sources[1]} cannot be read: its server answers with HTTP 404.",
        f"{sources[2]} cannot be read: private address.",
    ]
    assert other.requests == []


def test_storage_that_cannot_be_used_is_explained():
    fsspec.register_implementation("vault", "vaultfs.Vault", clobber=True, errtxt="Install vaultfs to access it")
    errors = []
    assert found_in(["vault://a/b.warc", "odd://a.warc", "memory://none/*.warc"], on_error=errors.append) == []
    assert errors == [
        "vault://a/b.warc needs a package that is missing. Install vaultfs to access it.",
        "odd://a.warc cannot be read: odd:// is no kind of storage that fsspec knows.",
        "No file matches memory://none/*.warc.",
    ]
