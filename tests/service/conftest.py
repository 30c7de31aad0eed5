from dataclasses import replace

import pytest

from pubwatch.scan import Site
from pubwatch.service.accounts import users
from pubwatch.service.checks import rounds
from pubwatch.service.db import database
from pubwatch.service.sites import subscriptions
from pubwatch.settings import EVERY_NETWORK, Settings


@pytest.fixture
def settings(own_environment):
    return replace(Settings.from_environment(), allow_private=EVERY_NETWORK)


@pytest.fixture
def user(settings, migrated):
    with database.open_database(settings):
        yield users.get_operator()


@pytest.fixture
def watch(user, serve):
    """Serve some pages and follow them."""

    def start(pages):
        site = serve(pages)
        subscriptions.follow(user, site.url(), Site(site.url()))
        return site

    return start


@pytest.fixture
def check(user, settings):
    """Check every site, and return each event's kind and title."""

    def run(on_page=None):
        outcomes = list(rounds.check(rounds.due_sites(everything=True), settings, on_page))
        return [(event.kind, event.citation and event.citation.title) for each in outcomes for event in each.events]

    return run
