"""Every route, with every method, as the owner of what it names, as another user and as nobody."""

import json
import re
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, reverse

from pubwatch.citations import Citation
from pubwatch.codec import to_json
from pubwatch.scan.losses import Loss
from pubwatch.service import models
from pubwatch.service.accounts import tokens, users
from pubwatch.service.corrections import imports
from pubwatch.service.corrections.added import add_paper
from pubwatch.service.corrections.sheets import read_sheet
from pubwatch.service.folder import corrections, entries, regrouping
from pubwatch.service.researchers import people
from pubwatch.web.accounts import links

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
CSRF = "c" * 32
#: It is in everything that only the owner may see.
MARK = "quillwort"
REFERENCE = "K. Moss (2020). Salt in the wells of a drowned coast. Marine Geology, 3(1), 1-9."
NEW_PASSWORD = {"password": "seven green herons", "again": "seven green herons"}


@dataclass
class Route:
    #: Who it is for: "anybody", any "user", the "owner" of what it names, or the "holder" of its secret.
    audience: str
    #: The status of each method that it takes.
    statuses: dict
    #: The attribute of `world` that it names.
    argument: str | None = None
    #: What a write sends. "{lab}" and the like are attributes of `world`.
    data: dict = field(default_factory=dict)


PAGE, ACTION, FORM = {"GET": 200}, {"POST": 302}, {"GET": 200, "POST": 302}
ROUTES = {
    "folder": Route("user", PAGE),
    "read-all": Route("user", ACTION, data={"newest": "999"}),
    "export": Route("user", PAGE),
    "paper": Route("owner", FORM, "paper", {"title": "Another title"}),
    "mark-paper": Route("owner", ACTION, "paper", {"hidden": "1"}),
    "merge-paper": Route("owner", FORM, "paper", {"other": "{other_paper}"}),
    "unmerge-paper": Route("owner", ACTION, "paper", {"entry": "{merged}"}),
    "part-paper": Route("owner", ACTION, "paper", {"version": "{version}"}),
    "rejoin-paper": Route("owner", ACTION, "paper", {"version": "{parted}"}),
    "paper-bibtex": Route("owner", PAGE, "paper"),
    "credit-paper": Route("owner", ACTION, "paper", {"researcher": "#{researcher}", "answer": "reject"}),
    "corrections": Route("user", {"GET": 200, "POST": 200}),
    "correction": Route("owner", PAGE, "preview"),
    "apply-corrections": Route("owner", ACTION, "preview"),
    "undo-corrections": Route("owner", ACTION, "applied"),
    "add-paper": Route("user", FORM, data={"reference": REFERENCE}),
    "remove-paper": Route("owner", ACTION, "added"),
    "researchers": Route("user", PAGE),
    "researcher": Route("owner", PAGE, "researcher"),
    "edit-researcher": Route("owner", FORM, "researcher", {"name": "Kim Moss"}),
    "decide-papers": Route("owner", ACTION, "researcher", {"paper": "{paper}", "answer": "reject"}),
    "merge-researcher": Route("owner", ACTION, "researcher", {"other": "Tove Okoro"}),
    "part-site": Route("owner", ACTION, "site"),
    "report": Route("user", PAGE),
    "sites": Route("user", PAGE),
    "add-site": Route("user", FORM, data={"url": "{lab}", "name": "Another name", "tags": "another"}),
    "import-sites": Route("user", FORM, data={"text": "{lab}", "tags": "another"}),
    "import-report": Route("owner", PAGE, "report"),
    "sites-opml": Route("user", PAGE),
    "sites-csv": Route("user", PAGE),
    "site": Route("owner", PAGE, "site"),
    "edit-site": Route("owner", FORM, "site", {"name": "Another name"}),
    "check-site": Route("owner", ACTION, "site"),
    "pause-site": Route("owner", ACTION, "site", {"paused": "1"}),
    "remove-site": Route("owner", ACTION, "site"),
    "move-site": Route("owner", ACTION, "site", {"url": "{list}"}),
    "accept-loss": Route("owner", ACTION, "site"),
    "mark-page": Route("owner", ACTION, "site", {"url": "{list}", "is_list": "0"}),
    "discover": Route("user", FORM, data={"url": "{lab}"}),
    "discovery": Route("owner", PAGE, "crawl"),
    "department": Route("owner", PAGE, "department"),
    "settle-members": Route("owner", ACTION, "department", {"reject": "{member}"}),
    "follow-shared-lists": Route("owner", ACTION, "department"),
    "survey-again": Route("owner", ACTION, "department"),
    "forget-department": Route("owner", ACTION, "department"),
    "login": Route("anybody", {"GET": (200, 302), "POST": 200}),
    "logout": Route("anybody", ACTION),
    "reset-password": Route("anybody", {"GET": 200, "POST": 200}),
    "set-password": Route("holder", FORM, "password_key", NEW_PASSWORD),
    "settings": Route("user", FORM, data={"frequency": "weekly"}),
    "change-password": Route("user", {"GET": 200, "POST": 200}),
    "make-feed-link": Route("user", ACTION),
    "make-harvest-link": Route("user", ACTION),
    "change-address": Route("user", {"GET": 200, "POST": 200}),
    "cancel-address": Route("user", ACTION),
    "confirm-address": Route("owner", FORM, "address_key"),
    "new-token": Route("owner", PAGE, "token"),
    "make-token": Route("user", ACTION, data={"name": "Another token"}),
    "revoke-token": Route("owner", ACTION, "token"),
    "unsubscribe": Route("holder", {"GET": 200, "POST": 200}, "unsubscribe"),
    "users": Route("owner", FORM, data={"name": "dee"}),
    "invitation": Route("owner", FORM, "invited"),
    "remove-user": Route("owner", ACTION, "invited"),
    "health": Route("anybody", PAGE),
    "feed": Route("holder", PAGE, "feed"),
    "harvest": Route("holder", {"GET": 200, "POST": 200}, "harvest"),
    "api-docs": Route("anybody", PAGE),
    "api-schema": Route("anybody", PAGE),
    "api-nowhere": Route("anybody", dict.fromkeys(METHODS, 404)),
    "api:sites": Route("user", {"GET": 200, "POST": 200}, data={"url": "{lab}", "tags": ["another"]}),
    "api:site": Route("owner", {"GET": 200, "PATCH": 200, "DELETE": 204}, "site", {"paused": True}),
    "api:check": Route("owner", {"POST": 202}, "site"),
    "api:publications": Route("user", PAGE),
    "api:publication": Route("owner", {"GET": 200, "PATCH": 200}, "paper", {"hidden": True}),
    "api:citation": Route("owner", {"PATCH": 200, "DELETE": 200}, "corrected", {"year": 1999}),
    "api:added-publications": Route("user", {"POST": 201}, data={"reference": REFERENCE}),
    "api:added-publication": Route("owner", {"DELETE": 204}, "added"),
    "api:researchers": Route("user", PAGE),
    "api:researcher": Route("owner", {"GET": 200, "PATCH": 200}, "researcher", {"name": "Kim Moss"}),
    "api:events": Route("user", PAGE),
    "api:extract-url": Route("user", {"POST": 200}, data={"url": "{lab}"}),
    "api:extract-html": Route("user", {"POST": 422}),
    "api:parse": Route("user", {"POST": 200}, data={"references": []}),
}
#: Besides those of the API, which ignores cookies. A mail program that unsubscribes has no token.
WITHOUT_CSRF = ("unsubscribe", "harvest", "api-nowhere")
OWNED_THROUGH = {
    models.Subscription: "user",
    models.Site: "subscriptions__user",
    models.Entry: "user",
    models.Parting: "user",
    models.Listing: "entry__user",
    models.Department: "user",
    models.Member: "department__user",
    models.Crawl: "user",
    models.News: "user",
    models.Researcher: "user",
    models.Credit: "researcher__user",
    models.SheetImport: "user",
}


@pytest.fixture
def world(user, outsider, serve, lab, list_page, follow, check):
    """The owner is the operator. They have a site of their own, and have corrected one that the outsider shares."""
    models.User.objects.filter(id=user.id).update(is_staff=True)
    users.change(user, users.Preferences(email=f"{MARK}@example.org", keywords=[MARK]))
    own = serve({"/": "<h1>Welcome</h1><a href=papers.html>Publications</a>"})
    own.pages["/papers.html"] = re.sub(r"\. (\w+) (\w+) (\w+) ", rf". The {MARK} and \3 ", list_page)
    # Other volumes, pages and years make them other papers than those of the shared site.
    own.pages["/papers.html"] = own.pages["/papers.html"].replace("12(3):45-67, 20", "8(1):101-119, 19")
    site = follow(own, researcher=MARK, tags=[MARK])
    shared = follow(lab, researcher=MARK, tags=[MARK])
    follow(lab, outsider)
    check()
    for served, title in ((own, f"Where the {MARK} grows in cold lakes"), (lab, "How dunes recover after storms")):
        item = f"<li>M. Li and K. Berg. {title}. <i>Marine Geology</i>, 14(1):1-9, 2026.</li>"
        served.pages["/papers.html"] = served.pages["/papers.html"].replace("<ul>", f"<ul>{item}")
    check()
    corrections.edit(entries.select(user, "new", subscriptions=[shared.id]).get(), {"venue": MARK})
    corrections.edit(own_new := entries.select(user, "new", subscriptions=[site.id]).get(), {"venue": MARK})
    paper, other, merged, parted, other_hidden = entries.load(list(entries.select(user, subscriptions=[site.id])[:5]))
    regrouping.merge(paper.row, merged.row)
    regrouping.merge(paper.row, parted.row)
    regrouping.part(paper.row, parted.versions[0].row)
    url = own.url(f"/{MARK}/")
    loss = to_json(Loss(url, "The main list is gone.", ()))
    models.Site.objects.filter(id=site.site_id).update(moved_to=own.url("/papers.html"), lost_list=loss)
    department = user.departments.create(url=url, key=url)
    member = department.members.create(status="found", name=MARK, url=url, site_url=url, score=1)
    member.pages.create(key=url)
    department.shared_lists = [{"url": url, "scope": None, "was_followed": False}]
    department.save()
    researcher = user.researchers.create(name=f"Ada {MARK}")
    user.subscriptions.update(person=researcher, person_name=researcher.name)
    department.members.create(status="followed", name=researcher.name, subscription=site, score=1)
    department.members.create(status="unfollowable", name="Tove Okoro", score=0)
    added, _ = add_paper(user, Citation(title=f"A {MARK} that no site lists", authors=("K. Moss",), year=2001))
    imports.apply_sheet(user, read_sheet(f"id,hide\n{other_hidden.id},yes".encode(), MARK), MARK)
    preview = imports.store_preview(user, read_sheet(f"id,hide\n{other.id},yes".encode(), MARK), MARK)
    people.update_people(user)
    token, secret = tokens.create(user, "api", MARK)
    return SimpleNamespace(
        lab=lab.url(),
        list=own.url("/papers.html"),
        site=site.id,
        report=user.imports.create(name=MARK, digest="").id,
        paper=paper.id,
        other_paper=other.id,
        merged=merged.row.id,
        version=merged.versions[0].row.id,
        parted=parted.versions[0].row.id,
        department=department.id,
        member=member.id,
        crawl=user.crawls.create(url=url, state="failed", outcome=MARK).id,
        token=token.id,
        invited=users.add(MARK, users.Preferences()).id,
        researcher=researcher.id,
        corrected=own_new.shown_id,
        added=added.id,
        preview=preview.id,
        applied=imports.find_undoable(user).id,
        harvest=(harvest := tokens.create(user, "harvest")[1]),
        feed=(feed := tokens.create(user, "feed")[1]),
        unsubscribe=(unsubscribe := tokens.unsubscribe_secret(user)),
        api={user: secret, outsider: tokens.create(outsider, "api")[1]},
        private=(MARK, own.host, feed, harvest, unsubscribe, secret),
    )


@pytest.fixture
def ask(world, user, outsider, client_of):
    """`ask(who, name, method)` gives the response, and whether it changed anything of the owner's. That is undone."""
    sessions = {who: client_of(who).cookies["sessionid"].value for who in (user, outsider)}
    user.refresh_from_db()
    users.set_pending_email(user, f"{MARK}@example.net")
    world.address_key = links.ADDRESS.key_for(user)
    world.password_key = links.PASSWORD.key_for(user)
    before, client = rows_of(user), client_of(None, enforce_csrf_checks=True)

    def request(who, name, method, *, url=None, data=None, has_csrf=True):
        route = ROUTES[name]
        client.cookies.clear()
        client.cookies.load({"csrftoken": CSRF} | ({"sessionid": sessions[who]} if who else {}))
        headers = {"x-csrftoken": CSRF} if has_csrf else {}
        if who and name.startswith("api:"):
            headers["authorization"] = f"Bearer {world.api[who]}"
        given = route.data if data is None else data
        data = {key: value.format(**vars(world)) if isinstance(value, str) else value for key, value in given.items()}
        url = url or address(name, world, knows_secret=who == user)
        with undone(), CaptureQueriesContext(connection) as queries:
            if method == "POST" and not name.startswith("api:"):
                response = client.post(url, data, headers=headers)
            else:
                body = "" if method == "GET" else json.dumps(data)
                response = client.generic(method, url, body, "application/json", headers=headers)
            text = f"{response.headers} {response.getvalue().decode()}"
            has_written = any(not query["sql"].startswith("SELECT") for query in queries)
            return SimpleNamespace(
                status=response.status_code,
                location=response.get("Location", ""),
                private=[each for each in world.private if each in text.replace(url, "")],
                has_changed=has_written and rows_of(user) != before,
            )

    return request


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def rows_of(user):
    owned = [
        list(model.objects.filter(**{path: user}).order_by("id").values()) for model, path in OWNED_THROUGH.items()
    ]
    accounts = models.User.objects.exclude(username="bo").order_by("id").values()
    return owned, list(accounts), list(user.tokens.order_by("id").values("name", "secret"))


def address(name, world, *, knows_secret):
    route = ROUTES[name]
    argument = route.argument and getattr(world, route.argument)
    if route.audience == "holder" and not knows_secret:
        argument = argument[:-8] + "0" * 8
    return reverse(name, args=[argument] if argument else [], query={"format": "jsonl"} if name == "export" else None)


def names_in(resolver, prefix=""):
    for each in resolver.url_patterns:
        if isinstance(each, URLResolver):
            yield from names_in(each, f"{each.namespace}:" if each.namespace else prefix)
        else:
            yield f"{prefix}{each.name}"


def every_request():
    return [(name, route, method) for name, route in ROUTES.items() for method in METHODS]


def allowed(route, method):
    status = route.statuses.get(method, 405)
    return status if isinstance(status, tuple) else (status,)


def test_every_route_has_a_case_here(app):
    assert set(names_in(get_resolver())) == set(ROUTES)


def test_the_owner_reaches_everything_and_changes_nothing_by_reading(ask, user):
    for name, route, method in every_request():
        answer = ask(user, name, method)
        assert answer.status in allowed(route, method), (name, method)
        if method == "GET" or method not in route.statuses or name == "harvest":
            assert not answer.has_changed, (name, method)
        elif route.audience in ("owner", "holder"):  # so the outsider's same request would have had an effect
            assert answer.has_changed, (name, method)
        if method == "GET" and answer.status == 200 and route.audience == "owner":
            assert answer.private, name


def test_an_outsider_sees_and_changes_nothing_of_the_owners(ask, outsider):
    for name, route, method in every_request():
        answer = ask(outsider, name, method)
        is_closed = route.audience in ("owner", "holder") and method in route.statuses
        assert answer.status in ((404,) if is_closed else allowed(route, method)), (name, method)
        assert (answer.private, answer.has_changed) == ([], False), (name, method)


def test_nobody_gets_in_without_a_log_in_a_token_or_a_secret(ask):
    for name, route, method in every_request():
        answer = ask(None, name, method)
        if route.audience == "anybody":
            assert answer.status in allowed(route, method), (name, method)
        elif route.audience == "holder" or name.startswith("api:"):
            refusal = 404 if route.audience == "holder" else 401
            assert answer.status == (refusal if method in route.statuses else 405), (name, method)
        else:
            assert (answer.status, answer.location.partition("?")[0]) == (302, "/login"), (name, method)
        assert (answer.private, answer.has_changed) == ([], False), (name, method)


def test_a_write_without_a_csrf_token_is_refused(ask, user):
    for name, _, method in every_request():
        if method != "GET" and not name.startswith("api:") and name not in WITHOUT_CSRF:
            answer = ask(user, name, method, has_csrf=False)
            assert (answer.status, answer.has_changed) == (403, False), (name, method)


def test_the_api_takes_no_cookie_for_a_token(world, client):
    for name, route, method in every_request():
        if name.startswith("api:") and method in route.statuses:
            assert client.generic(method, address(name, world, knows_secret=True)).status_code == 401, (name, method)


def test_the_owners_ids_and_tags_open_nothing_in_a_query_or_a_form(ask, world, outsider):
    feed = reverse("feed", args=[tokens.create(outsider, "feed")[1]])
    department = outsider.departments.create(url=world.lab, key=world.lab).id
    settle = reverse("settle-members", args=[department])
    for name, method, url, data, status in [
        ("folder", "GET", f"/?site={world.site}", {}, 404),
        ("export", "GET", f"/export?format=csv&site={world.site}", {}, 404),
        ("read-all", "POST", f"/read?site={world.site}", None, 404),
        ("feed", "GET", feed, {}, 200),
        ("feed", "GET", f"{feed}?site={world.site}", {}, 404),
        ("api:publications", "GET", f"/api/v1/publications?site={world.site}", {}, 404),
        ("api:publications", "GET", f"/api/v1/publications?tag={MARK}", {}, 200),
        ("api:publications", "GET", f"/api/v1/publications?q={MARK}", {}, 200),
        ("settle-members", "POST", settle, {"reject": "{member}"}, 404),
        ("settle-members", "POST", settle, {"follow": "ticked", "member": "{member}"}, 404),
    ]:
        answer = ask(outsider, name, method, url=url, data=data)
        assert (answer.status, answer.private, answer.has_changed) == (status, [], False), url
