import io
from dataclasses import replace
from datetime import datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl import Workbook

from pubwatch.citations.citation import Resource
from pubwatch.codec import to_json
from pubwatch.errors import InputError
from pubwatch.formats.spreadsheet import EDITABLE_COLUMNS
from pubwatch.service.accounts import users
from pubwatch.service.corrections import imports, sheets
from pubwatch.service.folder import corrections, entries, regrouping, sync
from pubwatch.service.researchers.people import update_people
from tests.sheets import export_rows, save_rows
from tests.stored import DUNES, TIDES, add, paper, site_of, titles

RICH = replace(
    paper("=3 ways to weigh a glacier; or, “how”", 2000),
    authors=("Łukasz Żak", "N. van der Berg", "María García López"),
    et_al=True,
    month=3,
    volume="012",
    issue="March 2021",
    pages="3-12",
    edition="2.0",
    arxiv="2101.00010",
    links=(Resource("code", "https://example.org/a"), Resource("code", "https://example.org/b")),
)


@pytest.fixture
def listed(user):
    site = site_of(user, name="Mei Li")
    return [add(site, citation) for citation in (TIDES, DUNES, RICH)]


@pytest.fixture
def rows(user, listed):
    return export_rows(user)


def apply(user, file, **options):
    body = file if isinstance(file, bytes) else save_rows(file)
    return imports.apply_sheet(user, sheets.read_sheet(body, "a.csv"), "a.csv", **options)


def edits(user):
    return [row.edits for row in user.entries.order_by("id")]


def citation(user, at):
    return entries.load([user.entries.order_by("id")[at]])[0].citation


def problems(plan):
    return [(each.line, each.sentence) for each in plan.problems]


def reprint(row, citation):
    row.data = to_json(citation)
    row.save()
    sync.update_followers({row.site_id: [row.publication_id]})


def undo(user):
    imports.undo(imports.find_undoable(user))


def test_every_editable_column_is_read_back_and_a_second_time_changes_nothing(user, rows):
    typed = {column: f"https://example.org/{column}" for column in EDITABLE_COLUMNS if column.endswith("url")}
    typed |= {"type": "chapter", "title": "Tides", "authors": "Li, M.; Berg, Karl; et al.", "editors": "Sousa, Ana"}
    typed |= {"year": "2022", "month": "4", "venue": "Coasts", "volume": "7", "issue": "1–2", "pages": "5–9"}
    typed |= {"article_number": "no. 0123", "publisher": "Harbour Press", "status": "to_appear", "doi": "10.5555/t.1"}
    typed |= {"arxiv": "arXiv:2101.00020", "edition": "2", "translators": "Rao, Tom", "abstract": "'-40 °C is cold."}
    assert typed.keys() == set(EDITABLE_COLUMNS) - {"researchers"}
    rows[0] |= typed
    assert not apply(user, rows).problems
    assert {column: export_rows(user)[0][column] for column in typed} == typed
    after = citation(user, 0)
    assert (after.authors, after.pages, after.article_number) == (("M. Li", "Karl Berg"), "5-9", "0123")
    again = apply(user, rows)
    assert (again.changes, again.problems, user.sheet_imports.count()) == ([], [], 1)
    undo(user)
    assert edits(user) == [{}, {}, {}]


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        *(("year", cell) for cell in ("2000.0", "2,000", "2.000", "2 000", "2000,00", "'2000", '="2000"')),
        *(("pages", cell) for cell in ("3-12", "3-Dec", "12-Mar", "12/03/2026", "2026-03-12 00:00:00", "3月12日")),
        ("month", "03"),
        ("issue", "Mar-21"),
        ("edition", "2"),
        ("title", RICH.title),
        ("title", f"  {RICH.title} \n"),
        ("title", "#NAME?"),
        ("type", "Article"),
        ("hide", "FALSE"),
        ("confidence", "0,9"),
        ("first_seen", "31/12/2026"),
    ],
)
def test_what_a_spreadsheet_does_by_itself_is_no_correction(user, rows, column, cell):
    rows[2][column] = cell
    plan = apply(user, rows)
    assert (plan.changes, plan.problems) == ([], [])


def as_workbook(rows):
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Papers")
    rows = [row | {"year": float(row["year"])} for row in rows]
    rows[2]["pages"] = datetime(2026, 3, 12)
    for values in [list(rows[0]), *(list(row.values()) for row in rows)]:
        sheet.append(values)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "save",
    [
        lambda rows: save_rows(rows, "utf-8", delimiter=";", lineterminator="\n"),
        lambda rows: save_rows(rows, "utf-16", delimiter="\t"),
        lambda rows: save_rows(rows, lineterminator="\r"),
        lambda rows: b"sep=;\r\nReviewed in May\r\n;;\r\n" + save_rows(rows, "utf-8", delimiter=";") + b";;;\r\n",
        lambda rows: save_rows([dict(reversed(row.items())) for row in reversed(rows)]),
        lambda rows: save_rows([{name.upper(): row[name] for name in ("key", "venue", "as_exported")} for row in rows]),
        lambda rows: save_rows([rows[0], rows[0]]),
        as_workbook,
    ],
)
def test_the_way_a_file_is_saved_makes_no_difference(user, rows, save):
    rows[0]["venue"] = "Géologie; marine"
    assert not apply(user, save(rows)).problems
    assert edits(user) == [{"venue": "Géologie; marine"}, {}, {}]


@pytest.mark.parametrize(
    "save",
    [
        lambda rows: save_rows(rows, "cp1252"),
        lambda rows: save_rows(rows, "ascii"),
        lambda rows: save_rows(rows, "utf-8").decode("latin-1").encode(),
        lambda rows: (
            save_rows([rows[2] | {"authors": "Zak, Lukasz; van der Berg, N.; Garcia Lopez, Maria; et al."}])
            .decode("utf-8-sig")
            .translate(str.maketrans("“”–", "''-"))
            .encode("ascii")
        ),
    ],
)
def test_a_legacy_code_page_is_named_and_stores_nothing(user, rows, save):
    rows[0]["year"] = "2022"
    plan = apply(user, save(rows))
    assert plan.problems
    assert all("UTF-8" in sentence for _, sentence in problems(plan))
    assert edits(user) == [{}, {}, {}]


def test_a_cell_that_was_cut_short_is_no_correction(user):
    add(site_of(user), replace(TIDES, authors=("Karl Berg", "Ana Sousa") * 2000))
    [row] = entries.load(list(user.entries.all()))
    rows = export_rows(user)
    assert not apply(user, rows).problems
    assert not apply(user, [rows[0] | {"authors": rows[0]["authors"][:32_767]}]).changes
    assert citation(user, 0) == row.citation


@pytest.mark.parametrize(
    ("column", "cell", "sentence"),
    [
        ("year", "soon", "year: 'soon' is not a year"),
        ("month", "13", "month: '13' is not a month"),
        ("title", "", "needs a title"),
        ("type", "poem", "not one of article"),
        ("doi", "tides", "A DOI starts with 10."),
        ("arxiv", "2101.0001", "not an arXiv number"),
        ("code_url", "javascript:alert(1)", "must start with http"),
        ("pages", "4-Nov", "has converted it"),
        ("article_number", "1.23E+11", "has converted it"),
        ("venue", "#REF!", "error value"),
        ("authors", "12; 13", "not a name"),
        ("researchers", "Nobody Known", "No researcher is named"),
        ("hide", "maybe", "Write yes"),
        ("as_exported", "", "as_exported is changed"),
        ("id", "4f0c1d0e-0000-4000-8000-000000000000", "another row's"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_applied(user, rows, column, cell, sentence):
    rows[0] |= {"year": "2022", "hide": "yes"}
    rows[1][column] = cell
    [(line, said)] = problems(apply(user, rows))
    assert line == 3
    assert sentence in said
    assert edits(user) == [{}, {}, {}]
    assert len(titles(user)) == 3


@pytest.mark.parametrize(
    ("body", "sentence"),
    [
        (b"", "no header"),
        (b"\x00\xff%PDF" * 99, "no header"),
        (b"PK\x03\x04 torn", "not an Excel workbook"),
        (b"id,title,title\n", "two columns named title"),
        (b'id,title\na,b\nc,"d\n', "line 3: its quotation marks"),
    ],
)
def test_a_file_that_is_no_export_is_refused(body, sentence):
    with pytest.raises(InputError, match=sentence):
        sheets.read_sheet(body, "a.csv")


def test_what_the_site_changed_since_the_export_stays(user, listed, rows):
    reprint(listed[0], replace(TIDES, year=2022, venue="Annals of Mud"))
    reprint(listed[1], replace(DUNES, pages="1-9"))
    rows[0]["title"] = "Tides"
    apply(user, rows)
    assert edits(user) == [{"title": "Tides"}, {}, {}]
    rows[0] |= {"title": "On tides", "year": "2020"}
    assert problems(apply(user, rows)) == [(2, "year: You wrote '2020', but it has since changed to '2022'.")]
    apply(user, rows, overwrites=True)
    assert edits(user)[0] == {"title": "On tides", "year": 2020}


def test_a_file_without_hashes_hides_but_corrects_only_if_told_to_overwrite(user, rows):
    old = [{name: cell for name, cell in row.items() if name not in ("as_exported", "researchers")} for row in rows]
    old[1]["hide"] = "x"
    assert [change.hides for change in apply(user, old).changes] == [True]
    old[0]["year"] = "2022"
    plan = apply(user, old)
    assert problems(plan) == [(2, "year: The file has '2022', and the folder has '2021'.")]
    assert "no column as_exported" in plan.notes[0]
    assert edits(user) == [{}, {}, {}]
    apply(user, old, overwrites=True)
    assert edits(user) == [{"year": 2022}, {}, {}]


def test_names_and_links_that_were_not_edited_stay_as_printed(user, rows):
    rows[2] |= {"authors": rows[2]["authors"].replace("Żak", "Żuk"), "code_url": "https://example.org/c"}
    apply(user, rows)
    after = citation(user, 2)
    assert (after.authors, after.et_al) == (("Łukasz Żuk", *RICH.authors[1:]), True)
    assert [link.url for link in after.links] == ["https://example.org/c", "https://example.org/b"]


def test_an_omitted_owner_and_a_publisher_printed_as_the_venue_survive_an_edit(user):
    book = replace(TIDES, authors=("K. Berk",), omits_owner=True, type="book", venue="Harbor Press")
    add(site_of(user, name="Mei Li"), book)
    apply(user, [export_rows(user)[0] | {"authors": "Li, Mei; Berg, K.", "publisher": "Harbour Press"}])
    [row], after = export_rows(user), citation(user, 0)
    assert (after.authors, after.omits_owner, after.owner) == (("K. Berg",), True, "Mei Li")
    assert (row["venue"], row["publisher"]) == ("", "Harbour Press")


def test_editing_researchers_claims_and_rejects(user, listed):
    site_of(user, name="Ana Sousa")
    update_people(user)
    rows = export_rows(user)
    assert rows[0]["researchers"] == "Mei Li"
    rows[0]["researchers"], rows[1]["researchers"] = "Sousa, Ana", "mei li; Ana Sousa"
    apply(user, rows)
    assert [row["researchers"] for row in export_rows(user)[:2]] == ["Ana Sousa", "Ana Sousa; Mei Li"]
    again = apply(user, rows)
    assert (again.changes, again.problems) == ([], [])
    undo(user)
    assert [row["researchers"] for row in export_rows(user)[:2]] == ["Mei Li", "Mei Li"]


def test_undo_goes_back_file_by_file_and_spares_later_corrections(user, rows):
    first = user.entries.order_by("id").first()
    corrections.edit(first, {"volume": "1"})
    apply(user, [rows[0] | {"volume": "2", "year": "2022"}, rows[1] | {"hide": "yes"}])
    apply(user, [rows[0] | {"volume": "3"}])
    corrections.edit(first, {"year": 2023})
    with pytest.raises(InputError, match="applied last"):
        imports.undo(user.sheet_imports.order_by("id").first())
    undo(user)
    assert edits(user)[0] == {"volume": "2", "year": 2023}
    assert DUNES.title not in titles(user)
    undo(user)
    assert edits(user)[0] == {"volume": "1", "year": 2023}
    assert DUNES.title in titles(user)
    assert imports.find_undoable(user) is None


def test_a_row_follows_its_paper_into_a_merge_and_two_rows_for_it_must_agree(user, rows):
    regrouping.merge(*user.entries.order_by("id")[:2])
    plan = apply(user, [rows[0] | {"volume": "1"}, rows[1] | {"volume": "2"}])
    assert problems(plan) == [(3, "Line 2 changes the same paper. Put the changes in one row.")]
    apply(user, [rows[1] | {"volume": "2"}])
    assert edits(user)[0] == {"volume": "2"}


def test_another_users_file_changes_nothing(user, rows):
    plan = apply(users.add("bo", users.Preferences()), [rows[0] | {"year": "2022"}])
    assert "Your folder has no paper" in plan.problems[0].sentence
    assert edits(user) == [{}, {}, {}]


def test_rows_are_applied_in_batches(user):
    site = site_of(user)
    for number in range(120):
        add(site, paper(f"Survey of inlet {number}", 2020))
    rows = [row | {"volume": "7"} for row in export_rows(user)]
    with CaptureQueriesContext(connection) as queries:
        assert len(apply(user, rows).changes) == 120
    assert len(queries) < 60
