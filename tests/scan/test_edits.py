"""A list that has changed keeps the readings of its unchanged items, and gives the papers that a first reading does."""

import pickle
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pubwatch.codec import from_json, to_json
from pubwatch.fetch.fetcher import Response
from pubwatch.lists.items import blocks
from pubwatch.scan import Site, scan_sites
from pubwatch.scan.reading import read_response, read_stored
from pubwatch.scan.state import Bibliography, Hints, PageState
from pubwatch.settings import Settings
from tests.lab import TITLES as GLACIER_TITLES
from tests.lab import home_page

TITLES = [
    *GLACIER_TITLES,
    *(
        f"{topic} {place}"
        for topic in ("Mapping snow depth", "Why rock glaciers creep")
        for place in (
            "in Svalbard",
            "on Baffin Island",
            "above the tree line",
            "during mild winters",
            "near the coast",
            "in the dry Andes",
        )
    ),
]
AUTHORS = ["Nils Berg, Karin Moss", "Nils Berg, Wen Zhao, Ida Brandt", "Tomas Reyes, Nils Berg"]
LAYOUTS = {
    "list": ("<ul>{}</ul>", "<li>{a}. {t}. <i>{v}</i>, {y}. {link}</li>"),
    "breaks": ("<p>{}</p>", "<b>{t}</b><br>{a}<br>{v} ({y}) {link}<br><br>"),
    "table": ("<table>{}</table>", "<tr><td><img src=x.png></td><td><b>{t}</b><br>{a}<br>{v}, {y}<br>{link}</td></tr>"),
    "definitions": ("<dl>{}</dl>", "<dt>Nils Berg (2021)</dt><dd>“{t}”, <i>{v}</i>. {link}</dd>"),
    "cards": ("{}", "<div class=card><h3>{t}</h3><p>{a}</p><p>{v} {y}</p><div>{link}</div></div>"),
}
HEAD = "<title>Publications</title><h1>Publications</h1>"
OLD, NEW = TITLES[1:], TITLES[0]


def listed(titles, layout="list"):
    around, item = LAYOUTS[layout]
    numbers = map(TITLES.index, titles)
    return around.format(
        "".join(
            item.format(
                t=TITLES[n],
                a=AUTHORS[n % 3],
                v="Journal of Alpine Ice",
                y=2010 + n % 9,
                link=f'<a href="{n}.pdf">PDF</a>',
            )
            for n in numbers
        )
    )


def read_whole(html, last=None, url="https://lab.example/papers.html"):
    response = Response(url, html.encode(), "", None, None, "text/html; charset=utf-8")
    return read_response(response, Hints(), is_sought=True, last=last, is_stored=True)


def read(html, last=None, **options):
    """Return the page as it is loaded from the database."""
    return from_json(PageState, to_json(read_whole(html, last, **options).state))


def titles_of(page):
    return [citation.title for citation in page.verdict.citations]


@pytest.fixture
def work(monkeypatch):
    """Record how many lines are segmented, and how many items are parsed."""
    done = {"lines": 0, "items": 0}

    def count(name, unit):
        function = getattr(blocks, name)

        def counted(given, *others):
            done[unit] += len(given)
            return function(given, *others)

        monkeypatch.setattr(blocks, name, counted)

    count("tokenize", "lines")
    count("build_citations", "items")
    return done


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("at", [0, 8, len(OLD)])
def test_only_an_added_paper_is_parsed(work, layout, at):
    before, titles = read(HEAD + listed(OLD, layout)), [*OLD[:at], NEW, *OLD[at:]]
    lines = work["lines"]
    work.update(lines=0, items=0)
    after = read(HEAD + listed(titles, layout), before)
    assert titles_of(after) == titles
    assert work["items"] == 1
    assert work["lines"] < lines / 2
    assert set(before.verdict.citations) < set(after.verdict.citations)


def test_a_removed_paper_needs_no_network(work):
    before = read(HEAD + listed(TITLES))
    work.update(lines=0, items=0)
    assert titles_of(read(HEAD + listed(OLD), before)) == OLD
    assert work == {"lines": 0, "items": 0}


def test_unchanged_items_keep_their_readings_when_the_whole_page_is_segmented(work):
    before = read(HEAD + listed(OLD) + "<p>Updated in May</p>")
    work.update(items=0)
    after = read(HEAD + listed(TITLES) + "<p>Updated in June</p>", before)
    assert titles_of(after) == TITLES
    assert work["items"] == 1


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_page_that_reads_the_same_is_stored_the_same(layout):
    html = HEAD + listed(TITLES, layout) + "<h2>Talks</h2><p>Ice on the move. Invited talk, Oslo, 2020.</p>"
    first = read(html)
    assert first.extraction.readings
    assert read(html, first) == first == read(html) == pickle.loads(pickle.dumps(first))


EDITS = st.tuples(st.sampled_from(["add", "add", "remove", "move", "replace"]), st.integers(0, 99), st.integers(0, 99))


@settings(max_examples=40)
@given(st.sampled_from(sorted(LAYOUTS)), st.lists(st.lists(EDITS, min_size=1, max_size=2), min_size=1, max_size=3))
def test_no_edit_loses_an_added_paper_or_keeps_a_removed_one(layout, checks):
    titles, unlisted = TITLES[:12], TITLES[12:]
    page = read(HEAD + listed(titles, layout))
    for edits in checks:
        for action, source, target in edits:
            if action != "add":
                unlisted.insert(0 if action == "move" else len(unlisted), titles.pop(source % len(titles)))
            if action != "remove":
                titles.insert((source if action == "replace" else target) % (len(titles) + 1), unlisted.pop(0))
        page = read(HEAD + listed(titles, layout), page)
        assert titles_of(page) == titles


@pytest.mark.parametrize("heading", ["<h2>Journal articles</h2>", ""])
def test_items_become_papers_when_their_heading_changes_or_goes(heading):
    def page(middle):
        return HEAD + listed(TITLES[:12]) + middle + listed(TITLES[12:])

    before = read(page("<h2>References</h2>"))
    assert titles_of(before) == TITLES[:12]
    after = read(page(heading), before)
    assert titles_of(after) == TITLES
    assert titles_of(read(page("<h2>References</h2>"), after)) == TITLES[:12]


def test_a_paper_that_moves_out_of_work_in_progress_is_read_again():
    def page(done, planned):
        papers, drafts = ("".join(f"<li>{title} (with Karin Moss)</li>" for title in each) for each in (done, planned))
        return f"{HEAD}<h2>Working papers</h2><ul>{papers}</ul><h2>Work in progress</h2><ul>{drafts}</ul>"

    before = read(page(TITLES[:12], TITLES[12:15]))
    assert titles_of(before) == TITLES[:12]
    assert titles_of(read(page(TITLES[:13], TITLES[13:15]), before)) == TITLES[:13]


def test_a_new_year_heading_dates_the_unchanged_items_below_it():
    def page(year):
        items = [f"<p>N. Berg and K. Moss. {title}. <i>Journal of Alpine Ice</i> 4(2), 11-19.</p>" for title in TITLES]
        return f"{HEAD}<h2>2024</h2>{''.join(items[:9])}{year}{''.join(items[9:])}"

    after = read(page("<h2>2023</h2>"), read(page("")))
    assert [citation.year for citation in after.verdict.citations] == [2024] * 9 + [2023] * 9


def test_dashes_stand_for_the_authors_that_are_above_them_now():
    def page(titles):
        dashed = "<ul><li>———. 2019. Ice shelves and their tides. <i>Journal of Alpine Ice</i> 3: 1-9.</li></ul>"
        return HEAD + listed(titles) + dashed

    before = read(page(TITLES[:-1]))
    for each in (before, read(page(TITLES), before)):
        assert each.verdict.citations[-1].authors == each.verdict.citations[-2].authors != ()


def test_a_changed_link_and_a_changed_base_are_read_again():
    html = HEAD + listed(TITLES)
    before = read(html)
    assert read(html.replace("0.pdf", "new.pdf"), before).verdict.citations[0].pdf_url == "https://lab.example/new.pdf"
    assert read('<base href="/x/">' + html, before).verdict.citations[0].pdf_url == "https://lab.example/x/0.pdf"


def test_what_metadata_added_goes_when_the_metadata_does():
    html = HEAD + listed(TITLES) + '<a href="all.bib">BibTeX</a>'
    record = f"@article{{k, title={{{NEW}}}, author={{Berg, Nils and Moss, Karin}}, year=2010, doi={{10.1000/ice}}}}"
    plain = read_whole(html)
    completed = plain.merge_bibliographies([Bibliography("https://lab.example/all.bib", text=record)])
    assert completed.verdict.citations[0].doi == "10.1000/ice"
    assert read_stored(completed, []) == plain.state


def test_a_dropped_item_comes_back_with_all_its_fields():
    html = f"{HEAD}{listed(OLD)}<h2>References</h2>{listed([NEW]).replace('>PDF<', '>Slides<')}"
    first = read_whole(html)
    assert first.items[-1].dropped
    assert first.items[-1].citation.links
    assert read_whole(html, first.state).items[-1].citation == first.items[-1].citation


def test_the_readings_of_another_extractor_are_not_used(work):
    before = read(HEAD + listed(TITLES))
    work.update(items=0)
    read(HEAD + listed(TITLES), replace(before, extraction=replace(before.extraction, version="0")))
    assert work["items"] == len(TITLES)


def test_a_page_that_was_stored_without_readings_is_read_whole():
    stored = to_json(read(HEAD + listed(OLD)))
    del stored["extraction"]["readings"]
    assert titles_of(read(HEAD + listed(TITLES), from_json(PageState, stored))) == TITLES


def test_a_page_that_will_not_be_stored_has_its_papers_and_nothing_for_a_comparison():
    html = HEAD + listed(TITLES)
    response = Response("https://lab.example/papers.html", html.encode(), "", None, None, "text/html")
    page = read_response(response, Hints(), is_sought=True, is_stored=False).state
    assert page.verdict == read(html).verdict
    assert (page.extraction.readings, page.extraction.sections) == ("", None)


def test_a_scan_passes_the_readings_to_the_next(serve, work):
    def scan(last):
        [result] = scan_sites([(Site(site.url("/")), last)], Settings(delay=0), one_off=True)
        return result

    site = serve({"/": home_page("/papers.html"), "/papers.html": HEAD + listed(OLD)})
    before = scan(())
    site.pages["/papers.html"] = HEAD + listed(TITLES)
    work.update(items=0)
    assert [citation.title for citation in scan(before.pages).citations] == TITLES
    assert work["items"] == 1
