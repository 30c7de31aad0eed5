"""The exports, as readers that are no part of pubwatch see them."""

import csv
import io
import json
import shutil
import subprocess
from dataclasses import replace
from typing import get_args

import bibtexparser
import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st

from pubwatch import Citation, InputError, export
from pubwatch.citations.citation import Type
from pubwatch.formats import Record, writing

PAPER = Citation(
    title="Tides in DNA: a Study",
    authors=("Nils van der Berg Jr.", "Li M", "Sea and Shore Group"),
    et_al=True,
    year=2021,
    month=3,
    venue="Coastal Notes & Queries",
    volume="12",
    issue="1/2",
    pages="3-12",
    type="article",
    doi="10.1000/a_b",
    arxiv="2101.00010",
    url="https://example.org/a%20b_c",
)
TITLES = [
    "100% of R&D costs $5 #1 a_b ~x ^y",
    r"The group $M_{12}$ and \(\ell^p\) in \input{notes}",
    "A lone { brace",
    "Braces } the wrong { way round \\",
    "潮汐の研究と Приливы -- à Brest",
    "@article{x, title = {y}},",
]

needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")


def pandoc(citations, format):
    command = ["pandoc", "--from", format.replace("-", ""), "--to", "csljson"]
    return json.loads(subprocess.check_output(command, input=export(citations, format).encode()))


def rows(*citations):
    return list(csv.DictReader(io.StringIO(export(citations, "csv").encode().decode("utf-8-sig"), newline="")))


def items(*citations):
    return json.loads(export(citations, "csl-json"))


@needs_pandoc
@pytest.mark.parametrize("format", ["bibtex", "csl-json"])
def test_pandoc_reads_every_title_back_unchanged(format):
    assert [item["title"] for item in pandoc([replace(PAPER, title=title) for title in TITLES], format)] == TITLES


@needs_pandoc
@pytest.mark.parametrize("format", ["bibtex", "csl-json"])
def test_pandoc_reads_every_field(format):
    [item] = pandoc([PAPER], format)
    berg, li, group, _ = item["author"]
    assert (berg["family"], berg["given"], berg["suffix"], li["family"]) == ("Berg", "Nils", "Jr.", "Li")
    assert group == {"literal": "Sea and Shore Group"}
    assert (item["title"], item["container-title"]) == (PAPER.title, PAPER.venue)
    assert (item["type"], item["issued"]["date-parts"], item["page"]) == ("article-journal", [[2021, 3]], "3-12")
    assert (item["DOI"], item["URL"]) == (PAPER.doi, PAPER.url)


def test_ris_has_every_field():
    [entry] = rispy.loads(export([PAPER], "ris"), newline=None)
    assert entry["authors"] == ["van der Berg, Nils, Jr.", "Li, M.", "Sea and Shore Group,", "et al."]
    assert (entry["type_of_reference"], entry["secondary_title"]) == ("JOUR", PAPER.venue)
    assert (entry["year"], entry["start_page"], entry["end_page"]) == ("2021", "3", "12")


def test_bibtex_marks_a_shortened_list_of_authors():
    assert "author = {van der Berg, Jr., Nils and Li, M. and {Sea and Shore Group} and others}" in export(
        [PAPER], "bibtex"
    )


@given(st.one_of(st.text(), st.lists(st.sampled_from(["{", "}", "\\", '"', "\nER  - \n", "@a{", ","])).map("".join)))
def test_no_text_breaks_out_of_its_field(text):
    odd = Citation(title=f"T{text}", authors=(f"A{text}",), venue=text, pages=text, doi=text, url=text, publisher=text)
    citations = [odd, PAPER]
    written = export(citations, "bibtex")
    library = bibtexparser.parse_string(written)
    assert (len(library.entries), library.failed_blocks) == (2, [])
    assert written.count("{") == written.count("}")
    assert len(rispy.loads(export(citations, "ris"), newline=None)) == len(items(*citations)) == 2
    assert len(rows(*citations)) == 2


def test_every_type_is_one_that_zotero_has():
    found = {item["type"] for item in items(*(replace(PAPER, type=type_) for type_ in get_args(Type)))}
    assert found == {"article-journal", "paper-conference", "article", "book", "chapter", "thesis", "report"}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"venue": "Coastal Notes"}, "@article"),
        ({"venue": "Proceedings of the Tides Meeting"}, "@inproceedings"),
        ({"venue": "Shores", "editors": ("A. Sousa",)}, "@incollection"),
        ({"publisher": "Harbour Press"}, "@book"),
        ({"venue": "arXiv"}, "@misc"),
        ({}, "@misc"),
    ],
)
def test_an_unknown_type_follows_from_the_fields(fields, expected):
    assert export([Citation(title="Tides", **fields)], "bibtex").startswith(expected + "{")


@pytest.mark.parametrize("format", ["bibtex", "ris", "csl-json", "csv"])
@pytest.mark.parametrize("type_", ["book", "report", "thesis"])
@pytest.mark.parametrize("publisher", ["Harbour Press", None])
def test_a_publisher_is_exported_once(format, type_, publisher):
    work = Citation(title="Tides", type=type_, venue="Harbour Press", publisher=publisher)
    assert export([work], format).count("Harbour Press") == 1


def test_the_owner_is_added_to_exports_but_not_to_json():
    paper = Citation(title="Tides", authors=("Ana Sousa",), omits_owner=True, owner="Mei Li")
    assert rows(paper)[0]["authors"] == "Li, Mei; Sousa, Ana"
    assert json.loads(export([paper], "jsonl"))["authors"] == ["Ana Sousa"]


def test_a_spreadsheet_gets_nothing_that_it_would_take_for_a_date_or_round():
    [row] = rows(replace(PAPER, article_number="012345"))
    assert [row[name] for name in ("volume", "issue", "pages")] == ["12", "1–2", "3–12"]
    assert (row["arxiv"], row["article_number"]) == ("arXiv:2101.00010", "no. 012345")
    assert export([], "csv").startswith("\ufeffkey,type,title,")


@pytest.mark.parametrize("start", ["=", "+", "-", "@", "\t=", "\r\n=", "＝"])
def test_no_cell_is_a_formula(start):
    [row] = rows(Citation(title=f"{start}1+1", source=f"{start}1+1"))
    assert row["title"] == row["source"] == f"'{start.strip()}1+1"


def test_a_blank_keeps_its_row_but_is_no_work():
    assert (len(rows(Citation())), items(Citation()), export([Citation()], "bibtex")) == (1, [], "")


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="no format 'endnote'"):
        export([], "endnote")


@pytest.mark.parametrize("format", ["bibtex", "ris", "csl-json", "csv", "jsonl"])
@pytest.mark.parametrize("count", [0, 2, 5])
def test_an_export_in_parts_is_the_same_file(format, count, monkeypatch):
    monkeypatch.setattr(writing, "RECORDS_PER_PART", 2)
    records = [Record(Citation(title=f"Paper [{n}]", authors=("M. Li",), year=2020), key=f"k{n}") for n in range(count)]
    assert "".join(writing.write_in_parts(records, format)) == writing.write(records, format)
