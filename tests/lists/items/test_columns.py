import pytest

from pubwatch.lists.items.columns import follow_columns
from pubwatch.page import read_page
from tests.lists.items.test_blocks import PAPERS, citations

HEADER = "<tr><th>Year<th>Authors<th>Title<th>Journal"


def rows(papers=PAPERS):
    return "".join(f"<tr><td>{y}<td>{', '.join(a)}<td>{t}<td>{v}" for t, a, v, y in papers)


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_each_row_under_a_header_of_fields_is_a_paper(count):
    found = citations(f"<h1>Publications</h1><table>{HEADER}{rows(PAPERS[:count])}</table>")
    assert [(c.title, c.authors, c.venue, c.year) for c in found] == PAPERS[:count]


@pytest.mark.parametrize(
    ("html", "count"),
    [
        (f"<table><thead>{HEADER}<tbody>{rows()}<tr><td colspan=4>Older papers are in the archive</table>", 4),
        (f"<table><tr><td>Jahr<td>Autoren<td>Titel<td>Zeitschrift{rows()}</table>", 4),
        (f"<table><tr><th>Year<th>Student<th>Title<th>Employer{rows()}</table>", 0),
        (f"<table>{HEADER}</table><table>{rows()}</table>", 0),
    ],
)
def test_only_full_rows_under_their_own_header_count(html, count):
    assert len(follow_columns([], read_page(html).lines)) == count
