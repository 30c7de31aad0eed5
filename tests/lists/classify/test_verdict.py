import pytest

from pubwatch.lists import classify_page, classify_with_items, find_items, link_score
from pubwatch.page import read_page
from tests.lists.items.test_blocks import LAYOUTS, PAPERS, listed
from tests.lists.items.test_items import LOOK_ALIKE

ABOUT = """<h1>Nia Okoro</h1><p>I am a professor of oceanography at Harbour University. My group studies how tides move
water and mud through estuaries, with instruments that we build ourselves. We welcome new students every autumn.</p>
<h2>Teaching</h2><ul><li>Fluid Dynamics, Spring 2020<li>Field Methods, Autumn 2021</ul>
<h2>Education</h2><ul><li>PhD, Harbour University, 2009<li>BSc, Inland College, 2004</ul>"""


def test_a_page_of_papers_is_dedicated_and_says_why():
    page = read_page(f"<title>Publications</title><h1>Publications</h1>{listed()}", "https://lab.example/pubs.html")
    verdict = classify_page(page, ["Papers"])
    assert (verdict.index, len(verdict.citations)) == ("dedicated", 4)
    assert verdict.reasons[0].startswith("4 items fill")
    assert {"the title names publications", "a link to it names publications"} < set(verdict.reasons)


def test_a_list_comes_with_all_its_items_and_another_page_with_none():
    page = read_page(f"<h2>Publications</h2>{listed()}<h2>Talks</h2>{LOOK_ALIKE}")
    verdict, items = classify_with_items(page, ["Papers"])
    assert items == find_items(page)
    assert len(items) == len(verdict.citations) + 1
    assert classify_with_items(read_page(ABOUT), is_entry=True)[1] == ()


def test_a_homepage_with_papers_is_mixed():
    page = read_page(f"<title>Nia Okoro</title>{ABOUT}<h2>Publications</h2>{listed()}", "https://lab.example/")
    assert classify_page(page, is_entry=True).index == "mixed"


def test_a_homepage_without_papers_is_no_list():
    verdict = classify_page(read_page(ABOUT, "https://lab.example/"), is_entry=True)
    assert (verdict.index, verdict.blocks) == (None, ())


def test_a_page_that_only_links_to_lists_is_not_one():
    links = "".join(f'<li><a href="{year}.html">Publications of {year}</a>' for year in range(2015, 2022))
    page = read_page(
        f"<title>Publications</title><h1>Publications</h1><ul>{links}</ul>", "https://lab.example/publications/"
    )
    assert classify_page(page, ["Publications"]).index is None


def test_links_are_ranked_by_their_words_and_address():
    links = [("Publications", "/p2.html"), ("More", "/publist.html"), ("Research", "/r.html"), ("Photos", "/x.html")]
    promises = [link_score(text, "https://lab.example" + path) for text, path in links]
    assert promises == sorted(set(promises), reverse=True)
    assert promises[0] >= 0.9 > promises[1]


@pytest.mark.parametrize("text", ["Veröffentlichungen", "論文リスト", "Publicações", "Публикации", "发表论文"])
def test_a_link_is_plainly_worded_in_other_languages(text):
    assert link_score(text, "https://lab.example/x") >= 0.9


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("title", "name"), [("Nia Okoro: Publications", ""), ("Nia Okoro", "papers.html")])
def test_a_short_list_that_fills_a_page_named_for_it_is_dedicated(layout, title, name):
    html = f"<title>{title}</title><h1>Publications</h1>{listed(layout, PAPERS[:3])}"
    assert classify_page(read_page(html, f"https://lab.example/{name}"), is_entry=True).index == "dedicated"
