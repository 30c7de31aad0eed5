"""Real web sites on loopback, and an environment of its own for each test."""

import gzip
import hashlib
import os
import shutil
import signal
import threading
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings

from tests.warc_records import record

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# As in the command line: the matrices are small, and idle BLAS threads burn CPU. Set before numpy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

ROBOT_PATHS = ("/robots.txt", "/sitemap.xml")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped for a missing program")
    parser.addoption("--postgres", action="store_true", help="use the server that PGHOST and the like name, not SQLite")
    parser.addoption("--kills", type=int, default=10, help="how many checks the crash test kills")


def pytest_collection_modifyitems(config, items):
    other = "sqlite_only" if config.getoption("--postgres") else "postgres_only"
    items[:] = [item for item in items if not item.get_closest_marker(other)]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped here. {report.longrepr[2]}"
    return report


@dataclass
class Reply:
    status: int = 200
    body: str | bytes = b""
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    headers: dict
    status: int | None = None


class LocalSite:
    """A site that a test can edit while it is served.

    `pages` maps a path, with its query, to HTML (served with an ETag), to a status, to `site.reply(...)`,
    to `site.redirect(...)`, or to a function that answers through the request handler. Any other path is a 404.
    """

    reply = Reply

    def __init__(self, pages):
        self.pages = dict(pages)
        self.requests = []
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.site = self
        self.host = f"127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.005,), daemon=True).start()

    def url(self, path="/"):
        return f"http://{self.host}{path}"

    @staticmethod
    def redirect(location, status=301):
        return Reply(status, headers={"Location": location})

    @property
    def paths(self):
        """The paths asked for so far, in order, without those that are meant for robots."""
        return [request.path for request in self.requests if not request.path.endswith(ROBOT_PATHS)]

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # the client hangs up on what it does not want
            self.close_connection = True

    def do_GET(self):
        request = Request(self.path, dict(self.headers))
        self.server.site.requests.append(request)
        page = self.server.site.pages.get(self.path, 404)
        if callable(page):
            self.close_connection = True
            page(self)
            return
        reply = self.reply_for(page)
        request.status = reply.status
        body = as_bytes(reply.body)
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "text/html; charset=utf-8"} | reply.headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def reply_for(self, page):
        if isinstance(page, Reply):
            return page
        if isinstance(page, int):
            return Reply(page)
        etag = f'"{hashlib.sha256(as_bytes(page)).hexdigest()[:16]}"'
        return Reply(304) if self.headers["If-None-Match"] == etag else Reply(200, page, {"ETag": etag})

    def log_message(self, *args):
        pass


def as_bytes(body):
    return body.encode() if isinstance(body, str) else body


@pytest.fixture
def serve():
    """`serve({"/": "<html>..."})` starts a `LocalSite` on a port of its own."""
    sites = []

    def start(pages=()):
        sites.append(LocalSite(pages))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


@pytest.fixture
def dead_url(serve):
    """The URL of a site that has stopped."""
    site = serve()
    site.stop()
    return site.url()


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path, request):
    """Each test has its own data folder and no delay. Private addresses are refused unless it allows them."""
    for variable in [name for name in os.environ if name.startswith("PUBWATCH_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("PUBWATCH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PUBWATCH_DELAY", "0")
    if request.config.getoption("--postgres"):
        monkeypatch.setenv("PUBWATCH_DATABASE_URL", f"postgresql:///{request.getfixturevalue('postgres_database')}")


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    """A migrated database file, since copying one is much quicker than migrating."""
    from pubwatch.service.db import database
    from pubwatch.settings import Settings

    with database.open_database(Settings(home=(home := tmp_path_factory.mktemp("template")))):
        pass
    return home / database.FILE_NAME


@pytest.fixture
def migrated(own_environment, sqlite_template, tmp_path, monkeypatch, request):
    """Start with a migrated, empty database and cheap password hashes. Tests of a first run do without this."""
    monkeypatch.setattr("django.contrib.auth.hashers.PBKDF2PasswordHasher.iterations", 1)
    file = tmp_path / "home" / sqlite_template.name
    if not request.config.getoption("--postgres") and not file.exists():
        file.parent.mkdir(mode=0o700, exist_ok=True)
        shutil.copy(sqlite_template, file)


@pytest.fixture(scope="session")
def postgres_template(tmp_path_factory):
    """A migrated database, since copying one is much quicker than migrating."""
    from pubwatch.service.db import database
    from pubwatch.settings import DatabaseServer, Settings

    with new_database("template0") as name:
        with database.open_database(Settings(home=tmp_path_factory.mktemp("home"), database_url=DatabaseServer(name))):
            pass
        yield name


@pytest.fixture
def postgres_database(postgres_template):
    with new_database(postgres_template) as name:
        yield name


@contextmanager
def new_database(template):
    import psycopg

    name = f"pubwatch_test_{uuid.uuid4().hex}"
    with psycopg.connect(dbname="postgres", autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template} ENCODING 'UTF8'")
        yield name
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


PAPERS = [
    ("M. Li and A. Sousa", "Tidal mixing in narrow estuaries after dredging", "Journal of Coastal Research", 2023),
    ("A. Sousa, K. Berg and M. Li", "A simple model of salt marsh retreat", "Marine Geology", 2022),
    ("M. Li and T. Okafor", "Measuring sediment flux with cheap acoustic sensors", "Ocean Engineering", 2021),
    ("K. Berg and M. Li", "Storm surges and the shape of tidal inlets", "Journal of Physical Oceanography", 2020),
    ("M. Li, R. Haddad and K. Berg", "Why sandbars migrate against the current", "Coastal Engineering", 2019),
]


@pytest.fixture
def titles():
    """The titles in `list_page`."""
    return [title for _, title, _, _ in PAPERS]


@pytest.fixture
def list_page():
    """A plain, dedicated publication list."""
    items = "".join(
        f'<li>{authors}. {title}. <i>{venue}</i>, 12(3):45-67, {year}. <a href="files/{year}.pdf">PDF</a></li>'
        for authors, title, venue, year in PAPERS
    )
    return f"<title>Mei Li: Publications</title><h1>Publications</h1><h2>Journal articles</h2><ul>{items}</ul>"


@pytest.fixture
def lab(serve, list_page):
    """A researcher's site: a home page, a page on teaching, and `list_page`."""
    menu = '<a href="teaching.html">Teaching</a> <a href="papers.html">Publications</a>'
    home = f"<h1>Mei Li</h1><p>I study tides.</p>{menu}"
    return serve({"/": home, "/teaching.html": "<h1>Teaching</h1><p>I teach on Mondays.", "/papers.html": list_page})


@pytest.fixture
def warc_record():
    return record


@pytest.fixture
def write_warc(tmp_path):
    """Writes {url: html}, or a list of records, and gives the path. `packing` is "records", "whole" or "plain"."""

    def write(pages, name="crawl.warc.gz", packing="records"):
        records = [record(*page) for page in pages.items()] if isinstance(pages, dict) else pages
        parts = [b"".join(records)] if packing == "whole" else records
        packed = parts if packing == "plain" else [gzip.compress(part, mtime=0) for part in parts]
        (tmp_path / name).write_bytes(b"".join(packed))
        return str(tmp_path / name)

    return write
