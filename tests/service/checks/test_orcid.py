"""Following an ORCID record, on a stand-in for its API."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from pubwatch import scan_site
from pubwatch.errors import FetchError
from pubwatch.service.models import Site
from pubwatch.service.sites import user_limits
from tests.conftest import PAPERS, Reply
from tests.orcid_server import Orcid, work
from tests.stored import count_listed

ID, HEIR = "0000-0002-1825-0097", "0000-0002-1694-233X"
YEAR = datetime.now(UTC).year
NEW = "Eelgrass meadows damp winter waves in shallow bays"


@pytest.fixture
def orcid(serve):
    server = Orcid(serve())
    server.records[ID] = [work(title, year, ["Mei Li"], venue=venue) for _, title, venue, year in PAPERS]
    return server


@pytest.fixture
def settings(settings, orcid, monkeypatch):
    monkeypatch.setattr("pubwatch.indexes.orcid.MIN_DELAY", 0)
    monkeypatch.setattr("pubwatch.indexes.orcid.RETRY_SECONDS", 0)
    return replace(settings, orcid_url=orcid.url)


@pytest.fixture
def followed(user, settings):
    return user_limits.add_site(user, ID, settings)[0]


@pytest.fixture
def read(orcid, settings):
    def scan(*works):
        orcid.records[ID] = works
        return scan_site(ID, settings=replace(settings, allow_private=())).citations

    return scan


def new_work(**changes):
    return work(NEW, YEAR, ["Li, Mei", "Ana Sousa"], **{"venue": "Marine Geology", "doi": "10.5555/eel.1"} | changes)


def test_only_new_and_changed_works_are_fetched(orcid, followed, check):
    assert check() == []
    assert len(orcid.take_paths()) == 3
    assert check() == []
    assert orcid.take_paths() == ["works"]
    orcid.records[ID].append(added := new_work())
    (edited := orcid.records[ID][0])["last-modified-date"] = {"value": 2}
    assert check() == [("new", NEW)]
    assert orcid.take_paths() == ["works", f"works/{edited['put-code']},{added['put-code']}", "person"]
    orcid.records[ID].pop()
    assert check() == [("removed", NEW)]


def test_an_upgrade_fetches_no_details_and_loses_no_alert(orcid, followed, check, monkeypatch):
    check()
    orcid.take_paths()
    monkeypatch.setattr("pubwatch.scan.orcid.extractor_version", lambda: "next")
    orcid.records[ID].append(added := new_work())
    assert check() == [("new", NEW)]
    assert orcid.take_paths() == ["works", f"works/{added['put-code']}", "person"]


def test_the_record_names_the_sites_that_have_no_name(orcid, user, followed, check, settings):
    orcid.records[HEIR] = []
    user_limits.add_site(user, HEIR, settings, researcher="Tide Lab")
    check()
    assert [each.researcher for each in user.subscriptions.order_by("id")] == ["Mei Li", "Tide Lab"]
    later = type(user).objects.create(username="bo")
    assert user_limits.add_site(later, ID, settings)[0].researcher == "Mei Li"


def test_details_come_in_batches(orcid, read):
    assert len(read(*(work(f"Tide table {n}", 2001, ["Mei Li"], doi=f"10.5555/t{n}") for n in range(101)))) == 101
    assert [path.count(",") + 1 for path in orcid.take_paths()[1:-1]] == [100, 1]


def test_bibtex_fills_the_gaps_but_gives_no_doi(read):
    bibtex = "@article{a, title={X y}, author={Li, Mei and Berg, Kai}, volume={7}, pages={1--8}, doi={10.5555/b}}"
    citation = {"citation-type": "bibtex", "citation-value": bibtex}
    [paper] = read(work(NEW, 2020, ["Mei Li"], venue="Tides", citation=citation))
    assert (paper.authors, paper.volume, paper.pages, paper.doi) == (("Mei Li", "Kai Berg"), "7", "1-8", None)
    assert paper.text == f"Mei Li, Kai Berg. {NEW}. Tides, 7, 1-8, 2020."


@pytest.mark.parametrize(("relationship", "doi"), [("self", "10.5555/eel.1"), ("part-of", None), (None, None)])
def test_only_the_works_own_doi_is_taken(read, relationship, doi):
    [paper] = read(new_work(relationship=relationship, url={"value": "https://example.org/10.5555/eel.1"}))
    assert paper.doi == doi


def test_what_is_no_publication_is_left_out(read):
    kinds = ("conference-poster", "lecture-speech", "data-set", "software", "patent")
    untyped = work("Slides on tides", type="other", doi="10.5281/zenodo.1"), work("A note", type="other")
    preprint = work(NEW, type="other", doi="10.1101/012345")
    assert [each.title for each in read(*(new_work(type=kind) for kind in kinds), *untyped, preprint)] == [NEW]


def test_a_group_is_one_paper_in_its_preferred_words(read):
    [paper] = read([work("EELGRASS", 2020, doi="10.5555/e", display_index="9"), work(NEW, display_index="10")])
    assert (paper.title, paper.year, paper.doi) == (NEW, 2020, "10.5555/e")


@pytest.mark.parametrize("junk", [None, 7, "x", [None], {"value": None, "contributor": [None], "external-id": [3]}])
def test_any_part_of_a_work_may_be_null_or_nonsense(read, junk):
    whole = new_work()
    for key in whole.keys() - {"put-code", "title", "type"}:
        assert [each.title for each in read(whole | {key: junk}, whole | {"title": junk, "put-code": 1}, [])] == [NEW]


def test_a_work_without_details_is_the_owners_and_is_asked_for_again_weekly(orcid, followed, check):
    orcid.records[ID] = [added := new_work()]
    orcid.withheld.add(added["put-code"])
    check()
    [paper] = Site.objects.get().pages.get().state.verdict.citations
    assert (paper.authors, paper.omits_owner, paper.owner) == ((), True, "Mei Li")
    orcid.withheld.clear()
    crawled_at = Site.objects.get().crawled_at
    orcid.take_paths()
    check()
    assert (orcid.take_paths(), Site.objects.get().crawled_at) == (["works"], crawled_at)
    Site.objects.update(crawled_at=None)
    assert check() == []
    assert Site.objects.get().citations.get().printed.authors == ("Mei Li", "Ana Sousa")


def test_control_characters_are_dropped(orcid, read):
    orcid.names[ID] = ("Mei\x1b[31m\0", "Li\ud800")
    [paper] = read(work(f"{NEW}\x1b[2J\0\ud800", url={"value": "javascript:alert(1)"}))
    assert (paper.title, paper.owner, paper.url) == (NEW, "Mei Li", None)


@pytest.mark.parametrize(
    ("path", "reply", "words"),
    [
        ("/works", 404, "does not exist"),
        ("/works", 409, "locked or deactivated"),
        ("/works", 500, "HTTP 500"),
        ("/works", 429, "is busy"),
        ("/works", 503, "is busy"),
        ("/works", Reply(429, headers={"Retry-After": "7200"}), "120 minutes"),
        ("/works", Reply(301, headers={"Location": "/login"}), "HTTP 301"),
        ("/works", "<html>Maintenance", "could not be read"),
        ("/works", '{"error": "down"}', "could not be read"),
        ("/works", '{"group": []}', "no longer shows any"),
        ("/person", 500, "HTTP 500"),
    ],
)
def test_a_failure_keeps_the_papers_and_delays_the_alert(orcid, followed, check, path, reply, words):
    check()
    orcid.records[ID].append(new_work())
    orcid.replies[path] = reply
    assert check() == [("failing", None)]
    assert words in Site.objects.get().trouble
    assert count_listed(Site.objects.get()) == len(PAPERS)
    orcid.replies.clear()
    assert check() == [("recovered", None), ("new", NEW)]


def test_a_busy_api_is_tried_twice_and_then_left_alone(orcid, user, followed, check, settings):
    user_limits.add_site(user, HEIR, settings)
    orcid.replies["/works"] = 503
    check()
    assert orcid.take_paths() == ["works", "works"]


def test_a_merged_id_moves_its_site(orcid, user, followed, check):
    check()
    orcid.records[HEIR] = [*orcid.records.pop(ID), new_work()]
    orcid.replies[f"{ID}/works"] = Reply(301, headers={"Location": f"{orcid.url}/{HEIR}/works"})
    assert check() == [("moved", None), ("new", NEW)]
    assert user.subscriptions.get().site.url == f"https://orcid.org/{HEIR}"
    assert check() == []


def test_ids_that_are_merged_into_each_other_fail(orcid, settings):
    for old, new in ((ID, HEIR), (HEIR, ID)):
        orcid.replies[f"{old}/works"] = Reply(301, headers={"Location": f"/v3.0/{new}/works"})
    with pytest.raises(FetchError, match="without end"):
        scan_site(ID, settings=settings)


@pytest.mark.parametrize(("old", "events"), [(0, [("new", NEW)]), (2, [("new", NEW)]), (5, [])])
def test_an_empty_record_that_is_filled_raises_no_flood(orcid, followed, check, old, events):
    works, orcid.records[ID] = orcid.records[ID], []
    check()
    assert Site.objects.get().notice == "The ORCID record has no public publications."
    orcid.records[ID] = [*works[:old], new_work()]
    assert check() == events
    assert count_listed(Site.objects.get()) == old + 1


def test_a_preprint_that_is_published_is_no_second_paper(orcid, followed, check):
    orcid.records[ID].append([preprint := new_work(type="preprint", venue=None, doi="10.1101/012345")])
    check()
    orcid.records[ID][-1] = [preprint, new_work()]
    assert check() == [("updated", NEW)]


@pytest.mark.parametrize("order", [("page", "record"), ("record", "page"), ("page record",)])
@pytest.mark.parametrize("authors", [["Mei Li", "Ana Sousa"], []])
def test_a_paper_on_the_homepage_and_in_the_record_is_one_paper_and_one_alert(
    orcid, user, followed, watch, check, list_page, order, authors
):
    home = watch({"/": list_page})
    check()
    assert user.entries.count() == len(PAPERS)
    announced = []
    for places in order:
        if "page" in places:
            item = f"<li>M. Li and A. Sousa. {NEW}. <i>Marine Geology</i>, 14(1):5-17, {YEAR}.</li>"
            home.pages["/"] = list_page.replace("<ul>", f"<ul>{item}")
        if "record" in places:
            orcid.records[ID].append(work(NEW, YEAR, authors, venue="Marine Geology", doi="10.5555/eel.1"))
        check()
        announced.append(user.entries.exclude(announced_at=None).get().announced_at)
    assert user.entries.count() == len(PAPERS) + 1
    assert len(set(announced)) == 1
