"""`pubwatch demo --serve`: the web app, filled by real checks of the example department."""

import sys
import webbrowser
from dataclasses import replace
from pathlib import Path
from secrets import token_urlsafe
from threading import Thread

from pubwatch.cli.commands.serve import run_service
from pubwatch.cli.demo import example
from pubwatch.cli.demo.example import crossref
from pubwatch.cli.display import output
from pubwatch.discovery.department.surveying import survey_departments
from pubwatch.discovery.homepages.method import Method
from pubwatch.scan import Site
from pubwatch.service.accounts import users
from pubwatch.service.checks import rounds
from pubwatch.service.completion.batches import complete_batch
from pubwatch.service.folder import corrections, entries
from pubwatch.service.models import User
from pubwatch.service.sites import departments, subscriptions
from pubwatch.settings import DEFAULT_HOST, MAX_PAGES, Settings
from pubwatch.web.accounts import links

TAGS = {"Amara Okonjo": ["water", "machine learning"], "Nils Lindqvist": ["ice"], "Inês Ferreira": ["water"]}


def show(department: str, pages: Path, settings: Settings, port: int) -> None:
    def greet(*_: object) -> None:
        user = users.add("demo", users.Preferences())
        user.set_password(password := token_urlsafe(9))
        user.save()
        _fill(user, department, pages, settings)
        output.say(f"Open this one-time link: {(link := links.login_url(user))}")
        output.say(f"To log in again, the name is {user.username} and the password is {password}")
        output.say(f"The invented department is at {department}")
        output.say("Ctrl-C stops the demo and deletes its data.")
        sys.stdout.flush()
        if sys.stdout.isatty():  # in a thread, since opening some browsers blocks
            Thread(target=webbrowser.open, args=(link,), daemon=True).start()

    output.note("Checking the example department…")
    # A visitor may add real sites, and those get the usual pause between requests.
    run_service(replace(settings, delay=Settings().delay), DEFAULT_HOST, port, greet)


def _fill(user: User, department: str, pages: Path, settings: Settings) -> None:
    for name, path in example.RESEARCHERS.items():
        subscriptions.follow(user, department + path, Site(department + path), researcher=name, tags=TAGS[name])
    for survey in survey_departments([department], Method(), settings, one_off=False, max_pages=MAX_PAGES):
        departments.store_survey(user, survey, ["example university"])
    _check(settings)
    corrections.mark(entries.select(user)[0], is_starred=True)
    for change in (example.edit, example.edit_again):
        change(pages)
        _check(settings)
    # The service runs without it, since the stand-in would call every paper of a visitor's real site missing.
    with crossref.served() as url:
        complete_batch(replace(settings, indexes=("crossref",), crossref_url=url))


def _check(settings: Settings) -> None:
    list(rounds.check(rounds.due_sites(everything=True), settings))
