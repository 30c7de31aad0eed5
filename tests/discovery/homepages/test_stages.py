import pytest

from pubwatch.discovery.homepages.addresses import parse_address
from pubwatch.discovery.homepages.groups import parse_group_model
from pubwatch.discovery.homepages.method import Method
from pubwatch.discovery.homepages.paths import path_segments
from pubwatch.discovery.homepages.records import Evidence
from pubwatch.discovery.homepages.sketching import sketch_page, sketch_pages
from pubwatch.discovery.homepages.stages import find_candidates
from pubwatch.page import read_page
from pubwatch.warc.pages import RawPage, normalise_archived_url

MENU = "<nav><a href='/'>Home</a> <a href='/papers/'>Publications</a> <a href='/teaching/'>Teaching</a></nav>"
SIDEBAR = "<aside><h3>Ines Varga</h3><p>Assistant Professor<p>University of Tartu<p>Email</aside>"
PERSONAL = {
    "https://varga.example/": f"""<title>Ines Varga</title>{MENU}{SIDEBAR}<p>I am an assistant professor in the
        Department of Geography at the University of Tartu. My research is on peat bogs. I received my PhD in 2015.""",
    "https://varga.example/papers/": f"""<title>Publications - Ines Varga</title>{MENU}{SIDEBAR}<h1>Publications</h1>
        <ul><li>I. Varga. Methane from drained bogs. Wetlands, 2021.<li>I. Varga. Old pines. Boreas, 2019.</ul>""",
    "https://varga.example/teaching/": f"""<title>Teaching - Ines Varga</title>{MENU}{SIDEBAR}<h1>Teaching</h1>
        <p>Soil science, autumn 2024. Homework is due on Fridays.""",
}
OTHERS = {
    "https://bakery.example/": "<title>Corner Bakery</title><h1>Fresh every day</h1><p>We bake bread. See our prices.",
    "https://uni.example/courses/cs101/": """<title>CS 101</title><h1>CS 101: Programming</h1>
        <p>Instructor: Professor Ward. Syllabus, homework, exams and grading. Lectures are in room 4.""",
    "https://uni.example/": """<title>Department of Geography</title><h1>Department of Geography</h1>
        <p>Welcome to the department. Our faculty and students study the earth. News, events and admissions.""",
}
HOMEPAGES = {
    "of 1997": (
        "http://www.cs.state.example:80/~hollis/",
        """<TITLE>Walter Hollis's Home Page</TITLE><H1>Walter R. Hollis</H1>Associate Professor<BR>Department of
        Computer Science<BR>Office: 212 Sage Hall, Phone, Fax<H2>Research Interests</H2>Compilers, parallel computing.
        <H2>Education</H2>Ph.D., 1984""",
    ),
    "in Japanese": (
        "https://geo.example/~mori/",
        """<title>森 直樹のホームページ</title><h1>森 直樹</h1><p>北山大学 理学部 准教授<h2>研究分野</h2><p>地形学
        <h2>学歴</h2><p>2004年 博士（理学）<h2>連絡先</h2>""",
    ),
    "in German": (
        "https://uni.example/personen/brandt/",
        """<title>Prof. Dr. Katrin Brandt | Institut für Geographie</title><h1>Prof. Dr. Katrin Brandt</h1>
        <p>Professorin für Klimageographie<p>Telefon, Raum, Sprechstunde<h2>Forschungsschwerpunkte</h2><p>Stadtklima
        <h2>Werdegang</h2><p>Studium in Kiel, Promotion 2006""",
    ),
}


def found(pages, **options):
    method = Method(**options)
    sketches = [sketch_page(read_page(html, normalise_archived_url(url)), url, method) for url, html in pages.items()]
    return {candidate.url: candidate for candidate in find_candidates(sketches, method)}


def homepages(pages, **options):
    return [url for url, candidate in found(pages, **options).items() if candidate.verdict == "homepage"]


def test_of_pages_that_share_a_sidebar_only_the_entry_page_is_the_homepage():
    assert homepages(PERSONAL | OTHERS) == ["https://varga.example/"]


@pytest.mark.parametrize("kind", HOMEPAGES)
def test_one_model_serves_old_pages_and_other_languages(kind):
    url, html = HOMEPAGES[kind]
    assert homepages({url: html} | OTHERS) == [url]


def site(root, name, pages):
    """Return a site's pages by URL. `pages` has the title and body for each path, and all share one menu."""
    menu = " ".join(f"<a href='{root}{path}'>{title}</a>" for path, (title, _) in pages.items())
    return {
        root + path: f"<title>{title} | {name}</title><nav>{menu}</nav>{body}" for path, (title, body) in pages.items()
    }


def test_a_name_and_a_menu_are_a_homepage_if_the_site_is_a_researchers():
    pages = {
        "": ("Home", "<h1>Tomas Reinholt</h1><p>Westhaven University"),
        "papers.html": ("Publications", "<h1>Publications</h1><li>T. Reinholt. Tides in fjords. Ocean Letters, 2022."),
        "teaching.html": ("Teaching", "<h1>Teaching</h1><p>Fluid mechanics, spring 2025."),
    }
    assert homepages(site("https://reinholt.example/", "Tomas Reinholt", pages)) == ["https://reinholt.example/"]


def test_a_short_japanese_homepage_is_found_with_the_name_in_running_text():
    pages = {
        "": ("ホーム", "<h1>高野真紀のページ</h1><p>北山大学で火山の研究をしています。所属は理学部です。"),
        "papers.html": ("論文", "<h1>論文</h1><li>高野真紀: 火山灰の粒径分布, 地形学雑誌, 2021."),
        "class.html": ("講義", "<h1>講義</h1><p>地球科学入門。試験は七月です。"),
    }
    assert homepages(site("https://takano.example/", "高野真紀", pages)) == ["https://takano.example/"]


def test_of_a_labs_pages_only_the_members_thin_profiles_are_homepages():
    people = {"ruiz": "Elena Ruiz", "okafor": "Daniel Okafor", "lind": "Maja Lind"}
    profiles = {
        f"members/{slug}/": (name, f"<h1>{name}</h1><p>PhD student<p>I study seabirds.")
        for slug, name in people.items()
    }
    pages = {
        "": ("Home", "<h1>Coastal Ecology Lab</h1><p>We study life on rocky shores. Join us!"),
        "members/": ("Members", "<h1>Members</h1>" + "".join(f"<p>{name}, PhD student" for name in people.values())),
    }
    root = "https://coast.example/"
    assert homepages(site(root, "Coastal Ecology Lab", pages | profiles)) == [root + path for path in profiles]


@pytest.mark.parametrize("file", ["", "index-j.html", "accueil.html", "inicio.php", "startseite.htm"])
def test_a_file_named_home_in_any_language_stands_for_its_folder(file):
    assert path_segments(parse_address(f"https://x.example/~li/{file}")) == ("~li",)


def test_a_result_does_not_depend_on_the_order_of_pages_or_on_other_sites():
    assert found(dict(reversed(PERSONAL.items()))).items() <= found(OTHERS | PERSONAL).items()


def test_pages_that_are_read_together_are_sketched_as_each_is_alone():
    pages = PERSONAL | OTHERS | dict(HOMEPAGES.values()) | {"https://x.example/": ""}
    together = sketch_pages([RawPage(url, normalise_archived_url(url), html) for url, html in pages.items()], Method())
    assert list(together) == [
        sketch_page(read_page(html, normalise_archived_url(url)), url, Method()) for url, html in pages.items()
    ]


def test_the_first_stage_alone_judges_nothing_and_keeps_what_the_second_would_see():
    rough = found(PERSONAL | OTHERS, rough=True)
    assert rough.keys() == found(PERSONAL | OTHERS).keys()
    assert {candidate.verdict for candidate in rough.values()} == {"uncertain"}
    assert "https://uni.example/courses/cs101/" not in rough


def test_the_second_stage_can_follow_the_papers_filter():
    assert homepages(PERSONAL | OTHERS, model=parse_group_model("pgm-c2")) == ["https://varga.example/"]


def test_evidence_names_the_page_that_supplied_each_property():
    top, entry, papers = "http://x.example/", "http://x.example/~li/", "http://x.example/~li/p.html"
    pages = {top: "University. Professor.", entry: "Research <a href=p.html>more</a>", papers: "Research papers"}
    candidate = found(pages, model=parse_group_model("od(0,0)+u#(1,1)"), threshold=3, rough=True)[entry]
    assert candidate.score == 3
    assert candidate.evidence == (
        Evidence(entry, ("general",)),
        Evidence(papers, ("achievement",)),
        Evidence(top, ("organisation",)),
    )


@pytest.mark.parametrize(
    "html", ["", "<frameset><frame src=a.html>", "<base href='mailto:x'><a href=a>a</a>", "\ud800"]
)
def test_a_page_with_nothing_in_it_is_no_homepage(html):
    assert homepages({"https://x.example/a/b.html": html.encode(errors="replace")}) == []
