import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from pubwatch.citations import Citation
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Column, Detailed, Heading
from pubwatch.cli.display.citations import print_citations
from pubwatch.cli.display.table import lay_out

TITLE = "A very long account of how the tides of narrow estuaries answer to the dredging of their channels"
CITATIONS = [
    Citation(title=TITLE, authors=("Mei Li",), year=2021, venue="Coastal Notes", pdf_url="a.pdf", section="Articles"),
    Citation(title="潮汐の研究" * 12, authors=tuple(f"Author {letter}" for letter in "ABCDEFGH"), section="Theses"),
]


@pytest.fixture
def terminal(monkeypatch, capsys):
    def open_terminal(columns):
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.setenv("NO_COLOR", "1")
        for stream in (sys.stdout, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: True)

    return open_terminal


@pytest.mark.parametrize(("columns", "last_header"), [(80, "Publication"), (160, "Venue")])
def test_citations_fit_the_terminal(terminal, capsys, columns, last_header):
    terminal(columns)
    print_citations(CITATIONS)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].endswith(last_header)
    assert max(map(cell_len, lines)) <= columns


def test_a_pipe_gets_whole_titles_with_headings_and_full_text_marks(capsys):
    print_citations(CITATIONS)
    lines = capsys.readouterr().out.splitlines()
    assert lines[2:4] == ["Articles (1 publication, 1 with full text)", f"2021  yes        {TITLE}"]
    assert "Theses (1 publication, none with full text)" in lines
    assert lines[-1].endswith("Author E and 3 others")


def test_text_from_a_page_stays_text(capsys):
    hostile = "[bold]Tides[/bold] :wave: \x1b[2J\x9b\u202e\x07"
    output.print_table([Column("Title", 1)], [Heading(hostile), [hostile], [Detailed(hostile, [hostile])]], hostile)
    output.warn(hostile)
    printed = "".join(capsys.readouterr())
    assert printed.count("[bold]Tides[/bold] :wave: [2J\n") == 6
    assert printed.replace("\n", "").isprintable()


@given(st.lists(st.text("ab 潮\n", max_size=80), min_size=2, max_size=2), st.integers(40, 100))
def test_a_table_keeps_all_its_text_within_its_width(cells, width):
    lines = lay_out([Column("N", right=True), Column("X", 2), Column("Y", 1)], [[7, *cells]], "", width)
    assert max(map(cell_len, lines)) <= width
    assert sorted("".join("".join(lines[1:]).split())) == sorted("7" + "".join("".join(cells).split()))


def test_progress_on_a_terminal_is_erased_at_the_end(terminal, capsys):
    terminal(80)
    with output.progress() as show:
        show("Scanning")
    assert capsys.readouterr() == ("", f"{output.ERASE_LINE}Scanning{output.ERASE_LINE}")


@pytest.mark.parametrize(("seconds", "logged"), [(0, "Scanning\n"), (3600, "")])
def test_progress_is_logged_only_for_long_work(monkeypatch, capsys, seconds, logged):
    monkeypatch.setattr(output, "PROGRESS_LOG_SECONDS", seconds)
    with output.progress() as show:
        show("Scanning")
    assert capsys.readouterr() == ("", logged)


def test_only_a_doubtful_citation_is_marked(capsys):
    print_citations([Citation(title="Tides", confidence=0.31), Citation(title="Waves", confidence=0.9)])
    lines = capsys.readouterr().out.splitlines()
    assert [line.split("  ")[-1].strip() for line in lines[1:]] == ["Tides", "? confidence 0.31", "Waves"]
