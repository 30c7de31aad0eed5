"""A department's members, as a web page would show and settle them."""

from pubwatch.discovery.department.findings import Researcher, Survey
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.scan import Site
from pubwatch.service.models import User
from pubwatch.service.sites import departments, subscriptions

LI, BERG = "https://example.org/~li/", "https://example.org/~berg/"


def survey(url="https://example.org/", **verdicts):
    pages = {"li": LI, "berg": BERG}
    found = (Candidate(pages[name], 0.9, verdict, name) for name, verdict in verdicts.items())
    return Survey(url, tuple(Researcher(each, (each.url,), Site(each.url), url) for each in found))


def statuses(user):
    return [member.status for member in departments.list_members(user)]


def test_members_are_shown_before_any_is_followed(user):
    roll = departments.store_survey(user, survey(li="homepage", berg="uncertain"))
    assert (statuses(user), subscriptions.list_all(user)) == (["found", "uncertain"], [])
    assert [member.name for member in departments.follow_found(roll.department)] == ["li"]
    assert statuses(user) == ["followed", "uncertain"]


def test_a_rejection_holds_in_every_department_but_only_for_its_user(user):
    other = User.objects.create(username="other")
    departments.reject(departments.store_survey(user, survey(li="homepage")).members[0])
    departments.store_survey(user, survey("https://example.org/institute/", li="homepage"))
    departments.store_survey(other, survey(li="homepage"))
    assert (statuses(user), statuses(other)) == (["rejected", "rejected"], ["found"])


def test_somebody_who_was_added_before_is_not_added_twice(user):
    subscriptions.follow(user, "example.org/~li", Site("http://example.org/~li"))
    roll = departments.store_survey(user, survey(li="homepage"))
    assert departments.follow_found(roll.department) == []
    assert (statuses(user), len(subscriptions.list_all(user))) == (["followed"], 1)
