"""`extract`, `parse` and `scan`, as a user runs them."""

import pytest

REFERENCE = "M. Li and A. Sousa. Tides in narrow estuaries. Journal of Coastal Research, 12(3):45-67, 2021."


def test_extract_reads_urls_files_and_standard_input_and_names_each_as_given(run, lab, list_page, list_file, titles):
    sources = [f"{lab.host}/papers.html", list_file, "-"]
    done = run("extract", *sources, "--format", "jsonl", stdin=list_page.encode())
    assert (done.code, done.err) == (0, "")
    assert [(record["source"], record["title"]) for record in done.records] == [
        (source, title) for source in sources for title in titles
    ]
    assert lab.paths == ["/papers.html"]


@pytest.mark.parametrize("base", ["", "https://lab.example/li/"])
def test_links_in_a_file_stay_as_written_without_a_base_url(run, list_file, base):
    done = run("extract", list_file, "--format", "jsonl", *(["--base-url", base] if base else []))
    assert done.records[0]["pdf_url"] == f"{base}files/2023.pdf"


def test_extract_shows_a_table_by_default(run, list_file, titles):
    out = run("extract", list_file).out
    assert "Journal articles (5 publications, 5 with full text)" in out
    assert f"2023  yes        {titles[0]}\n" in out


def test_each_unreadable_input_is_one_line_and_the_others_are_still_done(run, lab, dead_url, list_file, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.5\n")
    done = run("extract", "missing.html", "paper.pdf", ".", lab.url("/no"), dead_url, list_file, "--format", "jsonl")
    assert (done.code, len(done.records)) == (1, 5)
    assert done.err.splitlines() == [
        "error: There is no file missing.html.",
        "error: paper.pdf is a damaged PDF file.",
        "error: . is a folder; name the pages in it, as in *.html.",
        f"error: {lab.url('/no')} was not found (HTTP 404).",
        f"error: {dead_url.split('/')[2]} refused the connection.",
    ]


@pytest.mark.parametrize("page", [b"", b"<p>I teach on Mondays."])
def test_a_page_without_publications_is_a_warning(run, page):
    assert run("extract", "-", stdin=page) == (0, "", "warning: No publications were found in standard input.\n")


def test_parse_gives_one_record_for_each_line(run):
    lines = [f"\ufeff{REFERENCE}\r".encode(), b"", b"\xff\xfe", "a\u2028b\x0cc\rd".encode(), REFERENCE.encode()]
    records = run("parse", "--format", "jsonl", stdin=b"\n".join(lines)).records
    assert len(records) == 6
    assert records[4]["text"] == "d"  # a lone CR ends a line, but U+2028 and a form feed do not
    assert records[0] == records[5]
    assert (records[0]["year"], records[1]["title"], records[1]["authors"]) == (2021, None, [])


def test_parse_takes_references_as_arguments(run):
    assert "2021  -          Tides in narrow estuaries\n" in run("parse", REFERENCE).out


def test_scan_gives_a_paper_on_two_pages_once(run, lab, list_page, titles):
    lab.pages["/"] += '<a href="by-year.html">Publications by year</a>'
    lab.pages["/by-year.html"] = list_page.replace("Journal articles", "Articles")
    done = run("scan", lab.host, "--format", "jsonl")
    assert [record["title"] for record in done.records] == titles
    assert {(record["source"], record["site"]) for record in done.records} == {(lab.url("/papers.html"), lab.host)}
    assert done.err == f"{lab.host}: 5 publications, 5 with full text; 2 lists in 4 pages.\n"


def test_scan_shows_each_list_under_its_url(run, lab, titles):
    out = run("scan", lab.url()).out
    assert out.startswith(lab.url("/papers.html"))
    assert all(title in out for title in titles)


def test_scan_pages_shows_each_verdict_with_its_reasons(run, lab):
    records = run("scan", lab.url(), "--pages", "--format", "jsonl").records
    assert [record["index"] for record in records] == [None, "dedicated", None]
    assert records[1]["blocks"] == [{"heading": "Journal articles", "publications": 5, "online": True}]
    table = run("scan", lab.url(), "--pages").out
    assert "dedicated       5  /papers.html\n" in table
    assert all(record["reasons"][0] in table for record in records)


def test_dead_links_and_a_spent_budget_are_warnings(run, lab):
    lab.pages["/"] = "".join(f'<a href="papers{number}.html">Publications</a>' for number in range(5)) + lab.pages["/"]
    done = run("scan", lab.url(), "--max-pages", "2")
    assert done.code == 0
    assert done.err.count("HTTP 404") == 3
    assert "2 more links" in done.err
    assert "stopped at its budget of 2 pages" in done.err


def test_a_site_without_a_list_is_a_warning(run, lab):
    done = run("scan", lab.url(), "--scope", "page")
    assert (done.code, done.out) == (0, "")
    assert done.err.startswith("warning: No publication list was found in 1 page")


@pytest.mark.parametrize(("options", "found"), [([], 5), (["--no-external"], 0)])
def test_scan_follows_a_publications_link_to_another_host(run, serve, lab, monkeypatch, options, found):
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "127.0.0.1")
    home = serve({"/": f'<a href="{lab.url("/papers.html")}">Publications</a>'})
    assert len(run("scan", home.url(), "--format", "jsonl", *options).records) == found


def test_scan_does_the_other_sites_before_it_fails(run, lab, dead_url):
    done = run("scan", "nonsense", dead_url, lab.url(), "--format", "jsonl")
    assert (done.code, len(done.records), done.err.count("error: ")) == (1, 5, 2)
