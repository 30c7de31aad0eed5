"""The scan of invented crawls: whose papers it gives, and from where."""

import gzip
import json
import socket
from pathlib import Path

import pytest

import pubwatch
from pubwatch.discovery.archives import scanning, spool, tasks
from tests.crawl_pages import BERG, COAUTHORS, LI, TOPICS, TWO, home, papers, site
from tests.warc_records import record


def redirect(url, target):
    return record(url, "", status="301 Moved", headers=[f"Location: {target}"])


def mixed_papers():
    page = papers("Mei Li", "Labtown")
    for name in ("Ana Sousa", "Omar Haddad", "Nils Berg"):
        page = page.replace("Mei Li", name, 1)
    return page


def found(sources, **options):
    return [
        (each.name, each.homepage, len(each.citations), *sorted({paper.source for paper in each.citations}))
        for each in pubwatch.scan_archives(sources, **options)
    ]


BOTH = [("Nils Berg", BERG, 4, f"{BERG}papers.html"), ("Mei Li", LI, 4, f"{LI}papers.html")]


@pytest.mark.parametrize("packing", ["records", "whole", "plain"])
def test_each_researcher_gets_their_papers_offline(write_warc, monkeypatch, packing):
    for owner, name in ((socket, "getaddrinfo"), (socket.socket, "connect"), (socket.socket, "connect_ex")):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("the network was used"))
    assert found(write_warc(TWO, packing=packing)) == BOTH


def test_remote_storage_is_read(write_warc):
    import fsspec

    with fsspec.open("memory://scanning/a.warc.gz", "wb") as file:
        file.write(Path(write_warc(TWO)).read_bytes())
    assert found("memory://scanning/*.warc.gz") == BOTH


def test_redirects_lead_across_files_and_hosts(write_warc):
    there = "https://lists.example/li/all.html"
    first = write_warc([record(LI, home("Mei Li")), redirect(f"{LI}papers.html", "http://lists.example/li")], "a.warc")
    packed = record(there, gzip.compress(papers("Mei Li").encode()), headers=["Content-Encoding: gzip"])
    second = write_warc([redirect("http://lists.example/li", there), packed], "b.warc")
    assert found([first, second]) == [("Mei Li", LI, 4, there)]
    assert found([first, second], external=False) == [("Mei Li", LI, 0)]


def test_a_loop_of_redirects_is_a_warning(write_warc):
    loop = [record(LI, home("Mei Li")), redirect(f"{LI}papers.html", "papers.html")]
    [scan] = pubwatch.scan_archives(write_warc(loop))
    assert scan.warnings == (f"{LI}papers.html redirects without end.",)


def test_the_latest_capture_counts(write_warc):
    files = [write_warc(site("Mei Li", LI), "a.warc"), write_warc({f"{LI}papers.html": papers("Mei Li", "Newport")})]
    [scan] = pubwatch.scan_archives(files)
    assert ["Newport" in paper.title for paper in scan.citations] == [True] * 4


@pytest.mark.parametrize("unasked", [0, spool.MAX_UNASKED_BYTES])
def test_a_file_that_is_not_html_is_replayed(write_warc, monkeypatch, unasked):
    monkeypatch.setattr(spool, "MAX_UNASKED_BYTES", unasked)
    title = "Tidal mixing in the Lihaven estuary"
    bib = f"@article{{a, title={{{title}}}, author={{Li, Mei and Vale, R.}}, year=2021, doi={{10.5555/tide}}}}"
    records = [
        record(LI, home("Mei Li")),
        record(f"{LI}papers.html", '<p><a href="all.bib">All as BibTeX</a></p>' + papers("Mei Li")),
        record(f"{LI}all.bib", bib, content_type="application/x-bibtex"),
    ]
    [scan] = pubwatch.scan_archives(write_warc(records, packing="whole"))
    assert {paper.title: paper.doi for paper in scan.citations}[title] == "10.5555/tide"


def test_a_list_that_a_script_draws_is_replayed(write_warc):
    rows = [
        {
            "title": f"{topic} the Lihaven estuary",
            "authors": ["Mei Li", other],
            "journal": "Marine Geology",
            "year": 2021,
        }
        for topic, other in zip(TOPICS, COAUTHORS, strict=True)
    ]
    page = '<title>Publications</title><h1>Publications</h1><div id="list"></div><script src="draw.js"></script>'
    records = [
        record(LI, home("Mei Li")),
        record(f"{LI}papers.html", page),
        record(f"{LI}draw.js", 'fetch("papers.json").then(draw)', content_type="text/javascript"),
        record(f"{LI}papers.json", json.dumps(rows), content_type="application/json"),
    ]
    assert [each[:3] for each in found(write_warc(records))] == [("Mei Li", LI, 4)]


@pytest.mark.parametrize("shape", ["{}.html", "people/{}.html", "person.php?id={}", "people/{}/"])
def test_colleagues_and_their_departments_list_stay_apart(write_warc, shape):
    host, wanted = "http://uni.example/", []
    pages = {host: "<title>Department of Oceanography</title>", f"{host}publications.html": mixed_papers()}
    for name in ("Nils Berg", "Mei Li"):
        url = host + shape.format(name.split()[1].lower())
        pages[url] = home(name, "/publications.html", papers(name).partition("</title>")[2].replace("h1", "h2"))
        wanted.append((name, url, 4, url))
    assert found(write_warc(pages)) == wanted


def test_a_students_folder_is_not_the_professors(write_warc):
    top, inner = "http://li.example/", "http://li.example/berg/"
    assert found(write_warc(site("Mei Li", top) | site("Nils Berg", inner))) == [
        ("Mei Li", top, 4, f"{top}papers.html"),
        ("Nils Berg", inner, 4, f"{inner}papers.html"),
    ]


def test_translations_and_a_profile_do_not_repeat_the_papers(write_warc):
    own = "http://li.example/"
    pages = site("Mei Li", own) | site("Mei Li", f"{own}de/")
    pages["http://uni.example/people/li.html"] = home("Mei Li", f"{own}papers.html")
    assert [each[:3] for each in found(write_warc(pages))] == [("Mei Li", own, 4)]


def test_a_thin_entry_page_counts_if_the_list_has_one_owner(write_warc):
    thin = '<title>Welcome</title><a href="publications.html">Publications</a>'
    pages = {"http://a.example/": thin, "http://a.example/publications.html": papers("Mei Li")}
    pages |= {"http://b.example/": thin, "http://b.example/publications.html": mixed_papers()}
    assert found(write_warc(pages)) == [("Mei Li", "http://a.example/", 4, "http://a.example/publications.html")]


def test_an_owner_may_be_printed_in_two_scripts(write_warc):
    pages = {"http://a.example/": '<a href="publications.html">Publications</a>'}
    japanese = papers("山田 花子", "Kitaura").partition("</h1>")[2]
    for other in COAUTHORS:
        japanese = japanese.replace(f" and {other}", "")
    pages["http://a.example/publications.html"] = papers("Hanako Yamada") + japanese
    assert [each[:3] for each in found(write_warc(pages))] == [("Hanako Yamada", "http://a.example/", 8)]


def test_a_site_is_scanned_from_its_front_page_if_the_homepage_is_further_in(write_warc):
    top = "http://li.example/"
    pages = {top: "<title>Welcome</title>", f"{top}about/": home("Mei Li", "/work/"), f"{top}work/": papers("Mei Li")}
    assert found(write_warc(pages)) == [("Mei Li", f"{top}about/", 4, f"{top}work/")]


def test_an_interrupted_run_resumes(write_warc, tmp_path, monkeypatch):
    path, work, replay, scanned = write_warc(TWO), tmp_path / "work", scanning.replay_sites, []
    run = pubwatch.scan_archives(path, work=work)
    first = next(run)
    run.close()
    monkeypatch.setattr(tasks, "index_file", lambda *_: pytest.fail("the file was read again"))
    monkeypatch.setattr(
        scanning, "replay_sites", lambda sites, options: scanned.extend(sites) or replay(sites, options)
    )
    again = list(pubwatch.scan_archives(path, work=work))
    assert (again[0], len(again), [territory.pages for territory, _ in scanned]) == (first, 2, [(LI,)])


def test_a_changed_file_is_scanned_again(write_warc, tmp_path):
    assert found(write_warc({LI: home("Mei Li")}), work=tmp_path / "work") == [("Mei Li", LI, 0)]
    assert found(write_warc(TWO), work=tmp_path / "work") == BOTH


def test_the_library_raises_for_a_missing_file_unless_told_otherwise(write_warc):
    sources, errors = ["missing.warc", write_warc(TWO)], []
    for function in (pubwatch.discover, pubwatch.scan_archives):
        with pytest.raises(pubwatch.InputError, match=r"missing\.warc cannot be read"):
            list(function(sources))
        assert [each.name for each in function(sources, on_error=errors.append)] == ["Nils Berg", "Mei Li"]
    assert len(errors) == 2


def test_the_library_discovers_a_department(serve):
    staff = '<title>People</title><h1>People</h1><ul><li><a href="/~li/">Mei Li</a>, Professor</ul>'
    department = serve({"/": staff, "/~li/": home("Mei Li")})
    assert [(each.name, each.url) for each in pubwatch.discover(department.url())] == [
        ("Mei Li", department.url() + "~li/")
    ]
