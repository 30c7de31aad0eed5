import json
from datetime import date, timedelta

import pytest

from tests.cvs import Pdf

TODAY, DAY = date.today(), timedelta(days=1)
OTHER = (
    "<title>Publications</title><h1>Publications</h1><ul>"
    "<li>Glaciers of the far north (with A. Sousa). <i>Journal of Glaciology</i>, 4(1):1-9, 2015."
    "<li>Moraines as records of climate (with K. Berg). <i>Journal of Glaciology</i>, 5(2):10-19, 2016."
    "<li>How crevasses open and close (with T. Okafor). <i>Polar Research</i>, 6(3):20-29, 2017."
)


@pytest.fixture
def papers(run, lab, serve, monkeypatch):
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "1")
    run("add", lab.url(), "--name", "Mei Li", "--tag", "oceans")
    run("add", serve({"/": OTHER}).url(), "--name", "Ice Lab", "--tag", "ice")
    run("check")
    return lambda *options: run("papers", *map(str, options), "--format", "jsonl").records


def test_each_filter_narrows_the_folder(papers, lab):
    def years(*options):
        return sorted(record["year"] for record in papers(*options))

    assert years("--tag", "Ice") == [2015, 2016, 2017]
    assert len(years("--tag", "ice", "--tag", "oceans")) == 8
    assert years("--site", lab.host, "--tag", "ice") == []
    assert years("--year", 2021) == [2021]
    assert years("--year", "2017-2019") == [2017, 2019]
    assert years("--year", "2022-", "--site", lab.host) == [2022, 2023]
    assert len(years("--since", TODAY, "--until", TODAY + DAY)) == 8
    assert years("--since", TODAY + 2 * DAY) == years("--until", TODAY - DAY) == []
    assert len(years("--min-confidence", 0.9)) + len(years("--max-confidence", 0.9)) == 8


def test_every_format_carries_the_id_researcher_source_and_date(papers, run, lab):
    [record] = papers("--year", 2021)
    assert (record["researcher"], record["source"]) == ("Mei Li", lab.url("/papers.html"))
    for format in ("bibtex", "ris", "csl-json", "csv"):
        exported = run("papers", "--year", "2021", "--format", format).out
        assert all(record[name] in exported for name in ("key", "id", "researcher", "source", "first_seen"))


def test_a_key_is_the_one_that_extract_gives_and_outlives_a_corrected_title(papers, run, lab):
    [before] = papers("--year", 2021)
    assert before["key"] in run("extract", lab.url("/papers.html"), "--format", "bibtex").out
    lab.pages["/papers.html"] = lab.pages["/papers.html"].replace("Measuring sediment", "Measurng sediment")
    run("check", "--all")
    [after] = papers("--year", 2021)
    assert after["title"] != before["title"]
    assert after["key"] == before["key"]


def test_the_name_given_to_a_site_is_no_author(papers, run):
    [item] = json.loads(run("papers", "--year", "2015", "--format", "csl-json").out)
    assert item["author"] == [{"family": "Sousa", "given": "A."}]


@pytest.mark.parametrize(
    "options",
    ["--year soon", "--year 2021-2019", "--since 1/2/2025", "--tag nothing", "--since 2025-02-02 --until 2025-02-01"],
)
def test_a_filter_that_cannot_be_meant_is_one_line(run, options):
    done = run("papers", *options.split())
    assert (done.code, done.out, len(done.err.splitlines())) == (1, "", 1)


@pytest.fixture
def ice(run, serve, monkeypatch):
    """Ingrid Holm's list, with a forthcoming paper that has no year, and two full texts of which one is missing."""
    page = OTHER.replace("2015.", '2015. <a href="/north.pdf">PDF</a>').replace(
        "2016.", '2016. <a href="/lost.pdf">PDF</a>'
    )
    page += "<li>Meltwater under thin ice shelves (with K. Berg). <i>Polar Research</i>, to appear."
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "1")
    run("add", serve({"/": page, "/north.pdf": Pdf().name().save()}).url(), "--name", "Ingrid Holm")
    run("check")


def first_words(done):
    return sorted(record["title"].split()[0] for record in done.records)


def test_papers_are_chosen_by_researcher_type_status_and_change(ice, run, lab):
    def chosen(*options):
        return first_words(run("papers", *map(str, options), "--format", "jsonl"))

    run("add", lab.url(), "--name", "Mei Li")
    run("check")
    assert chosen("--researcher", "ingrid holm", "--status", "published") == ["Glaciers", "How", "Moraines"]
    assert chosen("--researcher", "Ingrid Holm", "--researcher", "Mei Li") == chosen("--changed-since", TODAY - DAY)
    assert (
        chosen("--year", "none")
        == chosen("--status", "to_appear", "--type", "article", "--year", "none")
        == ["Meltwater"]
    )
    assert chosen("--type", "thesis") == chosen("--changed-since", TODAY + 2 * DAY) == []
    assert len(chosen("--since", "0001-01-01", "--until", "9999-12-31")) == 9
    assert "No researcher is named" in run("papers", "--researcher", "Nils Nobody").err


def test_the_table_shows_status_and_a_year_counts_the_undated(ice, run):
    assert "to appear" in run("papers", "--year", "none").out
    done = run("papers", "--year", "2015")
    assert ("published" in done.out, "left out 1 undated paper," in done.err) == (True, True)
    assert run("papers", "--year", "2015", "--status", "published").err == ""


@pytest.mark.parametrize("format", ["bibtex", "ris", "csl-json", "csv", "jsonl"])
def test_what_was_exported_is_left_out(ice, run, tmp_path, format):
    dated, undated = tmp_path / "dated", tmp_path / "undated"
    for path, years in ((dated, "2016-"), (undated, "none")):
        path.write_bytes(run("papers", "--year", years, "--format", format).out.encode())
    done = run("papers", "--not-in", str(dated), "--format", "jsonl")
    assert (first_words(done), done.code) == (["Glaciers", "Meltwater"], 0)
    assert done.err == "Left out 2 papers found among the repository's 2 records.\n"
    done = run("papers", "--not-in", str(dated), "--not-in", str(undated), "--year", "2015-", "--format", "jsonl")
    assert (first_words(done), "undated" in done.err) == (["Glaciers"], False)


def test_saved_full_texts_are_named_in_the_export(ice, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run("papers", "--download", "pdfs", "--format", "jsonl")
    [saved] = (tmp_path / "pdfs").glob("*.pdf")
    files = {record["year"]: record["file"] for record in done.records}
    assert (done.code, files) == (1, {2015: str(saved), 2016: None, 2017: None, None: None})
    done = run("papers", "--year", "2015", "--download", "pdfs", "--format", "ris")
    assert (done.code, saved.name in done.out) == (0, True)
    assert "file" not in run("papers", "--format", "jsonl").records[0]
