"""Saves the full texts that a folder lacks. It holds the leases that the network thread asks for."""

import hashlib
import os
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from pubwatch.errors import InputError
from pubwatch.fetch.background import stream
from pubwatch.fetch.hosts import Hosts, HostState
from pubwatch.service.checks import retry_after
from pubwatch.service.db.leases import Holder, exchange, leased
from pubwatch.service.downloads.fetching import Downloader, LeaseRequest, Message, Paper, Result
from pubwatch.service.downloads.files import file_name, is_whole_pdf, prepare_folder
from pubwatch.service.downloads.links import find_links
from pubwatch.service.folder.entries import FolderEntry
from pubwatch.service.models import Site
from pubwatch.settings import Settings


def save_full_texts(entries: Iterable[FolderEntry], folder: Path, settings: Settings) -> Generator[Result, None, None]:
    """Yield each paper's result as soon as it is known. The database must be open."""
    folder = Path(os.path.realpath(folder))
    lease = f"download {hashlib.sha256(os.fsencode(folder)).hexdigest()}"
    with leased([lease], settings.home) as holder:
        if not holder.names:
            raise InputError(f"Another pubwatch process is saving full texts in {folder}.")
        prepare_folder(folder)
        missing = []
        for entry in entries:
            path = folder / file_name(entry.key)
            if not os.path.lexists(path):
                missing.append(Paper(entry.key, path, find_links(entry, settings)))
            elif is_whole_pdf(path):
                yield Result(entry.key, "present", path)
            else:
                yield Result(entry.key, "failed", path, f"{path.name} is there, but is not a whole PDF: move it away.")
        yield from _fetch(missing, holder, settings)


def _fetch(papers: Sequence[Paper], holder: Holder, settings: Settings) -> Iterator[Result]:
    hosts = Hosts(settings.delay)
    for host in retry_after.delayed_hosts():
        _load_delay(hosts, host)
    messages: Generator[Message, None, None] = stream(lambda emit: Downloader(hosts, settings, emit).run(papers))
    try:
        with closing(messages):
            for message in messages:
                if isinstance(message, Result):
                    yield message
                elif isinstance(message, HostState):
                    _store_delay(message)
                    exchange(holder, [Site.LEASE_PREFIX + message.name], (), settings.home)
                else:
                    _answer(message, hosts, holder, settings)
    finally:
        for state in hosts.paces():  # with the hosts that only a redirect led to
            _store_delay(state)


def _answer(request: LeaseRequest, hosts: Hosts, holder: Holder, settings: Settings) -> None:
    if request.is_granted.set_running_or_notify_cancel():
        lease = Site.LEASE_PREFIX + request.host
        is_granted = lease in exchange(holder, (), [lease], settings.home).names
        _load_delay(hosts, request.host)
        request.is_granted.set_result(is_granted)


def _load_delay(hosts: Hosts, host: str) -> None:
    if until := retry_after.ends_at(host):
        hosts[host].back_off((until - timezone.now()).total_seconds(), time.monotonic())


def _store_delay(state: HostState) -> None:
    if state.rest > 0:
        retry_after.store(state.name, timezone.now() + timedelta(seconds=state.rest))
