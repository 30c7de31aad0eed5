"""Several sites' results in one commit, and comparisons that were made before it."""

import pytest

from pubwatch.service import models
from pubwatch.service.catalogue import update
from pubwatch.service.checks import outcomes, rounds
from tests.lab import NEW, OLD, TITLES, lab, list_page
from tests.stored import list_entries, titles


@pytest.fixture
def commits(monkeypatch):
    """The number of sites in each commit. A round's results all wait for its last."""
    sizes, store = [], outcomes._store_batch
    monkeypatch.setattr(rounds, "COMMIT_SECONDS", 3600)
    monkeypatch.setattr(outcomes, "_store_batch", lambda batch, *rest: sizes.append(len(batch)) or store(batch, *rest))
    return sizes


@pytest.fixture
def compared_in_commit(monkeypatch):
    lists, find = [], update.find_changes
    monkeypatch.setattr(update, "find_changes", lambda *given: lists.append(given[1]) or find(*given))
    return lists


def test_a_paper_that_two_sites_add_in_one_commit_is_one_paper(watch, check, user, commits):
    sites = [watch(lab()), watch(lab()), watch({"/": 404})]
    assert check() == [("failing", None)]
    for site in sites[:2]:
        site.pages |= lab(TITLES)
    assert check() == [("new", NEW)] * 2
    assert (commits, sorted(titles(user))) == ([3, 3], sorted(TITLES))
    assert user.entries.filter(announced_at__isnull=False).count() == 1
    assert models.Publication.objects.count() == len(TITLES)


def test_lists_are_compared_before_the_commit(watch, check, commits, compared_in_commit):
    sites = [watch(lab(OLD[:3])), watch(lab(OLD[3:]))]
    check()
    sites[0].pages |= lab([NEW, *OLD[:3]])
    assert (check(), compared_in_commit) == ([("new", NEW)], [])


def test_a_comparison_is_made_again_if_the_catalogue_has_changed_since(watch, check, commits, compared_in_commit):
    sites = [watch(lab()), watch(lab())]
    check()
    for site in sites:
        site.pages["/papers.html"] = list_page(OLD).replace("41(2)", "41(3)")
    assert check() == []
    assert len(compared_in_commit) == 1  # the first site's citations are part of the second's history


def test_a_site_that_is_removed_meanwhile_does_not_hold_up_the_others(watch, check, user, commits):
    gone, kept = watch(lab(OLD[:3])), watch(lab(OLD[3:]))
    assert check(on_page=lambda *_: user.subscriptions.filter(url=gone.url()).delete()) == []
    assert (commits, sorted(titles(user))) == ([2], sorted(OLD[3:]))
    assert models.Site.objects.get(has_baseline=True).url == kept.url()


def test_the_papers_of_one_commit_are_listed_site_by_site(watch, check, user, commits):
    for some in (TITLES[:3], TITLES[3:]):
        watch({"/": list_page(some[:2], 2024) + list_page(some[2:], 2020)})
    check()
    assert [entry.citation.year for entry in list_entries(user)] == [2024, 2024, 2020] * 2
