import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.warc_records import record

KEYWORDS = """
outline.words = ["syllabus"]
teachers.words = ["instructor*"]
work.words = ["homework*"]
grading.words = ["exam"]
material.words = ["textbook*"]
term = { organisation = true, words = ["semester"] }
"""
TOP = "http://u.example"
#: Ten courses that say what they are only on their inner pages, and ten news pages.
COURSES = {
    **{f"{TOP}/c{n}/": 'Algebra syllabus <a href="work.html">more</a>' for n in range(10)},
    **{f"{TOP}/c{n}/work.html": "Homework and the final exam" for n in range(10)},
    **{f"{TOP}/news/{n}.html": "An exam was moved" for n in range(10)},
}


def write(pages, labels):
    Path("crawl.warc").write_bytes(b"".join(record(*page) for page in pages.items()))
    Path("labels.csv").write_text("url,label\n" + "".join(f"{url},{label}\n" for url, label in labels.items()))


@pytest.fixture
def courses(run):
    Path("courses.toml").write_text(KEYWORDS)
    write(COURSES, {url: "yes" if url.endswith("/") else "no" for url in COURSES})
    return lambda *words: run("calibrate", "labels.csv", "crawl.warc", "--keywords", "courses.toml", *words)


def of_kind(outcome, kind):
    return [each for each in outcome.records if each.pop("kind") == kind]


def test_each_model_and_threshold_has_its_recall_and_its_cost(courses):
    found = of_kind(courses("--format", "jsonl", "--model", "Od(1,1)", "--model", "spm"), "setting")
    settings = {(each.pop("model"), each.pop("threshold")): each for each in found}
    assert len(found) == len(settings) == 16 * 6
    assert settings["pgm-c2", 3] == pytest.approx(
        {
            "homepages": 10,
            "recall": 1,
            "recall_low": 0.025**0.1,
            "recall_high": 1,
            "pages_kept": 1 / 3,
            "others_kept": 0,
        }
    )
    assert [settings["spm", 2][field] for field in ("recall", "others_kept")] == [0, 0.5]
    assert settings["od(1,1)", 2]["recall"] == 0


def test_the_keywords_find_courses_at_the_setting_that_is_named(courses, run):
    command = re.search("To assure a recall of 60% with 95% confidence, use `(.*)`", courses("--recall", "0.6").out)[1]
    found = run(*command.split(), "crawl.warc", "--format", "jsonl").records
    assert {each["url"] for each in found} == {f"{TOP}/c{n}/" for n in range(10)}


def test_a_small_sample_is_told_how_many_labels_it_needs(courses):
    outcome = courses()
    assert "No setting assures a recall of 98%" in outcome.out
    assert "about 183 pages labelled yes, and there are 10" in outcome.out
    assert "review" not in outcome.out


def test_a_recall_that_no_setting_reaches_calls_for_keywords(courses):
    write({**COURSES, f"{TOP}/bare/": "Algebra"}, {f"{TOP}/c1/": 1, f"{TOP}/bare/": 1})
    assert "More labels would not help" in courses().out


def test_keywords_no_more_common_on_the_wanted_pages_are_named(courses):
    idle = {each.pop("keyword"): each for each in of_kind(courses("--format", "jsonl"), "keyword")}
    assert idle["exam"] == {"list": "grading", "homepages": 0, "others": 20, "p_value": pytest.approx(1)}
    assert "syllabus" not in idle


def test_labels_match_other_spellings_and_the_rest_are_reported(courses):
    write(COURSES, {"https://www.u.example/c1/index.html": 1, "u.example/c2": 1, f"{TOP}/gone": 1, f"{TOP}/c3/": "?"})
    outcome = courses("--format", "jsonl")
    assert of_kind(outcome, "missing") == [{"url": f"{TOP}/gone", "homepage": True}]
    assert [of_kind(outcome, "summary")[0][field] for field in ("pages", "homepages", "others")] == [30, 2, 0]
    assert f"left out: 1 labelled page, 1 labelled yes ({TOP}/gone)" in outcome.err
    assert "unsure or without a label: 1 row" in outcome.err


def test_a_page_crawled_under_two_addresses_counts_once_by_the_one_labelled(courses):
    write({f"{TOP}/c/": "Moved", f"{TOP}/c/index.html": "Syllabus"}, {f"{TOP}/c/index.html": 1})
    first = of_kind(courses("--format", "jsonl"), "setting")[0]
    assert (first["homepages"], first["recall"], first["pages_kept"]) == (1, 1, 0.5)


def test_the_plot_is_a_picture_of_its_own_with_the_choice_marked(courses):
    assert courses("--plot", "plot.svg", "--recall", "0.6").code == 0
    parts = list(ElementTree.parse("plot.svg").iter())
    assert {"spm", "pgm-c2", "u#(0,3)", "pgm-c2 at 3: recall 100.0%, 33.3% kept"} <= {part.text for part in parts}
    assert [part.get("class") for part in parts].count("chosen") == 1


def test_an_unreadable_file_is_named_and_the_others_are_used(courses, run):
    outcome = run("calibrate", "labels.csv", "gone.warc", "crawl.warc", "--keywords", "courses.toml")
    assert (outcome.code, "gone.warc cannot be read" in outcome.err) == (1, True)
    assert "30 pages, with 10 labelled yes and 20 no" in outcome.out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--recall", "98"], "above 0 and below 1"),
        (["--confidence", "nan"], "above 0 and below 1"),
        (["--plot", "labels.csv"], "name an .svg file"),
        (["--model", "best"], "is no page group model"),
    ],
)
def test_a_faulty_option_is_refused(courses, words, message):
    outcome = courses(*words)
    assert (outcome.code > 0, outcome.out, message in outcome.err) == (True, "", True)


def test_labels_of_another_crawl_are_refused(courses):
    write(COURSES, {"http://v.example/": "yes"})
    assert "No page labelled yes is in the crawl" in courses().err


def test_researchers_are_measured_through_both_stages(run):
    pages = {
        f"{TOP}/~li/": "<title>Mei Li</title><h1>Mei Li</h1>Associate Professor, Department of Physics. "
        "My research interests are in optics. I received my Ph.D. in 2004. Publications. Teaching. Office: 12.",
        f"{TOP}/~bo/": 'Welcome <a href="more.html">enter</a>',
        f"{TOP}/~bo/more.html": "Professor. Biography. Publications. Teaching.",
        f"{TOP}/parking/rules.html": "<title>Parking rules</title>Permits are sold at the gate.",
    }
    write(pages, {f"{TOP}/~li/": "yes", f"{TOP}/~bo/": "no", f"{TOP}/parking/rules.html": "no"})
    outcome = run("calibrate", "labels.csv", "crawl.warc", "--format", "jsonl")
    assert next(each for each in of_kind(outcome, "setting") if each["model"] == "trained")["recall"] == 1
    assert [(each["url"], each["alone"], each["in_group"]) for each in of_kind(outcome, "overlooked")] == [
        (f"{TOP}/~bo/", 0, 4)
    ]
    assert of_kind(outcome, "summary")[0]["review"]["recall"] == 1
    assert "For 95% recall at 99% precision, a person must review" in run("calibrate", "labels.csv", "crawl.warc").out
    write(pages, {f"{TOP}/~li/": "yes", f"{TOP}/~bo/": "no", f"{TOP}/parking/rules.html": "yes"})
    assert "keeps only 50.0% of the homepages" in run("calibrate", "labels.csv", "crawl.warc").out
