"""The page group models against tables 2 and 3 of the paper."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pubwatch.discovery.homepages.addresses import parse_address
from pubwatch.discovery.homepages.graph import Graph
from pubwatch.discovery.homepages.groups import parse_group_model
from pubwatch.discovery.homepages.records import Sketch
from pubwatch.discovery.keywords import KeywordList, Keywords
from pubwatch.errors import InputError

#: Each page has two lists to itself: bit 2n is personal and bit 2n + 1 is organisation-related.
KEYWORDS = Keywords(KeywordList(f"list{bit}", bit % 2 == 1, (f"word{bit}",)) for bit in range(62))
PAGE = "u.example/a/b/c/d/li.html"


def graph_of(links):
    pages = list(dict.fromkeys([*links, *(target for targets in links.values() for target in targets)]))
    pages.sort(key=lambda page: "blank" in page)  # these have no keywords, and need no bits
    ids = {page: parse_address(f"http://{page}").id for page in pages}
    bits = [0 if "blank" in page else 3 << 2 * at for at, page in enumerate(pages)]
    return pages, Graph(
        [
            Sketch(page, parse_address(f"http://{page}"), bits[at], b"".join(map(ids.get, links.get(page, ()))))
            for at, page in enumerate(pages)
        ]
    )


def givers(model, links, page=PAGE):
    """The other pages whose personal keywords, and whose organisation keywords, reach a page."""
    pages, graph = graph_of(links)
    vector = int(parse_group_model(model).propagate(graph, KEYWORDS)[pages.index(page)])
    found = [{each for at, each in enumerate(pages) if vector >> 2 * at + kind & 1} for kind in (0, 1)]
    assert all(page in some for some in found)
    return tuple(some - {page} for some in found)


DOWN = [f"u.example/a/b/c/d/{'e/' * level}down.html" for level in range(4)]
UP = [f"u.example/{'a/b/c/d/'[: 8 - 2 * level]}up.html" for level in range(5)]
IN = [page.replace("up.", "in.") for page in UP]
ENTRY = [page.removesuffix("up.html") for page in UP]
ASIDE = ["u.example/a/b/c/other/aside.html", "u.example/a/b/c/dd/aside.html", "u.example/z/"]
SITE = {
    PAGE: [*DOWN, *UP, *ASIDE],
    **{page: [PAGE] for page in [*IN, "u.example/a/b/c/d/e/back.html", "u.example/a/x/back.html"]},
    **{page: [] for page in [*ENTRY, "u.example/a/b/c/d/unlinked.html", "u.example/a/b/c/d/e/", "v.example/"]},
}


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("spm", []),
        ("ssm", [*DOWN, *UP, *ASIDE]),
        ("od(0,0)", [DOWN[0], UP[0]]),
        ("od(0,2)", [*DOWN[:3], UP[0]]),
        ("od(1,1)", [DOWN[1]]),
        ("od(1,2)", DOWN[1:3]),
        ("ou(0,0)", [DOWN[0], UP[0]]),
        ("ou(0,3)", [DOWN[0], *UP[:4]]),
        ("ou(1,3)", UP[1:4]),
        ("ou(1,4)", UP[1:]),
        ("i(0,0)", IN[:1]),
        ("i(0,3)", IN[:4]),
        ("i(1,2)", IN[1:3]),
        ("u(0,0)", [ENTRY[0], ENTRY[4]]),
        ("u(1,2)", [*ENTRY[1:3], ENTRY[4]]),
        ("u(0,8)", ENTRY),
        ("od(1,1)+i(1,1)", [DOWN[1], IN[1]]),
    ],
)
def test_a_simple_model_passes_on_all_keywords_of_its_pages(model, expected):
    assert givers(model, SITE) == (set(expected), set(expected))


@pytest.mark.parametrize(
    ("model", "expected"), [("ou#(1,3)", UP[1:4]), ("i#(0,3)", IN[:4]), ("u#(1,1)", [ENTRY[1], ENTRY[4]])]
)
def test_a_modified_model_passes_on_only_organisation_keywords(model, expected):
    assert givers(model, SITE) == (set(), set(expected))


def test_the_cut_off_counts_all_links_into_the_subtree_and_no_others():
    assert givers("od@5(1,1)", SITE) == ({DOWN[1]}, {DOWN[1]})
    assert givers("od@4(1,1)", SITE) == (set(), set())


@pytest.mark.parametrize(("preset", "most"), [("pgm-c1", 5), ("pgm-c2", 10), ("pgm-c3", 20)])
def test_the_presets_differ_only_in_their_cut_off(preset, most):
    more = [f"u.example/a/b/c/d/blank{number}.html" for number in range(most - 4)]
    above, below = {*UP[1:4], *IN[:4], *ENTRY}, {*DOWN[:3], UP[0]}
    assert givers(preset, {**SITE, PAGE: SITE[PAGE] + more[1:]}) == (below, below | above)
    assert givers(preset, {**SITE, PAGE: SITE[PAGE] + more}) == (set(), above)


def test_keywords_travel_one_step_only():
    links = {"u.example/": [UP[3]], UP[3]: [PAGE], PAGE: [DOWN[0]], DOWN[0]: [DOWN[1]]}
    assert givers("od(0,2)+i(0,3)", links)[0] == {UP[3], DOWN[0]}


def test_the_score_is_the_number_of_lists_of_the_virtual_entry_page():
    _, graph = graph_of({PAGE: [DOWN[0]], "u.example/": []})
    assert parse_group_model("pgm-c2").scores(graph, KEYWORDS).tolist() == [5, 2, 4]


def test_a_model_may_be_written_as_in_the_paper():
    assert (
        parse_group_model("PGM-Od@10(0, 2) + Ou#(1,3) + I#(0,3) + U#(0,3)").rules == parse_group_model("PGM-C2").rules
    )


@pytest.mark.parametrize("name", ["", "c4", "od", "od(2,1)", "od#(0,2)", "u@5(0,3)", "od(0,2)+", "od(-1,2)"])
def test_an_unknown_model_is_refused(name):
    with pytest.raises(InputError, match="is no page group model"):
        parse_group_model(name)


def by_the_tables(kind, first, last, most, links, r):
    def folder(page):
        return page[: page.rindex("/") + 1]

    def is_below(lower, upper, levels):
        return lower.startswith(folder(upper)) and lower.count("/") - upper.count("/") in levels

    levels = range(first, last + 1)
    out_linked, in_linked = links[r] - {r}, {page for page in links if r in links[page]}
    down = {page for page in links if is_below(page, r, levels)}
    up = {page for page in links if is_below(r, page, levels)}
    if most is not None and sum(is_below(page, r, range(99)) for page in out_linked) > most:
        return set()
    top = {r.partition("/")[0] + "/"} & links.keys()
    entries = {page for page in up if page == folder(page)}
    sets = {"od": out_linked & down, "ou": out_linked & up, "i": in_linked & up, "u": top | entries}
    return sets[kind] - {r}


@st.composite
def crawls(draw):
    parts = st.tuples(
        st.sampled_from(["u.example/", "u.example/", "v.example/"]),
        st.lists(st.sampled_from(["a/", "ab/"]), max_size=4).map("".join),
        st.sampled_from(["", "p.html", "q.html"]),
    )
    pages = draw(st.lists(parts.map("".join), min_size=4, max_size=14, unique=True))
    return {page: {each for each in pages if each[0] == page[0] and draw(st.booleans())} for page in pages}


@settings(max_examples=150)
@given(crawls(), st.integers(0, 2), st.integers(0, 3), st.integers(0, 4))
def test_any_model_agrees_with_the_sets_of_the_tables(links, first, span, most):
    pages, graph = graph_of(links)
    for name in "od", f"od@{most}", "ou", "ou#", "i", "i#", "u", "u#":
        kind, bits = name.partition("@")[0].rstrip("#"), 2 if "#" in name else 3
        expected = [
            sum(
                (3 if page == r else bits) << 2 * pages.index(page)
                for page in {r} | by_the_tables(kind, first, first + span, most if "@" in name else None, links, r)
            )
            for r in pages
        ]
        assert parse_group_model(f"{name}({first},{first + span})").propagate(graph, KEYWORDS).tolist() == expected
