"""The docs' links lead somewhere, their lists are complete, and their examples run."""

import json
import re
import shlex
import shutil
from dataclasses import fields
from pathlib import Path

import pytest

import pubwatch
from pubwatch.cli import main
from pubwatch.cli.demo import example
from tests.warc_records import record

ROOT = Path(__file__).parent.parent
DOCS = sorted(ROOT.glob("docs/**/*.md"))
#: The path and anchor of a relative link, as in "[scope](crawling.md#scope)".
LINK = re.compile(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)")
CODE_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
#: A command in a console block and its output, as in "$ pubwatch check\nChecked 1 site.\n".
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def read(page):
    return (ROOT / page).read_text("utf-8")


def code_in(page, language):
    return "".join(code for name, code in CODE_BLOCK.findall(read(page)) if name == language)


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", CODE_BLOCK.sub("", read(page)), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def stable_words(output):
    """Return the words of an output, without the line that holds a random id and the time."""
    return re.sub(r"annote = .*", "", output).split()


@pytest.mark.parametrize("page", [*sorted(ROOT.glob("*.md")), *DOCS], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_pages_and_headings_that_exist(page):
    for name, anchor in LINK.findall(read(page)):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors_in(target), f"{name}#{anchor}"


def test_the_readme_links_to_every_page():
    assert set(DOCS) - {ROOT / name for name, _ in LINK.findall(read("README.md"))} == set()


def test_every_setting_is_in_the_reference():
    page = read("docs/reference/settings.md")
    assert [field.name for field in fields(pubwatch.Settings) if f"`PUBWATCH_{field.name.upper()}`" not in page] == []


def test_every_public_name_is_in_the_library_reference():
    page = read("docs/reference/library.md")
    assert [name for name in pubwatch.__all__ if not re.search(rf"`{name}[`(]", page)] == []


def test_the_library_examples_run(serve, lab, capsys):
    site = serve({f"/~li{path}": html for path, html in lab.pages.items()})
    exec(code_in("docs/reference/library.md", "python").replace("https://example.edu/", site.url()), {})
    printed = capsys.readouterr().out
    assert "('M. Li', 'A. Sousa') Tides in narrow estuaries" in printed
    assert printed.endswith("5 papers\n")


def test_the_example_keywords_find_courses(tmp_path, capsys):
    pages = {
        "http://u.example/algebra/": 'Algebra syllabus <a href="work.html">more</a>',
        "http://u.example/algebra/work.html": "Homework and the final exam",
        "http://u.example/news/1.html": "An exam was moved",
    }
    (crawl := tmp_path / "crawl.warc").write_bytes(b"".join(record(*page) for page in pages.items()))
    (keywords := tmp_path / "courses.toml").write_text(code_in("docs/guides/find-other-pages.md", "toml"))
    assert main(["discover", str(crawl), "--keywords", str(keywords), "--threshold", "3", "--format", "jsonl"]) == 0
    assert [json.loads(line)["url"] for line in capsys.readouterr().out.splitlines()] == ["http://u.example/algebra/"]


def test_the_tutorial_shows_what_its_commands_print(tmp_path, monkeypatch, capsys):
    setup = code_in("docs/tutorial.md", "sh")
    source = ROOT / re.search(r"example=\$PWD/(\S+)", setup)[1]
    monkeypatch.chdir(tmp_path)
    for name, value in re.findall(r"^export (\w+)=(\S+)", setup, re.MULTILINE):
        monkeypatch.setenv(name, value.replace("$PWD", str(tmp_path)))
    with example.served(tmp_path / "www") as url:
        session = code_in("docs/tutorial.md", "console").replace("http://127.0.0.1:8765/", url)
        steps = COMMAND.findall(session)
        assert steps
        for command, shown in steps:
            program, *words = (word.replace("$example", str(source)) for word in shlex.split(command))
            if program == "cp":
                shutil.copy(*words)
            else:
                assert main(words) == 0
                assert stable_words("".join(capsys.readouterr())) == stable_words(shown), command
