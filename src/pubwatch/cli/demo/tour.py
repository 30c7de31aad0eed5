"""The demo: the real commands, run on an example department."""

from dataclasses import replace
from ipaddress import ip_network
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from cyclopts import Parameter

from pubwatch.cli.commands.check import run_round
from pubwatch.cli.demo import example
from pubwatch.cli.demo.example import crossref
from pubwatch.cli.display import output
from pubwatch.cli.display.cells import Column
from pubwatch.errors import InputError
from pubwatch.scan import Site
from pubwatch.service.accounts import users
from pubwatch.service.db import database
from pubwatch.service.folder import entries, provenance
from pubwatch.service.sites import subscriptions
from pubwatch.settings import Settings

LOOPBACK = (ip_network("127.0.0.1"),)
RECORD_COLUMNS = (Column("Field"), Column("Value", 1), Column("From"))


def demo(
    *,
    serve: Annotated[bool, Parameter(help="Open the web app, filled from the example department.")] = False,
    port: Annotated[int | None, Parameter(help="With --serve, the port. By default any that is free.")] = None,
) -> None:
    """Watch an example department, edit it, and find the one new paper. It needs no network and leaves no files."""
    if port is not None and not serve:
        raise InputError("--port is the port of the web app: add --serve.")
    with TemporaryDirectory(prefix="pubwatch-demo-") as scratch, example.served(pages := Path(scratch, "www")) as url:
        models = Settings.from_environment().models  # and no other setting, so that the demo notifies nobody
        settings = Settings(home=Path(scratch, "data"), delay=0, allow_private=LOOPBACK, models=models)
        if serve:
            from pubwatch.cli.demo.showcase import show

            show(url, pages, settings, port or 0)
        else:
            _narrate(url, pages, settings)


def _narrate(url: str, pages: Path, settings: Settings) -> None:
    output.say(f"An invented department is being served at {url}")
    _step("1. Watch its researchers. Each site has its own layout, and pubwatch is told nothing about any of them.")
    _add({name: url + path for name, path in example.RESEARCHERS.items()}, settings)

    _step("2. The first check finds the publication lists and notes what is on them.")
    _check(settings)

    _step("3. Time passes, and two pages change.")
    output.say("Lindqvist redesigns his list, reverses its order and mends a typo in a title.")
    output.say("Okonjo adds a talk and a paper.")
    example.edit(pages)

    _step("4. The next check reports the paper, and nothing else.")
    _check(settings)

    _step("5. An open index can complete the record. Here a stand-in on this machine plays Crossref.")
    _complete(settings)

    _step("Now try a real site: `pubwatch scan URL` lists its papers, and `pubwatch add URL` watches it.")
    output.say("`pubwatch demo --serve` opens this department in the web app.")


def _step(sentence: str) -> None:
    output.say()
    output.say(sentence)
    output.say()


def _add(sites: dict[str, str], settings: Settings) -> None:
    with database.open_database(settings):
        for name, url in sites.items():
            output.say(f'$ pubwatch add {url} --name "{name}"')
            subscriptions.follow(users.get_operator(), url, Site(url), researcher=name)


def _complete(settings: Settings) -> None:
    output.say("$ PUBWATCH_INDEXES=crossref pubwatch check --all")
    with crossref.served() as url:
        run_round(replace(settings, indexes=("crossref",), crossref_url=url), everything=True)
    with database.open_database(settings):
        for entry in entries.iter_entries(entries.select(users.get_operator(), "new")):
            output.say()
            output.print_table(RECORD_COLUMNS, map(list, provenance.list_fields(entry)))


def _check(settings: Settings) -> None:
    output.say("$ pubwatch check --all")
    run_round(settings, everything=True)
