"""ORCID records in the app."""

from dataclasses import replace

import pytest

from tests.orcid_server import Orcid, work

ID = "0000-0002-1825-0097"
URL = f"https://orcid.org/{ID}"
HOME = f'<h1>Mei Li</h1><p>I study tides. My papers are on <a href="http://orcid.org/{ID}">ORCID</a>.'
BUTTON = "Follow the ORCID record"


@pytest.fixture
def orcid(serve):
    server = Orcid(serve())
    server.records[ID] = [work("Tides <script>alert(1)</script> in bays", 2020, venue="<img src=x onerror=y>")]
    return server


@pytest.fixture
def settings(settings, orcid):
    return replace(settings, orcid_url=orcid.url)


def test_a_site_that_only_links_to_orcid_offers_the_record(client, user, follow, serve, check):
    own = follow(serve({"/": HOME}), researcher="M. Li", tags=["tides"])
    check()
    assert user.subscriptions.get().site.notice.endswith(f"run `pubwatch add {ID}`.")
    page = client.get(f"/sites/{own.id}").text
    assert f'name="url" value="{URL}">{BUTTON}' in page
    assert 'name="name" value="M. Li"' in page
    assert 'name="tags" value="tides"' in page
    assert "pubwatch add" not in page
    client.post("/sites/add", {"url": URL, "name": "M. Li", "tags": "tides"})
    assert user.subscriptions.get(site__url=URL).researcher == "M. Li"
    assert BUTTON not in client.get(f"/sites/{own.id}").text


def test_a_site_that_links_to_several_records_offers_none(client, follow, serve, check):
    own = follow(serve({"/": f'{HOME} <a href="https://orcid.org/0000-0002-1694-233X">Nils</a>'}))
    check()
    assert BUTTON not in client.get(f"/sites/{own.id}").text


def test_a_records_text_stays_text(client, user, orcid, check):
    orcid.names[ID] = ("<b onclick=z>Mei", "Li")
    assert "check digit" in client.post("/sites/add", {"url": "0000-0002-1825-0098"}).text
    client.post("/sites/import", {"text": f"ORCID\n{ID}"})
    check()
    page = client.get(f"/sites/{user.subscriptions.get().id}").text
    assert "in bays" in page
    assert [markup for markup in ("<script>alert", "<img src=x", "<b onclick") if markup in page] == []
