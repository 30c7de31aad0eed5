import pytest

from pubwatch.lists import classify_page
from pubwatch.page import read_page

TITLE = "Logjams slow the spring flood"
PAPER = f"R. Amsel and M. Okoro. {TITLE}. River Research Letters, 16(1):1-12, 2026."
SECOND = "R. Amsel and S. Ito. Counting pebbles with a phone camera. Water Instruments, 35(2):101-130, 2026."
ABOUT = "<h1>Rosa Amsel</h1><p>I am a PhD student in geomorphology at Northfield University. I study rivers.</p>"


def section(heading="<h2>Publications</h2>", *items):
    return f"{heading}<ul>{''.join(f'<li>{item}</li>' for item in items or [PAPER])}</ul>"


def titles(body, title="Rosa Amsel", path="/"):
    page = read_page(f"<title>{title}</title>{body}", f"https://uni.example{path}")
    return [citation.title for citation in classify_page(page, is_entry=path == "/").citations]


@pytest.mark.parametrize(
    "name", ["Publications", "Preprints", "Working papers", "Technical reports", "Veröffentlichungen", "論文"]
)
@pytest.mark.parametrize("markup", ["<h2>{}</h2>", "<p><b>{}</b></p>", "<p>{}:</p>"])
def test_a_homepage_with_one_paper_under_a_heading_is_a_list(name, markup):
    assert titles(ABOUT + section(markup.format(name))) == [TITLE]


@pytest.mark.parametrize(
    "item",
    [
        f"R. Amsel and M. Okoro. {TITLE}. arXiv:2601.01234, 2026.",
        f"R. Amsel and M. Okoro. {TITLE}. Submitted.",
        f"{TITLE} (with M. Okoro), 2026. <a href=logjams.pdf>pdf</a>",
        f"<b>{TITLE}</b><br>Rosa Amsel, Mary Okoro<br>NeurIPS 2026",
    ],
)
def test_the_first_paper_may_be_in_any_style(item):
    assert titles(ABOUT + section("<h2>Publications</h2>", item)) == [TITLE]


def test_two_papers_are_a_list():
    assert len(titles(ABOUT + section("<h2>Preprints</h2>", PAPER, SECOND))) == 2


@pytest.mark.parametrize(
    ("title", "path", "heading"),
    [
        ("Publications", "/p2.html", ""),
        ("Publications | Rosa Amsel", "/publications/", "<h1>Publications</h1>"),
        ("Rosa Amsel", "/papers/2026.html", "<h2>Publications</h2>"),
        ("Research", "/research.html", "<h2>Working papers</h2>"),
    ],
)
def test_an_inner_list_page_may_have_one_paper(title, path, heading):
    assert titles(section(heading), title, path) == [TITLE]


@pytest.mark.parametrize(
    ("title", "path", "body"),
    [
        (TITLE, "/", f"<h1>{TITLE}</h1>{section()}"),
        ("Rosa Amsel", "/", f"{ABOUT}<h2>{TITLE}</h2>{section('<h3>Preprint</h3>')}"),
        ("Driftnet", "/", "<h1>Driftnet</h1>" + section("<h2>Publication</h2>", PAPER.replace("Log", "Driftnet: Log"))),
        ("", "/papers/amsel26.html", f"<h2>River Lab | Papers</h2><p>{PAPER}</p>"),
        ("Wood in rivers", "/wood.html", f"<h1>Wood in rivers</h1><p>{'We tag logs. ' * 30}</p>{section()}"),
        ("New publication", "/news/flood.html", f"<p>{'We are very glad. ' * 30}</p>{section('')}"),
        ("Rosa Amsel", "/", ABOUT + section("")),
        ("Rosa Amsel", "/", ABOUT + section("<h2>Further reading</h2>")),
        ("Rosa Amsel", "/", ABOUT + section("<h2>Publications</h2>", "Coming soon, please check back later.")),
    ],
)
def test_a_page_about_one_paper_or_that_mentions_one_is_no_list(title, path, body):
    assert titles(body, title, path) == []
