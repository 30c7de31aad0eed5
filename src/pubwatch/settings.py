"""The settings. Each is read from an environment variable: `delay` from `PUBWATCH_DELAY`, and so on."""

import math
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from datetime import time
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Literal, Self
from urllib.parse import parse_qsl, unquote, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pubwatch.errors import InputError

Network = IPv4Network | IPv6Network
EVERY_NETWORK: tuple[Network, ...] = (ip_network("0.0.0.0/0"), ip_network("::/0"))

#: A site's scope and page budget. Each site has its own; these are the choices and the default.
ScopeName = Literal["list", "page", "folder", "host"]
MAX_PAGES = 200

#: Where the web app listens unless it is told otherwise.
DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000

#: The indexes that complete citations, and the public address of each API.
INDEXES = ("crossref", "datacite", "arxiv", "openalex")
INDEX_URLS = {
    "crossref": "https://api.crossref.org",
    "datacite": "https://api.datacite.org",
    "arxiv": "https://export.arxiv.org/api/query",
    "openalex": "https://api.openalex.org",
    "orcid": "https://pub.orcid.org/v3.0",
}
API_URL = "an http or https address with no login or query"

#: The schemes of a mail server's URL, each with its usual port.
SMTP_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
WEB_PORTS = {"http": 80, "https": 443}
#: "papers.example.org", "10.0.0.5" or "fd00::5".
HOST = re.compile(r"[a-z\d-]+(\.[a-z\d-]+)*|[a-f\d]*:[a-f\d:]+")
#: "3", "03:00" or "3:30".
TIME_OF_DAY = re.compile(r"(?P<hour>\d\d?)(:(?P<minute>\d\d))?")
#: "papers@example.org". Only ASCII, which every mail server takes.
MAIL_ADDRESS = re.compile(r"(?=.{,254}$)[\w%'+=#&/-]+(\.[\w%'+=#&/-]+)*@[\w-]+(\.[\w-]+)*", re.ASCII)


@dataclass(frozen=True, slots=True)
class MailServer:
    scheme: str
    host: str
    port: int
    user: str = ""
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True, slots=True)
class DatabaseServer:
    name: str
    #: Empty for the local socket.
    host: str = ""
    port: int | None = None
    user: str = ""
    password: str = field(default="", repr=False)
    #: libpq's parameters, such as ("sslmode", "require").
    options: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        return f"{self.name} on {self.host or 'this machine'}"


def _folder(text: str) -> Path:
    path = Path(text).expanduser().absolute()
    if path.exists() and not path.is_dir():
        raise ValueError(text)
    return path


def _existing_folder(text: str) -> Path:
    if not (path := _folder(text)).exists():
        raise ValueError(text)
    return path


def _existing_file(text: str) -> Path:
    if not (path := Path(text).expanduser().absolute()).is_file():
        raise ValueError(text)
    return path


def _seconds(text: str) -> float:
    if not 0 <= (seconds := float(text)) < math.inf:
        raise ValueError(text)
    return seconds


def _networks(text: str) -> tuple[Network, ...]:
    if text in ("0", "1"):
        return EVERY_NETWORK if text == "1" else ()
    return tuple(ip_network(word, strict=False) for word in text.replace(",", " ").split())


def _time_of_day(text: str) -> time:
    if not (found := TIME_OF_DAY.fullmatch(text)):
        raise ValueError(text)
    return time(int(found["hour"]), int(found["minute"] or 0))


def _mail_server(text: str) -> MailServer:
    url = urlsplit(text)
    # A path, a query or a fragment is most often the rest of a password that was not percent-encoded.
    if url.scheme not in SMTP_PORTS or not url.hostname or url.path.strip("/") or url.query or url.fragment:
        raise ValueError(text)
    user, password = unquote(url.username or "", errors="strict"), unquote(url.password or "", errors="strict")
    if bool(user) != bool(password):
        raise ValueError(text)
    return MailServer(
        url.scheme, url.hostname.encode("idna").decode(), url.port or SMTP_PORTS[url.scheme], user, password
    )


def _database_server(text: str) -> DatabaseServer:
    url = urlsplit(text)
    name = unquote(url.path.removeprefix("/"))
    if url.scheme not in ("postgresql", "postgres") or not name or "/" in name or "@" in url.path + url.query:
        raise ValueError(text)
    host, user, password = (unquote(part or "") for part in (url.hostname, url.username, url.password))
    return DatabaseServer(name, host, url.port, user, password, tuple(parse_qsl(url.query, strict_parsing=True)))


def _mail_address(text: str) -> str:
    if not MAIL_ADDRESS.fullmatch(text):
        raise ValueError(text)
    return text


def _count(text: str) -> int:
    if not 1 <= (count := int(text)) <= 1_000_000_000:
        raise ValueError(text)
    return count


def _origin(text: str) -> str:
    """Return a URL's origin, as a browser writes it in the Origin header."""
    url = urlsplit(text)
    host = (url.hostname or "").encode("idna").decode()
    if url.scheme not in WEB_PORTS or not HOST.fullmatch(host) or "@" in url.netloc:
        raise ValueError(text)
    if url.path.strip("/") or url.query or url.fragment:
        raise ValueError(text)
    port = "" if url.port in (None, WEB_PORTS[url.scheme]) else f":{url.port}"
    return f"{url.scheme}://{f'[{host}]' if ':' in host else host}{port}"


def _api_url(text: str) -> str:
    url = urlsplit(text)
    if url.query or url.fragment or not re.fullmatch(r"[!-~]*", url.path):
        raise ValueError(text)
    return _origin(f"{url.scheme}://{url.netloc}") + url.path.rstrip("/")


def _indexes(text: str) -> tuple[str, ...]:
    names = text.lower().replace(",", " ").split()
    if not set(names) <= set(INDEXES):
        raise ValueError(text)
    return tuple(name for name in INDEXES if name in names)


def _default_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "pubwatch"


def _read_as(read: Callable[[str], object], wanted: str, *, secret: bool = False) -> dict[str, object]:
    return {"read": read, "wanted": wanted, "secret": secret}


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The operator's settings. docs/reference/settings.md describes each field."""

    #: The data folder.
    home: Path = field(default_factory=_default_home, metadata=_read_as(_folder, "a folder"))
    #: Seconds between two requests to one host.
    delay: float = field(default=1.0, metadata=_read_as(_seconds, "a number of seconds, 0 or more"))
    #: The private networks that may be fetched from.
    allow_private: tuple[Network, ...] = field(
        default=(), metadata=_read_as(_networks, "0, 1 or a list of networks such as 10.0.0.0/8,192.168.1.5")
    )
    #: A PostgreSQL database to use in place of SQLite in the data folder.
    database_url: DatabaseServer | None = field(
        default=None,
        metadata=_read_as(
            _database_server, "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, percent-encoded", secret=True
        ),
    )
    #: The number of worker processes on this machine. None means one for each core.
    workers: int | None = field(default=None, metadata=_read_as(_count, "a whole number, 1 or more"))
    #: The address of a Dask scheduler, whose workers replace the local ones.
    cluster: str | None = field(default=None, metadata=_read_as(str, "an address such as tcp://10.0.0.5:8786"))
    #: The browser that renders pages. None means the Chromium on the PATH.
    chromium: Path | None = field(default=None, metadata=_read_as(_existing_file, "the path of Chromium or Chrome"))
    #: A folder of models to use in place of the shipped ones.
    models: Path | None = field(default=None, metadata=_read_as(_existing_folder, "a folder that exists"))
    #: The time of day at which sites become due for a check.
    check_at: time = field(default=time(3), metadata=_read_as(_time_of_day, "a time of day such as 3, 03:00 or 23:30"))
    #: The time zone of `check_at`. None means the machine's.
    time_zone: ZoneInfo | None = field(default=None, metadata=_read_as(ZoneInfo, "a time zone such as Europe/Oslo"))
    #: The SMTP server that sends digests.
    smtp_url: MailServer | None = field(
        default=None,
        metadata=_read_as(
            _mail_server,
            "smtp://HOST:PORT, smtp+starttls://USER:PASSWORD@HOST or smtps://USER:PASSWORD@HOST, "
            "with the user and password percent-encoded",
            secret=True,
        ),
    )
    #: The sender's address.
    mail_from: str | None = field(
        default=None, metadata=_read_as(_mail_address, "an address such as papers@example.org")
    )
    #: An Apprise configuration file, which names the channels other than mail.
    notify_config: Path | None = field(
        default=None, metadata=_read_as(_existing_file, "the path of an Apprise configuration file", secret=True)
    )
    #: Where users reach the web app, with no slash at the end. Links in mail begin with it.
    base_url: str | None = field(
        default=None, metadata=_read_as(_origin, "an address with no path, such as https://papers.example.org")
    )
    #: How many sites each user may follow through the web app and the API.
    max_sites: int = field(default=2000, metadata=_read_as(_count, "a whole number, 1 or more"))
    #: How many of each user's crawls run at once.
    max_crawls: int = field(default=2, metadata=_read_as(_count, "a whole number, 1 or more"))
    #: The indexes that complete the papers of watched sites, and that `--complete` asks.
    indexes: tuple[str, ...] = field(
        default=(), metadata=_read_as(_indexes, "some of crossref, datacite, arxiv and openalex, parted by commas")
    )
    #: The base URL of each API, with no slash at the end.
    crossref_url: str = field(default=INDEX_URLS["crossref"], metadata=_read_as(_api_url, API_URL))
    datacite_url: str = field(default=INDEX_URLS["datacite"], metadata=_read_as(_api_url, API_URL))
    arxiv_url: str = field(default=INDEX_URLS["arxiv"], metadata=_read_as(_api_url, API_URL))
    openalex_url: str = field(default=INDEX_URLS["openalex"], metadata=_read_as(_api_url, API_URL))
    orcid_url: str = field(default=INDEX_URLS["orcid"], metadata=_read_as(_api_url, API_URL))

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        """Read the settings from the environment. An empty variable counts as unset."""
        values = {}
        for setting in fields(cls):
            variable = f"PUBWATCH_{setting.name.upper()}"
            if text := environment.get(variable, "").strip():
                try:
                    values[setting.name] = setting.metadata["read"](text)
                except (ValueError, OSError, ZoneInfoNotFoundError, RuntimeError):  # the last: "~nobody" has no home
                    given = "" if setting.metadata["secret"] else f", not {text!r}"
                    raise InputError(f"{variable} must be {setting.metadata['wanted']}{given}.") from None
        return cls(**values)
