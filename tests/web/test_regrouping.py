"""Ids that outlast regrouping, and a user's own merges and partings."""

import json
from dataclasses import replace

import pytest

from pubwatch.service import models
from pubwatch.service.accounts import tokens
from pubwatch.service.catalogue.publications import create_publications
from pubwatch.service.folder import corrections, entries, regrouping, sync
from pubwatch.service.folder.lookup import find_entry
from tests.stored import DUNES, TIDES, add, api_events, list_entries, site_of, titles

DRAFT = replace(TIDES, title="Notes on mixing in estuaries", venue=None, text="Notes on mixing in estuaries.")


def row_of(user, citation):
    return user.entries.get(publication=citation.publication_id)


@pytest.fixture
def site(user, outsider):
    return site_of(user, outsider, name="Mei Li")


def test_an_entry_keeps_the_id_and_key_that_were_first_given_out(user, site, client):
    [old] = create_publications([DRAFT])
    paper = add(site, TIDES, "new")
    models.Publication.objects.filter(id=old.id).update(merged_into=paper.publication)
    user.entries.update(shown_as=old)
    [record] = map(json.loads, client.get("/export?format=jsonl").getvalue().splitlines())
    assert (record["id"], record["key"]) == (str(old.id), old.key)
    assert old.id.urn in client.get(f"/feeds/{tokens.create(user, 'feed')[1]}/folder.atom").text
    assert api_events(client, user) == [("new", str(old.id))]
    headers = {"authorization": f"Bearer {tokens.create(user, 'api')[1]}"}
    for name in (old.id, old.key, paper.publication_id, paper.publication.key):
        assert client.get(f"/api/v1/publications/{name}", headers=headers).json()["id"] == str(old.id)
        assert old.key in client.get(f"/papers/{name}.bib").text


def test_an_alias_leads_to_the_paper_of_a_user_who_never_saw_it(user, site):
    paper = add(site, TIDES)
    first, second = create_publications([DRAFT, DRAFT])
    models.Publication.objects.filter(id=first.id).update(merged_into=second)
    models.Publication.objects.filter(id=second.id).update(merged_into=paper.publication)
    assert find_entry(user, first.key) == row_of(user, paper)


@pytest.mark.parametrize("name", ["", "nobody2020", "a\0b", "x" * 500, "\ud800"])
def test_an_unknown_name_finds_nothing(user, name):
    assert find_entry(user, name) is None


def test_a_new_entry_does_not_take_the_id_that_another_is_shown_under(user, site):
    tides = add(site, TIDES)
    [split] = create_publications([DUNES])
    user.entries.update(shown_as=split)
    add(site, DUNES, publication=split)
    shown = {entry.citation.title: entry for entry in list_entries(user)}
    assert shown[TIDES.title].id == split.id
    assert shown[DUNES.title].id not in (split.id, tides.publication_id)
    assert all(find_entry(user, entry.key) == entry.row for entry in shown.values())


def test_a_paper_that_is_set_aside_leaves_the_folder_unless_it_is_starred(user, site):
    tides, dunes = add(site, TIDES), add(site, DUNES)
    corrections.mark(row_of(user, tides), is_starred=True)
    corrections.edit(row_of(user, dunes), {"year": 1999})
    for is_set_aside, expected in ((True, [TIDES.title]), (False, [TIDES.title, DUNES.title])):
        site.citations.update(is_set_aside=is_set_aside)
        sync.update_followers({site.id: [tides.publication_id, dunes.publication_id]})
        assert titles(user) == expected
    assert row_of(user, dunes).year == 1999


def test_a_merge_is_private_outlasts_a_check_and_is_undone_with_nothing_lost(user, outsider, site, client):
    tides, draft = add(site, TIDES, "new"), add(site_of(user, name="Ana Sousa"), DRAFT, "new")
    add(site, DRAFT, publication=draft.publication)
    corrections.mark(row_of(user, draft), is_starred=True, is_read=True)
    corrections.edit(row_of(user, draft), {"volume": "77"})
    columns = [field.attname for field in models.Entry._meta.fields if field.name != "changed_at"]
    rows = user.entries.order_by("id").values(*columns)
    before, page = list(rows), f"/papers/{tides.publication_id}"
    assert DRAFT.title in client.get(f"{page}/merge?q=notes").text

    assert client.post(f"{page}/merge", {"other": draft.publication_id}).url == page
    sync.update_followers({site.id: [draft.publication_id]})
    [entry] = list_entries(user)
    assert (entry.id, entry.row.is_starred, entry.citation.volume) == (tides.publication_id, True, "77")
    assert len(titles(outsider)) == 2
    assert find_entry(user, draft.publication.key) == entry.row
    assert api_events(client, user) == [("new", str(entry.id))]
    assert entries.select(user, subscriptions=[user.subscriptions.latest("id").id]).get() == entry.row
    assert all(text in client.get(page).text for text in ("Mei Li", "Ana Sousa", DRAFT.text, "Undo the merge"))

    assert client.post(f"{page}/unmerge", {"entry": row_of(user, draft).id}).url == page
    assert list(rows.all()) == before


def test_merges_are_undone_in_any_order(user, site):
    first, second, third = (add(site, each) for each in (TIDES, DRAFT, DUNES))
    regrouping.merge(row_of(user, second), row_of(user, third))
    regrouping.merge(row_of(user, first), row_of(user, second))
    assert [len(entry.versions) for entry in list_entries(user)] == [3]
    regrouping.unmerge(row_of(user, second))
    assert find_entry(user, third.publication_id) == row_of(user, second)
    assert sorted(len(entry.versions) for entry in list_entries(user)) == [1, 2]


def test_merges_that_form_a_cycle_leave_one_entry(user, site):
    tides, draft = add(site, TIDES), add(site, DRAFT)
    regrouping.merge(row_of(user, tides), row_of(user, draft))
    user.entries.filter(publication=tides.publication).update(merged_into=row_of(user, draft))
    sync.update_entries(user, [draft.publication_id])
    assert [len(entry.versions) for entry in list_entries(user)] == [2]


def test_a_paper_stays_shown_when_its_hidden_duplicate_absorbs_it(user, site):
    tides, draft = add(site, TIDES), add(site, DRAFT)
    corrections.mark(row_of(user, draft), is_hidden=True)
    user.entries.filter(publication=tides.publication).update(merged_into=row_of(user, draft))
    sync.update_entries(user, [tides.publication_id])
    assert titles(user) == [TIDES.title]


def test_a_parting_is_private_outlasts_a_check_and_is_undone_with_nothing_lost(user, outsider, site, client):
    tides = add(site, TIDES)
    dunes, page = add(site, DUNES, publication=tides.publication), f"/papers/{tides.publication_id}"
    assert client.post(f"{page}/part", {"version": dunes.id}).url == page
    site.citations.filter(id=dunes.id).update(data=dunes.data | {"year": 2030})
    site.events.create(kind="updated", at=dunes.first_seen, publication=tides.publication, data=dunes.data)
    sync.update_followers({site.id: [tides.publication_id]})
    assert (titles(user), len(titles(outsider))) == ([DUNES.title, TIDES.title], 1)
    [parted] = entries.load(list(entries.select(user, year=2030)))
    assert api_events(client, user) == [("updated", str(parted.id))]
    assert not entries.select(user, "unread").exists()

    corrections.mark(parted.row, is_starred=True)
    assert client.post(f"/papers/{parted.id}/rejoin", {"version": dunes.id}).url == page
    [entry] = list_entries(user)
    assert (entry.id, entry.row.is_starred, len(entry.versions)) == (tides.publication_id, True, 2)
    assert find_entry(user, parted.key) == entry.row
    assert "Undo the" not in client.get(page).text


def test_a_request_that_makes_no_sense_changes_nothing(user, site, client):
    tides, dunes = add(site, TIDES), add(site, DUNES)
    page = f"/papers/{tides.publication_id}"
    assert "one paper already" in client.post(f"{page}/merge", {"other": tides.publication_id}, follow=True).text
    assert "only one version" in client.post(f"{page}/part", {"version": tides.id}, follow=True).text
    for action, fields in (
        ("merge", {"other": dunes.id}),
        ("unmerge", {"entry": user.entries.latest("id").id + 1}),
        ("part", {"version": dunes.id}),
        ("rejoin", {"version": dunes.id}),
    ):
        assert client.post(f"{page}/{action}").status_code == 400
        assert client.post(f"{page}/{action}", fields).status_code == 404
    assert len(titles(user)) == 2
