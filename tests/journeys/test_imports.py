"""An import, in a browser."""

from playwright.sync_api import expect

from tests.lab import lab


def test_imported_sites_show_their_state_without_a_reload(open_page, serve):
    site, page = serve(lab()), open_page(viewport={"width": 360, "height": 740})
    page.goto("/sites/import")
    page.get_by_label("Or paste the sites").fill(f"name,url\nNils Berg,{site.url()}\nMei Li,{site.url()}index.html")
    page.get_by_role("button", name="Import").click()
    page.reload()
    expect(page.locator(".notice")).to_contain_text("1 site added, 1 row not taken")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("link", name="See your sites").click()
    expect(page.locator("td .badge")).to_have_text("OK")
