from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser

from pubwatch.codec import to_json
from pubwatch.service.display_text import format_authors
from pubwatch.service.folder import corrections, entries, sync
from pubwatch.service.sites import subscriptions
from pubwatch.web.filters import best_link
from tests.stored import DUNES, TIDES, add, site_of, titles

WITH = replace(TIDES, authors=("K. Berk", "A. Sousa"), omits_owner=True, et_al=True)


def entry_of(user):
    return entries.load([user.entries.get()])[0]


def open_form(client, user):
    """Return the form's address, and what a browser would send."""
    url = f"/papers/{entry_of(user).id}"
    form = LexborHTMLParser(client.get(url).text).css_first("form.citation")
    fields = {each.attrs["name"]: each.attrs.get("value") or "" for each in form.css("input")}
    fields |= {each.attrs["name"]: each.text() for each in form.css("textarea")}
    fields |= {each.attrs["name"]: each.css_first("[selected]").attrs["value"] or "" for each in form.css("select")}
    return url, {name: value.replace("\n", "\r\n") for name, value in fields.items()}


def correct(client, user, **changes):
    url, fields = open_form(client, user)
    assert client.post(url, fields | changes).status_code == 302
    return entry_of(user)


def reprint(row, citation):
    row.data = to_json(citation)
    row.save()
    sync.update_followers({row.site_id: [row.publication_id]})


@pytest.mark.parametrize(("name", "lead"), [("Mei Li", "Mei Li, "), ("", "with ")])
def test_correcting_a_coauthor_changes_only_that_name(client, user, name, lead):
    add(site_of(user, name=name), WITH)
    before, shown = entry_of(user).citation, open_form(client, user)[1]["authors"]
    after = correct(client, user, authors=shown.replace("Berk", "Berg")).citation
    assert after == replace(before, authors=("K. Berg", "A. Sousa"), confidence=1.0)
    assert format_authors(after) == f"{lead}K. Berg, A. Sousa et al."
    assert bool(titles(user, query="author:li")) == bool(name)
    assert correct(client, user, authors=shown).row.edits == {}


def test_the_owner_can_be_moved_among_the_authors_and_stays_when_the_site_changes(client, user):
    row = add(site_of(user, name="Mei Li"), WITH)
    correct(client, user, authors="Mei Li, K. Berg")
    reprint(row, replace(TIDES, authors=("M. Li", "K. Berk")))
    assert format_authors(entry_of(user).citation) == "Mei Li, K. Berg"
    assert format_authors(correct(client, user, authors="K. Berg, Mei Li").citation) == "K. Berg, Mei Li"


def test_what_a_check_changes_while_the_form_is_open_is_not_pinned(client, user):
    row = add(site_of(user), replace(TIDES, authors=("M. Li", "K. Berg")))
    correct(client, user, volume="7")
    url, fields = open_form(client, user)
    reprint(row, replace(TIDES, venue="Annals of Mud", year=2022))
    for _ in range(2):
        client.post(url, fields | {"title": "Tides"})
        assert entry_of(user).row.edits == {"volume": "7", "title": "Tides"}
    assert entry_of(user).citation.venue == "Annals of Mud"


@pytest.mark.parametrize("separator", [", ", "; "])
def test_three_authors_on_one_line_are_three_in_bibtex(client, user, separator):
    add(site_of(user), TIDES)
    entry = correct(client, user, authors=separator.join(["Mei Li", "Nils Berg", "Ana Sousa"]))
    assert "Li, Mei and Berg, Nils and Sousa, Ana" in client.get(f"/papers/{entry.id}.bib").text


@pytest.mark.parametrize("url", ["https://doi.org/10.5555/old", "https://press.example/doi/10.5555%2FOLD"])
def test_the_link_follows_a_corrected_doi(client, user, url):
    add(site_of(user), replace(TIDES, doi="10.5555/old", url=url))
    citation = correct(client, user, doi="10.5555/new").citation
    assert citation.url == best_link(citation) == "https://doi.org/10.5555/new"
    assert correct(client, user, doi="").citation.url is None


def test_a_correction_and_a_star_can_be_undone_after_the_site_is_removed(client, user):
    add(site_of(user), TIDES)
    url = f"/papers/{correct(client, user, title='Tides').id}"
    client.post(f"{url}/mark", {"starred": "1"})
    subscriptions.unsubscribe(user.subscriptions.get())
    assert titles(user) == ["Tides"]
    assert "No longer listed" not in client.get("/").text
    client.post(url, {"undo": ""})
    for starred, wanted in (("0", []), ("1", [TIDES.title])):
        client.post(f"{url}/mark", {"starred": starred})
        assert titles(user) == wanted


def test_not_a_list_holds_and_is_undone_under_another_spelling(user):
    site = site_of(user)
    corrections.exclude_page(user.subscriptions.get(), f"{site.url}reading.html")
    add(site, replace(TIDES, source=f"{site.url}reading"))
    assert titles(user) == []
    corrections.exclude_page(user.subscriptions.get(), f"{site.url}reading", is_excluded=False)
    assert titles(user) == [TIDES.title]


def test_merging_and_parting_are_safe_to_repeat_and_keep_the_way_back(client, user):
    site = site_of(user)
    first, second = add(site, TIDES), add(site, DUNES)
    url, other = f"/papers/{first.publication_id}", user.entries.get(publication=second.publication_id)
    for action, fields, count in (
        ("merge", {"other": other.publication_id}, 1),
        ("unmerge", {"entry": other.id}, 2),
        ("merge", {"other": other.publication_id}, 1),
        ("part", {"version": second.id}, 2),
        ("rejoin", {"version": second.id}, 1),
    ):
        for _ in range(2):
            assert client.post(f"{url}/{action}?next=/%3Fq%3Dli", fields).url == f"{url}?next=%2F%3Fq%3Dli"
            assert len(titles(user)) == count


def test_edition_editors_and_translators_are_corrected_and_shown(client, user):
    add(site_of(user), replace(TIDES, authors=(), editors=("M. Li",), type="book"))
    entry = correct(client, user, edition="3", editors="M. Li; K. Berg", translators="Ana Sousa; Ben King")
    assert entry.citation.translators == ("Ana Sousa", "Ben King")
    page = LexborHTMLParser(client.get(f"/papers/{entry.id}").text).text()
    for shown in ("Edition: 3", "Translated by Ana Sousa, Ben King", "M. Li, K. Berg (eds.)"):
        assert shown in page
    assert titles(user, query="author:berg") == [TIDES.title]
