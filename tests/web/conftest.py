"""The web app over a real database, with users who follow real local sites."""

from dataclasses import replace

import pytest

from pubwatch.scan import Site
from pubwatch.service.accounts import users
from pubwatch.service.checks import rounds
from pubwatch.service.db import database
from pubwatch.service.sites import subscriptions
from pubwatch.settings import EVERY_NETWORK, Settings
from pubwatch.web import config


@pytest.fixture
def settings(own_environment):
    return replace(Settings.from_environment(), allow_private=EVERY_NETWORK)


@pytest.fixture
def app(settings, migrated):
    with database.open_database(settings):
        config.configure(settings)
        yield


@pytest.fixture
def user(app):
    return users.add("ada", users.Preferences(email="ada@example.org"))


@pytest.fixture
def outsider(user):
    return users.add("bo", users.Preferences())


@pytest.fixture
def client_of(app):
    """`client_of(user)` is logged in, and `client_of(None)` is not."""
    from django.test import Client

    def make(user, **options):
        client = Client(headers={"host": "localhost"}, **options)
        if user:
            client.force_login(user)
        return client

    return make


@pytest.fixture
def client(client_of, user):
    return client_of(user)


@pytest.fixture
def follow(user):
    """`follow(site)` subscribes the user to a `LocalSite`, and returns the subscription."""

    def subscribe(site, who=user, **options):
        subscriptions.follow(who, site.url(), Site(site.url()), **options)
        return who.subscriptions.get(site__url=site.url())

    return subscribe


@pytest.fixture
def check(app, settings):
    return lambda: list(rounds.check(rounds.due_sites(everything=True), settings))
