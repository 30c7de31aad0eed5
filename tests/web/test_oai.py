import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from threading import Event
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from django.db import connection, transaction
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from oaipmh_scythe import HTTPConfig, Scythe
from oaipmh_scythe.exceptions import NoRecordsMatch

from pubwatch.citations import Citation
from pubwatch.codec import to_json
from pubwatch.service import models
from pubwatch.service.accounts import tokens
from pubwatch.service.catalogue.publications import create_publications
from pubwatch.service.catalogue.regrouping import merge_publications
from pubwatch.service.folder import corrections, regrouping
from pubwatch.service.researchers import credits
from pubwatch.service.sites import subscriptions
from pubwatch.web import log
from pubwatch.web.application import run_server
from pubwatch.web.oai import items
from pubwatch.web.oai.dublin_core import write_dublin_core
from pubwatch.web.oai.sets import set_spec
from tests.stored import DUNES, NOTE, TIDES, add, paper, site_of

NAMES = {"": "http://www.openarchives.org/OAI/2.0/", "dc": "http://purl.org/dc/elements/1.1/"}
DC = {"metadataPrefix": "oai_dc"}
UNKNOWN = "urn:uuid:00000000-0000-4000-8000-000000000000"
LONG_AGO = datetime(2020, 3, 1, 9, 30, 15, 500_000, UTC)


def make_link(user):
    return f"/oai/{tokens.create(user, 'harvest')[1]}"


@pytest.fixture
def link(user):
    return make_link(user)


@pytest.fixture
def ask(client_of, link):
    def reply(verb, at=link, **arguments):
        response = client_of(None).get(at, {"verb": verb, **arguments})
        assert (response.status_code, response["Content-Type"]) == (200, "text/xml; charset=utf-8")
        root = ElementTree.fromstring(response.content)
        assert tags_in(root) in (["responseDate", "request", verb], ["responseDate", "request", "error"])
        return root

    return reply


@pytest.fixture
def site(user):
    return tagged_site(user, "Sea ice")


@pytest.fixture
def five(user, site, monkeypatch):
    """Five papers that changed at one instant, on pages of two."""
    monkeypatch.setattr(items, "PAGE_SIZE", 2)
    rows = [listed(user, site, paper(f"Sediment survey number {number}", 2020)) for number in range(5)]
    user.entries.update(changed_at=LONG_AGO)
    return rows


def tagged_site(user, *tags):
    site = site_of(user)
    site.subscriptions.update(tags=list(tags))
    return site


def listed(user, site, citation):
    return user.entries.get(publication=add(site, citation).publication)


def urn(row):
    return row.shown_id.urn


def tags_in(element):
    return [child.tag.partition("}")[2] for child in element]


def texts(root, tag):
    return [each.text for each in root.iterfind(f".//{tag}", NAMES)]


def error_of(root):
    return root.find("error", NAMES).get("code")


def statuses(root):
    headers = root.iterfind(".//header", NAMES)
    return {each.findtext("identifier", None, NAMES): each.get("status", "shown") for each in headers}


def pages_after(ask, verb, first):
    pages = [first]
    while token := pages[-1].findtext(".//resumptionToken", None, NAMES):
        pages.append(ask(verb, resumptionToken=token))
    return pages


def test_identify_describes_the_folder(ask, link, user, five):
    [identify] = ask("Identify").iterfind("Identify", NAMES)
    assert list(zip(tags_in(identify), (each.text for each in identify), strict=True)) == [
        ("repositoryName", "pubwatch: the folder of ada"),
        ("baseURL", texts(ask("Identify"), "request")[0]),
        ("protocolVersion", "2.0"),
        ("adminEmail", "ada@example.org"),
        ("earliestDatestamp", "2020-03-01T09:30:15Z"),
        ("deletedRecord", "persistent"),
        ("granularity", "YYYY-MM-DDThh:mm:ssZ"),
    ]
    assert identify[1].text.endswith(link)
    models.User.objects.update(email="ada@localhost")
    assert texts(ask("Identify"), "adminEmail") == ["nobody@pubwatch.invalid"]


def test_a_record_follows_the_conventions_of_repositories(ask, user, site):
    details = {"volume": "12", "issue": "3", "pages": "45-67", "month": 4, "type": "article", "status": "published"}
    links = {"doi": "10.5555/tides<1>", "arxiv": "2101.00001", "pdf_url": "https://site0.example/tides.pdf"}
    names = {"authors": ("Mei Li", "N. van der Berg"), "editors": ("A. Sousa",)}
    row = listed(user, site, replace(TIDES, **details, **links, **names, abstract="Tides mix.", url="javascript:1"))
    reply = ask("GetRecord", identifier=urn(row), **DC)
    assert reply.find("request", NAMES).attrib == {"verb": "GetRecord", "identifier": urn(row), **DC}
    assert tags_in(reply.find(".//header", NAMES)) == ["identifier", "datestamp", "setSpec"]
    [record] = reply.find(".//metadata", NAMES)
    assert record.tag == "{http://www.openarchives.org/OAI/2.0/oai_dc/}dc"
    assert list(zip(tags_in(record), (each.text for each in record), strict=True)) == [
        ("title", TIDES.title),
        ("creator", "Li, Mei"),
        ("creator", "van der Berg, N."),
        ("contributor", "Sousa, A."),
        ("description", "Tides mix."),
        ("date", "2021-04"),
        ("type", "info:eu-repo/semantics/article"),
        ("type", "info:eu-repo/semantics/publishedVersion"),
        ("identifier", "https://doi.org/10.5555/tides%3C1%3E"),
        ("identifier", "https://arxiv.org/abs/2101.00001"),
        ("identifier", "https://site0.example/tides.pdf"),
        ("source", "Marine Geology, 12(3), 45-67 (2021)"),
        ("relation", "info:eu-repo/semantics/altIdentifier/doi/10.5555/tides<1>"),
        ("relation", "info:eu-repo/semantics/altIdentifier/arxiv/2101.00001"),
    ]
    assert texts(ask("ListMetadataFormats", identifier=urn(row)), "metadataPrefix") == ["oai_dc"]


@pytest.mark.parametrize(
    ("fields", "terms"),
    [
        ({"status": "submitted"}, ["preprint", "submittedVersion"]),
        ({"type": "chapter", "status": "to_appear"}, ["bookPart", "acceptedVersion"]),
        ({"type": "thesis", "text": "Tides. PhD thesis, 2020."}, ["doctoralThesis"]),
        ({"type": "thesis", "text": "Tides. Thesis, 2020."}, ["other"]),
        ({}, ["other"]),
    ],
)
def test_types_and_versions_are_not_guessed(fields, terms):
    record = write_dublin_core(Citation(title="Tides", **fields))
    assert [each.text.rpartition("/")[2] for each in record if each.tag == "dc:type"] == terms


def test_text_from_a_page_stays_text(ask, user):
    text = 'Tides </dc:title> & "<![CDATA[" ]]> 海\x01\x1b\ufffe\uffff'
    listed(user, tagged_site(user, text), replace(TIDES, title=text, abstract=text, venue=text, authors=(text,)))
    clean = ['Tides </dc:title> & "<![CDATA[" ]]> 海']
    assert texts(ask("ListRecords", **DC), "dc:title") == texts(ask("ListSets"), "setName") == clean
    assert write_dublin_core(Citation(title="Ti\x00des\ud800"))[0].text == "Tides"


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("", "badVerb"),
        ("verb=identify", "badVerb"),
        ("verb=Identify&verb=Identify", "badVerb"),
        ("verb=Identify&set=a", "badArgument"),
        ("verb=Identify&%00%3C=a", "badArgument"),
        ("verb=GetRecord&metadataPrefix=oai_dc", "badArgument"),
        ("verb=GetRecord&metadataPrefix=oai_dc&identifier=%00", "badArgument"),
        ("verb=ListRecords", "badArgument"),
        ("verb=ListRecords&metadataPrefix=", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai+dc", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&metadataPrefix=oai_dc", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&resumptionToken=a", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&set=Sea+ice", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&from=2026-02-30", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&from=20260201", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&until=2026-02-01T10:00:00", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&from=2026-02-02&until=2026-02-01", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&from=2026-02-01&until=2026-02-02T10:00:00Z", "badArgument"),
        pytest.param(f"verb=ListRecords&resumptionToken={'a' * 10_001}", "badArgument", id="long token"),
        ("verb=ListRecords&resumptionToken=a.海", "badResumptionToken"),
        ("verb=ListSets&resumptionToken=a", "badResumptionToken"),
        ("verb=ListIdentifiers&metadataPrefix=marc", "cannotDisseminateFormat"),
        (f"verb=GetRecord&metadataPrefix=oai_dc&identifier={UNKNOWN}", "idDoesNotExist"),
        ("verb=ListMetadataFormats&identifier=%25%22", "idDoesNotExist"),
        ("verb=ListRecords&metadataPrefix=oai_dc&from=0001-01-01&until=9999-12-31", "noRecordsMatch"),
        ("verb=ListRecords&metadataPrefix=oai_dc&set=a", "noSetHierarchy"),
        ("verb=ListSets", "noSetHierarchy"),
    ],
)
def test_errors_are_the_same_by_get_and_post(client_of, link, query, code):
    client = client_of(None, enforce_csrf_checks=True)
    for response in (client.get(f"{link}?{query}"), client.post(link, query, "application/x-www-form-urlencoded")):
        root = ElementTree.fromstring(response.content)
        assert (response.status_code, error_of(root)) == (200, code)
        echoed = root.find("request", NAMES).attrib
        assert bool(echoed) == (code not in ("badVerb", "badArgument"))
        assert echoed.get("identifier", UNKNOWN) == UNKNOWN


@pytest.mark.parametrize(
    ("period", "is_included"),
    [
        ({"from": "2020-03-01", "until": "2020-03-01"}, True),
        ({"from": "2020-03-01T09:30:15Z", "until": "2020-03-01T09:30:15Z"}, True),
        ({"from": "2020-03-02"}, False),
        ({"until": "2020-02-29"}, False),
        ({"from": "2020-03-01T09:30:16Z"}, False),
        ({"until": "2020-03-01T09:30:14Z"}, False),
    ],
)
def test_from_and_until_are_inclusive(ask, user, site, period, is_included):
    listed(user, site, TIDES)
    for moment in (LONG_AGO, LONG_AGO.replace(microsecond=0)):
        user.entries.update(changed_at=moment)
        assert texts(ask("ListIdentifiers", **DC, **period), "datestamp") == ["2020-03-01T09:30:15Z"] * is_included


@given(st.text(min_size=1), st.text(min_size=1))
def test_any_tag_has_a_valid_set_spec_of_its_own(one, other):
    assert re.fullmatch(r"[A-Za-z0-9_.~-]+", set_spec(one))
    assert (set_spec(one) == set_spec(other)) == (one.casefold() == other.casefold())


def test_a_paper_is_in_the_sets_of_its_sites(ask, user, site):
    other = tagged_site(user, "Géo:1", "sea ICE", "sea_ice")
    tides, dunes = listed(user, site, TIDES), listed(user, tagged_site(user, "海"), DUNES)
    add(other, TIDES, publication=tides.publication)
    specs = ["g~C3~A9o~3A1", "sea_ice", "sea~5Fice"]
    assert texts(ask("ListSets"), "setSpec") == [*specs, "~E6~B5~B7"]
    assert texts(ask("ListRecords", set="sea_ice", **DC), "setSpec") == specs
    assert list(statuses(ask("ListIdentifiers", set="~E6~B5~B7", **DC))) == [urn(dunes)]
    assert error_of(ask("ListRecords", set="land", **DC)) == "noRecordsMatch"


def test_an_added_paper_is_in_the_sets_of_its_researchers(ask, user, site):
    person = user.researchers.create(name="Mei Li")
    site.subscriptions.update(person=person)
    department = user.departments.create(url="https://department.example/", key="department.example/", tags=["staff"])
    department.members.create(status="unfollowable", name="Mei Li", url=department.url, score=1, person=person)
    citation = replace(TIDES, authors=("Mei Li",))
    [publication] = create_publications([citation])
    row = user.entries.create(publication=publication, first_seen=LONG_AGO, is_added=True, kept=to_json(citation))
    credits.decide(row, person, is_claimed=True)
    reply = ask("ListRecords", set="staff", **DC)
    assert statuses(reply) == {urn(row): "shown"}
    assert texts(reply, "setSpec") == texts(ask("ListSets"), "setSpec") == ["sea_ice", "staff"]


@pytest.mark.parametrize("verb", ["ListIdentifiers", "ListRecords"])
def test_pages_give_each_paper_once_and_end_with_an_empty_token(ask, user, five, verb):
    listed(user, tagged_site(user, "land"), DUNES)
    pages = pages_after(ask, verb, ask(verb, set="sea_ice", **DC))
    assert [list(statuses(page)) for page in pages] == [[*map(urn, five[at : at + 2])] for at in (0, 2, 4)]
    assert texts(pages[-1], "resumptionToken") == [None]
    assert texts(ask(verb, set="land", **DC), "resumptionToken") == []


def test_changes_during_a_harvest_lose_nothing(ask, user, site, five):
    first = ask("ListRecords", **DC)
    corrections.edit(five[0], {"title": "A corrected survey"})
    corrections.mark(five[1], is_hidden=True)
    corrections.edit(five[3], {"year": 2019})
    new = listed(user, site, DUNES)
    pages = pages_after(ask, "ListRecords", first)
    harvested = {id_: status for page in pages for id_, status in statuses(page).items()}
    assert harvested == dict.fromkeys(map(urn, [*five, new]), "shown") | {urn(five[1]): "deleted"}
    assert "A corrected survey" in [title for page in pages for title in texts(page, "dc:title")]


def test_a_token_works_again_but_only_unchanged_and_at_its_link(ask, user, outsider, five):
    [token] = texts(ask("ListRecords", **DC), "resumptionToken")
    assert urlencode({"token": token}) == f"token={token}"
    for _ in range(2):
        assert list(statuses(ask("ListRecords", resumptionToken=token))) == [*map(urn, five[2:4])]
    refused = [
        ask("ListRecords", resumptionToken=token[1:]),
        ask("ListIdentifiers", resumptionToken=token),
        ask("ListRecords", make_link(outsider), resumptionToken=token),
        ask("ListRecords", make_link(user), resumptionToken=token),
    ]
    assert set(map(error_of, refused)) == {"badResumptionToken"}


def test_a_hidden_paper_is_deleted_in_its_own_sets_until_it_is_shown(ask, user, site):
    row, _ = listed(user, site, TIDES), tagged_site(user, "land")
    user.entries.update(changed_at=LONG_AGO)
    corrections.mark(row, is_hidden=True)
    reply = ask("ListRecords", set="sea_ice", **DC, **{"from": "2021-01-01"})
    assert (statuses(reply), tags_in(reply.find(".//record", NAMES))) == ({urn(row): "deleted"}, ["header"])
    assert error_of(ask("ListRecords", set="land", **DC)) == "noRecordsMatch"
    assert error_of(ask("ListMetadataFormats", identifier=urn(row))) == "noMetadataFormats"
    corrections.mark(row, is_hidden=False)
    assert texts(ask("GetRecord", identifier=urn(row), **DC), "dc:title") == [TIDES.title]


def test_a_removed_sites_papers_are_deleted_in_the_set_that_went_with_it(ask, user, site):
    row = listed(user, site, TIDES)
    user.entries.update(changed_at=LONG_AGO)
    subscriptions.unsubscribe(user.subscriptions.get())
    reply = ask("ListRecords", set="sea_ice", **DC, **{"from": "2021-01-01"})
    assert (statuses(reply), texts(reply, "setSpec")) == ({urn(row): "deleted"}, ["sea_ice"])


@pytest.mark.parametrize("merger", ["user", "catalogue, into the first", "catalogue, into the second"])
def test_both_identifiers_answer_after_a_merge(ask, user, site, merger):
    first, second = listed(user, site, TIDES), listed(user, site, DUNES)
    expected = {urn(first): "shown", urn(second): "deleted"}
    user.entries.update(changed_at=LONG_AGO)
    if merger == "user":
        regrouping.merge(first, second)
    else:
        survivor, other = (first, second) if merger.endswith("first") else (second, first)
        with transaction.atomic():
            merge_publications(survivor.publication_id, [other.publication_id])
    assert statuses(ask("ListRecords", **DC)) == expected
    assert statuses(ask("ListRecords", set="sea_ice", **DC, **{"from": "2021-01-01"}))[urn(second)] == "deleted"
    for id_, status in expected.items():
        assert statuses(ask("GetRecord", identifier=id_, **DC)) == {id_: status}


def test_a_doubtful_item_exists_only_once_it_is_confirmed(ask, user, site):
    row = listed(user, site, NOTE)
    assert error_of(ask("ListRecords", **DC)) == "noRecordsMatch"
    corrections.mark(row, is_hidden=True)
    assert error_of(ask("GetRecord", identifier=urn(row), **DC)) == "idDoesNotExist"
    corrections.settle([row], [])
    assert statuses(ask("ListRecords", **DC)) == {urn(row): "shown"}


def test_a_reply_waits_for_a_change_that_has_its_time_but_is_not_committed(ask, user, site):
    row, is_stamped, may_commit = listed(user, site, TIDES), Event(), Event()
    ask("Identify")  # the link's first use is a write, which would wait too

    def hide():
        with transaction.atomic():
            corrections.mark(row, is_hidden=True)
            is_stamped.set()
            may_commit.wait(30)

    def in_thread(task):
        try:
            return task()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(in_thread, hide)
        assert is_stamped.wait(30)
        reply = pool.submit(in_thread, lambda: ask("ListIdentifiers", **DC))
        with pytest.raises(TimeoutError):
            reply.result(0.3)
        may_commit.set()
        assert statuses(reply.result()) == {urn(row): "deleted"}


@pytest.mark.sqlite_only
def test_a_busy_database_asks_for_a_retry_and_the_log_has_no_secret(client_of, link, settings, capsys):
    other = connection.copy()
    other.cursor().execute("BEGIN IMMEDIATE")
    connection.cursor().execute("PRAGMA busy_timeout = 0")
    with log.log_errors(settings):
        response = client_of(None).get(link, {"verb": "Identify"})
    other.close()
    assert (response.status_code, response["Retry-After"]) == (503, "60")
    assert capsys.readouterr().err.endswith(" /oai/***\n")


def test_only_the_links_holder_reads_and_only_its_owners_papers(ask, client_of, user, outsider, link, site):
    row, theirs = listed(user, site, TIDES), make_link(outsider)
    assert error_of(ask("GetRecord", theirs, identifier=urn(row), **DC)) == "idDoesNotExist"
    assert error_of(ask("ListRecords", theirs, **DC)) == "noRecordsMatch"
    assert error_of(ask("ListSets", theirs)) == "noSetHierarchy"
    assert urn(row) in client_of(outsider).get(link, {"verb": "ListRecords", **DC}).text
    wrong = ["a" * 43, tokens.create(user, "feed")[1], tokens.create(user, "api")[1]]
    for who in (user, outsider, None):
        assert {client_of(who).get(f"/oai/{secret}?verb=Identify").status_code for secret in wrong} == {404}
    assert client_of(None).get(link.replace("oai", "feeds", 1) + "/folder.atom").status_code == 404
    assert client_of(None).put(link).status_code == 405


def test_settings_make_show_and_revoke_the_link(client, client_of, user, outsider, site):
    row, anybody = listed(user, site, TIDES), client_of(None)
    assert anybody.post("/settings/harvest").url.startswith("/login")
    for _ in range(2):
        pages = [client.post("/settings/harvest", follow=True).text for _ in range(2)]
        [link] = {re.search('id="harvest-link">.*?(/oai/.*?)<', page)[1] for page in pages}
        revoke = f"/settings/tokens/{user.tokens.get().id}/revoke"
        assert link not in client_of(outsider).get("/settings").text
        assert client_of(outsider).post(revoke).status_code == 404
        assert urn(row) in anybody.get(link, {"verb": "ListIdentifiers", **DC}).text
        assert "Your harvest link is revoked." in client.post(revoke, follow=True).text
        assert anybody.get(link, {"verb": "Identify"}).status_code == 404


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_scythe_harvests_and_again_after_a_change(settings, user, link, lab, follow, check, monkeypatch, method):
    monkeypatch.setattr(items, "PAGE_SIZE", 2)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    follow(lab, tags=["Sea ice"])
    check()
    user.entries.update(changed_at=timezone.now() - timedelta(hours=1))
    hidden, corrected, *_ = rows = list(user.entries.all())
    with run_server(settings) as url, Scythe(url + link, http_config=HTTPConfig(http_method=method)) as scythe:
        assert scythe.identify().baseURL == url + link
        assert [each.metadataPrefix for each in scythe.list_metadata_formats()] == ["oai_dc"]
        assert [(each.setSpec, each.setName) for each in scythe.list_sets()] == [("sea_ice", "Sea ice")]
        since = scythe.harvest({"verb": "Identify"}).xml.findtext("responseDate", None, NAMES)
        records = list(scythe.list_records(set_="sea_ice"))
        assert len(records) > items.PAGE_SIZE
        assert sorted(each.header.identifier for each in records) == sorted(map(urn, rows))
        check()
        with pytest.raises(NoRecordsMatch):
            list(scythe.list_identifiers(from_=since))

        corrections.mark(hidden, is_hidden=True)
        corrections.edit(corrected, {"title": "A corrected title"})
        item = f"<li>M. Li and K. Berg. {DUNES.title}. <i>Marine Geology</i>, 14(1):1-9, 2026.</li>"
        lab.pages["/papers.html"] = lab.pages["/papers.html"].replace("<ul>", f"<ul>{item}")
        check()
        deleted, *changed = scythe.list_records(from_=since, set_="sea_ice")
        assert (deleted.header.identifier, deleted.deleted) == (urn(hidden), True)
        assert [each.metadata["title"] for each in changed] == [["A corrected title"], [DUNES.title]]
        assert scythe.get_record(urn(corrected)).metadata == changed[0].metadata
