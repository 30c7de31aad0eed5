from hypothesis import given
from hypothesis import strategies as st

from pubwatch.page import ICON, Style, read_page

SOUP = ["<p>", "</p>", "<li>", "<b>", "</b>", "<br>", "<pre>", "<td>", "<a href=x>", "</a>", "tide", "Moon", " ", "\n"]


def texts(html):
    return [line.text for line in read_page(html).lines]


def test_blocks_and_breaks_end_lines_and_inline_elements_do_not():
    html = "<h2>Papers</h2><ul><li>On <i>neap</i>\n tides<br>2019<li>On waves</ul>"
    assert texts(html) == ["Papers", "On neap tides", "2019", "On waves"]


def test_runs_carry_their_style_and_link():
    [line] = read_page('<b>Li</b> <a href="a.pdf"><span style="font-style: italic">Tides</span></a>').lines
    assert [run[:3] for run in line.runs] == [("Li", Style.BOLD, None), (" Tides", Style.ITALIC, "a.pdf")]


def test_a_line_knows_its_heading_level_and_what_came_before_it():
    heading, first, second = read_page("<h3>Papers</h3>One<br><br><hr>Two").lines
    assert (heading.heading, first.heading) == (3, 0)
    assert (second.breaks, second.ruled) == (2, True)


def test_lines_of_one_item_share_its_path():
    title, authors, other = read_page("<ul><li>Tides<br>Li<li>Waves</ul>").lines
    assert title.path == authors.path != other.path
    assert title.tags[-2:] == ("ul", "li")


def test_preformatted_text_keeps_its_lines():
    assert texts("<pre>One\nTwo</pre>") == ["One", "Two"]


def test_a_link_that_shows_only_a_picture_is_an_icon():
    [line] = read_page('Tides <a href="a.pdf"><img alt="PDF"></a>').lines
    assert (line.text, line.runs[-1].label) == (f"Tides {ICON}", "PDF")


def test_what_a_reader_cannot_see_is_left_out():
    assert texts('<p>Ti&shy;des&#8203;<span class="sr-only">opens a window</span><!-- note -->') == ["Tides"]


def test_nesting_deeper_than_the_stack_is_read():
    assert texts("<div>" * 2000 + "Deep") == ["Deep"]


@given(st.lists(st.sampled_from(SOUP), max_size=30).map("".join))
def test_tag_soup_loses_no_text(html):
    page = read_page(html)
    assert "".join("".join(texts(html)).replace(ICON, "").split()) == "".join(page.text.split())
    assert all(line.text == "".join(run.text for run in line.runs) == line.text.strip() for line in page.lines)
