"""Staff lists in Excel workbooks."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from pubwatch.errors import InputError
from pubwatch.watchlist import SiteEntry, read


def workbook(**sheets):
    """A cell that is a pair is a text and its link."""
    book, saved = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for line, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                text, link = value if isinstance(value, tuple) else (value, None)
                sheet.cell(line, column, text).hyperlink = link
    book.save(saved)
    return saved.getvalue()


def test_every_sheet_is_read_with_its_links_below_its_title():
    body = workbook(
        Ice=[
            [("School of Ice: staff", "https://example.org/")],
            [],
            ["No.", "Staff member", "Title", "Personal website"],
            [1, "Nils Berg", "Professor", ("link", "https://example.org/~berg/")],
            [2, "Mei Li", "Professor", "example.org/~li/"],
            [3, ("Ana Peña", "mailto:ana@example.org"), "Lecturer"],
            [4, "Bo Ek", "Lecturer", '=HYPERLINK("https://example.org/~ek/","home")'],
        ],
        Notes=[["Kept by the library"]],
        Sea=[["Name", "Room"], [("Rui Sousa", "https://example.net/rui"), 12]],
    )
    found = read(body, "staff.xlsx")
    assert found.entries == [
        SiteEntry("https://example.org/~berg/", "Nils Berg"),
        SiteEntry("example.org/~li/", "Mei Li"),
        SiteEntry("https://example.org/~ek/", "Bo Ek"),
        SiteEntry("https://example.net/rui", "Rui Sousa"),
    ]
    assert [(row.place, row.name) for row in found.refusals] == [("sheet 'Ice', row 6", "Ana Peña")]
    assert "Sheet 'Notes': It has no web address, and was passed over." in found.notes


def rewritten(old, new):
    saved = io.BytesIO()
    with (
        ZipFile(io.BytesIO(workbook(Staff=[["Berg", ("home", "https://example.org/")]]))) as source,
        ZipFile(saved, "w", ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return saved.getvalue()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"<sheetData>", b"<sheetData>" + b" " * 21_000_000, "more than 20 MB"),
        (b'<row r="1"', b'<row r="999999999"', "50,000 rows"),
        (b"<sheetData>", b"<<", "not an Excel workbook"),
    ],
    ids=["large", "long", "damaged"],
)
def test_a_workbook_past_the_limits_is_refused(old, new, cause):
    with pytest.raises(InputError, match=cause):
        read(rewritten(old, new), "staff.xlsx")


def test_a_link_over_the_whole_sheet_is_read_once():
    found = read(rewritten(b'ref="B1"', b'ref="B1:XFD1048576"'), "staff.xlsx")
    assert [entry.url for entry in found.entries] == ["https://example.org/"]
