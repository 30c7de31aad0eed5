import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.errors import InputError
from pubwatch.watchlist import MAX_BYTES, SiteEntry, read, write_csv, write_opml

BERG = SiteEntry("https://example.org/~berg/", "Nils Berg", ("ocean", "physics"))
PENA = SiteEntry("lab.example.net/peña", "Peña, Ana", ("geology",))
SHEET = [["Name", "URL", "Tags"], [BERG.name, BERG.url, "physics; ocean"], [PENA.name, PENA.url, "geology"]]


def saved(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def listed(text):
    return read(text.encode(), "sites")


def refusals(found):
    return [(row.line, row.remark) for row in found.refusals]


def opml(body):
    return f'<?xml version="1.0"?>\n<opml version="2.0"><head><title>Mine</title></head><body>\n{body}\n</body></opml>'


@given(
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.permutations(range(3)),
    st.sampled_from(["", "Whom we follow\r\n\r\n", "# kept by Ana, since May\r\n", "Sites\r\nAs of 1.2.2025\r\n"]),
)
def test_a_sheet_reads_the_same_however_it_is_saved(delimiter, encoding, line_end, order, title):
    text = title + saved([[row[at] for at in order] for row in [*SHEET, ["", "", ""]]], delimiter)
    found = read(text.replace("\r\n", line_end).encode(encoding), "sites")
    assert (found.entries, found.refusals, found.warnings) == ([BERG, PENA], [], [])


@pytest.mark.parametrize(
    "text",
    [
        "https://example.org/~berg/ Nils Berg",
        "Nils Berg: https://example.org/~berg/",
        "Nils Berg <https://example.org/~berg/>",
        "1. Nils Berg – https://example.org/~berg/  # moved in May",
        "# Physics\n\n- [Nils Berg](https://example.org/~berg/)",
        "Nils Berg,https://example.org/~berg/",
        "7\thttps://example.org/~berg/\tNils Berg",
        "sep=;\nLab website;Name of researcher\nhttps://example.org/~berg/;Nils Berg",
        "#,Surname,First name,Scholar,Homepage\n1,Berg,Nils,https://example.com/u,https://example.org/~berg/",
        "Name,Address,Wo\nNils Berg,4 Quay Street,https://example.org/~berg/",
    ],
)
def test_a_name_is_found_beside_its_address(text):
    found = listed(text)
    assert (found.entries, found.refusals, found.warnings) == ([SiteEntry(BERG.url, BERG.name)], [], [])


def test_an_address_keeps_its_commas_and_brackets():
    urls = ["https://example.org/?years=2020,2021", "example.org/a;b", "https://example.org/Tide_(lab)", "example.net"]
    assert [entry.url for entry in listed("\n".join(urls)).entries] == urls


@pytest.mark.parametrize("line", ["https://example.org/?years=2020,2021", "https://example.org/ ,https://example.net/"])
def test_a_line_of_nothing_but_addresses_is_no_table(line):
    assert [entry.url for entry in listed(line).entries] == line.split(" ,")


def test_a_title_above_rows_without_a_header_is_no_error():
    found = listed("Whom we follow\nNils Berg;example.org/a/\nMei Li;example.org/b/")
    assert ([entry.name for entry in found.entries], found.refusals) == (["Nils Berg", "Mei Li"], [])


def test_a_site_that_comes_twice_is_one_with_all_its_tags():
    rows = "url,name,tags\nhttps://example.org/~berg/,,physics\nhttp://www.example.org/~berg/#top,Nils Berg,ocean"
    assert listed(rows).entries == [BERG]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Li,,", "no web address"),
        ("Li,3.14,", "'3.14' is not a web address"),
        ("Li,li@example.org,", "not a web address"),
        ("Li,ftp://example.org/,", "not a web address"),
        ("Li,example.org/a example.org/b,", "several addresses"),
        ('"Li,example.org/li/,', "quotation marks"),
        ("Li, Mei,example.org/li/,page", "more cells"),
        ("Li,example.org/li/,world", "page, folder or host"),
    ],
)
def test_a_bad_row_is_reported_with_its_line_and_the_rest_are_taken(row, cause):
    found = listed(f'Ours\nname,url,scope\n"Nils\nBerg",example.org/a/,\n{row}\nAna,example.org/b/,host\n')
    assert found.entries == [SiteEntry("example.org/a/", "Nils Berg"), SiteEntry("example.org/b/", "Ana", scope="host")]
    [refusal] = found.refusals
    assert (refusal.line, refusal.name) == (5, "Li")
    assert cause in refusal.remark


def test_no_line_of_a_text_is_passed_over_in_silence():
    found = listed("People to follow\nexample.org/a/\nask J.Smith\nexample.org/b/")
    assert len(found.entries) == 2
    assert ([row.line for row in found.warnings], [row.line for row in found.refusals]) == ([1], [3])


def test_columns_without_a_header_are_not_guessed():
    found = listed("physics,Nils Berg,example.org/a/")
    assert found.entries == [SiteEntry("example.org/a/")]
    assert "header" in found.notes[0]


def test_an_old_encoding_is_not_misread_in_silence():
    found = read(saved(SHEET).encode("cp1252"), "sites")
    assert found.entries == [BERG]
    assert refusals(found) == [(3, "Some of its letters cannot be read: save the file as UTF-8.")]


def test_folders_of_opml_are_tags_and_a_page_comes_before_its_feed():
    found = listed(
        opml(f"""<outline text="physics"><outline title="ocean">
        <outline text="Nils Berg" xmlUrl="https://example.org/feed.xml" htmlUrl="{BERG.url}"/></outline></outline>
        <outline text="Tides &amp; silt" xmlUrl="https://example.net/?a=1&b=2" category="/sea/coast"/>
        <outline text="Someone"/><outline text="old" isComment="true"><outline url="example.com"/></outline>""")
    )
    assert found.entries == [BERG, SiteEntry("https://example.net/?a=1&b=2", "Tides & silt", ("coast", "sea"))]
    assert refusals(found) == [(6, "'Someone' has no web address.")]


def test_opml_is_read_in_the_encoding_that_it_declares():
    text = opml('<outline text="山田" url="example.org"/>').replace("?>", ' encoding="Shift_JIS"?>')
    assert read(text.encode("shift_jis"), "sites").entries == [SiteEntry("example.org", "山田")]


def test_opml_that_is_cut_short_gives_what_it_has_and_says_so():
    found = listed(opml('<outline url="example.org"/>\n<outline url="example.net"/>')[:-25])
    assert found.entries == [SiteEntry("example.org")]
    assert "cut short" in found.refusals[0].remark


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "holds no web address"),
        (b"PK\x03\x04", "workbook"),
        (b"\x89PNG\0\0", "not a list of sites"),
        (b'{"site": "https://example.org"}', "not a list of sites"),
        (b"<!doctype html><html><a href='https://example.org'>", "web page"),
        (b"<opml>" + b"<outline>" * 1000, "50 deep"),
        (b"\n" * 50_001, "50,000 lines"),
        (b"x" * (MAX_BYTES + 1), "5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_list_gets_one_sentence(body, cause):
    with pytest.raises(InputError, match=cause):
        read(body, "sites")


@given(st.lists(st.sampled_from([*',;\t"\n #<>[]()', "url", "name", "example.org", "https://", "<opml>", "<outline "])))
def test_any_text_is_read_or_refused(pieces):
    try:
        found = listed("".join(pieces))
    except InputError:
        return
    assert found.entries or found.refusals


words = st.text("aé山,;/%&<\"'=2F ", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)
entries = st.builds(
    SiteEntry,
    st.just("https://example.org/?a=1&b=2,3"),
    st.just("") | words,
    st.sets(words).map(lambda tags: tuple(sorted(tags))),
    st.sampled_from([None, "page", "folder", "host"]),
    st.none() | st.booleans(),
    st.none() | st.integers(1, 10_000),
)


@given(entries)
def test_opml_is_read_back_as_it_was_written(entry):
    assert listed(write_opml([entry])).entries == [entry]


def test_no_cell_runs_as_a_formula_and_each_is_read_back():
    text = write_csv(
        ["site", "researcher", "tags"], [{"site": "example.org", "researcher": "=1+1", "tags": ["@a", "b"]}]
    )
    assert text.splitlines()[1] == "example.org,'=1+1,'@a; b"
    assert listed(text).entries == [SiteEntry("example.org", "=1+1", ("@a", "b"))]


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-8", "UTF-16"])
def test_opml_reads_the_same_in_each_western_encoding(encoding):
    text = opml(f'<outline text="{PENA.name}" url="{BERG.url}"/>').replace("?>", f' encoding="{encoding}"?>')
    assert read(text.encode(encoding), "sites").entries == [SiteEntry(BERG.url, PENA.name)]


def test_a_stray_byte_in_opml_costs_only_its_own_outline():
    text = opml(f'<outline text="{PENA.name}" url="{BERG.url}"/>\n<outline text="STRAY" url="example.com"/>')
    found = read(text.encode().replace(b"STRAY", b"\xe9"), "sites")
    assert found.entries == [SiteEntry(BERG.url, PENA.name)]
    assert refusals(found) == [(4, "Some of its letters cannot be read: save the file as UTF-8.")]


def test_two_stray_quotes_swallow_no_row():
    found = listed('name,url\n"Berg,a.example\nLi,b.example\nEk",c.example\nSousa,d.example')
    assert [(row.line, row.name) for row in found.refusals] == [(2, "Berg")]
    assert [entry.url for entry in found.entries] == ["b.example", "c.example", "d.example"]


@pytest.mark.parametrize(
    "text",
    [
        "Staff member,Title,Department,Personal website,tag 1,tag 2\nNils Berg,Professor,Ice,{},ocean,physics",
        "Title,Staff,Homepage,Lab website,Tags\nSenior Lecturer,Nils Berg,,{},ocean;physics\n,,b.example,,",
        "Title,Website,Link,tag1,tag2\nNils Berg,none,<{}>,ocean,physics\n,b.example,,,",
    ],
)
def test_the_right_columns_are_read(text):
    assert listed(text.format(BERG.url)).entries[0] == BERG


def test_a_job_title_is_no_name_and_the_columns_are_named():
    found = listed("Wer,Title,Homepage\nBerg,Professor,a.example")
    assert found.entries == [SiteEntry("a.example")]
    assert found.notes == ["Read addresses from 'Homepage'. Not used: 'Wer', 'Title'."]
