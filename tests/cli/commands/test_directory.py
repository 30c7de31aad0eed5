"""`discover` accounts for everybody in a directory, and follows a group's shared list for those without a list."""

import csv
import io

import pytest

from tests.cli.commands.test_discover import FRONT, MENU, NAMES, PAPERS, column, department, directory, homepage

LINKED = {"/people/li.html": "Mei Li", "/people/berg.html": "Nils Berg"}


@pytest.fixture
def discover(run, monkeypatch):
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "127.0.0.1")
    return lambda site, *words: run("discover", site.url(), "--format", "jsonl", *words)


def with_entries(*entries, extra=""):
    pages = department(LINKED, extra)
    pages["/people/"] = pages["/people/"].replace("</ul>", "".join(f"<li>{each}" for each in entries) + "</ul>", 1)
    return pages


def by_name(done):
    return {record["name"]: record for record in done.records}


def lab():
    pages = department(LINKED) | {url: homepage(name, papers=False) for url, name in LINKED.items()}
    pages["/"] = f"<title>Home | Berg Lab</title>{MENU}<h1>Berg Lab</h1><p>We study tides."
    pages["/publications/"] = "<title>Publications</title>" + PAPERS.format(name="Mei Li", word="Labtown")
    return pages


def test_everybody_listed_has_a_row_with_the_reason(discover, serve, run):
    site = serve(
        with_entries(
            "Ysolde Quarrie, Lecturer",
            '<a href="/people/gone.html">Tobiah Wrenfield</a>, Reader',
            '<a href="https://www.linkedin.com/in/x">Ilse Varnhagen</a>, Professor',
            '<a href="/publications/">Corvin Ashdale</a>',
        )
    )
    rows = by_name(discover(site, "--watch"))
    assert {name: (row["status"], row["reason"]) for name, row in rows.items()} == {
        "Mei Li": ("added", None),
        "Nils Berg": ("added", None),
        "Ysolde Quarrie": ("unfollowable", "The directory gives no link to a page of theirs."),
        "Tobiah Wrenfield": (
            "unfollowable",
            f"Their link fails: {site.url('/people/gone.html')} was not found (HTTP 404).",
        ),
        "Ilse Varnhagen": ("unfollowable", "The directory links only to their account at linkedin.com."),
        "Corvin Ashdale": (
            "unfollowable",
            f"Their link leads to a page that is not theirs alone: {site.url('/publications/')}",
        ),
    }
    table = run("discover", site.url())
    assert "Quarrie" in table.out
    assert "4 of those listed cannot be followed." in table.err
    sheet = csv.DictReader(io.StringIO(run("discover", site.url(), "--format", "csv").out))
    assert [(row["name"], row["reason"]) for row in sheet] == [(n, row["reason"] or "") for n, row in rows.items()]


@pytest.mark.parametrize(
    "entry",
    ['<a href="/lists/7.html">Omar Haddad</a>, Professor', 'Omar Haddad, Professor <a href="/lists/7.html">Papers</a>'],
)
def test_somebody_linked_straight_to_their_list_is_followed_there(discover, serve, run, entry):
    site = serve(with_entries(entry) | {"/lists/7.html": PAPERS.format(name="O. Haddad", word="Haddadhaven")})
    row = by_name(discover(site, "--watch"))["Omar Haddad"]
    assert (row["status"], row["lists"]) == ("added", [site.url("/lists/7.html")])
    run("check")
    assert column(run("papers", "--format", "jsonl"), "researcher").count("Omar Haddad") == 4


def test_menus_headings_positions_and_alumni_are_not_people(discover, serve):
    extra = """<h2>Visiting Scholars</h2><h3>Open Day</h3><p>Harbour Campus</p><p>Coastal Dynamics</p>
    <ul><li>Senior Lecturer<li>Position Available</ul><nav><p>Grace Okafor, Professor</nav>
    <p>Former members</p><ul><li>Omar Haddad, Professor<li>Ana Sousa, Lecturer</ul>"""
    assert column(discover(serve(with_entries(extra=extra))), "name") == list(LINKED.values())


def test_a_card_keeps_its_own_links_and_somebody_named_twice_has_one_row(discover, serve):
    def card(name, url=""):
        photo = f'<a href="{url}"><img src="photo.jpg" alt="Photo"></a>' if url else ""
        return f"<div><div>{photo}</div><h3>{name}</h3><p>Professor</p></div>"

    cards = card("Ysolde Quarrie") + card("Tobiah Wrenfield", "/people/gone.html") + card("Dr. Ysolde Quarrie")
    done = discover(serve({"/": FRONT, "/people/": f"<title>People</title>{MENU}<h1>People</h1>{cards}"}))
    assert [(row["name"], "404" in row["reason"]) for row in done.records] == [
        ("Ysolde Quarrie", False),
        ("Tobiah Wrenfield", True),
    ]


def test_somebody_unfollowable_is_recognised_upgraded_and_missed(discover, serve, run):
    site = serve(with_entries("Omar Haddad, Professor", "Ana Sousa, Professor"))
    for _ in range(2):
        assert column(discover(site, "--watch"), "status")[2:] == ["unfollowable"] * 2
    site.pages |= department(LINKED | {"/people/haddad.html": "Omar Haddad"})
    done = discover(site, "--watch")
    assert column(done, "status") == ["followed", "followed", "added"]
    assert "Ana Sousa is no longer listed" in done.err
    assert "Omar Haddad is no longer" not in done.err


def test_a_followed_member_whose_page_fails_stays_followed(discover, serve):
    site = serve(department(LINKED))
    discover(site, "--watch")
    site.pages["/people/berg.html"] = 404
    assert column(discover(site, "--watch"), "status") == ["followed", "followed"]


def test_a_labs_shared_list_is_followed_under_its_name_until_it_is_removed(discover, serve, run):
    site = serve(lab())
    done = discover(site, "--watch", "--tag", "tides")
    assert column(done, "shared_lists") == [[site.url("/publications/")]] * 2
    *_, shared = run("sites", "--format", "jsonl").records
    assert (shared["researcher"], shared["tags"]) == ("Berg Lab", ["tides"])
    run("check")
    papers = run("papers", "--format", "jsonl").records
    assert ["Mei Li" in paper["researchers"] for paper in papers] == [True] * 4
    run("remove", site.url("/publications/"))
    discover(site, "--watch")
    assert column(run("sites", "--format", "jsonl"), "researcher") == list(LINKED.values())


def test_a_shared_list_is_never_named_after_one_person(discover, serve, run):
    discover(serve(lab() | {"/": f"<title>Nils Berg</title>{MENU}<p>We study tides."}), "--watch")
    assert column(run("sites", "--format", "jsonl"), "researcher")[-1] == "Nils Berg group"


def test_a_shared_list_is_only_offered_if_everybody_has_a_list(discover, serve, run):
    site = serve(department(LINKED))
    assert f"`pubwatch add {site.url('/publications/')}`" in discover(site, "--watch").err
    assert len(run("sites", "--format", "jsonl").records) == 2


@pytest.mark.parametrize("faculty", ['<a href="/faculty/">Faculty</a>', ""])
def test_professors_are_not_doubted_for_being_absent_from_the_students_directory(discover, serve, faculty):
    links = f'{faculty} <a href="/students/">Students</a> <a href="/chair.html">Our chair</a>'
    students = (
        directory({"/students/li.html": "Mei Li"}).replace("People", "Students").replace("/people/", "/students/")
    )
    pages = {"/": f"<title>Department of Oceanography</title>{links}", "/students/": students}
    pages |= {"/students/li.html": homepage("Mei Li", menu=""), "/chair.html": homepage("Nils Berg", menu="")}
    assert column(discover(serve(pages)), "verdict") == ["homepage"] * 2


def test_every_uncertain_page_says_why(discover, serve):
    pages = with_entries('<a href="/people/7.html">Ana Sousa</a>, Professor')
    pages["/"] += '<a href="/guest.html">A visit</a>'
    site = serve(pages | {"/guest.html": homepage(NAMES[3]), "/people/7.html": "<title>Notice</title>Coming soon"})
    reasons = {row["name"]: row["reason"] for row in discover(site).records if row["verdict"] == "uncertain"}
    assert reasons.keys() == {"Ana Sousa", "Omar Haddad"}
    assert "neither that name nor any papers" in reasons["Ana Sousa"]
    assert "No directory" in reasons["Omar Haddad"]


def test_discover_shows_the_lists_that_a_check_then_finds(discover, serve, run):
    people = {"/people/li/": "Mei Li", "/people/berg/": "Nils Berg", "/people/sousa/": "Ana Sousa"}
    pages = department(people) | {"/publications/": 404}
    pages["/people/li/"] = homepage("Mei Li", "<h2>Publications</h2><p>None so far.", papers=False)
    pages["/people/berg/"] = homepage("Nils Berg", '<a href="/lists/berg/">Publications</a>', papers=False)
    pages["/lists/berg/"] = PAPERS.format(name="Nils Berg", word="Berghaven")
    assert [len(lists) for lists in column(discover(serve(pages), "--watch"), "lists")] == [0, 1, 1]
    run("check")
    assert column(run("sites", "--format", "jsonl"), "publications") == [0, 4, 4]


def test_a_groups_head_and_names_in_two_scripts_are_read_but_journals_are_not(discover, serve):
    people = """<h2>Ysolde Quarrie</h2><p>Principal Investigator</p><div>Wei Chen 陳偉</div><div>Jun Wang 王軍</div>
    <div>J. Coast. Res.</div><div>Mar. Geol. Lett.</div>"""
    done = discover(serve({"/": FRONT, "/people/": f"<title>People</title>{MENU}<h1>People</h1>{people}"}))
    assert column(done, "name") == ["Ysolde Quarrie", "Wei Chen", "Jun Wang"]
