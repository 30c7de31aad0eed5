"""Discovering a department in the web app, and settling its members."""

from dataclasses import replace

from pubwatch.cli.demo import example
from pubwatch.discovery.department.findings import Researcher, Survey, Unfollowable, directory_id, page_id
from pubwatch.discovery.homepages.records import Candidate
from pubwatch.scan import Site
from pubwatch.service.sites import departments, user_limits
from pubwatch.web import config
from tests.web.test_sites import texts
from tests.web.waiting import finish_crawls

DIRECTORY = "https://example.org/people/"
SHARED = "https://example.org/papers/"


def recorded(user, unfollowable=(), shared=(), **verdicts):
    found = [Candidate(f"https://example.org/~{name}/", 0.9, verdict, name) for name, verdict in verdicts.items()]
    survey = Survey(
        DIRECTORY,
        tuple(Researcher(each, (each.url,), Site(each.url, external=False), DIRECTORY) for each in found),
        tuple(Unfollowable(name, "There is <no> link.", DIRECTORY) for name in unfollowable),
        "River Lab",
        tuple(map(Site, shared)),
        listed=frozenset(page_id(each.url) for each in found),
        complete_directories=frozenset([directory_id(DIRECTORY)]),
    )
    return f"/discover/{departments.store_survey(user, survey).department.id}"


def test_a_department_is_surveyed_followed_looked_at_again_and_forgotten(client, user, settings, tmp_path):
    with example.served(tmp_path / "department") as url:
        progress = client.post("/discover", {"url": url}).url
        assert texts(client.get(progress), "[data-poll] strong") == ["Waiting to start…"]
        finish_crawls(settings)
        department = client.get(progress).url
        assert texts(client.get(department), ".members .name") == sorted(example.RESEARCHERS)
        assert not user.subscriptions.exists()
        client.post(f"{department}/settle", {"follow": "found"})
        again = client.post(f"{department}/again").url
        finish_crawls(settings)
    assert texts(client.get(again, follow=True), ".tabs a") == ["Followed 3"]
    assert texts(client.get("/discover"), "td.figure") == ["3", "0", "0", "0"]
    client.post(f"{department}/forget")
    assert client.get(department).status_code == 404
    assert sorted(each.researcher for each in user.subscriptions.all()) == sorted(example.RESEARCHERS)


def test_a_survey_that_fails_says_why(client, user, serve, settings):
    progress = client.post("/discover", {"url": serve().url()}).url
    finish_crawls(settings)
    assert "404" in texts(client.get(progress), ".error")[0]
    assert not user.departments.exists()


def test_members_are_settled_singly_or_by_ticks(client, user):
    department = recorded(user, li="homepage", berg="homepage", moss="uncertain", kim="uncertain")
    ids = {member.name: member.id for member in departments.list_members(user)}
    client.post(f"{department}/settle", {"follow": "ticked", "member": [ids["li"], ids["moss"]]})
    page = client.post(f"{department}/settle", {"reject": ids["kim"]}, follow=True)
    assert texts(page, ".tabs a") == ["Found 1", "Followed 2", "Rejected 1"]
    for junk in ({}, {"follow": "x"}, {"follow": "ticked", "member": "9" * 30}):
        assert client.post(f"{department}/settle", junk).status_code == 400


def test_another_users_member_cannot_be_settled(client, user, outsider):
    department, _ = recorded(user, li="homepage"), recorded(outsider, li="homepage")
    theirs = departments.list_members(outsider).get()
    assert client.post(f"{department}/settle", {"reject": theirs.id}).status_code == 404


def test_whoever_left_is_shown_and_not_followed_with_the_rest(client, user):
    recorded(user, li="homepage", berg="homepage")
    department = recorded(user, li="homepage")
    assert texts(client.get(f"{department}?show=left"), ".members .name") == ["berg"]
    client.post(f"{department}/settle", {"follow": "found"})
    assert [each.researcher for each in user.subscriptions.all()] == ["li"]


def test_following_keeps_to_the_limit_and_changes_no_shared_site(client, user, outsider, settings):
    config.configure(replace(settings, max_sites=1))
    user_limits.add_site(outsider, "https://example.org/~berg/", settings)
    page = client.post(f"{recorded(user, li='homepage', berg='homepage')}/settle", {"follow": "found"}, follow=True)
    assert texts(page, ".error")[0].startswith("1 researcher could not be followed. You have reached the limit")
    assert [(each.researcher, each.site.external) for each in user.subscriptions.all()] == [("berg", True)]


def test_a_newcomer_is_marked_until_the_user_decides(client, user):
    department = recorded(user, li="homepage", berg="homepage")
    assert texts(client.get(department), ".new") == []
    for _ in range(2):
        recorded(user, li="homepage", berg="homepage", moss="homepage")
        assert texts(client.get(department), ".members li:has(.new) .name") == ["moss"]
    client.post(f"{department}/settle", {"follow": departments.list_members(user).get(name="moss").id})
    assert texts(client.get(f"{department}?show=followed"), ".new") == []


def test_somebody_unfollowable_is_shown_with_the_reason_and_can_be_rejected(client, user):
    department = recorded(user, ["Ysolde Quarrie"])
    assert texts(client.get(department), ".members .reason") == ["There is <no> link."]
    member = departments.list_members(user).get()
    client.post(f"{department}/settle", {"reject": member.id})
    recorded(user, ["Ysolde Quarrie"])
    assert texts(client.get(department), ".tabs a") == ["Rejected 1"]
    assert texts(client.post(f"{department}/settle", {"follow": member.id}, follow=True), ".tabs a") == [
        "Unfollowable 1"
    ]
    assert not user.subscriptions.exists()


def test_the_shared_list_is_followed_with_members_who_have_none(client, user):
    department = recorded(user, shared=[SHARED], li="homepage")
    assert texts(client.get(department), ".shared-lists strong") == ["Shared list of River Lab"]
    page = client.post(f"{department}/settle", {"follow": "found"}, follow=True)
    assert texts(page, ".members .papers") == ["Papers come from the shared list"]
    assert [each.researcher for each in user.subscriptions.order_by("id")] == ["li", "River Lab"]


def test_only_its_owner_can_follow_a_departments_shared_list(client, user, outsider):
    mine, theirs = recorded(user, shared=[SHARED]), recorded(outsider, shared=[SHARED])
    assert client.post(f"{theirs}/shared").status_code == 404
    client.post(f"{mine}/shared")
    client.logout()
    assert client.post(f"{theirs}/shared").url.startswith("/login")
    assert ([each.url for each in user.subscriptions.all()], outsider.subscriptions.count()) == ([SHARED], 0)
