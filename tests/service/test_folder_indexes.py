"""A large folder stays fast only while its tabs are counted without reading the table."""

import pytest

from pubwatch.service.folder import entries

pytestmark = pytest.mark.sqlite_only


@pytest.mark.parametrize("tab", ["all", "unread", "starred", "not-in-crossref", "doubtful", "hidden"])
def test_a_tab_is_read_from_an_index_alone(user, tab):
    assert "COVERING INDEX" in entries.select(user, tab).order_by().values("id").explain()
