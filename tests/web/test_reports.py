import base64
import csv
import hashlib
import io

import pytest
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from pubwatch.citations import Citation
from pubwatch.lists import Verdict
from pubwatch.scan import PageState
from pubwatch.service import models
from pubwatch.service.folder import sync
from pubwatch.service.researchers import credits, people
from tests import stored

HOSTILE = '=1+1 <script>alert("x")</script> on ice'


def paper(title, *authors, year=2026, **fields):
    fields = {"venue": "Cold Letters", "confidence": 0.9, "text": f"{title}."} | fields
    return Citation(title=title, authors=authors, year=year, **fields)


def site(user, name, tag="physics", **fields):
    made = stored.site_of(user, name=name)
    made.subscriptions.update(tags=[tag])
    models.Page.from_state(made, PageState(made.url, Verdict("dedicated", ()))).save()
    models.Site.objects.filter(id=made.id).update(**fields)
    return made


@pytest.fixture
def department(user):
    li, berg, lab = site(user, "Mei Li"), site(user, "Nils Berg"), site(user, "Cold Atoms Group")
    site(user, "Ana Sousa", trouble="The site did not answer in time.")
    site(user, "Tom Rao").subscriptions.update(is_paused=True)
    chemist = site(user, "Eva Novak", "chemistry")
    directory = user.departments.create(url="https://physics.example/", key="physics.example/", tags=["Physics"])
    for name, status, reason in [
        ("Mei Li", "followed", ""),
        ("Omar Haddad", "unfollowable", "The directory links to no page."),
        ("Ines Duarte", "uncertain", ""),
        ("Paul Weiss", "found", ""),
        ("Rita Gone", "rejected", ""),
    ]:
        followed = li.subscriptions.get() if status == "followed" else None
        url = f"{directory.url}{name[:3]}"
        directory.members.create(name=name, status=status, reason=reason, url=url, score=0.5, subscription=followed)
    people.update_people(user)
    shared = paper("Shared vortices", "Mei Li", "Nils Berg", "Eva Novak", doi="10.5555/cold.1", volume="4", pages="1-9")
    stored.add(berg, shared, publication=stored.add(li, shared).publication)
    for where, citation in [
        (li, paper("Accepted lattices", "M. Li", status="to_appear")),
        (li, paper("Submitted spins", "M. Li", status="submitted")),
        (li, paper("Undated and accepted", "M. Li", status="to_appear", year=None)),
        (li, paper("Undated notes", "M. Li", year=None)),
        (li, paper("Older optics", "M. Li", year=2024)),
        (li, paper("Slides on request", confidence=0.01, venue=None)),
        (li, paper("Hidden halos", "M. Li")),
        (berg, paper("Withdrawn waves", "Kai Moss", omits_owner=True, is_retracted=True, type="conference")),
        (berg, paper(HOSTILE, "Kai Moss", et_al=True, url="javascript:alert(1)")),
        (lab, paper("Trapped ions", "Ana Sousa", "Kai Moss")),
        (lab, paper("A student's lasers", "Kai Moss")),
        (chemist, paper("Borrowed catalysts", "Eva Novak", "Nils Berg")),
        (chemist, paper("Initials only", "Eva Novak", "T. Rao")),
        (chemist, paper("Pure chemistry", "Eva Novak")),
    ]:
        stored.add(where, citation)
    hidden = user.entries.filter(words__contains="halos")
    hidden.update(is_hidden=True)
    sync.update_entries(user, hidden.values_list("publication", flat=True))


def fetch(client, query):
    response = client.get(f"/report?{query}")
    assert response.status_code == 200
    return b"".join(response.streaming_content).decode()


def rows(client, query="year=2026&tag=physics"):
    return list(csv.DictReader(io.StringIO(fetch(client, f"{query}&format=csv").removeprefix("\ufeff"))))


def table(page, selector):
    cells = ([cell.text(separator="|") for cell in row.css("th, td")] for row in page.css(f"{selector} tbody tr"))
    return {first: rest for first, *rest in cells}


@pytest.fixture
def page(client, department):
    return LexborHTMLParser(fetch(client, "year=2026&tag=PHYSICS"))


def item(page, title):
    [found] = [each for each in page.css(".references li") if title in each.text()]
    return found


def test_the_sheet_says_whether_and_why_each_output_is_counted(client, department):
    assert sorted((row["title"], row["counted"], row["reason"], row["researchers"]) for row in rows(client)) == [
        (f"'{HOSTILE}", "yes", "published", "Nils Berg"),
        ("A student's lasers", "yes", "published", ""),
        ("Accepted lattices", "yes", "forthcoming", "Mei Li"),
        ("Borrowed catalysts", "yes", "published", "Nils Berg"),
        ("Initials only", "no", "waits to be claimed", ""),
        ("Shared vortices", "yes", "published", "Mei Li; Nils Berg"),
        ("Slides on request", "no", "may not be a paper", "Mei Li"),
        ("Submitted spins", "no", "submitted", "Mei Li"),
        ("Trapped ions", "yes", "published", "Ana Sousa"),
        ("Undated and accepted", "no", "forthcoming without a year", "Mei Li"),
        ("Undated notes", "no", "no year", "Mei Li"),
        ("Withdrawn waves", "yes", "published", "Nils Berg"),
    ]


def test_a_shared_paper_counts_for_each_author_and_once_in_all(page):
    assert table(page, ".types") == {"Journal articles": ["6"], "Conference papers": ["1"], "Total": ["7"]}
    assert {name.partition("|")[0]: figures for name, figures in table(page, ".researchers").items()} == {
        "Ana Sousa": ["1", "1", "0"],
        "Mei Li": ["2", "2", "0"],
        "Nils Berg": ["4", "3", "1"],
        "Omar Haddad": ["0", "0", "0"],
        "Tom Rao": ["0", "0", "0"],
        "Credited to nobody": ["1", "1", "0"],
        "Total, each output once": ["7", "6", "1"],
    }
    assert page.css_first("svg").attributes["aria-label"].endswith("2023: 0; 2024: 1; 2025: 0; 2026: 7")
    assert (len(page.css("ol li")), len(page.css("ul.references li"))) == (7, 5)


def test_staff_and_states_are_marked(page):
    assert [name.text() for name in item(page, "Shared vortices").css("b")] == ["Li, M.", "Berg, N."]
    assert (
        item(page, "Withdrawn").text() == "Berg, N., with Moss, K. (2026). Withdrawn waves. In Cold Letters. Retracted"
    )
    assert item(page, "Accepted lattices").css_first(".badge").text() == "Forthcoming"
    assert item(page, HOSTILE).css_first("small").text() == "Credited to Nils Berg."
    assert item(page, "lasers").css_first("small").text() == "Credited to nobody."
    assert item(page, "Initials only").css_first("small").text() == "To be claimed or rejected for Tom Rao."


def test_gaps_are_named_with_their_reasons(page):
    gaps = {name.partition("|")[0]: rest for name, rest in table(page, ".gaps").items()}
    assert gaps["Ana Sousa"] == [
        "failing",
        "The site did not answer in time. Their papers are found on the shared list of Cold Atoms Group.",
    ]
    assert gaps["Omar Haddad"] == ["cannot be followed", "The directory links to no page."]
    assert [gaps[name][0] for name in ("Tom Rao", "Ines Duarte", "Paul Weiss")] == [
        *("paused", "uncertain", "not followed yet")
    ]
    assert len(gaps) == 5
    assert "Ana Sousa|site: failing; papers from the shared list of Cold Atoms Group" in table(page, ".researchers")
    caveats = page.css_first(".caveats").text()
    assert "2 researchers with no output: Omar Haddad; Tom Rao." in caveats
    assert "Hidden in the folder: 1," in caveats


def test_a_site_without_a_list_or_with_unread_pages_is_a_gap(client, user):
    site(user, "Mei Li").pages.all().delete()
    stored.add(site(user, "Nils Berg", unread=["https://berg.example/cv.pdf"]), paper("Gone", "N. Berg"), listed=False)
    people.update_people(user)
    page = LexborHTMLParser(fetch(client, "year=2026"))
    assert list(table(page, ".gaps").values()) == [
        ["no list found", "No publication list was found on the site."],
        ["partly read", "1 page could not be fetched, such as https://berg.example/cv.pdf"],
    ]
    assert item(page, "Gone").css_first("small").text() == "No site lists it any more."


@pytest.mark.parametrize(("is_claimed", "expected"), [(True, [("yes", "Tom Rao")]), (False, [])])
def test_a_decision_settles_a_waiting_paper(client, user, department, is_claimed, expected):
    credits.decide(user.entries.get(words__contains="initials"), user.researchers.get(name="Tom Rao"), is_claimed)
    assert [(row["counted"], row["researchers"]) for row in rows(client) if row["title"] == "Initials only"] == expected


@pytest.mark.parametrize(
    ("query", "total"),
    [("year=2026", 9), ("year=2024-2026&tag=physics", 8), ("year=2025-&tag=chemistry", 4), ("year=0000-9999", 10)],
)
def test_the_page_and_the_sheet_agree_for_any_years_and_tag(client, department, query, total):
    assert sum(row["counted"] == "yes" for row in rows(client, query)) == total
    assert table(LexborHTMLParser(fetch(client, query)), ".types")["Total"] == [str(total)]


def test_the_page_runs_and_loads_nothing_and_its_style_is_allowed(client, page):
    assert not page.css("script, link, [src], [style]")
    assert all(link.attributes["href"].startswith(("#", "https://")) for link in page.css("a"))
    assert all(page.css(link.attributes["href"]) for link in page.css("a[href^='#']"))
    digest = base64.b64encode(hashlib.sha256(page.css_first("style").text().encode()).digest()).decode()
    policy = client.get("/report?year=2026")["Content-Security-Policy"]
    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{digest}';")


def test_the_form_offers_this_year_and_the_tags(client, department):
    form = LexborHTMLParser(client.get("/report").content)
    assert form.css_first("[name=year]").attributes["value"] == str(timezone.localdate().year)
    assert [each.text() for each in form.css("option")] == ["Everybody", "chemistry", "physics"]


def test_a_download_is_named_after_its_years_and_tag(client, user):
    site(user, "Mei Li", '../"ice"\r\n')
    response = client.get("/report", {"year": "2024-2026", "tag": '../"ice"\r\n', "format": "html"})
    assert response["Content-Disposition"] == 'attachment; filename="report-2024-2026-ice.html"'


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("year=2026-2020", "rising range"),
        ("tag=biology", "has the tag “biology”"),
        ("tag=%00", "Null characters"),
        ("format=pdf", "html or csv"),
    ],
)
def test_a_bad_request_gets_the_form_with_a_reason(client, query, message):
    response = client.get(f"/report?{query}")
    assert response.status_code == 400
    assert message in response.text


def test_others_see_nothing_of_it(client_of, outsider, department):
    other = client_of(outsider)
    assert rows(other, "year=2026") == []
    assert not LexborHTMLParser(fetch(other, "year=2026")).css(".references, .gaps, .caveats")
    assert "physics" not in other.get("/report").text
    assert other.get("/report?tag=physics").status_code == 400
    assert client_of(None).get("/report?year=2026&format=csv")["Location"].startswith("/login")
