"""Reading a repository's export, and finding papers in it."""

from dataclasses import replace

import pytest

from pubwatch.citations import Citation
from pubwatch.errors import InputError
from pubwatch.formats import export
from pubwatch.service.folder import holdings
from pubwatch.service.folder.holdings import Holdings

TIDES = Citation(
    title="Tidal mixing in shallow estuaries",
    authors=("M. Li", "A. Sousa"),
    year=2021,
    venue="Marine Geology",
    text="M. Li, A. Sousa. Tidal mixing in shallow estuaries. Marine Geology, 2021.",
)
DUNES = Citation(title="How dunes recover after storms", authors=("J. Müller",), year=2019, doi="10.5555/dunes.7")
NAMESAKE = replace(TIDES, authors=("R. Haddad",), text="")
SEQUEL = replace(TIDES, title=f"{TIDES.title} II", text="")
DSPACE = """id,collection,dc.contributor.author[en_US],dc.date.accessioned,dc.date.issued,dc.title[],dc.title[en_US],\
dc.title.alternative,dc.identifier.uri,dc.description.abstract
a1,12/3,"Li, Mei::0f3c::600||Sousa, Ana",2024-02-01,2021-03,,Tidal Mixing in Shallow Estuaries,,,"Two
lines"
a2,12/3,"Müller, Jan",2024-02-01,2019,Dune recovery||Dünen,,,http://hdl.example/2||https://doi.org/10.5555/dunes.7,
"""
EPRINTS = """eprintid,rowid,type,creators_name.family,creators_name.given,title,date,publication,id_number
7,7_0,article,Okafor,Tunde,Tidal mixing in shallow estuaries,2021-03-01,Marine Geology,
7,7_1,,Sousa,Ana,,,,
7,7_2,,Li,Mei,,,,
8,8_0,article,Müller,Jan,Dune recovery,2019,Coasts,doi:10.5555/dunes.7
"""
SHEET = """Holdings of the library

Title;Authors;Year
Tidal mixing in shalow estuaries;"Li, M.; Sousa, A.";2021
HOW DUNES RECOVER AFTER STORMS;Müller, J.;2019
"""


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        held = Holdings()
        return held, [warning.removeprefix(f"{path}, ") for warning in held.read(path)]

    return read


EXPORTS = {
    **{f"own.{ending}": export([TIDES, DUNES], ending) for ending in ("bibtex", "ris", "csv", "jsonl")},
    "own.json": export([TIDES, DUNES], "csl-json"),
    "dspace.csv": DSPACE,
    "eprints.csv": EPRINTS,
    "eprints-without-repeated-ids.csv": EPRINTS.replace("7,7_1", ",7_1").replace("7,7_2", ",7_2"),
    "eprints-with-spaced-header.csv": EPRINTS.replace("creators_name.", "Creators Name "),
    "sheet.csv": SHEET,
}


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("ending", ["", ".txt"])
def test_an_export_holds_its_papers_and_no_others(read, name, ending):
    held, warnings = read(name + ending, EXPORTS[name])
    assert (held.count, warnings) == (2, [])
    assert [each in held for each in (TIDES, DUNES, NAMESAKE, SEQUEL)] == [True, True, False, False]


@pytest.mark.parametrize(
    ("name", "text", "places"),
    [
        ("a.bib", "@misc{a, title = {Open\n\n@dataset{b, title = {Kelp}}\n@book{c, year = 2020}", ["line 1", "line 4"]),
        ("a.ris", "TY  - JOUR\nTI  - Kelp\nER  - \nTY  - JOUR\nPY  - 2020\nER  - \n", ["line 4"]),
        ("a.json", '{"items": [{"title": "Kelp"}, {"id": "b"}, 3]}', ["record 2", "record 3"]),
        ("a.csv", "title,year\n,2020\nKelp,2020\nWaves, wind,2021\n", ["line 2", "line 4"]),
        ("a.csv", "eprintid,title\n1,Kelp\n1,\n2,\n", ["line 4"]),
        ("a.csv", "title,year\nKelp caf\xe9,2020\n".encode("cp1252"), ["line 2"]),
    ],
)
def test_a_record_that_cannot_be_read_is_named(read, name, text, places):
    held, warnings = read(name, text)
    assert (held.count, [warning.partition(":")[0] for warning in warnings]) == (1, places)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "handle,year\n12/3,2020\n", "no column for the title"),
        ("a.csv", 'title,year\n"Kelp,2020\n', "line 2"),
        ("a.ris", "TY  - JOUR\nTI  - Kelp\n", "does not end with ER"),
        ("a.bib", "Nothing was found.", "no BibTeX entry"),
        ("a.json", '[{"id": 1}]', "No record could be read"),
        ("a.json", "12", "no list of records"),
        ("a.csv", "<html><body>Please log in", "is not RIS"),
        ("a.xlsx", b"PK\x03\x04\0\0sheet", "is not RIS"),
    ],
)
def test_a_file_that_is_no_export_is_refused(read, name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(name, text)


@pytest.mark.parametrize("limit", ["MAX_RECORDS", "MAX_BYTES"])
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(holdings, limit, 1)
    with pytest.raises(InputError, match="in parts"):
        read("a.csv", DSPACE)


def test_an_empty_repository_holds_nothing(read):
    for name, text in {"a.csv": "id,dc.title\n", "a.json": "[]", "a.bib": "\n"}.items():
        held, warnings = read(name, text)
        assert (held.count, warnings, TIDES in held) == (0, [], False)


def test_among_many_of_one_title_the_right_one_is_found_in_few_comparisons(monkeypatch):
    held, compared, relate = Holdings(), [], holdings.relate
    editorial = replace(TIDES, title="Editorial", text="")
    for year in range(1700, 2020):
        held.add(replace(editorial, year=year))
    monkeypatch.setattr(holdings, "relate", lambda *pair: compared.append(pair) or relate(*pair))
    assert [replace(editorial, year=year, text=f"Editorial, {year}") in held for year in (2019, 2020)] == [True, False]
    assert len(compared) < 100
