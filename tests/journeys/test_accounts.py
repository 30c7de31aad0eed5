"""What only a browser shows of the account pages: reloads, Back, old tabs and large text."""

from playwright.sync_api import expect

from tests.journeys.conftest import PASSWORD


def test_a_secret_survives_a_reload_and_back(open_page):
    page = open_page()
    for start, field, button, listed in [
        ("/users", "User name", "Invite", "Invitation of cy"),
        ("/settings", "Name of the new token", "Make a token", "Revoke cy"),
    ]:
        page.goto(start)
        page.get_by_label(field).fill("cy")
        page.get_by_role("button", name=button).click()
        secret = page.locator("#secret").inner_text()
        page.reload()
        expect(page.locator("#secret")).to_have_text(secret)
        page.goto(start)
        page.go_back()
        expect(page.locator("#secret")).to_have_text(secret)
        page.goto(start)
        expect(page.get_by_label(listed)).to_have_count(1)


def test_old_tabs_still_log_out_and_lead_back_to_their_page(open_page):
    page = open_page()
    old, lapsed = page.context.new_page(), page.context.new_page()
    old.goto("/")
    page.goto("/settings/password")
    for label, text in [
        ("Current password", PASSWORD),
        ("New password", "firn 1931"),
        ("New password again", "firn 1931"),
    ]:
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name="Change the password").dblclick()
    expect(page.get_by_text("Your password is changed").first).to_be_visible()
    lapsed.goto("/settings")
    old.get_by_role("button", name="Log out").click()
    old.wait_for_url("**/login")
    lapsed.get_by_label("Name of the new token").fill("script")
    lapsed.get_by_role("button", name="Make a token").click()
    lapsed.get_by_label("Name or mail address").fill("me")
    lapsed.get_by_label("Password").fill("firn 1931")
    lapsed.get_by_role("button", name="Log in").click()
    expect(lapsed.get_by_role("heading", name="API tokens")).to_be_visible()


def test_the_pages_fit_a_phone_with_large_text(open_page, pubwatch):
    pubwatch("user", "add", "cy", "--email", "cy@example.org", "--keyword", "fairness, glacier")
    assert b'["fairness", "glacier"]' in pubwatch("user", "list", "--format", "jsonl").stdout
    page = open_page(viewport={"width": 360, "height": 740})
    for path in ("/settings", "/settings/address", "/settings/password", "/users", "/users/2/invite"):
        page.goto(path)
        page.evaluate("document.documentElement.style.fontSize = '200%'")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
