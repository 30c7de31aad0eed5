"""Sites whose papers are in a CV or in data that a script draws, from one check to the next."""

import json
from datetime import date

import pytest

from pubwatch.lists import version
from pubwatch.scan import reading
from pubwatch.scan.files import reading as file_reading
from pubwatch.service import models
from tests.cvs import Pdf
from tests.lab import NEW, OLD, TITLES, home_page, lab, list_page
from tests.stored import count_listed

THIS_YEAR = date.today().year
LATEST = "Meltwater routing through a stagnant ice tongue"


def cv(titles):
    papers = [
        f"N. Berg and K. Moss. {title}. Journal of Alpine Ice, 41(2), {len(title)}-99, {THIS_YEAR}." for title in titles
    ]
    pdf = Pdf().line("Nils Berg", font="Times-Bold", size=20).line("nils@berg.example", gap=9)
    return pdf.section("Publications", papers).save()


def records(titles):
    paper = {"authors": ["Nils Berg", "Karin Moss"], "journal": "Journal of Alpine Ice", "year": THIS_YEAR}
    return json.dumps([{"title": title} | paper for title in titles])


def with_cv(name="cv.pdf", *lists):
    return home_page(*lists) + f'<p><a href="/{name}">CV</a></p>'


def shell(script):
    return f'<title>Nils Berg</title><div id="root"></div><script src="{script}"></script>'


def asked(site):
    requests = sorted(f"{each.path} {each.status}" for each in site.requests if each.path in site.paths)
    site.requests.clear()
    return requests


def count_papers():
    return count_listed(models.Site.objects.get())


def test_a_cv_is_a_list_that_costs_one_conditional_request(watch, check, monkeypatch):
    site = watch({"/": with_cv(), "/cv.pdf": cv(OLD)})
    assert (check(), count_papers()) == ([], 5)
    assert not any("berg.example" in f"{page.data}{bytes(page.content or b'')}" for page in models.Page.objects.all())
    site.pages["/cv.pdf"] = cv(TITLES)
    assert check() == [("new", NEW)]
    asked(site)
    monkeypatch.setattr(reading, "read_page", None)
    monkeypatch.setattr(file_reading, "read_page", None)
    assert (check(), asked(site)) == ([], ["/ 304", "/cv.pdf 304"])


def test_a_renamed_cv_is_a_moved_list(watch, check):
    site = watch({"/": with_cv(), "/cv.pdf": cv(OLD)})
    check()
    site.pages = {"/": with_cv("cv-2027.pdf"), "/cv-2027.pdf": cv(TITLES)}
    assert check() == [("new", NEW)]
    assert [page.url for page in models.Page.objects.exclude(index="")] == [site.url("/cv-2027.pdf")]


def test_a_cv_that_is_first_linked_is_no_news_and_hides_none(watch, check):
    site = watch({"/": home_page("/papers.html"), "/papers.html": list_page(OLD, THIS_YEAR)})
    check()
    site.pages |= {
        "/": with_cv("cv.pdf", "/papers.html"),
        "/papers.html": list_page(TITLES, THIS_YEAR),
        "/cv.pdf": cv([*TITLES, LATEST]),
    }
    assert (check(), count_papers()) == ([("new", NEW)], 7)


def test_an_unreadable_cv_says_why_and_is_no_news_once_it_is_readable(watch, check):
    site = watch({"/": with_cv(), "/cv.pdf": b"%PDF-1.4 and no more"})
    check()
    assert models.Site.objects.get().notice == f"{site.url('/cv.pdf')} is a damaged PDF file."
    site.pages["/cv.pdf"] = cv(OLD)
    assert (check(), count_papers(), models.Site.objects.get().notice) == ([], 5, "")


@pytest.mark.parametrize("failure", [404, 503, b"%PDF-1.4 and no more", "<html><p>Please log in."])
def test_a_failing_cv_keeps_its_papers(watch, check, failure):
    site = watch(lab() | {"/": with_cv("cv.pdf", "/papers.html"), "/cv.pdf": cv([NEW])})
    check()
    site.pages["/cv.pdf"] = failure
    assert (check(), count_papers()) == ([], 6)
    site.pages["/cv.pdf"] = cv([NEW, LATEST])
    assert check() == [("new", LATEST)]


def test_what_an_upgrade_makes_readable_is_no_news(watch, check, monkeypatch):
    page = with_cv("cv.pdf", "/papers.html") + '<script>fetch("papers.json")</script>'
    with monkeypatch.context() as older:
        older.setattr(version, "EXTRACTOR_REVISION", 0)
        older.setattr(reading, "find_cv_links", lambda *_, **__: [])
        older.setattr(reading, "find_page_files", lambda _: [])
        site = watch(lab() | {"/": page, "/cv.pdf": cv([NEW]), "/papers.json": records([LATEST])})
        assert (check(), count_papers()) == ([], 5)
    assert (check(), count_papers()) == ([], 7)
    site.pages["/cv.pdf"] = cv([NEW, "Snow bridges over a widening bergschrund"])
    assert check() == [("new", "Snow bridges over a widening bergschrund")]


def test_data_behind_a_bundle_and_its_configuration_is_followed(watch, check):
    site = watch(
        {
            "/": shell("/app-1a.js"),
            "/app-1a.js": 'fetch("/config.json"); fetch("/colours.json")',
            "/config.json": '{"source": "/data/mine.json"}',
            "/data/mine.json": records(OLD),
        }
    )
    assert (check(), count_papers()) == ([], 5)
    asked(site)
    assert (check(), asked(site)) == ([], ["/ 304", "/app-1a.js 304", "/config.json 304", "/data/mine.json 304"])
    site.pages["/data/mine.json"] = records(TITLES)
    assert check() == [("new", NEW)]


def test_data_that_failed_at_the_first_check_is_asked_for_again(watch, check):
    site = watch({"/": home_page() + '<script>fetch("papers.json")</script>', "/papers.json": 500})
    check()
    site.pages["/papers.json"] = records(OLD)
    assert (check(), count_papers()) == ([], 5)


def test_a_renamed_bundle_is_a_moved_list(watch, check):
    site = watch({"/": shell("/app-1a.js"), "/app-1a.js": f"const a = {records(OLD)};"})
    check()
    site.pages = {"/": shell("/app-2b.js"), "/app-2b.js": f"const b = {records(TITLES)};"}
    assert check() == [("new", NEW)]


def test_a_paper_added_to_an_inline_script_is_news(watch, check):
    site = watch({"/": home_page() + f"<script>var papers = {records(OLD)};</script>"})
    assert (check(), count_papers()) == ([], 5)
    site.pages["/"] = home_page() + f"<script>var papers = {records(TITLES)};</script>"
    assert check() == [("new", NEW)]


def test_a_paper_that_only_the_bib_file_has_is_news_once(watch, check):
    def bib(titles, authors="Berg, Nils and Moss, Karin"):
        fields = f"author={{{authors}}}, journal={{Journal of Alpine Ice}}, year={THIS_YEAR}"
        return "".join(f"@article{{k, title={{{title}}}, {fields}}}\n" for title in titles)

    link = '<a href="all.bib">BibTeX</a>'
    site = watch(lab() | {"/papers.html": list_page(OLD, THIS_YEAR, link), "/all.bib": bib(OLD)})
    check()
    site.pages["/all.bib"] = bib(TITLES) + bib([LATEST], "Stranger, Olga")
    assert check() == [("new", NEW)]
    site.pages["/papers.html"] = list_page(TITLES, THIS_YEAR, link)
    assert (check(), count_papers()) == ([], 6)
