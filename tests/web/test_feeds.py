import feedparser
import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from pubwatch.service.accounts import tokens
from pubwatch.service.folder import corrections, entries

DUNES = "How dunes recover after winter storms"
NEW = f'<li>M. Li and K. Berg. {DUNES}. <i>Marine Geology</i>, 14(1):1-9, 2026. <a href="dunes.pdf">PDF</a></li>'


@pytest.fixture
def link(user):
    return f"/feeds/{tokens.create(user, 'feed')[1]}/folder.atom"


@pytest.fixture
def read(client_of, link):
    def parse(**query):
        feed = feedparser.parse(client_of(None).get(link, query).content, sanitize_html=False)
        assert (feed.version, feed.bozo) == ("atom10", False)
        return feed

    return parse


@pytest.fixture
def news(user, lab, follow, check):
    follow(lab, researcher="Mei Li", tags=["sea"])
    check()
    lab.pages["/papers.html"] = lab.pages["/papers.html"].replace("<ul>", f"<ul>{NEW}")
    check()
    return entries.select(user, "new").get()


def titles(feed):
    return [entry.title for entry in feed.entries]


def test_an_entry_is_a_new_paper_with_its_authors_venue_and_pdf(read, news, lab):
    [entry] = read().entries
    assert (entry.title, entry.id) == (DUNES, f"urn:uuid:{news.publication_id}")
    assert [author.name for author in entry.authors] == ["M. Li", "K. Berg"]
    assert "Marine Geology, 2026" in entry.summary
    assert [link.href for link in entry.links if link.type == "application/pdf"] == [lab.url("/dunes.pdf")]


def test_a_feed_without_news_says_so_and_announces_no_old_paper(read, lab, follow, check):
    follow(lab)
    check()
    assert titles(read()) == ["No new papers yet"]


def test_a_tag_and_a_site_have_feeds_of_their_own(read, news, serve, follow):
    listing, other = news.subscriptions.get(), follow(serve(), tags=["land"])
    feeds = [read(), read(tag="Sea"), read(site=listing.id), read(tag="land"), read(site=other.id)]
    assert [DUNES in titles(feed) for feed in feeds] == [True, True, True, False, False]
    assert len({feed.feed.id for feed in feeds}) == 5
    assert feeds[2].feed.title == "pubwatch: Mei Li"


def test_a_new_link_revokes_the_old_one_and_changes_nothing_in_the_feed(client_of, user, link, news):
    client = client_of(None)
    before = client.get(link).content
    assert client.get(f"/feeds/{tokens.create(user, 'feed')[1]}/folder.atom").content == before
    assert client.get(link).status_code == 404


def test_an_unchanged_feed_is_not_sent_again(client_of, link, news):
    client = client_of(None)
    headers = {"if-none-match": client.get(link)["ETag"]}
    assert client.get(link, headers=headers).status_code == 304
    corrections.edit(news, {"title": "Dunes"})
    assert client.get(link, headers=headers).status_code == 200


def test_junk_and_other_secrets_find_no_feed(client_of, user, link):
    urls = [f"{link}?{query}" for query in ("site=x", f"site={10**30}", "site=7", "tag=%00")]
    for url in [*urls, f"/feeds/{tokens.create(user, 'api')[1]}/folder.atom"]:
        assert client_of(None).get(url).status_code == 404


@hypothesis_settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(st.lists(st.sampled_from([*"\x00\x08\x1b\x85\ufffe\uffff&\"'海 ", "]]>", "<b>"]), min_size=1).map("".join))
def test_whatever_a_page_held_the_feed_is_xml_and_its_text_stays_text(read, news, text):
    news.edits = {"title": text, "venue": text, "authors": [text], "pdf_url": f"https://li.example/{text}"}
    news.save()
    [entry] = read().entries
    assert {node.tag for node in LexborHTMLParser(entry.summary).css("body *")} == {"p", "a"}
