"""A site whose every word and link is an attack stays inert on every page, in the feeds and in the exports."""

import csv
import io
import json
from html import escape
from urllib.parse import urlencode
from xml.etree import ElementTree

import bibtexparser
import pytest
import rispy
from selectolax.lexbor import LexborHTMLParser

from pubwatch.service.accounts import tokens, users
from pubwatch.service.folder import corrections, entries
from pubwatch.web.middleware import POLICY

#: Each ends a context that text may stand in, and then adds an element or an attribute named "evil".
ATTACKS = (
    "<evil>x</evil>",
    '" evil="1',
    "' evil='1",
    "</title></textarea></select><script evil>x()</script>",
    "]]>--><img src=x onerror=x() evil>",
)
TEXT = " ".join(ATTACKS)
LINKS = (
    "javascript:x('a.pdf')",
    " JaVa\tScript:x()//.pdf",
    "data:text/html,<evil>.pdf",
    "vbscript:x",
    "/\"'><evil>.pdf",
)
ADDRESSES = ("href", "src", "action", "formaction", "data-poll")
SUBJECTS = ("Tidal mixing", "Salt marsh retreat", "Sediment flux", "Storm surges", "Migrating sandbars", "Dune growth")


def item(subject, attack, link):
    title = f'<a href="{escape(link)}">{subject} near {escape(attack)} narrow estuaries</a>'
    where = f"<i>Journal of {escape(attack)} Research</i>, 12(3):45-67, 2026"
    more = f'<a href="{escape(link)}">PDF</a> <a href="{escape(link)}">slides</a>'
    return f"<li>M. Li, K. O'Berg and A. {escape(attack)} Sousa. {title}. {where}. {more}</li>"


@pytest.fixture
def hostile(user, serve, follow, check):
    """One paper is news, and one has the attack in every field, as a better or a worse reading could put it."""
    items = "".join(map(item, SUBJECTS, ATTACKS, LINKS))
    head = f"<title>{escape(TEXT)}</title><h1>Publications</h1><h2>Articles {escape(TEXT)}</h2>"
    home = f'<h1>{escape(TEXT)}</h1><a href="papers.html?\'%22%3E%3Cevil%3E">Publications {escape(TEXT)}</a>'
    path = "/papers.html?%27%22%3E%3Cevil%3E"
    served = serve({"/": home, path: f"{head}<ul>{items}</ul>"})
    site = follow(served, researcher=TEXT, tags=[*ATTACKS, "=x()"])
    check()
    served.pages[path] = f"{head}<ul>{item(SUBJECTS[-1], ATTACKS[0], LINKS[0])}{items}</ul>"
    check()
    assert (entries.select(user).count(), entries.select(user, "new").count()) == (6, 1)
    fields = dict.fromkeys(("venue", "volume", "issue", "pages", "doi", "arxiv", "publisher", "section"), TEXT)
    fields |= {"title": f"=x() }}}},\n@misc{{evil,\nER  - \n{TEXT}", "pdf_url": LINKS[0], "url": LINKS[2]}
    corrections.edit(row := entries.select(user, "new").get(), fields | {"authors": ATTACKS})
    corrections.mark(row, is_starred=True)

    failing = follow(serve(), researcher=TEXT)
    failing.site.trouble = failing.site.notice = failing.url = TEXT
    failing.site.events.create(kind="failing", at=failing.added_at, detail=TEXT)
    failing.not_lists = list(LINKS)
    failing.site.save()
    failing.save()
    department = user.departments.create(url=f"javascript:{TEXT}", key="x", tags=[TEXT])
    for status, link in zip(("found", "uncertain", "followed", "rejected"), LINKS, strict=False):
        texts = dict.fromkeys(("name", "affiliation", "orcid"), TEXT)
        department.members.create(status=status, score=1, url=link, site_url=link, listed_on=link, lists=LINKS, **texts)
    for state in ("running", "failed"):
        user.crawls.create(url=LINKS[0], state=state, department=department, last_page=LINKS[2], outcome=TEXT)
    user.crawls.create(url=site.url, state="running", subscription=site, last_page=TEXT, pages=1)
    users.change(user, users.Preferences(keywords=list(ATTACKS)))
    tokens.create(user, "api", ATTACKS[3])
    return site


def assert_inert(html, where):
    for node in LexborHTMLParser(html).css("*"):
        assert node.tag not in ("evil", "iframe", "object", "embed", "base", "style"), where
        assert node.tag != "script" or (node.attrs["src"].startswith("/static/") and not node.text()), where
        for name, value in node.attributes.items():
            assert not name.startswith(("evil", "on", "style")), (where, node.html)
            if name in ADDRESSES and value:
                is_local = value.startswith(("/", "?", "#")) and not value.startswith(("//", "/\\"))
                assert is_local or (name == "href" and value.startswith(("http://", "https://"))), (where, node.html)


def test_every_page_keeps_a_hostile_site_inert(client, user, hostile):
    """It follows every local link, so a page that is added later is tested too."""
    tokens.create(user, "feed")
    queries = [f"{path}?{urlencode({name: TEXT})}" for path in ("/", "/sites") for name in ("q", "tag")]
    waiting = ["/", *queries, f"/{ATTACKS[0]}", *(f"/discover/crawls/{crawl.id}" for crawl in user.crawls.all())]
    quoting = set()
    for url in waiting:
        response = client.get(url, follow=True)
        assert response["Content-Security-Policy"] == POLICY, url
        assert response["X-Content-Type-Options"] == "nosniff", url
        if not response["Content-Type"].startswith("text/html"):
            continue
        assert response.status_code == (404 if ATTACKS[0] in url else 200), url
        assert_inert(response.text, url)
        page = LexborHTMLParser(response.text)
        if "evil" in page.css_first("main").html and response.status_code == 200:
            quoting.add(response.resolver_match.url_name)
        hrefs = (link.attrs["href"].partition("#")[0] for link in page.css("a[href^='/'], a[href^='?']"))
        found = (url.partition("?")[0] + href if href[0] == "?" else href for href in hrefs)
        waiting += [href for href in dict.fromkeys(found) if href not in waiting and href.count("&") < 2]
    assert quoting >= {
        "folder",
        "paper",
        "sites",
        "site",
        "edit-site",
        "discover",
        "discovery",
        "department",
        "settings",
    }


def test_a_message_or_a_form_that_quotes_an_attack_is_inert(client, user, hostile):
    for url, data in [
        ("/sites/add", {"url": f"javascript:{TEXT}", "name": TEXT, "tags": TEXT}),
        ("/sites/import", {"text": f"javascript:{TEXT}\n{hostile.url} {TEXT}"}),
        ("/discover", {"url": f"javascript:{TEXT}"}),
        ("/settings/tokens", {"name": ATTACKS[3]}),
        (f"/discover/{user.departments.get().id}/settle", {"reject": "found"}),
        (f"/sites/{hostile.id}/mark", {"url": f"javascript:{TEXT}", "is_list": "1"}),
        (f"/sites/{hostile.id}/remove", {}),
    ]:
        response = client.post(url, data, follow=True)
        assert "evil" in response.text, url
        assert_inert(response.text, url)


def test_every_feed_keeps_it_inert(client, user, hostile):
    link = f"/feeds/{tokens.create(user, 'feed')[1]}/folder.atom"
    for query in ({}, {"site": hostile.id}, {"tag": ATTACKS[3]}):
        response = client.get(link, query)
        feed = ElementTree.fromstring(response.content)
        assert response["Content-Security-Policy"] == POLICY
        assert all("evil" not in node.tag and "evil" not in node.attrib for node in feed.iter())
        assert all(node.get("href").startswith(("http://", "https://")) for node in feed.findall(".//{*}link"))
        [entry] = feed.findall("{*}entry")
        assert (entry.find("{*}title").get("type", "text"), TEXT in entry.findtext("{*}title")) == ("text", True)
        assert_inert(entry.findtext("{*}summary"), query)


def test_every_export_is_a_download_with_one_record_for_each_paper(client, hostile):
    def download(url):
        response = client.get(url)
        assert response["Content-Disposition"].startswith("attachment"), url
        assert "html" not in response["Content-Type"], url
        return response.getvalue().decode("utf-8-sig")

    library = bibtexparser.parse_string(download("/export?format=bibtex"))
    assert (len(library.entries), library.failed_blocks) == (6, [])
    assert len(rispy.loads(download("/export?format=ris"))) == 6
    assert len(json.loads(download("/export?format=csl-json"))) == 6
    assert len([json.loads(line) for line in download("/export?format=jsonl").splitlines()]) == 6
    for url, count in (("/export?format=csv", 6), ("/sites/export.csv", 2)):
        _, *rows = csv.reader(io.StringIO(download(url), newline=""))
        assert len(rows) == count
        assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]
    outline = ElementTree.fromstring(download("/sites/export.opml"))
    assert all("evil" not in node.tag and "evil" not in node.attrib for node in outline.iter())
