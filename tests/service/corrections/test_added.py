from dataclasses import replace

import pytest

from pubwatch.errors import FetchError, InputError
from pubwatch.scan import Site
from pubwatch.service import models
from pubwatch.service.accounts import users
from pubwatch.service.corrections import added
from pubwatch.service.corrections.references import read_reference
from pubwatch.service.folder import corrections, entries
from pubwatch.service.folder.lookup import find_entry
from pubwatch.service.sites import subscriptions
from tests.index_servers import IndexServers, Work
from tests.lab import NEW, OLD, TITLES, lab
from tests.stored import titles

WORK = Work("10.5555/ice.7", NEW, ("Nils Berg", "Kim Moss"), 2024, "Journal of Alpine Ice")


def reference(title):
    return f"Berg, N., & Moss, K. (2024). {title}. Journal of Alpine Ice, 41(2)."


@pytest.fixture
def servers():
    with IndexServers() as started:
        yield started


@pytest.fixture
def add(user, servers):
    return lambda text, who=user, indexes="": added.add_paper(who, read_reference(text, servers.settings(indexes)))


def test_a_reference_is_added_once_and_is_sent_nowhere(user, add, servers):
    (entry, is_new), (again, is_new_again) = add(reference(NEW)), add(reference(NEW.upper()))
    assert (entry.citation.title, entry.citation.year, is_new, is_new_again) == (NEW, 2024, True, False)
    assert again.id == entry.id
    assert titles(user) == [NEW]
    assert not servers.requests


@pytest.mark.parametrize("text", [WORK.doi, f"https://doi.org/{WORK.doi}", f"doi: {WORK.doi}."])
def test_a_doi_is_looked_up_though_no_index_is_turned_on(add, servers, text):
    servers.datacite.add(WORK)
    citation = add(text)[0].citation
    assert (citation.title, citation.authors[0], dict(citation.completed_from)["title"]) == (
        NEW,
        "Nils Berg",
        "datacite",
    )
    assert servers.requests == [f"/works/{WORK.doi}", f"/dois/{WORK.doi}"]


def test_a_reference_is_completed_by_the_indexes_that_are_on(add, servers):
    servers.crossref.add(WORK)
    assert add(reference(NEW), indexes="crossref")[0].citation.doi == WORK.doi


def test_an_arxiv_number_is_looked_up(add, servers):
    servers.datacite.add(replace(WORK, doi=None, arxiv="2401.00010"))
    assert add("https://arxiv.org/abs/2401.00010v2")[0].citation.title == NEW


def test_what_cannot_be_added_says_why(user, add, servers):
    for text, sentence in [("", "neither a DOI"), ("x" * 6000, "at most"), (WORK.doi, "not found in Crossref or Data")]:
        with pytest.raises(InputError, match=sentence):
            add(text)
    servers.crossref.fault = 403
    with pytest.raises(FetchError, match="Crossref could not be asked"):
        add(WORK.doi)
    assert not user.entries.exists()


def test_a_listed_paper_is_not_added_again_even_if_it_is_hidden_or_corrected(user, watch, check, add):
    watch(lab())
    check()
    entry, is_new = add(reference(OLD[0]))
    corrections.mark(entry.row, is_hidden=True)
    corrections.edit(entry.row, {"title": "Meltwater channels under thin ice"})
    again, is_new_again = add(reference("Meltwater channels under thin ice"))
    assert (again.id, is_new, is_new_again, len(titles(user))) == (entry.id, False, False, len(OLD))


def test_it_becomes_one_with_the_paper_that_a_site_lists_later(user, watch, check, add, servers):
    servers.crossref.add(WORK)
    site = watch(lab())
    check()
    entry, _ = add(WORK.doi)
    site.pages |= lab(TITLES)
    check()
    assert sorted(titles(user)) == sorted(TITLES)
    [now] = entries.load([find_entry(user, entry.key)])
    assert (now.id, now.listed, now.citation.doi, now.row.announced_at) == (entry.id, True, WORK.doi, None)
    with pytest.raises(InputError, match="Hide it"):
        added.remove_paper(now.row)
    subscriptions.unsubscribe(user.subscriptions.get())
    assert titles(user) == [NEW]
    watch(lab(TITLES))
    check()
    assert sorted(titles(user)) == sorted(TITLES)


def test_it_is_found_by_its_corrected_title(user, watch, check, add):
    entry, _ = add(reference("A working title about icebergs"))
    corrections.edit(entry.row, {"title": NEW})
    watch(lab(TITLES))
    check()
    assert sorted(titles(user)) == sorted(TITLES)


@pytest.mark.parametrize("is_listed_first", [True, False])
def test_it_is_private_and_joins_a_site_that_is_followed_later(user, watch, check, add, is_listed_first):
    other, site = users.add("bo", users.Preferences()), watch(lab(TITLES))
    if is_listed_first:
        check()
    entry, is_new = add(reference(NEW).replace("41(2)", "41(2). doi:10.5555/private"), other)
    check()
    assert is_new
    assert titles(other) == [NEW]
    assert find_entry(user, entry.id) is None
    assert not any(each.citation.doi for each in entries.iter_entries(entries.select(user)))
    subscriptions.follow(other, site.url(), Site(site.url()))
    assert sorted(titles(other)) == sorted(TITLES)
    assert find_entry(other, entry.id).listings.exists()


def test_a_removed_paper_is_gone_and_can_be_added_again(user, add):
    entry, _ = add(reference(NEW))
    corrections.mark(entry.row, is_starred=True)
    added.remove_paper(entry.row)
    assert titles(user) == []
    assert find_entry(user, entry.id) is None
    assert user.entries.get().was_shown
    assert not models.AddedIdentifier.objects.exists()
    assert add(reference(NEW))[1]
    assert titles(user) == [NEW]
