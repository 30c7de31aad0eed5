import pytest

import pubwatch
from pubwatch.text.decoding import decode, find_invalid_line
from tests.lab import OLD, TITLES, list_page

TEXT = "Inês Peña\n山田 – “tides”\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_wins_over_the_content_type(encoding):
    assert decode(f"\ufeff{TEXT}".encode(encoding), "text/plain; charset=iso-8859-1") == TEXT


@pytest.mark.parametrize("content_type", [None, "", "text/plain", "text/plain; charset=nonsense"])
def test_a_file_that_declares_no_known_encoding_is_utf8(content_type):
    assert decode(TEXT.encode(), content_type) == TEXT


@pytest.mark.parametrize(
    ("text", "charset"),
    [("Peña’s", "windows-1252"), ("山田", "Shift_JIS"), ("山田", "EUC-JP"), ("море", "KOI8-R"), (TEXT, "UTF-16BE")],
)
def test_the_charset_of_the_content_type_is_used(text, charset):
    assert decode(text.encode(charset), f"text/x-bibtex; charset={charset}") == text


def test_a_stray_byte_affects_only_itself():
    text = decode(TEXT.encode() + b"\xe9" + TEXT.encode())
    assert text == f"{TEXT}\ufffd{TEXT}"
    assert (find_invalid_line(text), find_invalid_line(TEXT)) == (3, None)


def test_html_in_a_plain_file_declares_nothing():
    text = f'<meta charset="koi8-r">{TEXT}'
    assert decode(text.encode()) == text


def test_concatenated_files_lose_every_byte_order_mark():
    assert decode(TEXT.encode("utf-8-sig") * 2) == TEXT * 2


def test_a_stray_byte_in_a_linked_bib_file_is_reported_and_garbles_nothing_else(tmp_path, caplog):
    fields = "author={Berg, Nils}, journal={Journal of Alpine Ice}, year=2024, publisher={Névé}"
    entries = "".join(f"@article{{k, title={{{title}}}, {fields}}}\n" for title in TITLES)
    (tmp_path / "all.bib").write_bytes(b"% Papers\n% caf\xe9\n" + entries.encode())
    (page := tmp_path / "papers.html").write_text(list_page(OLD, below='<a href="all.bib">BibTeX</a>'), "utf-8")
    assert [citation.title for citation in pubwatch.extract(page) if citation.publisher == "Névé"] == TITLES
    assert caplog.messages == ["Line 2 of 'all.bib' has letters that could not be read: the file is not valid UTF-8."]
