"""Lists that reach beyond their page: to a .bib file, to further pages, and to the site's owner."""

from dataclasses import replace
from datetime import date
from uuid import uuid4

import pytest

import pubwatch
from pubwatch.changes import Known, compare, identify
from pubwatch.scan import Site, reading, scan_sites
from pubwatch.scan.snapshot import collect_texts
from pubwatch.scan.state import Extraction
from pubwatch.settings import Settings
from tests.lab import NEW, OLD, TITLES, home_page, list_page

LINK = '<p><a href="all.bib">All entries as BibTeX</a></p>'


def bib(titles=TITLES):
    fields = "author={Berg, Nils and Moss, Karin}, journal={Journal of Alpine Ice}, year=2024, publisher={Névé}"
    return "".join(f"@article{{k, title={{{title}}}, {fields}}}\n" for title in titles)


def scan(url, last=()):
    [result] = scan_sites([(Site(url), last)], Settings(delay=0), one_off=True)
    return result


def published(citations):
    return [citation.title for citation in citations if citation.publisher == "Névé"]


def changes(before, after):
    seen = [[citation for page in each.lists for citation in page.verdict.citations] for each in (before, after)]
    old, new = (collect_texts(each.lists) for each in (before, after))
    known = [Known(uuid4(), found.citations) for found in identify([], seen[0])]
    findings = compare(known, seen[1], before=old, after=new, today=date(2024, 6, 1))
    return [(found.change, (found.citations or found.were_listed)[0].title) for found in findings if found.change]


@pytest.fixture
def site(serve):
    return serve({"/": home_page("/papers.html"), "/papers.html": list_page(OLD, below=LINK), "/all.bib": bib()})


def test_a_linked_file_completes_the_list_in_scan_and_in_extract(site):
    site.pages["/all.bib"] = site.reply(
        200, b"% \xa9 2024\n" + bib().encode(), {"Content-Type": "application/octet-stream"}
    )
    assert published(scan(site.url()).citations) == TITLES
    assert published(pubwatch.extract(site.url("/papers.html"))) == TITLES


def test_a_local_page_reads_the_file_beside_it_and_none_outside_its_folder(tmp_path):
    (folder := tmp_path / "site").mkdir()
    (tmp_path / "all.bib").write_text(bib(), "utf-8")
    (page := folder / "papers.html").write_text(list_page(OLD, below=LINK.replace("all.bib", "../all.bib") + LINK))
    assert published(pubwatch.extract(page)) == []
    (folder / "all.bib").write_text(bib(), "utf-8")
    assert published(pubwatch.extract(page, base_url="https://example.org/")) == TITLES


def test_the_files_of_single_papers_are_not_asked_for(site):
    site.pages["/papers.html"] = "".join(
        f'{part} <a href="{number}.bib">BibTeX</a>' for number, part in enumerate(list_page(TITLES).split("</li>"))
    )
    assert scan(site.url()).citations
    assert site.paths == ["/", "/papers.html"]


def test_a_file_that_is_closed_to_robots_or_on_another_host_is_not_asked_for(site, serve):
    other = serve({"/all.bib": bib()})
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /all.bib"
    site.pages["/papers.html"] += LINK.replace("all.bib", other.url("/all.bib"))
    assert published(scan(site.url()).citations + pubwatch.extract(site.url("/papers.html"))) == []
    assert "/all.bib" not in site.paths + other.paths


def test_a_known_file_is_asked_for_conditionally_and_merged_again_when_it_changes(site):
    first = scan(site.url())
    assert scan(site.url(), first.pages).pages == first.pages
    assert (site.requests[-1].path, site.requests[-1].status) == ("/all.bib", 304)
    site.pages["/all.bib"] = bib(OLD[:2])
    assert published(scan(site.url(), first.pages).citations) == OLD[:2]


@pytest.mark.parametrize("trouble", [500, 404, "<title>Log in</title>"])
def test_a_file_that_fails_stays_as_it_was_even_across_an_upgrade(site, trouble):
    first = scan(site.url())
    site.pages["/all.bib"] = trouble
    second = scan(site.url(), [replace(page, extraction=Extraction("older")) for page in first.pages])
    assert second.citations == first.citations
    assert [failure.url for failure in second.failures] == [site.url("/all.bib")]


def test_a_paper_that_only_the_file_has_is_on_a_list_of_its_own(site):
    page, file = scan(site.url()).lists
    assert [citation.title for citation in page.verdict.citations] == OLD
    assert [(citation.title, citation.source) for citation in file.verdict.citations] == [(NEW, site.url("/all.bib"))]


def test_lists_that_share_a_file_ask_for_it_once_and_give_each_paper_once(site):
    site.pages |= {"/": home_page("/papers.html", "/old.html"), "/old.html": list_page(TITLES[2:], below=LINK)}
    assert [citation.title for citation in scan(site.url()).citations] == TITLES
    assert site.paths.count("/all.bib") == 1


@pytest.mark.parametrize(
    ("path", "text"), [("/pubs?id=7&page=2", "Next »"), ("/pubs/page/2/?id=7", "2"), ("/pubs-2019.html?id=7", "2019")]
)
def test_a_pager_is_followed_beyond_the_scope_and_nothing_else_is(serve, path, text):
    pager = f'<a href="{path}">{text}</a> <a href="/pubs?id=8">3</a> <a href="/news/2019/">2019</a>'
    lists = {"/pubs?id=7": list_page(OLD, below=pager), path: list_page(TITLES[2:])}
    site = serve({"/staff/berg.html": home_page("/pubs?id=7")} | lists)
    assert [citation.title for citation in scan(site.url("/staff/berg.html")).citations] == TITLES
    assert site.paths[1:] == list(lists)


@pytest.mark.parametrize(
    ("path", "title", "owner"),
    [
        ("/papers.html", "", "Nils Berg"),
        ("/students/papers.html", "", None),
        ("/papers.html", "Ysolde Quarrie | ", None),
    ],
)
def test_a_list_that_names_nobody_takes_the_owner_of_the_entry_page(serve, path, title, owner):
    items = "".join(f"<li><b>{each}</b> (with Karin Moss). <i>Journal of Alpine Ice</i> 41, 2024.</li>" for each in OLD)
    site = serve({"/": home_page(path), path: f"<title>{title}Publications</title><h1>Publications</h1><ol>{items}"})
    first = scan(site.url())
    assert {(citation.omits_owner, citation.owner) for citation in first.citations} == {(True, owner)}
    site.pages["/"] = site.pages["/"].replace("Nils Berg", "The Ice Lab")
    assert {citation.owner for citation in scan(site.url(), first.pages).citations} == {None}


def test_a_list_with_a_file_and_an_owner_is_read_once(site, monkeypatch):
    parsed, real = [], reading.read_page
    monkeypatch.setattr(reading, "read_page", lambda body, url, kind: parsed.append(url) or real(body, url, kind))
    assert published(scan(site.url()).citations) == TITLES
    assert parsed == [site.url(), site.url("/papers.html")]
