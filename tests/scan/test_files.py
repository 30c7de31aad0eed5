"""Which CVs, scripts and data files a scan asks for, and which formats `extract` and `add` take."""

import gzip
import json

import pytest

import pubwatch
from pubwatch.cli import main
from pubwatch.errors import InputError
from tests.cvs import TITLES as CV_TITLES
from tests.cvs import docx_cv, pdf_cv
from tests.lab import NEW, OLD, TITLES, home_page, lab, list_page

HOME = "<title>Ana Lima</title><h1>Ana Lima</h1><p>I study tides.</p>"


def records(titles=OLD):
    paper = {"authors": ["Nils Berg", "Karin Moss"], "journal": "Journal of Alpine Ice", "year": 2024}
    return json.dumps([{"title": title} | paper for title in titles])


def titles(citations):
    return sorted(citation.title for citation in citations)


@pytest.mark.parametrize(
    ("markup", "path"),
    [
        ('<a href="a.pdf">Curriculum Vitae</a>', "/a.pdf"),
        ('<a href="a.pdf">Schriftenverzeichnis (PDF)</a>', "/a.pdf"),
        ('<a href="a.pdf">業績一覧</a>', "/a.pdf"),
        ('<a href="a.pdf">Список публикаций</a>', "/a.pdf"),
        ('<p>My full CV is <a href="a.pdf">here</a>.', "/a.pdf"),
        ('<h2>List of Publications</h2><p><a href="a.pdf">PDF version</a>', "/a.pdf"),
        ('<a href="LimaCV_2026.pdf"><i class="fa fa-file"></i></a>', "/LimaCV_2026.pdf"),
        ('<p><a href="/s">Google Scholar</a> / <a href="a.pdf">CV</a>', "/a.pdf"),
        ('<a href="a.pdf">Ana Lima\'s CV</a>', "/a.pdf"),
        ('<a href="download?id=3">CV</a>', "/download?id=3"),
        ('<embed src="resume.pdf">', "/resume.pdf"),
        ('<object data="cv.pdf#zoom=80"></object>', "/cv.pdf"),
        ('<iframe src="viewer.html?file=cv.pdf"></iframe>', "/cv.pdf"),
    ],
)
def test_the_owner_s_cv_is_read(serve, markup, path):
    site = serve({"/": HOME + markup, path: pdf_cv()})
    assert titles(pubwatch.scan_site(site.url()).citations) == sorted(CV_TITLES)


@pytest.mark.parametrize(
    "markup",
    [
        '<h2>Students</h2><ul><li>Ivo Marsh (<a href="cv.pdf">CV</a>)</ul>',
        '<p>I work with <a href="cv.pdf">Ivo Marsh</a>.',
        '<p><a href="cv.pdf">Ivo Marsh\'s CV</a>',
        '<p><a href="tides.pdf">Robust CV estimators for the tides of narrow and shallow estuaries</a>',
        '<p><a href="lima-eccv.pdf">PDF</a> <a href="cvpr24.pdf">Paper</a>',
        '<p><a href="cfp.pdf">Call for papers</a>',
        '<a href="people.html">People</a>',
    ],
)
def test_papers_and_other_people_s_cvs_are_not_downloaded(serve, markup):
    site = serve({"/": HOME + markup, "/people.html": '<h1>People</h1><a href="cv.pdf">CV</a>'})
    pubwatch.scan_site(site.url())
    assert [path for path in site.paths if path.endswith(".pdf")] == []


def test_a_cv_that_bears_another_name_is_no_list(serve):
    site = serve({"/": home_page() + '<a href="cv.pdf">CV</a>', "/cv.pdf": pdf_cv()})
    assert pubwatch.scan_site(site.url()).citations == []


def test_robots_txt_and_the_scope_apply_to_files(serve):
    other = serve({"/papers.json": records()})
    page = HOME + f'<a href="cv.pdf">CV</a><script>fetch("{other.url("/papers.json")}")</script>'
    site = serve({"/": page, "/robots.txt": "User-agent: *\nDisallow: /cv"})
    pubwatch.scan_site(site.url())
    assert (site.paths, other.requests) == (["/"], [])


@pytest.mark.parametrize(
    ("markup", "files"),
    [
        (f"<script>const papers = {records()}</script>", {}),
        (f'<script type="application/json">{records()}</script>', {}),
        ('<script>fetch("data/pubs.json")</script>', {"/data/pubs.json": records()}),
        ('<div data-src="works.json"></div><script src="a.js"></script>', {"/works.json": records()}),
        (
            '<script type="module" src="js/main.js"></script>',
            {"/js/main.js": 'import a from "./store.js"', "/js/store.js": f"export default {records()}"},
        ),
        (
            '<script>["news", "publications"].forEach(n => fetch(`parts/${n}.html`))</script>',
            {"/parts/publications.html": list_page(OLD)},
        ),
    ],
)
def test_a_list_that_a_script_draws_is_read_by_scan_and_extract(serve, markup, files):
    site = serve({"/": home_page() + markup} | files)
    assert titles(pubwatch.scan_site(site.url()).citations) == sorted(OLD)
    assert titles(pubwatch.extract(site.url())) == sorted(OLD)


def test_a_menu_that_a_script_writes_leads_to_the_list(serve):
    menu = """document.write('<a href="work.html">Publications</a>')"""
    site = serve({"/": home_page() + '<script src="nav.js"></script>', "/nav.js": menu, "/work.html": list_page(OLD)})
    assert titles(pubwatch.scan_site(site.url()).citations) == sorted(OLD)


def test_an_ordinary_site_costs_no_request_for_its_scripts(serve):
    scripts = '<script src="site.js"></script><script>fetch("config.json"); fetch("a/" + name + ".md")</script>'
    site = serve({path: page + scripts for path, page in lab().items()})
    pubwatch.scan_site(site.url())
    assert site.paths == ["/", "/papers.html"]


def test_requests_for_a_missing_list_are_bounded_and_skip_libraries(serve):
    code = "".join(f'fetch("part{n}/" + x + ".json"); fetch("set{n}.yaml");' for n in range(200))
    site = serve({"/": f'<div id="root"></div><script src="jquery.min.js"></script><script>{code}</script>'})
    pubwatch.scan_site(site.url())
    assert len(site.paths) <= 13
    assert "/jquery.min.js" not in site.paths


@pytest.mark.parametrize(
    ("name", "make", "wanted"), [("a.pdf", pdf_cv, CV_TITLES), ("a.docx", docx_cv, CV_TITLES), ("a.json", records, OLD)]
)
def test_a_file_is_read_from_its_url_and_from_disk(serve, tmp_path, name, make, wanted):
    body = make()
    (path := tmp_path / name).write_bytes(body if isinstance(body, bytes) else body.encode())
    url = serve({f"/{name}": body}).url(f"/{name}")
    for found in (pubwatch.extract(path), pubwatch.extract(url), pubwatch.scan_site(url).citations):
        assert titles(found) == sorted(wanted)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_extract_refers_a_web_archive_to_scan(tmp_path, pack):
    (path := tmp_path / "crawl").write_bytes(pack(b"WARC/1.0\r\nWARC-Type: warcinfo\r\n\r\n"))
    with pytest.raises(InputError, match="pubwatch scan"):
        pubwatch.extract(path)


def test_parse_all_refuses_one_string():
    with pytest.raises(InputError, match="list of references"):
        pubwatch.parse_all("N. Berg. Firn. 2024.")


def test_a_local_file_is_read_again_at_each_check(migrated, tmp_path, capsys):
    (path := tmp_path / "my papers.json").write_text(records())
    assert (main(["add", str(path)]), main(["check"])) == (0, 0)
    assert "found 5 publications" in capsys.readouterr().err
    path.write_text(records(TITLES))
    assert main(["check", "--all", "--format", "jsonl"]) == 0
    assert NEW in capsys.readouterr().out
    assert (main(["sites"]), main(["remove", str(path)])) == (0, 0)
    assert main(["add", path.as_uri()]) == 1


def test_a_table_of_sites_stays_a_list_of_sites(migrated, tmp_path, capsys):
    (path := tmp_path / "sites.csv").write_text("name,title,url\nAna Lima,Professor of Tides,https://lima.example/\n")
    assert main(["add", str(path)]) == 0
    assert "1 site added" in capsys.readouterr().err


def test_a_homepage_with_selected_papers_has_its_script_read_for_the_rest(serve):
    selected = list_page(OLD).partition("</h1>")[2]
    home = f'{home_page()}<h2>Selected publications</h2>{selected}<script src="site.js"></script>'
    script = 'fetch("data/publications.json").then(draw)'
    site = serve({"/": home, "/site.js": script, "/data/publications.json": records(TITLES)})
    assert titles(pubwatch.scan_site(site.url()).citations) == sorted(TITLES)
