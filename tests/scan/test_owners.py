"""Whose papers a site's lists hold."""

from dataclasses import replace

import pytest

from pubwatch.citations import Citation
from pubwatch.lists import Block, Verdict
from pubwatch.lists.owner import Masthead
from pubwatch.scan.owners import attribute_lists
from pubwatch.scan.results import Site
from pubwatch.scan.state import Extraction, Hints, PageState, Route

SITE = Site("https://example.org/")
MARA = Masthead("Mara Okoro", ("Mara Okoro",))
LAB = Masthead(is_group=True)
NOBODY = Masthead()
STRANGERS = ["Z. Harlow;Y. Petrakis", "D. Ferro", "H. Lunde;T. Quill", "R. Amadi", "B. Castell", "F. Noor;G. Pike"]


def block(heading, authors, **fields):
    titles = [f"{heading} study {n} by {each}" for n, each in enumerate(authors)]
    names = [tuple(filter(None, each.split(";"))) for each in authors]
    return Block(
        heading, tuple(Citation(title=t, text=t, authors=a, **fields) for t, a in zip(titles, names, strict=True))
    )


OWN = block("Articles", ["M. Okoro;L. Brandt", "L. Brandt;M. Okoro", "M. Okoro", "S. Ito;M. Okoro", "M. Okoro"])
READINGS = block("Papers", STRANGERS)


def page(path, *blocks, masthead=NOBODY, link="", is_entry=False):
    url = path if "://" in path else f"https://example.org{path}"
    return PageState(
        url,
        Verdict("dedicated" if blocks else None, ("as read",), blocks),
        route=Route(linked_as=url),
        hints=Hints((link,) if link else (), is_entry=is_entry or path == "/"),
        extraction=Extraction(masthead=masthead),
    )


def own_site(*pages, masthead=MARA, own=OWN):
    return [page("/", masthead=masthead), page("/pubs.html", own, link="Publications"), *pages]


def attribute(pages, last=(), names=(), site=SITE):
    """Also check that the next check of the unchanged site gives the same result."""
    result = attribute_lists(site, pages, last, names)
    assert attribute_lists(site, result, last, names) == result
    assert attribute_lists(site, result, result, names) == result
    return result


@pytest.mark.parametrize("masthead", [MARA, LAB, NOBODY])
@pytest.mark.parametrize(
    "course",
    [
        page("/geo610.html", READINGS, link="GEO 610"),
        page("/teaching/papers.html", READINGS, link="Papers"),
        page("/geo610.html", *(block(f"Week {n}", [name]) for n, name in enumerate([*STRANGERS, "M. Okoro"]))),
        page("/club.html", block("Spring", STRANGERS, et_al=True), link="Journal club"),
        page("/teaching/cities.html", block("Readings", [*STRANGERS[:3], *["D. Ferro"] * 4])),
        page("/essay.html", block("References", STRANGERS[:3])),
        page("/courses/rivers.html", block("Week 1", [""] * 5, omits_owner=True)),
        page("/GEO6305-spring.html", block("Papers to present", [""] * 5, omits_owner=True)),
    ],
)
def test_a_page_of_other_people_s_papers_is_no_list(masthead, course):
    _, own, left = attribute(own_site(course, masthead=masthead))
    assert (own.verdict.blocks, own.extraction.unfiltered) == ((OWN,), None)
    assert (left.verdict.index, left.verdict.blocks) == (None, ())
    assert "other people's papers" in left.verdict.reasons[0]
    assert left.others == list(course.verdict.citations)


@pytest.mark.parametrize("heading", ["Recommended reading", "Papers that shaped my thinking"])
def test_a_block_of_other_people_s_papers_is_taken_out_of_an_own_list(heading):
    [entry] = attribute([page("/", OWN, block(heading, STRANGERS), masthead=MARA)])
    assert entry.verdict == Verdict("dedicated", ("as read", "6 items are left out as other people's papers"), (OWN,))


def test_own_papers_above_a_long_bibliography_stay():
    mine = block("Books", ["M. Okoro"])
    *_, topic = attribute(own_site(page("/rivers.html", mine, READINGS)))
    assert topic.verdict.blocks == (mine,)


@pytest.mark.parametrize(
    "pages",
    [
        own_site(page("/drafts.html", block("Drafts", STRANGERS, omits_owner=True))),
        own_site(page("/essays.html", block("Essays", [""] * 5, omits_owner=True))),
        own_site(page("/early.html", block("Early", [f"M. Lind;{name}" for name in STRANGERS]))),
        own_site(page("/ja.html", block("論文", ["山田花子", "佐藤一郎", "鈴木次郎", "田中三郎"]))),
        own_site(page("/big.html", block("Surveys", STRANGERS, et_al=True))),
        own_site(page("/big.html", block("Surveys", [f"{name};The Delta Consortium" for name in STRANGERS]))),
        own_site(page("/joint.html", block("Joint", ["L. Brandt", "L. Brandt;D. Ferro", "R. Amadi", "H. Lunde"]))),
        own_site(page("/note.html", block("Notes", STRANGERS[:2]))),
        own_site(own=READINGS),
        own_site(own=block("All", [*STRANGERS, "M. Okoro"]), masthead=LAB),
        own_site(page("/people/ferro.html", READINGS), masthead=LAB),
        own_site(page("/ferro.html", block("Mine", ["D. Ferro"] * 3)), masthead=LAB),
        own_site(page("/users.html", READINGS, link="Publications"), masthead=NOBODY),
        [page("/"), page("/showcase.html", READINGS)],
        [page("/", OWN, block("2009", STRANGERS), block("Book chapters", STRANGERS), masthead=MARA)],
        [page("/", OWN, block("Conferences and workshops (a short selection)", STRANGERS), masthead=MARA)],
        [page("/", READINGS, masthead=MARA)],
    ],
)
def test_a_list_that_may_be_the_site_s_own_is_kept(pages):
    assert [each.verdict.blocks and len(each.verdict.citations) for each in attribute(pages)] == [
        each.verdict.blocks and len(each.verdict.citations) for each in pages
    ]


def test_a_list_that_the_user_marked_is_taken_as_given():
    pages = [page("/", OWN, block("References", STRANGERS), masthead=MARA)]
    assert attribute(pages, site=replace(SITE, scope="list")) == pages


@pytest.mark.parametrize(("name", "is_list"), [("Mara Okoro", False), ("Marine Ecology", True), ("%$ 1", True)])
def test_a_given_name_tells_the_site_s_people(name, is_list):
    _, course = attribute([page("/"), page("/geo610.html", READINGS)], names=[name])
    assert bool(course.verdict.index) == is_list


def test_a_given_name_never_becomes_an_owner():
    [entry] = attribute([page("/", block("Drafts", STRANGERS, omits_owner=True))], names=["Mara Okoro"])
    assert {citation.owner for citation in entry.verdict.citations} == {None}


@pytest.mark.parametrize("own", [OWN, block("Essays", [""] * 5, omits_owner=True)])
@pytest.mark.parametrize(
    "now",
    [
        [page("/", READINGS)],
        [page("/~okoro/", READINGS, is_entry=True)],
        [page("/", block("Papers", ["D. Ferro"] * 5), masthead=Masthead("Dan Ferro", ("Dan Ferro",)))],
        [page("/", masthead=LAB), page("/publications.html", READINGS, link="Publications")],
        [page("/"), page("/staff/ferro.html", block("Papers", ["D. Ferro"] * 5))],
    ],
)
def test_the_list_to_which_a_leaver_s_page_leads_is_no_list(own, now):
    last = attribute([page("/~okoro/", own, is_entry=True)])
    assert not any(each.verdict.index for each in attribute(now, last))


def test_strangers_take_over_one_list_of_two():
    drafts = page("/drafts.html", block("Drafts", ["M. Okoro"] * 3))
    now = own_site(drafts, own=block("Papers", ["D. Ferro"] * 5))
    assert [each.verdict.index for each in attribute(now, attribute(own_site(drafts)))] == [None, None, "dedicated"]


@pytest.mark.parametrize(
    ("before", "now"),
    [
        (OWN, block("This year", ["M. Okoro"] * 3)),
        (OWN, Block("Articles", tuple(replace(each, authors=("M. Lind",)) for each in OWN.citations))),
        (READINGS, block("Latest", ["A. Voss", "C. Duarte", "W. Osei", "E. Marsh"])),
    ],
)
def test_a_list_may_change_all_its_papers_or_all_its_names(before, now):
    [entry] = attribute([page("/", now)], attribute([page("/", before)]))
    assert entry.verdict.blocks == (now,)


def test_a_list_that_an_earlier_version_kept_is_left_out():
    stored = own_site(page("/geo610.html", READINGS))
    assert attribute(stored, stored)[-1].verdict.index is None


@pytest.mark.parametrize(
    ("path", "masthead", "is_shared", "owner"),
    [
        ("/drafts.html", NOBODY, False, "Mara Okoro"),
        ("/drafts.html", LAB, True, None),
        ("/drafts.html", Masthead("Dan Ferro", ("Dan Ferro",)), True, "Dan Ferro"),
        ("/students/drafts.html", NOBODY, True, None),
        ("https://example.net/drafts.html", NOBODY, True, None),
    ],
)
def test_a_shared_list_does_not_take_the_site_s_owner(path, masthead, is_shared, owner):
    *_, drafts = attribute(own_site(page(path, block("Drafts", STRANGERS, omits_owner=True), masthead=masthead)))
    assert drafts.extraction.is_shared == is_shared
    assert {citation.owner for citation in drafts.verdict.citations} == {owner}
