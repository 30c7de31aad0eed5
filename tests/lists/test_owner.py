import pytest

from pubwatch.lists.owner import find_owner, parse_person_name, read_masthead
from pubwatch.page import read_page


@pytest.mark.parametrize(
    ("html", "owner"),
    [
        ("<title>Publications | Karin Moss</title>", "Karin Moss"),
        ("<title>Publications of Ysolde T. Quarrie</title>", "Ysolde T. Quarrie"),
        ("<title>Ysolde Quarrie's Home Page</title>", "Ysolde Quarrie"),
        ("<title>Prof. Dr. Ysolde van Quarrie – Universität Bergtal</title>", "Ysolde van Quarrie"),
        ('<title>Papers - Ysolde Quarrie</title><meta name="author" content="Ysolde Quarrie, PhD">', "Ysolde Quarrie"),
        ('<title>Ysolde Quarrie</title><h1>Ysolde Quarrie</h1><a href="cv.pdf">CV</a>', "Ysolde Quarrie"),
        ("<h1>Karin Moss</h1><footer>&copy; 2024 Karin Moss. All rights reserved.</footer>", "Karin Moss"),
        ("<title>Karin Moss | Glacier Modeller</title><footer>© Theme by Peter Rowe</footer>", "Karin Moss"),
        ("<title>山田 花子のホームページ</title>", "山田 花子"),
        ("<title>陈小雨的个人主页</title>", "陈小雨"),
        ("<title>논문 | 박서윤</title>", "박서윤"),
        ("<title>Публикации — Ольга Ледова</title>", "Ольга Ледова"),
    ],
)
def test_a_person_s_page_names_its_owner(html, owner):
    assert find_owner(read_page(html)) == owner


@pytest.mark.parametrize(
    "html",
    [
        "<title>Publications</title>",
        "<title>Publications | Alpine Glaciology</title><h1>Alpine Glaciology</h1>",
        "<title>Karin Moss Lab</title>",
        "<title>Karin Moss | Ice Group</title>",
        '<title>Karin Moss</title><nav><a href="people">People</a></nav>',
        "<title>Karin Moss and Nils Berg</title>",
        "<title>Karin Moss | Nils Berg</title>",
        "<title>George Mason University</title>",
        "<title>Papers on Robert Frost</title>",
        '<title>Papers</title><meta name="author" content="Peter Rowe"><footer>© Peter Rowe</footer>',
        "<title>山田研究室</title>",
        "<title>研究方法</title>",
    ],
)
def test_labs_topics_theme_authors_and_doubtful_pages_have_no_owner(html):
    assert find_owner(read_page(html)) is None


@pytest.mark.parametrize(
    ("title", "may"), [("Papers", True), ("MOSS Karin", True), ("Ysolde Quarrie", False), ("Ice Lab papers", False)]
)
def test_a_page_may_be_the_site_owner_s_unless_it_names_someone_else(title, may):
    assert read_masthead(read_page(f"<title>{title}</title>")).may_belong_to("Karin Moss") is may


def test_a_long_word_that_is_almost_a_name_is_given_up_at_once():
    assert find_owner(read_page(f"<title>Ana {'Lima' * 20}*</title>")) is None


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Prof. Mara Okoro", "Mara Okoro"),
        ("Okoro, Mara", "Mara Okoro"),
        ("van Dijk, Noor", "Noor van Dijk"),
        ("mara okoro", "Mara Okoro"),
        ("noor van dijk", "Noor van Dijk"),
        ("山田 太郎", "山田 太郎"),
        ("Mara Okoro (Northfield)", "Mara Okoro"),
        ("Mara Okoro (River Lab)", "Mara Okoro"),
        ("Mara Okoro, University of Northfield", "Mara Okoro"),
        ("Mara Okoro's papers", "Mara Okoro"),
        ("M. Okoro", "M. Okoro"),
    ],
)
def test_a_typed_name_gives_the_person(typed, name):
    assert parse_person_name(typed) == name


@pytest.mark.parametrize(
    "typed",
    [
        *("Okoro Lab", "Mara Okoro's lab", "River Dynamics Group", "Department of Geography", "山田研究室"),
        *("Marine Ecology", "Coastal Erosion", "soft robotics", "Okoro", "okoro.example.org", "", ",", ", Mara", "()"),
        *("Mara Okoro and Ivo Brandt", "Mara Okoro, Ivo Brandt", "Mara & Ivo Brandt"),
    ],
)
def test_a_typed_name_of_anything_else_gives_nobody(typed):
    assert parse_person_name(typed) is None
