"""Completion of watched sites, against stand-in indexes on loopback."""

from dataclasses import replace
from datetime import date, timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from pubwatch.citations import Citation
from pubwatch.codec import to_json
from pubwatch.indexes import Indexes
from pubwatch.lists import Block, Verdict
from pubwatch.scan import PageState, Site
from pubwatch.service import models
from pubwatch.service.catalogue.publications import create_publications
from pubwatch.service.catalogue.regrouping import split_publication
from pubwatch.service.completion import batches
from pubwatch.service.db.leases import leased
from pubwatch.service.folder import corrections, entries, sync
from pubwatch.service.sites import subscriptions
from tests.conftest import Reply
from tests.index_servers import IndexServers, Work
from tests.lab import OLD, list_page
from tests.stored import list_entries, store_pages

YEAR = date.today().year
TITLE, RETITLED = "Counting crevasses with a phone camera", "CrackNet: neural maps of glacier damage"
NAMES = ("Nils Berg", "Karin Moss")
ARTICLE = Work("10.5555/im.7", TITLE, NAMES, YEAR, "Ice Methods", "12", "1", "40-59", abstract="We count them.")
PREPRINT = Work(None, TITLE, NAMES, YEAR, arxiv="2603.01234")


def cite(title=TITLE, **fields):
    fields = {"authors": ("N. Berg", "K. Moss"), "venue": "Ice Methods", "year": YEAR, "confidence": 0.95} | fields
    text = f"{' and '.join(fields['authors'])}. {title}. {fields['venue']}, {fields['year']}. {fields.get('doi', '')}"
    return Citation(title=title, text=text, **fields)


def page(*items):
    return list_page(OLD).replace("<ol>", "<ol>" + "".join(f"<li>{item}</li>" for item in items))


@pytest.fixture
def servers():
    with IndexServers() as started:
        yield started


@pytest.fixture
def complete(user, settings, servers):
    return lambda names="crossref,arxiv": batches.complete_batch(
        replace(servers.settings(names), home=settings.home, database_url=settings.database_url)
    )


@pytest.fixture
def lists(user):
    """`lists("berg", citation)` stores a check of a followed site, which is never fetched, and returns its events."""

    @transaction.atomic
    def store(name, *citations, is_news=False):
        url = f"https://{name}.example/"
        if not models.Site.objects.filter(url=url).exists():
            subscriptions.follow(user, url, Site(url))
        block = Block(None, tuple(replace(each, source=url) for each in citations))
        pages = (PageState(url, Verdict("dedicated", (), (block,))),)
        return store_pages(models.Site.objects.get(url=url), pages, {} if is_news else None)

    return store


@pytest.fixture
def days_pass(monkeypatch):
    def move_clock(days):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(days=days))

    return move_clock


def only(user):
    [entry] = list_entries(user)
    return entry


def updates():
    return [(event.detail, event.citation.doi) for event in models.Event.objects.filter(kind="updated")]


def test_nothing_is_sent_while_it_is_off(lists, complete, servers):
    lists("berg", cite())
    assert (complete("").asked, servers.requests) == (0, [])


def test_a_first_match_completes_the_paper_and_is_no_news(lists, complete, servers, user):
    servers.crossref.add(ARTICLE)
    lists("berg", cite())
    assert complete().found == 1
    paper = only(user).citation
    assert (paper.doi, paper.authors, paper.pages, paper.text) == (ARTICLE.doi, NAMES, "40-59", cite().text)
    assert entries.select(user, query=ARTICLE.doi).count() == entries.select(user, query="author:Karin").count() == 1
    assert not models.Event.objects.exists()


def test_a_second_round_over_a_thousand_completed_papers_sends_no_request(lists, complete, servers, user):
    lists("berg")
    site, now = models.Site.objects.get(), timezone.now()
    papers = [cite(f"Ice core {n}", authors=(f"A. Berg{n}",), doi=f"10.5555/core.{n}") for n in range(1000)]
    servers.crossref.add(*(Work(each.doi, each.title, each.authors, YEAR, each.venue) for each in papers))
    models.Citation.objects.bulk_create(
        models.Citation(site=site, publication=publication, data=to_json(paper), first_seen=now)
        for publication, paper in zip(create_publications(papers), papers, strict=True)
    )
    sync.update_site(user.subscriptions.get())
    assert complete().found == len(servers.requests) == 1000
    assert (complete().asked, len(servers.requests)) == (0, 1000)


def test_batches_resume_with_new_papers_first_and_outside_transactions(lists, complete, servers, monkeypatch):
    asked, look_up = [], Indexes.look_up
    monkeypatch.setattr(batches, "MAX_PAPERS", 1)
    monkeypatch.setattr(
        Indexes, "look_up", lambda *given: asked.append((given[1].title, connection.in_atomic_block)) or look_up(*given)
    )
    lists("berg", cite())
    lists("berg", cite(), cite(OLD[0], year=YEAR - 1), is_news=True)
    assert [complete().has_more for _ in range(3)] == [True, False, False]
    assert asked == [(OLD[0], False), (TITLE, False)]


def test_only_the_process_with_the_lease_asks(lists, complete, servers, settings):
    lists("berg", cite())
    with leased([batches.LEASE], settings.home):
        assert (complete().asked, servers.requests) == (0, [])
    assert complete().asked == 1


def test_an_unmatched_recent_paper_is_asked_about_at_growing_intervals(lists, complete, days_pass, user):
    lists("berg", cite(), cite(OLD[0], year=YEAR - 5))
    asked = []
    for _ in range(16):
        asked.append(complete().asked)
        days_pass(1)
    assert {day: count for day, count in enumerate(asked) if count} == {0: 2, 2: 1, 6: 1, 14: 1}
    assert [each.citation.title for each in entries.load(entries.select(user, "not-in-crossref"))] == [TITLE]


def test_a_paper_that_reaches_the_index_is_published_once(lists, complete, servers, days_pass, user):
    lists("berg", cite(status="to_appear"))
    complete()
    servers.crossref.add(ARTICLE)
    days_pass(3)
    assert complete().published == 1
    assert not only(user).row.is_not_in_crossref
    assert lists("berg", replace(cite(volume="12"), text=f"{cite().text} 12"), is_news=True) == []
    servers.crossref.add(replace(ARTICLE, is_retracted=True))
    days_pass(250)
    assert (complete().published, only(user).citation.is_retracted) == (0, True)
    assert updates() == [("published", ARTICLE.doi)]


def test_a_mended_title_is_asked_about_again_and_is_no_news(lists, complete, servers, user):
    servers.crossref.add(ARTICLE)
    lists("berg", cite("Counting crevasses with a phone"))
    complete()
    lists("berg", cite())
    complete()
    assert (only(user).citation.doi, updates()) == (ARTICLE.doi, [])


def test_an_edit_that_the_answer_still_fits_sends_no_request(lists, complete, servers, user):
    servers.crossref.add(ARTICLE)
    lists("berg", cite())
    complete()
    lists("berg", cite(doi=ARTICLE.doi))
    assert (complete().asked, only(user).citation.pages) == (0, "40-59")


@pytest.mark.parametrize("place", [f"Ice Methods, 12(1):40-59, {YEAR}", f"Glaciological Techniques, {YEAR + 1}"])
@pytest.mark.parametrize("stays", [True, False])
def test_a_linked_preprint_is_not_new_under_the_articles_title(
    watch, check, complete, servers, days_pass, user, stays, place
):
    preprint = f"N. Berg and K. Moss. {TITLE}. arXiv:2603.01234, {YEAR}."
    site = watch({"/": page(preprint)})
    servers.arxiv.add(PREPRINT)
    check()
    complete()
    servers.arxiv.add(replace(PREPRINT, published_doi=ARTICLE.doi))
    servers.crossref.add(replace(ARTICLE, title=RETITLED))
    days_pass(3)
    assert complete().published == 1
    site.pages["/"] = page(f"N. Berg and K. Moss. {RETITLED}. {place}.", *[preprint] * stays)
    assert check() == []
    complete()
    [paper] = [each.citation for each in list_entries(user) if each.citation.title not in OLD]
    assert (paper.title, updates()) == (RETITLED, [("published", ARTICLE.doi)])


def test_a_link_merges_a_preprint_with_its_listed_article_and_a_split_undoes_that(lists, complete, servers, user):
    servers.arxiv.add(replace(PREPRINT, published_doi=ARTICLE.doi))
    servers.crossref.add(replace(ARTICLE, title=RETITLED))
    lists("berg", cite(venue="arXiv", arxiv=PREPRINT.arxiv))
    lists("moss", cite(RETITLED))
    assert entries.select(user).count() == 2
    complete()
    complete()
    assert (only(user).citation.doi, updates()) == (ARTICLE.doi, [])
    publication = models.Completion.objects.get().publication
    split_publication(publication, [[row] for row in publication.citations.all()])
    assert {each.citation.title for each in list_entries(user)} == {TITLE, RETITLED}
    assert models.Completion.objects.get().is_stale


def test_a_coauthors_citation_with_the_completed_doi_joins_the_paper(lists, complete, servers, user):
    servers.crossref.add(ARTICLE)
    lists("berg", cite())
    complete()
    lists("moss", cite(RETITLED, doi=ARTICLE.doi), is_news=True)
    assert (len(only(user).versions), only(user).row.announced_at) == (2, None)


def test_a_doubtful_item_that_an_index_has_is_announced_as_a_paper(lists, complete, servers, user):
    servers.crossref.add(ARTICLE)
    lists("berg", cite(confidence=0.1), is_news=True)
    assert entries.select(user, "doubtful").count() == 1
    complete()
    assert only(user).row.announced_at
    assert user.news.get().event.citation.doi == ARTICLE.doi


def test_an_edit_wins_and_a_corrected_doi_rejects_the_record(lists, complete, servers, user):
    servers.crossref.add(ARTICLE)
    lists("berg", cite())
    complete()
    corrections.edit(only(user).row, {"pages": "1-2", "volume": "12"})
    entry = only(user)
    assert (entry.row.edits, entry.citation.pages, entry.citation.volume) == ({"pages": "1-2"}, "1-2", "12")
    assert "pages" not in dict(entry.citation.completed_from)
    corrections.edit(entry.row, {"doi": None})
    paper = only(user).citation
    assert (paper.doi, paper.abstract, paper.pages, paper.completed_from) == (None, None, "1-2", ())


@pytest.mark.parametrize("fault", [503, 429, Reply(200, "<html>Maintenance")])
def test_an_outage_changes_no_record_and_is_reported_once(lists, complete, servers, days_pass, user, fault):
    servers.crossref.add(ARTICLE)
    lists("berg", cite())
    complete()
    before = only(user).citation
    lists("moss", cite(OLD[0]))
    servers.crossref.fault = fault
    days_pass(250)
    assert [len(complete().errors) for _ in range(3)] == [1, 0, 0]
    assert before in [each.citation for each in list_entries(user)]
    assert not entries.select(user, "not-in-crossref").exists()
    servers.crossref.fault = None
    servers.crossref.add(replace(ARTICLE, doi="10.5555/im.8", title=OLD[0]))
    assert (complete().found, updates()) == (2, [])
    servers.crossref.fault = fault
    days_pass(250)
    assert len(complete().errors) == 1


def test_retry_after_outlasts_the_batch(lists, complete, servers):
    lists("berg", cite())
    servers.crossref.fault = Reply(429, headers={"Retry-After": "3600"})
    assert len(complete().errors) == 1
    sent = len(servers.requests)
    assert (complete().errors, len(servers.requests)) == ([], sent)
