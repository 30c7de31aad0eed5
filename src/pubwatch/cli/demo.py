"""The demo: the real commands, run on an example department."""

from ipaddress import ip_network
from pathlib import Path

from pubwatch.cli import output
from pubwatch.cli.check import run_round
from pubwatch.settings import Settings

LOOPBACK = (ip_network("127.0.0.1"),)


def demo() -> None:
    """Watch an example department, edit it, and find the one new paper. It needs no network and leaves no files."""
    from tempfile import TemporaryDirectory

    from pubwatch import example

    with TemporaryDirectory(prefix="pubwatch-demo-") as scratch, example.served(pages := Path(scratch, "www")) as url:
        models = Settings.from_environment().models  # and no other setting, so that the demo notifies nobody
        settings = Settings(home=Path(scratch, "data"), delay=0, allow_private=LOOPBACK, models=models)
        sites = {name: url + path for name, path in example.RESEARCHERS.items()}

        output.say(f"An invented department is being served at {url}")
        _step("1. Watch its researchers. Each site has its own layout, and pubwatch is told nothing about any of them.")
        _add(sites, settings)

        _step("2. The first check finds the publication lists and notes what is on them.")
        _check(settings)

        _step("3. Time passes, and two pages change.")
        output.say("Lindqvist redesigns his list, reverses its order and mends a typo in a title.")
        output.say("Okonjo adds a talk and a paper.")
        example.edit(pages)

        _step("4. The next check reports the paper, and nothing else.")
        _check(settings)

    _step("Now try a real site: `pubwatch scan URL` lists its papers, and `pubwatch add URL` watches it.")


def _step(sentence: str) -> None:
    output.say()
    output.say(sentence)
    output.say()


def _add(sites: dict[str, str], settings: Settings) -> None:
    from pubwatch.scan import Site
    from pubwatch.service import database, subscriptions, users

    with database.opened(settings.home):
        for name, url in sites.items():
            output.say(f'$ pubwatch add {url} --name "{name}"')
            subscriptions.follow(users.first(), url, Site(url), researcher=name)


def _check(settings: Settings) -> None:
    output.say("$ pubwatch check --all")
    run_round(settings, everything=True)
