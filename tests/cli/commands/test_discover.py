"""`discover` on invented departments: whom it finds, whom it follows, and what it remembers."""

import csv
import io

import pytest

from pubwatch.cli.demo import example

PAPERS = """<h2>Publications</h2><ul>
<li>{name} and A. Sousa. Tidal mixing in the {word} estuary after dredging. <i>Journal of Coastal Research</i>, 12(3):45-67, 2023.
<li>K. Berg and {name}. A simple model of marsh retreat near {word}. <i>Marine Geology</i>, 8(1):1-19, 2022.
<li>{name} and T. Okafor. Measuring sediment flux at {word} with cheap sensors. <i>Ocean Engineering</i>, 4(2):20-31, 2021.
<li>{name}, R. Haddad and K. Berg. Why the sandbars of {word} migrate. <i>Coastal Engineering</i>, 7(2):3-14, 2019.</ul>"""  # noqa: E501
MENU = '<nav><a href="/">Home</a> <a href="/people/">People</a> <a href="/publications/">Publications</a></nav>'
FRONT = f"<title>Department of Oceanography</title>{MENU}<h1>Department of Oceanography</h1><p>Open day on Friday."
NAMES = ["Mei Li", "Nils Berg", "Ana Sousa", "Omar Haddad", "Grace Okafor"]


def homepage(name, extra="", menu=MENU, papers=True):
    return f"""<title>{name}</title>{menu}<h1>{name}</h1>
    <p>Associate Professor, Department of Oceanography, Example University</p>{extra}
    <h2>Biography</h2><p>I am an associate professor at Example University. I received my Ph.D. in 2009, and was
    a postdoctoral fellow before I joined the faculty.</p><h2>Research interests</h2><p>My research is on tides.</p>
    {PAPERS.format(name=name, word=name.split()[1] + "haven") if papers else ""}"""


def directory(people, extra=""):
    entries = "".join(f'<li><a href="{url}">{name}</a>, Professor' for url, name in people.items())
    return f"<title>People</title>{MENU}<h1>People</h1><ul>{entries}</ul>{extra}"


def department(people, extra=""):
    everyones = "<title>Publications</title>" + PAPERS.format(name="Z. Whole", word="Labtown")
    pages = {"/": FRONT, "/people/": directory(people, extra), "/publications/": everyones}
    return pages | {url: homepage(name) for url, name in people.items()}


@pytest.fixture
def discover(run, monkeypatch):
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "127.0.0.1")
    return lambda site, *words: run("discover", site.url(), "--format", "jsonl", *words)


@pytest.fixture
def three(serve):
    return serve(department({f"/people/{name.split()[1].lower()}.html": name for name in NAMES[:3]}))


def column(done, field):
    return [record[field] for record in done.records]


def watched(run):
    return column(run("sites", "--format", "jsonl"), "researcher")


def test_the_example_department_is_found(run, tmp_path):
    with example.served(tmp_path / "pages") as url:
        done = run("discover", url, "--format", "jsonl")
    assert {record["name"]: record["url"].removeprefix(url) for record in done.records} == example.RESEARCHERS


def test_numbered_and_lettered_pages_are_read_before_any_member(discover, serve):
    pages = department({"/people/li.html": "Mei Li"}, '<a href="?page=2">2</a> <a href="/people/s/">S</a>')
    pages |= {"/people/?page=2": directory({"/~berg/": "Berg, Nils"}), "/~berg/": homepage("Nils Berg")}
    pages |= {"/people/s/": directory({"/p/7": "Dr. Ana Sousa"}), "/p/7": homepage("Ana Sousa")}
    site = serve(pages)
    assert column(discover(site), "name") == NAMES[:3]
    assert site.paths[:4] == ["/", "/people/", "/people/?page=2", "/people/s/"]


def test_a_profile_its_site_and_a_translation_are_one_and_namesakes_are_two(discover, serve):
    own = serve({"/": homepage("Mei Li", '<a href="/de/">Deutsch</a>', ""), "/de/": homepage("Mei Li", menu="")})
    pages = department({"/people/li.html": "Mei Li", "/people/li2.html": "Mei Li"})
    pages["/people/li.html"] = homepage("Mei Li", f'<a href="{own.url()}">Personal website</a>', papers=False)
    site = serve(pages)
    assert column(discover(site), "url") == [site.url("/people/li2.html"), own.url()][::-1]
    own.requests.clear()
    assert len(discover(site, "--no-external").records) == 2
    assert own.requests == []


def test_a_card_that_gives_a_position_leads_to_a_member_and_not_to_a_directory(discover, serve):
    card = '<a href="/li/"><span class="name">Mei Li</span> <span class="role">Postdoctoral fellow</span></a>'
    assert column(discover(serve(department({}, card) | {"/li/": homepage("Mei Li")})), "name") == ["Mei Li"]


def test_a_researchers_frameset_is_read(discover, serve):
    frames = '<title>Mei Li</title><frameset><frame src="menu.html"><frame src="main.html"></frameset>'
    site = serve({"/": frames, "/menu.html": "<p>Teaching", "/main.html": homepage("Mei Li", menu="")})
    assert column(discover(site), "name") == ["Mei Li"]


def test_alumni_and_coauthors_are_no_members(discover, serve):
    other = serve({"/": homepage("Nils Berg", menu="")})
    link = f'<a href="{other.url()}">Nils Berg</a>'
    assert column(discover(serve(department({"/li/": "Mei Li"}, f"<h2>Alumni</h2>{link}"))), "name") == ["Mei Li"]
    assert column(discover(serve({"/": homepage("Mei Li", f"I work with {link}", "")})), "name") == ["Mei Li"]
    assert other.requests == []


def test_each_researcher_is_watched_for_their_own_papers_alone(discover, serve, run):
    paths = ["/people/li.html", "/people/berg/", "/~sousa/", "/person.php?id=7", "/okafor.html"]
    assert (
        column(discover(serve(department(dict(zip(paths, NAMES, strict=True)))), "--watch"), "status") == ["added"] * 5
    )
    run("check")
    papers = run("papers", "--format", "jsonl").records
    assert len(papers) == 20
    assert all(f"{paper['researcher'].split()[1]}haven" in paper["title"] for paper in papers)


def test_a_second_run_adds_newcomers_names_leavers_and_respects_removals(discover, three, run):
    discover(three, "--watch", "--tag", "ocean")
    run("remove", three.url("/people/li.html"))
    people = {"/people/li.html": "Mei Li", "/people/berg.html": "Nils Berg", "/people/haddad.html": "Omar Haddad"}
    three.pages |= department(people)
    done = discover(three, "--watch")
    assert column(done, "status") == ["rejected", "followed", "added"]
    assert "Ana Sousa is no longer listed" in done.err
    assert watched(run) == ["Nils Berg", "Ana Sousa", "Omar Haddad"]
    assert column(run("sites", "--format", "jsonl"), "tags") == [["ocean"]] * 3


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ({"/people/": 500}, ()),
        ({"/people/": 404}, ()),
        ({"/people/": "<h1>Please log in</h1>"}, ()),
        ({"/people/sousa.html": 500}, ()),
        ({}, ("--max-pages", "3")),
    ],
)
def test_nobody_has_left_if_the_crawl_cannot_tell(discover, three, edit, words):
    discover(three, "--watch")
    three.pages |= edit
    done = discover(three, "--watch", *words)
    assert (done.code, "no longer" in done.err) == (0, False)
    assert ("budget of 3 pages" in done.err) == bool(words)


def test_uncertain_pages_are_settled_by_add_and_remove(discover, three, run):
    three.pages["/"] += '<a href="/guest.html">A visit</a> <a href="/visit.html">Another visit</a>'
    three.pages |= {"/guest.html": homepage("Omar Haddad"), "/visit.html": homepage("Grace Okafor")}
    assert column(discover(three, "--watch"), "status")[3:] == ["uncertain"] * 2
    assert run("add", three.url("/guest.html")).code == run("remove", three.url("/visit.html")).code == 0
    assert column(discover(three, "--watch"), "status")[3:] == ["followed", "rejected"]
    *_, guest = run("sites", "--format", "jsonl").records
    assert (guest["researcher"], guest["scope"], guest["tags"]) == ("Omar Haddad", "page", [three.host])


def test_members_and_rejections_survive_a_backup(discover, three, run, monkeypatch, tmp_path):
    discover(three, "--watch")
    run("remove", three.url("/people/li.html"))
    assert run("backup", "saved.zip").code == 0
    monkeypatch.setenv("PUBWATCH_HOME", str(tmp_path / "other"))
    assert run("restore", "saved.zip").code == 0
    assert column(discover(three, "--watch"), "status") == ["rejected", "followed", "followed"]


def test_the_coverage_report_says_why_somebody_has_no_papers(discover, three, run):
    def report():
        rows = csv.DictReader(io.StringIO(run("sites", "--format", "csv").out))
        return [(row["publications"], row["why_no_papers"]) for row in rows]

    discover(three, "--watch")
    assert report() == [("0", "The site has not been checked yet.")] * 3
    three.pages |= {"/people/berg.html": homepage("Nils Berg", papers=False), "/people/sousa.html": 404}
    run("check")
    assert report() == [
        ("4", ""),
        ("0", "No publication list was found on the page."),
        ("0", f"The last check failed: {three.url('/people/sousa.html')} was not found (HTTP 404)."),
    ]


def test_only_a_one_off_crawl_reaches_a_private_host(run, three):
    done = run("discover", three.url(), "--watch")
    assert (done.code, three.requests) == (1, [])
    assert "private address" in done.err
    assert "Mei Li" in run("discover", three.url()).out


def test_bad_sources_are_named_and_the_others_are_done(run, three, dead_url):
    done = run("discover", dead_url, "missing.warc.gz", three.url(), "--format", "csv")
    assert (done.code, done.err.count("error: ")) == (1, 2)
    assert [row["name"] for row in csv.DictReader(io.StringIO(done.out))] == NAMES[:3]


def test_a_long_word_that_is_almost_a_name_is_passed_over(run, serve):
    done = run("discover", serve({"/": f"<p>Ana {'A' * 50}7"}).url())
    assert done.code == 0
    assert "No researcher's homepage was found in 1 page" in done.err


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("folder", ["/", "/~li/", "/people/li/"])
def test_a_members_frameset_is_followed_with_its_menu(discover, serve, run, folder, is_nested):
    frames = '<title>Mei Li</title><frameset><frame src="menu.htm"><frame src="main.htm"></frameset>'
    files = {
        "": '<frameset><frame src="inner.htm"></frameset>' if is_nested else frames,
        "inner.htm": frames,
        "menu.htm": '<a href="main.htm">Home</a> <a href="papers.htm">Publications</a>',
        "main.htm": homepage("Mei Li", menu="", papers=False),
        "papers.htm": PAPERS.format(name="Mei Li", word="Lihaven"),
    }
    pages = {folder + name: html for name, html in files.items()}
    if folder == "/":
        url = serve(pages).url()
        site = serve({"/": FRONT, "/people/": directory({url: "Mei Li"})})
    else:
        site = serve(pages | {"/": FRONT, "/people/": directory({folder: "Mei Li"})})
        url = site.url() + folder[1:]
    assert column(discover(site, "--watch"), "url") == [url]
    run("check", "--all")
    assert len(run("papers", "--format", "jsonl").records) == 4
