"""However a page or a list of references was saved, the records are the same."""

import re

import pytest

WESTERN = [
    ("J. Müller and A. Peña", "“Tides” in narrow estuaries – a naïve model", "Revue Côtière"),
    ("A. Peña and K. Sørensen", "The harbour’s silt after dredging", "Marine Geology"),
    ("K. Sørensen and J. Müller", "Storm surges and the shape of tidal inlets", "Ocean Engineering"),
]
JAPANESE = [
    ("山田太郎, 佐藤花子", "「狭い河口における潮汐の表示能力」", "海岸工学論文誌"),
    ("佐藤花子, 鈴木一郎", "「塩性湿地の後退に関する簡単なモデル」", "海洋学会誌"),
    ("鈴木一郎, 山田太郎", "「安価なセンサによる土砂の計測」", "土木学会論文集"),
]


def references(papers):
    return [
        f"{authors}. {title}. {venue}, 12(3):45-67, {year}."
        for year, (authors, title, venue) in enumerate(papers, 2019)
    ]


def page(papers, charset="utf-8"):
    items = "".join(
        f'    <li>\n      {reference}\n      <a href="{at}.pdf">PDF</a>\n    </li>\n'
        for at, reference in enumerate(references(papers))
    )
    return f'<meta charset="{charset}">\n<h1>Publications</h1>\n  <!-- by year -->\n  <ul>\n{items}  </ul>\n'


def minified(html):
    return re.sub(r" ?(</?(?:li|ul|h1)>) ?", r"\1", " ".join(re.sub("<!--.*?-->", "", html).split()))


@pytest.mark.parametrize(
    ("papers", "saved"),
    [
        pytest.param(JAPANESE, page(JAPANESE, "Shift_JIS").encode("shift_jis"), id="Shift_JIS"),
        pytest.param(WESTERN, page(WESTERN, "windows-1252").encode("cp1252"), id="windows-1252"),
        pytest.param(WESTERN, page(WESTERN, "iso-8859-1").encode("cp1252"), id="windows-1252 called Latin-1"),
        pytest.param(JAPANESE, f"\ufeff{page(JAPANESE)}".encode("utf-16-le"), id="UTF-16LE"),
        pytest.param(WESTERN, f"\ufeff{page(WESTERN)}".encode("utf-16-be"), id="UTF-16BE"),
        pytest.param(WESTERN, page(WESTERN).encode("utf-8-sig"), id="UTF-8 with a BOM"),
        pytest.param(WESTERN, page(WESTERN).encode("ascii", "xmlcharrefreplace"), id="entities"),
        pytest.param(WESTERN, page(WESTERN).replace("\n", "\r\n").encode(), id="CRLF"),
        pytest.param(JAPANESE, page(JAPANESE).replace("\n", "\r").encode(), id="CR"),
        pytest.param(WESTERN, minified(page(WESTERN)).encode(), id="minified"),
    ],
)
def test_a_page_gives_the_same_records(run, papers, saved):
    expected = run("extract", "-", "--format", "jsonl", stdin=page(papers).encode()).records
    assert len(expected) == 3
    assert run("extract", "-", "--format", "jsonl", stdin=saved).records == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_references_saved_on_any_system_give_the_same_records(run, encoding, line_end):
    lines = references(WESTERN + JAPANESE)
    expected = run("parse", *lines, "--format", "jsonl").records
    assert run("parse", "--format", "jsonl", stdin=line_end.join(lines).encode(encoding)).records == expected


def test_references_in_an_old_encoding_are_not_misread_in_silence(run):
    done = run("parse", "--format", "jsonl", stdin="\n".join(references(WESTERN)).encode("cp1252"))
    assert len(done.records) == 3
    assert done.err == "warning: Line 1 has letters that could not be read. Save the references as UTF-8.\n"
