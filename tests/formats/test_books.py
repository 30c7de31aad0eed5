"""Editions, translators and edited books, from every reader to every export."""

import json
from dataclasses import replace

import pytest

import pubwatch
from pubwatch.citations import Citation
from pubwatch.formats.keys import citation_key
from pubwatch.formats.records import UNKNOWN_ORDER
from pubwatch.formats.writing import export
from pubwatch.identity.merging import merge
from pubwatch.lists.completion.corrections import correct_item
from pubwatch.lists.results import Item
from pubwatch.metadata.record import RawRecord
from pubwatch.metadata.schema_org import read_works

BOOK = Citation(
    title="Tides of the northern shores",
    editors=("Ana Lima", "Ben King"),
    translators=("Mei Li",),
    edition="2",
    year=2021,
    publisher="Harbour Press",
    type="book",
)
MISREAD = replace(BOOK, authors=("A. Lima", "B. King"), editors=(), translators=(), edition=None, text="Tides")
PAPER = Citation(title="Mud in motion", authors=("Ben King",), year=2020, venue="Proc. of Mud", type="conference")
FILES = {"bibtex": "a.bib", "ris": "a.ris", "csl-json": "a.json", "csv": "a.csv", "jsonl": "a.jsonl"}


def read(path, text):
    path.write_text(text, "utf-8")
    [citation] = pubwatch.extract(path)
    return citation


@pytest.mark.parametrize("format", FILES)
def test_an_edited_book_survives_a_round_trip(tmp_path, format):
    book = read(tmp_path / FILES[format], export([BOOK], format))
    assert (book.authors, book.editors, book.translators) == ((), BOOK.editors, BOOK.translators)
    assert (book.edition, book.type, book.omits_owner) == ("2", "book", False)


@pytest.mark.parametrize(("code", "tag"), [("EDBOOK", "AU"), ("BOOK", "A3"), ("BOOK", "A2")])
def test_ris_names_the_editors_of_a_book_in_several_ways(tmp_path, code, tag):
    text = f"TY  - {code}\n{tag}  - Lima, Ana\nTI  - Northern tides\nPY  - 2021\nPB  - Harbour\nER  - \n"
    book = read(tmp_path / "a.ris", text)
    assert (book.authors, book.editors, book.type, book.omits_owner) == ((), ("Ana Lima",), "book", False)


@pytest.mark.parametrize(
    ("given", "edition"),
    [("2nd ed.", "2"), ("Third", "3"), ("第4版", "4"), ("Revised edition", "Revised"), ("2019/03/04", None)],
)
def test_an_edition_is_a_number_or_words(given, edition):
    assert RawRecord(title="Tides", edition=given).citation().edition == edition


def test_schema_org_has_edition_and_translators():
    [record] = read_works([{"@type": "Book", "name": "Tides", "bookEdition": "2nd", "translator": {"name": "Mei Li"}}])
    assert (record.citation().edition, record.citation().translators) == ("2", ("Mei Li",))


def test_editors_who_were_read_as_authors_are_corrected():
    corrected = correct_item(Item(range(1), MISREAD, (), None, None), BOOK, None).citation
    for book in (corrected, merge([MISREAD, BOOK]), merge([replace(BOOK, text="Tides", confidence=1), MISREAD])):
        assert (book.authors, len(book.editors), book.edition, book.translators) == ((), 2, "2", ("Mei Li",))


def test_an_edited_book_is_keyed_by_its_editor_and_gains_no_author():
    owned = replace(BOOK, omits_owner=True, owner="Ben King")
    assert citation_key(BOOK) == citation_key(owned) == citation_key(MISREAD)
    assert "author" not in export([owned], "bibtex")
    assert citation_key(replace(BOOK, type="chapter", venue="Seas")).startswith("ref2021")


@pytest.mark.parametrize("format", ["bibtex", "ris", "csl-json", "csv"])
def test_only_an_owner_added_to_coauthors_makes_the_order_unknown(format):
    owned = replace(PAPER, omits_owner=True, owner="Ana Lima")
    assert UNKNOWN_ORDER in export([owned], format)
    assert UNKNOWN_ORDER not in export([PAPER, replace(owned, authors=()), replace(owned, owner="B. King")], format)


def test_ris_has_the_tags_that_zotero_reads(tmp_path):
    assert "C3  - Proc. of Mud\r\n" in export([PAPER], "ris")
    preprint = export([replace(PAPER, type="preprint", venue=None)], "ris")
    assert preprint.startswith("TY  - MANSCPT")
    assert read(tmp_path / "a.ris", preprint).type == "preprint"


@pytest.mark.parametrize(
    ("given", "title"),
    [
        ("\x1b[1;31mMud\x1b[0m in motion", "Mud in motion"),
        (r"Mud on $\mathbb{R}^2$ in {Wales}", "Mud on ℝ² in Wales"),
        ("&lt;i&gt;Poa&lt;/i&gt; in $k$ steps", "Poa in k steps"),
        ("Mud when 0<i and j>1", "Mud when 0<i and j>1"),
    ],
)
def test_a_data_file_has_clean_titles(tmp_path, given, title):
    record = {"title": given, "authors": ["Ana Lima"], "year": 2020, "journal": "Mud Letters"}
    assert read(tmp_path / "papers.json", json.dumps([record])).title == title


def test_a_commented_doi_yields_to_the_one_in_force():
    printed = replace(PAPER, doi="10.1000/old", text="Mud in motion. %doi = {10.1000/old}, doi = {10.1000/new}")
    item = correct_item(Item(range(1), printed, (), None, None), replace(PAPER, doi="10.1000/new"), None)
    assert item.citation.doi == "10.1000/new"
