"""Who is credited with what, on real local sites."""

from datetime import timedelta

import pytest
from django.utils import timezone

from pubwatch.citations import Citation
from pubwatch.errors import InputError
from pubwatch.scan import Site
from pubwatch.service import models
from pubwatch.service.accounts import users
from pubwatch.service.corrections.added import add_paper
from pubwatch.service.folder import corrections, entries, regrouping
from pubwatch.service.researchers import credits, editing, overview, people, queries
from pubwatch.service.sites import health, subscriptions
from tests.lab import TITLES
from tests.researchers import site_of

DRAINAGE, SLIDING, DEBRIS, STORAGE, FIRN, CALVING = TITLES
ANA = {DRAINAGE: "Ana Lima and Nils Berg", SLIDING: "A. Lima and N. Berg", DEBRIS: "A. Lima and K. Moss"}
NILS = {DEBRIS.replace("Debris", "Snow"): "N. Berg and T. Okoro", FIRN: "N. Berg and T. Okoro", STORAGE: "N. Berg"}


@pytest.fixture
def add(user, serve):
    def follow(heading, papers, *, name="", who=user, tags=()):
        site = serve(site_of(heading, papers))
        subscriptions.follow(who, site.url(), Site(site.url()), researcher=name, tags=tags)
        people.update_stale()
        return site

    return follow


def paper(user, title):
    return next(
        each for each in entries.iter_entries(user.entries.filter(is_present=True)) if each.citation.title == title
    )


def waiting(user, name):
    claims = overview.list_claims(queries.find_researcher(user, name), models.Credit.State.WAITING)
    return {claim.entry.citation.title for claim in claims}


def names(user):
    return [each.name for each in queries.list_researchers(user)]


def test_a_paper_is_credited_to_all_who_list_it_or_are_plainly_its_authors(user, add, check):
    add("Ana Lima", ANA)
    add("Nils Berg", NILS | {SLIDING: ANA[SLIDING]})
    check()
    assert paper(user, DRAINAGE).researchers == paper(user, SLIDING).researchers == ("Ana Lima", "Nils Berg")
    assert paper(user, DEBRIS).researchers == ("Ana Lima",)
    assert [(each.name, count) for each, count in overview.list_coauthors(user.researchers.first())] in (
        [("Nils Berg", 2)],
        [("Ana Lima", 2)],
    )


def test_somebody_followed_later_gains_earlier_papers_and_loses_them_when_removed(user, add, check):
    add("Ana Lima", ANA)
    check()
    nils = add("Nils Berg", NILS, name="Prof. Nils Berg")
    assert paper(user, DRAINAGE).researchers == ("Ana Lima", "Nils Berg")
    subscriptions.unfollow(user, nils.url())
    people.update_stale()
    assert (names(user), paper(user, DRAINAGE).researchers) == (["Ana Lima"], ("Ana Lima",))


def test_initials_wait_and_the_answer_outlasts_edits_and_removal(user, add, check):
    ana, nils = add("Ana Lima", ANA), add("Nils Berg", NILS, name="Nils Berg")
    check()
    assert (waiting(user, "Nils Berg"), paper(user, SLIDING).researchers) == ({SLIDING}, ("Ana Lima",))
    berg = queries.find_researcher(user, "Nils Berg")
    credits.decide(paper(user, SLIDING).row, berg, True)
    credits.decide(paper(user, DRAINAGE).row, berg, False)
    ana.pages.update(site_of("Ana Lima", ANA | {SLIDING: "A. Lima, N. Berg and K. Moss"}))
    check()
    subscriptions.unfollow(user, nils.url())
    people.update_stale()
    assert paper(user, SLIDING).researchers == ("Ana Lima",)
    subscriptions.follow(user, nils.url(), Site(nils.url()), researcher="Nils Berg")
    check()
    assert paper(user, SLIDING).researchers == ("Ana Lima", "Nils Berg")
    assert (waiting(user, "Nils Berg"), paper(user, DRAINAGE).researchers) == (set(), ("Ana Lima",))
    credits.decide(paper(user, DRAINAGE).row, berg, None)
    assert paper(user, DRAINAGE).researchers == ("Ana Lima", "Nils Berg")


def test_a_labs_list_serves_its_members(user, add, check):
    add("Glacier Lab", {DRAINAGE: "Ana Lima and Kim Moss", SLIDING: "Nils Berg and Kim Moss", FIRN: "N. Berg, K. Moss"})
    add("Ana Lima", {})
    add("Nils Berg", {})
    check()
    assert names(user) == ["Ana Lima", "Nils Berg"]
    assert [paper(user, each).researchers for each in (DRAINAGE, SLIDING, FIRN)] == [("Ana Lima",), ("Nils Berg",), ()]
    assert health.why_no_papers(user.subscriptions.last(), 0).endswith("Other lists give its researcher 1 paper.")
    editing.edit(queries.find_researcher(user, "Nils Berg"), variants=["Berg N"])
    assert paper(user, FIRN).researchers == ("Nils Berg",)


def test_two_sites_of_one_name_are_one_person_only_if_their_papers_say_so(user, add, check):
    add("Ana Lima", ANA)
    add("Nils Berg", NILS)
    add("Nils Berg", {CALVING: "N. Berg and J. Roy", "Tides of the lower Nile": "N. Berg", "Salt in wells": "N. Berg"})
    check()
    assert names(user) == ["Ana Lima", "Nils Berg", "Nils Berg"]
    assert paper(user, DRAINAGE).researchers == ("Ana Lima",)
    first, second = queries.find_researchers(user, "Nils Berg")
    credits.decide(paper(user, DRAINAGE).row, first, True)
    assert waiting(user, f"#{second.id}") == {SLIDING}
    third = add("Nils Berg", NILS)
    check()
    assert sorted(len(each.sites) for each in overview.summarize(queries.find_researchers(user, "Nils Berg"))) == [1, 2]
    editing.part(subscriptions.find_by_url(user, third.url())[0])
    people.update_people(user)
    assert names(user).count("Nils Berg") == 3
    editing.merge(second, queries.find_by_id(user, first.id))
    assert queries.find_by_id(user, first.id) == second
    assert second.credits.get(is_claimed=True).entry == paper(user, DRAINAGE).row


def test_mending_a_sites_name_keeps_its_researcher(user, add, check):
    add("Ana Lima", ANA)
    site = add("Home", NILS, name="Nils Breg")
    check()
    before = queries.find_researcher(user, "Nils Breg").id
    subscriptions.set_name_and_tags(subscriptions.find_by_url(user, site.url())[0], researcher="Nils Berg")
    people.update_stale()
    assert queries.find_researcher(user, "berg, nils").id == before
    assert paper(user, DRAINAGE).researchers == ("Ana Lima", "Nils Berg")
    with pytest.raises(InputError, match="Did you mean Nils Berg"):
        queries.find_researchers(user, "Berg")


def test_an_unnamed_site_belongs_to_the_one_author_of_all_its_papers(user, add, check):
    add("Home", {DRAINAGE: "Kim Moss and J. Roy", SLIDING: "K. Moss", DEBRIS: "T. Okoro and K. Moss"})
    add("Home", dict.fromkeys((STORAGE, FIRN, CALVING), "Ana Lima and Nils Berg"))
    check()
    assert names(user) == ["Kim Moss"]


def test_an_answer_follows_a_merge_and_is_private(user, add, check):
    other = users.add("bo", users.Preferences())
    for site in add("Ana Lima", ANA), add("Nils Berg", NILS):
        subscriptions.follow(other, site.url(), Site(site.url()))
    check()
    credits.decide(paper(user, SLIDING).row, queries.find_researcher(user, "Nils Berg"), True)
    assert paper(other, SLIDING).researchers == ("Ana Lima",)
    merged = paper(user, SLIDING).row
    regrouping.merge(paper(user, DEBRIS).row, merged)
    assert entries.load([merged.merged_into])[0].researchers == ("Ana Lima", "Nils Berg")
    regrouping.unmerge(models.Entry.objects.get(id=merged.id))
    assert [paper(user, each).researchers for each in (DEBRIS, SLIDING)] == [("Ana Lima",), ("Ana Lima", "Nils Berg")]


def test_the_time_of_change_moves_only_with_the_record(user, add, check):
    site = add("Ana Lima", ANA)
    check()

    def changed(action):
        user.entries.update(changed_at=(old := timezone.now() - timedelta(days=9)))
        action()
        people.update_stale()
        return {each.citation.title for each in entries.iter_entries(user.entries.filter(changed_at__gt=old))}

    def republish(papers):
        site.pages.update(site_of("Ana Lima", papers))
        check()

    assert changed(lambda: republish(dict(reversed(ANA.items())))) == set()
    assert changed(lambda: corrections.mark(paper(user, DEBRIS).row, is_starred=True)) == set()
    assert changed(lambda: republish(ANA | {DEBRIS: "A. Lima, K. Moss and J. Roy"})) == {DEBRIS}
    assert changed(lambda: corrections.edit(paper(user, SLIDING).row, {"year": 2020})) == {SLIDING}
    assert changed(lambda: add("Nils Berg", {}, name="Nils Berg")) == {DRAINAGE}
    assert changed(lambda: corrections.mark(paper(user, DEBRIS).row, is_hidden=True)) == {DEBRIS}
    assert changed(lambda: subscriptions.set_name_and_tags(user.subscriptions.first(), tags=["ice"])) == set(ANA)


def test_a_member_without_a_site_is_served_by_the_shared_list(user, add, check):
    lab = add("Glacier Lab", dict.fromkeys((DRAINAGE, SLIDING, FIRN), "Ana Lima and Kim Moss"))
    department = user.departments.create(url=lab.url(), key=lab.url())
    department.members.create(status="unfollowable", name="Kim Moss", score=0)
    check()
    assert names(user) == []
    department.shared_lists = [{"url": lab.url(), "scope": None, "was_followed": True}]
    department.save()
    people.update_people(user)
    assert paper(user, FIRN).researchers == ("Kim Moss",)


def test_an_added_paper_has_its_researchers_tags_and_outlasts_a_merge(user, add, check):
    site = add("Ana Lima", ANA, tags=["ice"])
    check()
    added, _ = add_paper(user, Citation(title=CALVING, authors=("Ana Lima",), year=2020))
    tagged = entries.select(user, subscriptions=entries.subscription_ids(user, tag="ice"), tags=["ice"])
    assert added.row in tagged
    subscriptions.set_name_and_tags(user.subscriptions.get(), tags=["snow"])
    people.update_stale()
    assert paper(user, CALVING).row.changed_at > added.row.changed_at
    regrouping.merge(paper(user, DEBRIS).row, added.row)
    subscriptions.unfollow(user, site.url())
    assert [each.citation.title for each in entries.iter_entries(entries.select(user))] == [CALVING]
