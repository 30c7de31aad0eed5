import subprocess
import sys
from pathlib import Path

import pytest

import pubwatch


def test_every_public_name_exists_and_no_other():
    assert all(getattr(pubwatch, name).__name__ == name for name in pubwatch.__all__)
    assert not hasattr(pubwatch, "extrcat")


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, pubwatch; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "aiohttp", "django", "selectolax", "rich"} & set(loaded)


def test_a_url_a_file_and_a_string_give_the_same_papers(lab, list_page, titles, tmp_path):
    (file := tmp_path / "list.html").write_text(list_page)
    for citations in (
        pubwatch.extract(lab.url("/papers.html")),
        pubwatch.extract(file),
        pubwatch.extract_html(list_page),
    ):
        assert [citation.title for citation in citations] == titles


def test_a_file_that_is_named_like_a_host_is_a_file(list_page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("localhost").write_text(list_page)
    assert pubwatch.extract("localhost")[0].source == "localhost"


def test_each_reference_gives_one_citation():
    assert [citation.title for citation in pubwatch.parse_all(iter(["", " "]))] == [None, None]


def test_failures_are_raised_as_the_package_s_errors(dead_url):
    with pytest.raises(pubwatch.FetchError, match="refused the connection"):
        pubwatch.scan_site(dead_url)
    with pytest.raises(pubwatch.InputError, match="no file"):
        pubwatch.extract("missing.html")
