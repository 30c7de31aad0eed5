from playwright.sync_api import expect

from tests.journeys.test_journeys import add_site
from tests.lab import NEW, TITLES, lab


def test_a_filtered_view_on_a_phone(open_page, pubwatch, serve):
    page, site = open_page(viewport={"width": 360, "height": 700}), serve(lab())
    add_site(page, site)
    page.get_by_role("link", name="5 papers in your folder").click()
    site.pages |= lab(TITLES)
    pubwatch("check", "--all")
    page.goto("/?q=crevasse")
    page.get_by_role("button", name="Mark unread").click()
    expect(page.locator("#unread")).to_have_text("1")  # the new paper is unread too, but not in this view

    page.goto("/?q=calving")
    page.get_by_text("Export").click()
    for width in range(320, 700, 10):
        page.set_viewport_size({"width": width, "height": 700})
        menu = page.locator(".tools .menu[open] > div").bounding_box()
        assert 0 <= menu["x"] <= width - menu["width"], width
    page.get_by_text("Export").click()

    expect(page.get_by_role("button", name="Mark all read")).to_be_visible()
    page.get_by_role("button", name="Mark read").click()
    expect(page.get_by_role("button", name="Mark all read")).to_be_hidden()

    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Volume").fill("77")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("searchbox")).to_have_value("calving")
    expect(page.get_by_role("article", name=NEW)).to_contain_text("Corrected")
