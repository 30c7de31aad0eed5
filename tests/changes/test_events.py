"""Edits of a list, with the extractor's reading of each version spelled out, mistakes included."""

from dataclasses import replace
from datetime import date
from html import escape
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.changes import Known, compare, identify
from pubwatch.changes.sections import split_sections
from pubwatch.citations import Citation
from pubwatch.identity import merge
from pubwatch.page import read_page

URL = "https://example.org/papers"


def paper(title, venue="Cold Regions Letters", year=2026, authors=("Nils Berg", "Karin Moss"), **fields):
    parts = [", ".join(authors), title, venue, fields.get("pages"), fields.get("status"), year]
    text = ". ".join(str(part) for part in parts if part)
    return Citation(title=title, venue=venue, year=year, authors=authors, text=text, **{"source": URL} | fields)


SLIDING = paper("Basal sliding inferred from borehole tilt", year=2021, pages="1-9", doi="10.1/sliding")
TRACING = paper("Tracing subglacial channels with dye. Part I", year=2024, pages="10-19")
DRAFT = paper("Winter water storage in crevasse fields", "arXiv", 2025, arxiv="2501.00001")
FRESH = paper("Debris cover slows the retreat of cirque glaciers")
OLD = [SLIDING, TRACING, DRAFT]


class History:
    """A site over time. `show` gives the changes of one edit."""

    def __init__(self, citations=OLD, **options):
        self.pages = self._pages(citations, **options)
        self.known = []
        self._keep(identify([], options.get("read", citations)))

    def show(self, citations, **options):
        before, self.pages = self.pages, self._pages(citations, **options)
        seen = options.get("read", citations)
        findings = compare(self.known, seen, before=before, after=self.pages, today=date(2026, 6, 1))
        self._keep(findings)
        return [(each.change, merge(each.citations or each.were_listed).title) for each in findings if each.change]

    def _keep(self, findings):
        self.known = [
            Known(
                each.known[0].id if each.known else uuid4(),
                each.citations,
                tuple({old for known in each.known for old in known.citations} - set(each.citations)),
                is_waiting=each.change == "doubtful"
                or (each.change != "new" and any(k.is_waiting for k in each.known)),
            )
            for each in findings
        ]

    @staticmethod
    def _pages(citations, read=None, below="", heading="Publications"):
        def page(url):
            items = "".join(f"<li>{escape(each.text)}" for each in citations if each.source == url)
            return split_sections(read_page(f"<h2>{heading}</h2><ul>{items}</ul>{below}", url))

        return {url: page(url) for url in dict.fromkeys(each.source for each in citations)}


def test_an_added_paper_is_new_once():
    history = History()
    assert history.show([FRESH, *OLD]) == [("new", FRESH.title)]
    assert history.show([FRESH, *OLD]) == []


def test_a_paper_added_in_two_places_is_new_once():
    again = paper("Debris cover slows retreat of cirque glaciers", "CRL")
    assert History().show([FRESH, *OLD, again]) == [("new", FRESH.title)]


@given(st.permutations(OLD), st.sampled_from([URL, URL + "/moved"]), st.sampled_from([str.upper, str.title, str]))
def test_reordering_restyling_and_moving_are_no_news(citations, url, restyle):
    restyled = [replace(each, title=restyle(each.title), text=restyle(each.text), source=url) for each in citations]
    assert History().show(restyled) == []


def test_a_paper_added_while_the_list_moves_is_new():
    moved = [replace(each, source=URL + "/moved") for each in (*OLD, FRESH)]
    assert History().show(moved) == [("new", FRESH.title)]


def test_a_fixed_typo_is_no_news():
    assert History([paper("Debris cover slows the retraet of cirque glaciers")]).show([FRESH]) == []


def test_to_appear_becoming_pages_is_an_update():
    history = History([paper(FRESH.title, status="to_appear")])
    assert history.show([paper(FRESH.title, pages="5-9")]) == [("published", FRESH.title)]


def test_a_paper_that_vanishes_and_returns_is_not_new():
    history = History()
    assert history.show([SLIDING, TRACING]) == [("removed", DRAFT.title)]
    assert history.show([SLIDING, TRACING, FRESH]) == [("new", FRESH.title)]
    assert history.show([*OLD, FRESH]) == []


@pytest.mark.parametrize(
    "added",
    [
        paper("Tracing subglacial channels with dye. Part II"),
        paper("Basal sliding inferred from borehole tilt and surface velocity"),
        paper("Winter water storage"),
        paper("Summer water storage in crevasse fields", "arXiv", arxiv=DRAFT.arxiv),
        paper(FRESH.title, doi=SLIDING.doi),
    ],
    ids=["part II", "longer title", "shorter title", "pasted arXiv number", "pasted DOI"],
)
def test_a_paper_that_resembles_a_listed_one_is_new(added):
    assert History().show([added, *OLD]) == [("new", added.title)]


def test_part_two_is_new_even_where_it_pushes_part_one_off_the_page():
    sequel = paper("Tracing subglacial channels with dye. Part II", year=2024)
    assert ("new", sequel.title) in History().show([SLIDING, DRAFT, sequel])


def test_a_similar_published_paper_that_pushes_another_off_the_page_is_new():
    similar = paper("Basal sliding inferred from seismic noise", pages="70-80", doi="10.1/noise")
    assert ("new", similar.title) in History().show([similar, TRACING, DRAFT])


def test_a_preprint_retitled_under_its_arxiv_number_is_an_update():
    retitled = paper("Glaciers hold their breath", "arXiv", arxiv="2501.00001v2")
    history = History()
    assert history.show([SLIDING, TRACING, retitled]) == [("retitled", retitled.title)]
    assert len(history.known) == 3


def test_other_authors_under_a_reused_link_are_a_new_paper():
    other = paper(FRESH.title, authors=("Nils Berg", "Ola Strand"), pdf_url="https://example.org/latest.pdf")
    assert ("new", other.title) in History([replace(DRAFT, pdf_url=other.pdf_url)]).show([other])


def test_a_link_that_many_papers_share_says_nothing():
    linked = [replace(each, url="https://example.org/journal") for each in (*OLD, FRESH)]
    assert ("new", FRESH.title) in History(linked[:3]).show([*linked[:2], linked[3]])


def test_a_reworded_title_is_an_update_and_a_similar_paper_beside_it_is_new():
    reworded = paper("Winter water storage in alpine crevasse fields", "arXiv")
    similar = paper("Water storage in firn fields", "arXiv")
    changes = History([DRAFT]).show([similar, reworded])
    assert changes == [("retitled", reworded.title), ("new", similar.title)]


def test_the_published_version_beside_its_preprint_is_an_update():
    published = paper("Winter storage of water in large crevasse fields", pages="3-8", arxiv=DRAFT.arxiv)
    assert History().show([published, *OLD]) == [("published", published.title)]


def test_a_second_introduction_is_new():
    first, second = paper("Introduction", "A Handbook of Snow"), paper("Introduction", "Rivers in History")
    history = History([first])
    assert history.show([second, first]) == [("new", "Introduction")]
    assert history.show([first, second]) == []


def test_on_a_page_reached_for_the_first_time_only_recent_papers_are_new():
    added = [replace(each, source=URL + "/more") for each in (FRESH, paper("Moraines of the far north", year=2024))]
    assert History().show([*OLD, *added]) == [("new", FRESH.title), ("older", "Moraines of the far north")]


def test_one_old_paper_is_new_but_a_back_catalogue_is_not():
    old = [paper(f"Survey of glacier number {number}", year=2001) for number in range(20)]
    assert History().show([*OLD, old[0]]) == [("new", old[0].title)]
    assert History().show([FRESH, *OLD, *old]) == [("new", FRESH.title), *(("older", each.title) for each in old)]


def test_an_item_missed_by_the_extractor_is_neither_removed_nor_new():
    assert History().show(OLD, read=[SLIDING, DRAFT]) == []
    assert History(read=[SLIDING, DRAFT]).show([SLIDING, paper(TRACING.title, "Ice Review"), DRAFT]) == []


@pytest.mark.parametrize("span", ["Karin Moss. Winter water storage", "Nils Berg, Karin Moss", "in crevasse fields"])
def test_a_wrong_span_taken_for_the_title_changes_nothing(span):
    history = History()
    assert history.show(OLD, read=[SLIDING, TRACING, replace(DRAFT, title=span)]) == []
    assert history.show(OLD) == []
    assert len(history.known) == 3


def test_an_added_venue_taken_for_the_title_is_not_new():
    accepted = paper(DRAFT.title, "Annals of Mountain Research", 2025)
    changes = History().show(
        [SLIDING, TRACING, accepted], read=[SLIDING, TRACING, replace(accepted, title=accepted.venue)]
    )
    assert "new" not in dict(changes)


def test_a_missed_item_that_is_found_when_its_title_is_repeated_is_not_new():
    repeated = replace(TRACING, text=f"{TRACING.text} example.org/tracing-subglacial-channels-with-dye-part-i")
    assert History(read=[SLIDING, DRAFT]).show([SLIDING, repeated, DRAFT]) == []


def test_a_name_taken_for_a_title_waits_as_doubtful():
    assert History().show([*OLD, paper("Ola", venue=None, authors=())]) == [("doubtful", "Ola")]


def test_a_new_item_run_together_with_its_neighbour_is_new():
    joined = replace(FRESH, text=f"{FRESH.text} {DRAFT.text}")
    assert ("new", FRESH.title) in History().show([SLIDING, TRACING, FRESH, DRAFT], read=[SLIDING, TRACING, joined])


@pytest.mark.parametrize("heading", ["News", "Invited talks", "Teaching", "Work in progress"])
@pytest.mark.parametrize("stays", [True, False])
def test_a_title_that_was_only_mentioned_is_new_once_it_is_listed(heading, stays):
    mention = f"<h2>{heading}</h2><p>March: {FRESH.title}"
    assert History(below=mention).show([FRESH, *OLD], below=mention if stays else "") == [("new", FRESH.title)]


def test_a_talk_taken_for_a_paper_is_not_new_even_when_its_heading_is_lost():
    talks = f"<h2>Talks</h2><p>{FRESH.text}"
    assert History(below=talks).show(OLD, read=[*OLD, FRESH], below=talks) == []
    assert History(below=talks).show([*OLD, FRESH]) == []


def test_a_title_set_as_a_heading_does_not_belong_to_the_section_above_it():
    item = replace(FRESH, text=f"{FRESH.title} Nils Berg and Karin Moss")
    below = f"<h2>{FRESH.title}</h2><p>Nils Berg and Karin Moss"
    assert History(below=f"<h2>Talks</h2>{below}").show(OLD, read=[*OLD, item], below=below) == []


def test_one_paper_added_to_five_thousand_is_found():
    many = [paper(f"Survey of glacier number {number}", year=2000 + number % 25) for number in range(5000)]
    assert History(many).show([*many, FRESH]) == [("new", FRESH.title)]


@given(st.lists(st.tuples(st.sets(st.integers(0, 5), min_size=1), st.sets(st.integers(0, 5))), min_size=2, max_size=6))
def test_whatever_comes_goes_or_is_missed_no_paper_is_new_twice_and_none_that_is_read_is_lost(versions):
    topics = ["Moraine dating", "Firn density", "Calving fronts", "Snow albedo", "Rock glaciers", "Ice cores"]
    papers = [paper(f"{topic} revisited in depth", doi=f"10.1/{at}") for at, topic in enumerate(topics)]
    edits = [([papers[at] for at in shown], [papers[at] for at in shown - missed]) for shown, missed in versions]
    history, printed, told = History(edits[0][0], read=edits[0][1]), set(edits[0][0]), []
    for shown, read in edits[1:]:
        new = [title for change, title in history.show(shown, read=read) if change == "new"]
        assert set(new) >= {each.title for each in read if each not in printed}
        told += new
        printed.update(shown)
    assert len(told) == len(set(told))


def stating(*citations):
    entries = "".join(f"@article{{key, title={{{citation.title}}}}}" for citation in citations)
    return {"below": f"<textarea>{entries}</textarea>"}


def test_a_paper_that_the_page_only_states_is_new_when_it_is_stated_and_not_when_it_is_noticed():
    stated = replace(FRESH, text="")
    assert History().show(OLD, read=[*OLD, stated], **stating(FRESH)) == [("new", FRESH.title)]
    history = History(**stating(FRESH))
    assert history.show(OLD, read=[*OLD, stated], **stating(FRESH)) == []
    assert history.show(OLD, **stating(FRESH)) == []
    assert history.show(OLD) == [("removed", FRESH.title)]


def test_a_title_or_venue_that_came_from_a_linked_file_is_no_change():
    cut = paper("Debris cover slows the retreat…", venue=None)
    edited = replace(cut, text=f"{cut.text} PDF")
    history = History([*OLD, cut])
    assert history.show([*OLD, edited], read=[*OLD, replace(edited, title=FRESH.title, venue=FRESH.venue)]) == []
    assert history.show([*OLD, edited], read=OLD) == []
