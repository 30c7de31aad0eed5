import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.discovery.homepages.records import Profile
from pubwatch.discovery.profile import read_profile
from pubwatch.page import read_page

HOME = "https://uni.example/people/x/"
OWN, OTHER = "0000-0002-1825-0097", "0000-0002-1694-233X"


def profile(html, url=HOME):
    return read_profile(read_page(html, url))


def test_a_homepage_gives_its_whole_profile_without_building_lines():
    page = read_page(
        f"""<title>Prof. Ana Lima's Home Page</title><h1>Ana Lima</h1>Associate Professor<br>Department of
        <a href=/>Marine Biology</a><br>University of Westhaven<br><a href="https://orcid.org/{OWN}">ORCID</a>
        <a href="list.html#top">Publications</a>""",
        HOME,
    )
    affiliation = "Department of Marine Biology, University of Westhaven"
    assert read_profile(page) == Profile("Ana Lima", affiliation, OWN, (f"{HOME}list.html",))
    assert "lines" not in vars(page)


@pytest.mark.parametrize("html", ["", "<frameset><frame src=a.html></frameset>", "<title>Welcome</title>Soon more."])
def test_a_page_that_says_nothing_gives_nothing(html):
    assert profile(html) == Profile()


@pytest.mark.parametrize(
    ("html", "name"),
    [
        ("<title>Home Page for Ilka R. Vorn</title>", "Ilka R. Vorn"),
        ("<title>Ilka Vorn, Ph.D. | Coastal Tides Lab</title>", "Ilka Vorn"),
        ("<title>Mei Li Lab</title><h1>Mei Li Lab</h1><h2>Dr. Ilka Vorn</h2>", "Ilka Vorn"),
        ("<title>Vorn, Ilka</title><h1>Ilka Vorn</h1>", "Ilka Vorn"),
        ("<title>Ilka Vorn (ilka@uni.example)</title>", "Ilka Vorn"),
        ("<title>Prof. Dr. Ilka von Vorn – Startseite</title>", "Ilka von Vorn"),
        ("<title>Page personnelle de Zoé Marchal</title>", "Zoé Marchal"),
        ("<title>Página personal de Inés de la Vega</title>", "Inés de la Vega"),
        ("<h1>Профессор Анна Петровна Лескова</h1>", "Анна Петровна Лескова"),
        ("<title>山田 花子のホームページ</title>", "山田 花子"),
        ("<title>王小明的个人主页</title>", "王小明"),
        ("<title>김민수 교수 홈페이지</title>", "김민수"),
        ("<title>University of North Westhaven</title><h1>Research Interests</h1>", None),
    ],
)
def test_the_name_is_as_printed_without_titles(html, name):
    assert profile(html).name == name


@pytest.mark.parametrize(
    ("text", "affiliation"),
    [
        ("I received my degree from Eastby University. I teach at Westhaven University.", "Westhaven University"),
        ("Geology Department<br>12 College Road<br>Eastby University", "Geology Department, Eastby University"),
        ("Institut für Meereskunde<br>Universität Westhafen", "Institut für Meereskunde, Universität Westhafen"),
        ("Je suis chercheuse à l'Université de Portouest.", "Université de Portouest"),
        ("Profesora de la Universidad de Puerto Oeste, donde enseño", "Universidad de Puerto Oeste"),
        ("Ricercatrice, Università degli Studi di Portovest", "Università degli Studi di Portovest"),
        ("Professora da Universidade Federal do Oeste", "Universidade Federal do Oeste"),
        ("Доцент, Приморский государственный университет", "Приморский государственный университет"),
        ("西港大学理学部 教授", "西港大学理学部"),
        ("现任职于西港大学海洋学院", "西港大学海洋学院"),
        ("서항대학교 해양학과 교수", "서항대학교, 해양학과"),
        ("Ana Lima<br>Ph.D., Eastby University<br>Tides", None),
        ("Once I was a diver, and now I teach at Westhaven University", "Westhaven University"),
        ("B.S., Eastby University, 1981", None),
    ],
)
def test_the_affiliation_is_the_present_one(text, affiliation):
    assert profile(f"<p>{text}").affiliation == affiliation


def icon(orcid):
    return f'<a href="https://orcid.org/{orcid}"><img src=id.png></a>'


@pytest.mark.parametrize(
    ("html", "orcid"),
    [
        (f"ORCID: {OTHER.lower()}", OTHER),
        (f"ORCID: {OWN[:-1]}8", None),
        (f"Grant {OWN}", None),
        (f"<p>{icon(OWN)}<li>Mei Li {icon(OTHER)}", OWN),
        (f"<li>Mei Li {icon(OTHER)}, Ana Lima {icon(OWN)}", OWN),
        (f'With <a href="https://orcid.org/{OTHER}">Mei Li</a>', None),
        (f"<p>{icon(OWN)}<p>{icon(OTHER)}", None),
    ],
)
def test_only_a_valid_orcid_of_ones_own_counts(html, orcid):
    assert profile(f"<title>Ana Lima</title><body>{html}").orcid == orcid


@pytest.mark.parametrize(
    ("html", "lists"),
    [
        ("<a href=a>Veröffentlichungen</a><a href=a>Papers</a>", ["a"]),
        ("See <a href=pubs.html>here</a>, or <a href=pubs/tides.html>there</a>", ["pubs.html"]),
        ("<a href=cv.html>CV</a><a href=all.pdf>Publications</a><a href=mailto:a@uni.example>Reprints</a>", []),
        ("<h2>Selected publications</h2>", [""]),
        ("<h2><a href=a>Publications</a></h2>", ["a"]),
        ("<a href=/people/>People</a><a href=/publications/>Publications</a><a href=own>My papers</a>", ["own"]),
    ],
)
def test_list_pages_are_the_researchers_own_web_pages(html, lists):
    assert profile(f"<title>Ana Lima</title>{html}").lists == tuple(HOME + path for path in lists)


CONTACTS = ["ana@uni.example", "Ana.Lima@Uni.Example", "Ana＠Uni.Example", "555-555-0100", "+15555550100"]
PIECES = ["Ana Lima", "Department of", "Geology", "Westhaven University", "西港大学", "<br>", "<h1>", "Tel", "Email"]


@given(st.lists(st.sampled_from(CONTACTS + PIECES), max_size=8), st.sampled_from(["", " ", ", "]))
def test_no_mail_address_or_phone_number_is_ever_given(pieces, gap):
    text = gap.join(pieces)
    found = profile(f"<title>{text}</title>{text}")
    assert not re.search(r"(?i)[@＠\d]|uni\.example", f"{found.name} {found.affiliation}")


@pytest.mark.parametrize(
    "href", ["?author=ana@uni.example", "ana%40uni.example/", "//ana@uni.example/", "?n=555-555-0100", "tel:5550100"]
)
def test_a_list_whose_address_holds_a_contact_is_left_out(href):
    assert profile(f'<a href="{href}">Publications</a>').lists == ()


@given(st.lists(st.one_of(st.text(max_size=5), st.sampled_from([*PIECES, "İ", "'s", "Papers", "<a href=//[>"]))))
def test_any_text_can_be_read(pieces):
    text = "".join(pieces)
    assert len(profile(f"<title>{text}</title>{text}").affiliation or "") < 400
