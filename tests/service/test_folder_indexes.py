"""A large folder stays fast only while its tabs are counted without reading the table."""

from datetime import date

import pytest

from pubwatch.service.folder import entries

pytestmark = pytest.mark.sqlite_only


@pytest.mark.parametrize("tab", ["all", "unread", "starred", "not-in-crossref", "doubtful", "hidden"])
def test_a_tab_is_read_from_an_index_alone(user, tab):
    assert "COVERING INDEX" in entries.select(user, tab).order_by().values("id").explain()


@pytest.mark.parametrize(
    "filters", [{}, {"types": ["book"]}, {"statuses": ["published"]}, {"changed_since": date(2020, 1, 1)}]
)
def test_a_filter_is_read_from_the_index_without_words(user, filters):
    rows = entries.select(user, **filters).values("id")
    assert all("COVERING INDEX folder " in each.explain() for each in (rows, rows.order_by()))
