"""Write pubwatch.sqlite3, backup.zip and reported.json in this folder, as release cc9f451 stores and reports them.

It is run with a checkout of cc9f451 and that checkout's environment, never with today's code:

    PYTHONPATH=CHECKOUT CHECKOUT/.venv/bin/python -B tests/upgrade/format1/write.py

Its imports name that release's modules, and must not follow later renames.
Each run makes new ids and secrets. A failing upgrade test calls for a migration, not for another run.
Every person, paper and secret here is invented.
"""

import io
import json
import os
import socket
import sqlite3
from contextlib import closing, redirect_stdout
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from django.utils import timezone
from pubwatch.service.web import config
from tests.delivery.conftest import MailServer

from pubwatch.cli import main
from pubwatch.service import database, models, tokens
from pubwatch.settings import Settings
from tests.conftest import LocalSite, Reply

HERE = Path(__file__).parent
PASSWORDS = {"ada": "seven herons wading", "bo": "a kettle of gravel"}
EARTH, SOUSA, BRANDVOLD = "http://earth.example/", "http://sousa.example/", "http://brandvold.example/"
SOUSA_LIST, HALVORSEN_LIST = f"{SOUSA}publications.html", f"{EARTH}halvorsen/publications.html"
ATOM = "{http://www.w3.org/2005/Atom}"
#: The story begins in the past, so that whatever a test does comes after it.
START = datetime(2025, 3, 3, 9, tzinfo=UTC)


def set_day(day):
    offset = START + timedelta(days=day) - datetime.now(UTC)
    timezone.now = lambda: datetime.now(UTC) + offset


def refuse_lookups():
    """No name resolves, so no DNS server is asked and only the proxy can reach the sites."""
    resolve = socket.getaddrinfo

    def getaddrinfo(host, *args, **options):
        if host != "127.0.0.1":
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return resolve(host, *args, **options)

    socket.getaddrinfo = getaddrinfo


def final_pages():
    pages = {}
    for file in (HERE / "pages").rglob("*.*"):
        if file.is_file():
            url = f"http://{file.relative_to(HERE / 'pages').as_posix()}".removesuffix("index.html")
            text = file.read_text("utf-8")
            pages[url] = Reply(200, text, {"Content-Type": "text/x-bibtex"}) if file.suffix == ".bib" else text
    return pages


def without(page, *titles):
    return "".join(line for line in page.splitlines(keepends=True) if not any(title in line for title in titles))


def run(*words):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as out:
        assert main(words) == 0, words
    out.seek(0)
    return out.read()


def records(*words):
    return [json.loads(line) for line in run(*words, "--format", "jsonl").splitlines()]


class Account:
    """A user who is logged in to the web app, and has an API token and a feed link."""

    def __init__(self, name):
        from django.test import Client

        self.user = models.User.objects.get(username=name)
        self.user.set_password(PASSWORDS[name])
        self.user.save()
        self.client = Client(headers={"host": "localhost"})
        self.post("/login", username=name, password=PASSWORDS[name])
        self.api_token = tokens.create(self.user, "api", "laptop")[1]
        self.feed_secret = tokens.create(self.user, "feed")[1]

    def post(self, path, **fields):
        assert self.client.post(path, fields).status_code == 302, path

    def api(self, path):
        response = self.client.get(f"/api/v1/{path}", headers={"authorization": f"Bearer {self.api_token}"})
        assert response.status_code == 200, response.content
        return response.json()

    def paper(self, start):
        [paper] = [
            each for each in self.api("publications?limit=200")["publications"] if each["title"].startswith(start)
        ]
        return paper

    def mark(self, start, **marks):
        self.post(f"/papers/{self.paper(start)['id']}/mark", **marks)

    def edit(self, start, **fields):
        paper = self.paper(start)
        shown = {name: value for name, value in paper.items() if value is not None}
        self.post(f"/papers/{paper['id']}", **shown | {"authors": "\n".join(paper["authors"])} | fields)

    def site(self, url):
        return self.user.subscriptions.get(site__url=url).id

    def feed(self, query):
        path = f"/feeds/{self.feed_secret}/folder.atom{query}"
        feed = ElementTree.fromstring(self.client.get(path).content)
        entries = [entry.findtext(f"{ATOM}id") for entry in feed.iter(f"{ATOM}entry")]
        return {"path": path, "id": feed.findtext(f"{ATOM}id"), "entries": entries}

    def report(self):
        name = self.user.username
        return {
            "password": PASSWORDS[name],
            "api_token": self.api_token,
            "unsubscribe_secret": self.user.tokens.get(kind="unsubscribe").secret,
            "feeds": [self.feed(query) for query in ("", "?tag=coasts", f"?site={self.site(SOUSA)}")],
            "api_sites": self.api("sites")["sites"],
            "sites": records("sites", "--user", name),
            "papers": self.api("publications?limit=200")["publications"],
            "hidden": self.api("publications?show=hidden")["publications"],
            "exported_keys": {paper["id"]: paper["key"] for paper in records("papers", "--user", name)},
            "events": self.api("events"),
        }


def play(proxy, smtp):
    """Use the service for a few days, and return what it then reports."""
    final = final_pages()
    dropped = "<li>R. Sousa. Tide gauges made from drainpipes. <i>Coastal Survey Methods</i>, 4(1):5-16, 2016.</li>\n"
    proxy.pages = final | {
        SOUSA_LIST: without(final[SOUSA_LIST], "Oyster reefs", "Sand fences")
        .replace("28(2):99-118, 2024", "to appear")
        .replace("</ul>", f"{dropped}</ul>"),
        HALVORSEN_LIST: without(final[HALVORSEN_LIST], "Winter floods"),
    }
    set_day(0)
    run("user", "add", "ada", "--email", "ada@example.org")
    run("user", "add", "bo", "--email", "bo@example.org", "--published")
    run("discover", EARTH, "--watch", "--tag", "earth")
    run("remove", f"{EARTH}adeyemi/")
    run("add", SOUSA, "--name", "Rui Sousa", "--tag", "coasts", "--tag", "Küste")
    run("add", BRANDVOLD, "--name", "Eirik Brandvold")
    run("add", SOUSA, "--user", "bo", "--name", "Sousa lab", "--tag", "coasts")
    run("add", f"{EARTH}marchetti/", "--user", "bo")
    run("check")
    config.configure(Settings.from_environment())
    ada, bo = Account("ada"), Account("bo")
    ada.post(f"/sites/{ada.site(SOUSA)}/mark", url=f"{SOUSA}reports.html", is_list="0")
    ada.post(f"/sites/{ada.site(SOUSA)}/mark", url=f"{SOUSA}cv.html", is_list="1")
    models.Crawl.objects.update(state="done")  # `check` stands in for `serve`, which would run the queued check
    run("check")

    set_day(1)
    proxy.pages |= {SOUSA_LIST: final[SOUSA_LIST], f"{EARTH}marchetti/": 500, f"{EARTH}marchetti/research.html": 500}
    run("check", "--all")
    assert len(smtp.take()) == 2

    set_day(2)
    proxy.pages, smtp.answer = final, "451 Try again later"
    run("check", "--all")
    ada.mark("Late ice", starred="1")
    run("remove", BRANDVOLD)
    ada.mark("Groundwater seepage", starred="1")
    ada.mark("Sand fences", read="1")
    ada.mark("A bucket model", read="0")
    ada.mark("The lifetime of", hidden="1")
    ada.edit("Mapping overwash", title="Mapping overwash from a kite & a <balloon>", year="2021")
    ada.edit("Quota Auctions", authors="Lúcia Marchetti\nHana Veličková\nPiet Oostrum", doi="10.5555/quota22")
    bo.mark("Oyster reefs", starred="1", read="1")
    bo.mark("Do Port Fees", hidden="1")
    bo.edit("Groundwater seepage", venue="J. Shore Hydrol.")
    bo.post(f"/sites/{bo.site(f'{EARTH}marchetti/')}/pause", paused="1")
    run("user", "set", "bo", "--digest", "weekly", "--keyword", "lagoon")

    digest = models.Digest.objects.get(sent_at=None)
    members = models.Member.objects.order_by("id")
    return {
        "users": records("user", "list"),
        "accounts": {"ada": ada.report(), "bo": bo.report()},
        "keys": {str(each.id): each.key for each in models.Publication.objects.order_by("key")},
        "members": list(members.values("department", "name", "url", "status")),
        "digest": {"to": digest.user.email, "token": digest.token.hex, "subject": digest.subject, "text": digest.text},
    }


def write(home):
    proxy, smtp = LocalSite({}), MailServer()
    for name in [name for name in os.environ if name.startswith("PUBWATCH_") or name.lower().endswith("_proxy")]:
        del os.environ[name]
    os.environ.update(
        http_proxy=proxy.url(),
        PUBWATCH_HOME=str(home),
        PUBWATCH_DELAY="0",
        PUBWATCH_WORKERS="1",
        PUBWATCH_ALLOW_PRIVATE="1",
        PUBWATCH_TIME_ZONE="UTC",
        PUBWATCH_BASE_URL="http://papers.example",
        PUBWATCH_SMTP_URL=f"smtp://{smtp.host}",
    )
    refuse_lookups()
    reported = play(proxy, smtp)
    (HERE / "reported.json").write_text(json.dumps(reported, indent=1, ensure_ascii=False) + "\n", "utf-8")
    run("backup", str(HERE / "backup.zip"))
    (HERE / database.FILE_NAME).unlink(missing_ok=True)
    with closing(sqlite3.connect(home / database.FILE_NAME)) as connection:
        connection.execute("VACUUM INTO ?", [str(HERE / database.FILE_NAME)])


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        write(Path(folder))
