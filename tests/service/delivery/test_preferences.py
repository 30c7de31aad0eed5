"""Digests follow what their reader has said in the web app."""

import pytest

from pubwatch.service.accounts import tokens, users
from pubwatch.service.db import database
from pubwatch.service.folder import corrections
from pubwatch.settings import Settings
from tests.lab import NEW, TITLES, lab

BASE = "https://papers.library.university-with-a-long-name.example"


def opened():
    return database.open_database(Settings.from_environment())


def test_a_digest_links_to_the_app_and_unsubscribes_in_one_click(smtp, watch, run, monkeypatch):
    monkeypatch.setenv("PUBWATCH_BASE_URL", BASE)
    watch().pages.update(lab(TITLES))
    run("check", "--all")
    [mail] = smtp.take()
    with opened():
        link = f"{BASE}/unsubscribe/{tokens.unsubscribe_secret(users.get_operator())}"
    assert dict(mail.raw_items())["List-Unsubscribe"] == f"<{link}>"
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    for kind in ("plain", "html"):
        assert all(each in mail.get_body((kind,)).get_content() for each in (link, f"{BASE}/settings"))


@pytest.mark.parametrize(
    ("correct", "subjects"),
    [
        (lambda row, _: corrections.edit(row, {"title": "Calving rates"}), ["New paper: Calving rates"]),
        (lambda row, _: corrections.mark(row, is_hidden=True), []),
        (lambda _, site: corrections.exclude_page(site, f"{site.url}papers.html"), []),
        (lambda _, site: site.user.subscriptions.update(is_paused=True), []),
    ],
)
def test_a_waiting_paper_is_told_as_corrected(smtp, watch, run, days_pass, correct, subjects):
    site = watch()
    run("user", "set", "--digest", "weekly")
    site.pages |= lab(TITLES)
    run("check", "--all")
    with opened():
        user = users.get_operator()
        correct(user.entries.get(words__contains=NEW.lower()[:13]), user.subscriptions.get())
    days_pass(8)
    run("check")
    assert smtp.subjects() == subjects


def test_a_paused_sites_trouble_is_told_only_to_its_other_followers(smtp, watch, run):
    site = watch()
    run("user", "add", "bo", "--email", "bo@example.org")
    run("add", site.url(), "--user", "bo")
    with opened():
        users.get_operator().subscriptions.update(is_paused=True)
    site.pages = {"/": 403, "/papers.html": 403}
    for _ in range(5):
        run("check", "--all")
    assert [mail["To"] for mail in smtp.take()] == ["bo@example.org"]
