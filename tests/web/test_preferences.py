import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from pubwatch.service.accounts import tokens, users
from pubwatch.service.models import Token

WISHES = {
    "frequency": "weekly",
    "keywords": " sea  ice\r\n\r\n氷河",
    "wants_published": "on",
}


def test_digest_settings_are_saved_and_shown(client, user):
    page = client.post("/settings", WISHES | {"email": "ada@example.net"}, follow=True).text
    user.refresh_from_db()
    assert (user.email, user.frequency, user.wants_published) == ("ada@example.org", "weekly", True)
    assert user.keywords == ["sea ice", "氷河"]
    assert "sea ice\n氷河</textarea>" in page
    assert "may follow 2,000" in page


@pytest.mark.parametrize(
    "bad",
    [{"keywords": ";".join(map(str, range(201)))}, {"keywords": "x" * 10_001}, {"frequency": "x"}, {"keywords": "\0"}],
)
def test_a_bad_setting_is_a_form_error(client, user, bad):
    assert 'class="problem"' in client.post("/settings", WISHES | bad).text
    user.refresh_from_db()
    assert user.frequency == "each-check"


def test_a_token_is_shown_once_kept_as_a_digest_and_revoked_by_its_owner(client, user, client_of, outsider):
    secret = re.search('id="secret">(.*?)<', client.post("/settings/tokens", {"name": "script"}, follow=True).text)[1]
    token = user.tokens.get()
    assert secret not in client.get("/settings").text + token.secret
    assert [tokens.authenticate(kind, secret) for kind in ("api", "feed")] == [user, None]
    assert client_of(outsider).post(f"/settings/tokens/{token.id}/revoke").status_code == 404
    client.post(f"/settings/tokens/{token.id}/revoke")
    assert tokens.authenticate("api", secret) is None


def test_tokens_are_limited(client, user):
    pages = [client.post("/settings/tokens", {"name": "n"}, follow=True).text for _ in range(21)]
    assert "revoke one first" in pages[-1]
    assert user.tokens.count() == 20


def test_use_is_noted_once_a_minute_and_an_inactive_user_is_nobody(user):
    _, secret = tokens.create(user, Token.Kind.API, "script")
    moments = [tokens.authenticate("api", secret).tokens.get().used_at for _ in range(2)]
    assert moments[0] == moments[1] is not None
    user.is_active = False
    user.save()
    assert tokens.authenticate("api", secret) is None


def test_a_feed_link_works_until_it_is_revoked(client, client_of, user):
    path = re.search("/feeds/.*?/folder.atom", client.post("/settings/feed", follow=True).text)[0]
    client.post("/settings/feed")
    assert client_of(None).get(path).status_code == 200
    client.post(f"/settings/tokens/{user.tokens.get().id}/revoke")
    assert client_of(None).get(path).status_code == 404


def test_unsubscribing_takes_one_post_and_no_log_in(client_of, user):
    path, stranger = f"/unsubscribe/{tokens.unsubscribe_secret(user)}", client_of(None, enforce_csrf_checks=True)
    assert "Stop your digests?" in stranger.get(path).text
    user.refresh_from_db()
    assert user.frequency == "each-check"
    assert "You are unsubscribed" in stranger.post(path, {"List-Unsubscribe": "One-Click"}).text
    user.refresh_from_db()
    assert user.frequency == "never"
    assert stranger.post(f"/unsubscribe/{tokens.create(user, 'feed')[1]}").status_code == 404


def value_of(name, page):
    return html.unescape(re.search(f'name="{name}" value="(.*?)"', page)[1])


def test_keywords_on_one_line_are_split_and_read_back(client, user):
    page = client.post("/settings", WISHES | {"keywords": 'fairness, glacier; "Berg, K."'}, follow=True).text
    user.refresh_from_db()
    assert user.keywords == ["fairness", "glacier", "Berg, K."]
    assert 'fairness\nglacier\n"Berg, K."</textarea>' in html.unescape(page)


def test_an_old_tab_saves_only_what_was_changed_in_it(client, user):
    users.change(user, users.Preferences(keywords=["ice"], wants_published=True))
    shown = value_of("shown", client.get("/settings").text)
    response = client.post(f"/unsubscribe/{tokens.unsubscribe_secret(user)}", {"from_page": "1"}, follow=True)
    assert response.redirect_chain
    client.post("/settings", {"shown": shown, "frequency": "each-check", "keywords": ""})
    user.refresh_from_db()
    assert (user.frequency, user.keywords, user.wants_published) == ("never", [], False)


def test_a_repeated_request_makes_one_token_which_only_that_browser_sees_for_a_while(client, client_of, user):
    form = {"name": "script", "nonce": value_of("nonce", client.get("/settings").text)}
    [url] = {client.post("/settings/tokens", form).url for _ in range(2)}
    [secret] = {re.search('id="secret">(.*?)<', client.get(url).text)[1] for _ in range(2)}
    assert tokens.authenticate("api", secret) == user
    assert secret not in client_of(user).get(url).text + str(dict(client.session))
    user.tokens.update(created_at=timezone.now() - timedelta(minutes=11))
    assert "no longer shown" in client.get(url).text
    revoke = f"/settings/tokens/{user.tokens.get().id}/revoke"
    assert [client.post(revoke).url for _ in range(2)] == ["/settings"] * 2
    client.post("/settings/tokens", form)
    assert tokens.authenticate("api", secret) is None
