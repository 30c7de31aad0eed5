import pytest

from pubwatch.page import read_page

FACTS = ("has_script", "has_list_widget", "asks_for_javascript", "has_empty_container")


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>Tides", set()),
        ('<script type="application/ld+json">{}</script>', set()),
        ('<script src="menu.js"></script>', {"has_script"}),
        ('<script src="publications.js"></script>', {"has_script", "has_list_widget"}),
        ('<div id="pub-list">Loading…</div>', {"has_list_widget", "has_empty_container"}),
        ('<div class="papers">Coming soon</div>', set()),
        ('<div id="papers">None of them is out yet</div>', set()),
        ("<ul></ul>", {"has_empty_container"}),
        ("<p>Hello<noscript>Turn on JavaScript</noscript>", {"asks_for_javascript"}),
    ],
)
def test_signs_of_scripted_content(html, expected):
    scripting = read_page(html).scripting
    assert {fact for fact in FACTS if getattr(scripting, fact)} == expected
