"""What is news to whom, doubtful items, and the owner that a site's name gives."""

from dataclasses import replace

import pytest

from pubwatch.service import models
from pubwatch.service.accounts import tokens
from pubwatch.service.folder import corrections
from tests.stored import NOTE, TIDES, add, api_events, site_of, titles

SURE_NOTE = replace(NOTE, confidence=0.9)


def test_a_doubtful_item_is_only_in_its_own_view(user, client):
    site = site_of(user)
    add(site, TIDES), add(site, NOTE, "doubtful")
    for url in ("/", "/?q=slides", "/export?format=bibtex", f"/feeds/{tokens.create(user, 'feed')[1]}/folder.atom"):
        assert NOTE.title not in client.get(url).getvalue().decode()
    assert api_events(client, user) == []
    page = client.get("/?show=doubtful").text
    assert (NOTE.title in page, TIDES.title in page, "Confirm" in page) == (True, False, True)


def test_a_confirmed_item_is_news_once_and_to_that_user_alone(user, outsider, client):
    site = site_of(user, outsider)
    note = add(site, NOTE, "doubtful")
    cursor, news = site.events.get().id, [("new", str(note.publication_id))]
    for value in "101":
        client.post(f"/papers/{note.publication_id}/mark", {"confirmed": value})
    assert (titles(user, "unread"), api_events(client, user, cursor)) == ([NOTE.title], news)
    assert (titles(outsider), api_events(client, outsider)) == ([], [])
    add(site, SURE_NOTE, "new", publication=note.publication)
    assert api_events(client, user) == api_events(client, outsider) == news


def test_an_item_that_was_there_before_is_no_news_when_confirmed(user, client):
    note = add(site_of(user), NOTE)
    headers = {"authorization": f"Bearer {tokens.create(user, 'api')[1]}"}
    assert client.get("/api/v1/publications?show=doubtful", headers=headers).json()["publications"][0]["doubtful"]
    url = f"/api/v1/publications/{note.publication.key}"
    record = client.patch(url, {"confirmed": True}, "application/json", headers=headers).json()
    assert (record["doubtful"], record["announced_at"], titles(user)) == (False, None, [NOTE.title])


def test_a_dismissed_item_is_never_announced(user, client):
    note = add(site := site_of(user), NOTE, "doubtful")
    client.post(f"/papers/{note.publication_id}/mark", {"hidden": "1"})
    assert (titles(user, "doubtful"), titles(user, "hidden")) == ([], [NOTE.title])
    add(site, SURE_NOTE, "new", publication=note.publication)
    assert (user.entries.get().announced_at, api_events(client, user)) == (None, [])


@pytest.mark.parametrize(
    "vouch", [lambda row: corrections.mark(row, is_starred=True), lambda row: corrections.edit(row, {"year": 2020})]
)
def test_a_star_or_an_edit_makes_an_item_a_paper(user, vouch):
    add(site_of(user), NOTE)
    vouch(user.entries.get())
    assert (titles(user), titles(user, "doubtful")) == ([NOTE.title], [])


@pytest.mark.parametrize(("first", "is_news"), [(SURE_NOTE, False), (NOTE, True)])
def test_a_second_site_is_news_only_to_those_who_lacked_the_paper(user, outsider, client, first, is_news):
    publication = add(site_of(user), first).publication
    add(site_of(user, outsider), SURE_NOTE, "new", publication=publication)
    assert (len(titles(user, "new")), len(api_events(client, user))) == (is_news, is_news)
    assert (len(titles(outsider, "new")), len(api_events(client, outsider))) == (1, 1)


@pytest.mark.parametrize(
    ("name", "owner", "is_shared", "is_author"),
    [
        ("Dr Mara Okoro", None, False, True),
        ("Okoro Lab", None, False, False),
        ("Mara Okoro", None, True, False),
        ("Mara Okoro", "Nils Berg", False, False),
    ],
)
def test_a_persons_name_for_a_site_is_the_omitted_author(user, outsider, client, name, owner, is_shared, is_author):
    site = site_of(user, outsider)
    models.Subscription.objects.filter(user=user).update(researcher=name)
    add(site, replace(TIDES, omits_owner=True, owner=owner), is_on_shared_page=is_shared)
    assert ("AU  - Okoro, Mara" in client.get("/export?format=ris").getvalue().decode()) == is_author
    assert (len(titles(user, query="author:okoro")), titles(outsider, query="okoro")) == (is_author, [])
