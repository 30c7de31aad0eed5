import json
from datetime import date, timedelta

import pytest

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
