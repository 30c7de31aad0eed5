import time
from pathlib import Path

from playwright.sync_api import expect

from pubwatch.cli.demo import example
from tests.journeys.conftest import PASSWORD
from tests.lab import NEW, OLD, TITLES, lab, list_page

#: Controls that a screen reader could not name.
NAMELESS = """[...document.querySelectorAll("input:not([type=hidden]), select, textarea, button, a")]
    .filter((control) => !(control.labels?.length || control.ariaLabel || control.textContent.trim()))
    .map((control) => control.outerHTML)"""


def add_site(page, site):
    page.goto("/")
    page.get_by_role("link", name="Add a site").click()
    page.locator("[name=url]").fill(site.url())
    page.keyboard.press("Enter")


def await_papers(page):
    """Until the service's own round has checked the site."""
    for _ in range(200):
        if page.locator(".paper").count():
            return
        time.sleep(0.3)
        page.reload()
    raise AssertionError("No paper came.")


def test_from_the_first_start_to_reading_a_new_paper(open_page, pubwatch, serve):
    page, site = open_page(), serve(lab())
    add_site(page, site)
    page.get_by_role("link", name="5 papers in your folder").click()
    expect(page.locator(".paper")).to_have_count(5)

    site.pages |= lab(TITLES)
    pubwatch("check", "--all")
    page.goto("/")
    new = page.get_by_role("article").first
    expect(new).to_contain_text(NEW)
    expect(page).to_have_title("(1) Folder · pubwatch")

    page.keyboard.press("j")
    page.keyboard.press("s")
    expect(new.get_by_role("button", name="Star")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("m")
    expect(page).to_have_title("Folder · pubwatch")
    page.keyboard.press("b")
    expect(page.locator("#announcer")).to_have_text("Copied to the clipboard.")
    assert page.evaluate("navigator.clipboard.readText()").startswith("@article{berg2024calving")

    page.get_by_role("button", name="Log out").click()
    page.locator("[name=username]").fill("me")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Starred").click()
    expect(page.locator(".paper:not(.unread) .title a")).to_have_text([NEW])

    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type("crevasse\n")
    expect(page.locator(".title a")).to_have_text([OLD[3]])
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="RIS").click()
    assert Path(download.value.path()).read_text().count("TY  - ") == 1


def test_correcting_and_hiding_work_without_scripts(open_page, pubwatch, serve):
    pubwatch("add", serve(lab()).url())
    page = open_page(java_script_enabled=False)
    await_papers(page)
    page.get_by_role("article", name=OLD[0]).get_by_role("link", name="Edit").click()
    page.get_by_label("Venue").fill("Annals of Ice")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("article").filter(has_text="Annals of Ice").get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Hide this item").click()
    expect(page.locator(".title a")).to_have_text(OLD[1:])
    page.get_by_role("article", name=OLD[1]).get_by_role("button", name="Star").click()
    page.get_by_role("link", name="Starred").click()
    expect(page.locator(".title a")).to_have_text([OLD[1]])


def test_discovering_a_department_on_a_phone(open_page, tmp_path):
    page = open_page(viewport={"width": 360, "height": 700}, color_scheme="dark")
    with example.served(tmp_path / "www") as url:
        page.get_by_role("link", name="Discover a department").click()
        page.locator("[name=url]").fill(url)
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Follow all").click()
        page.get_by_role("link", name="Sites", exact=True).click()
        page.get_by_role("link", name="Amara Okonjo", exact=True).click()
        await_papers(page)
    paths = [page.url, page.get_by_role("article").get_by_role("link", name="Edit").first.get_attribute("href")]
    paths += [
        "/",
        "/sites",
        "/sites/add",
        "/sites/import",
        "/discover",
        "/discover/1",
        "/settings",
        "/users",
        "/api/docs",
    ]
    for path in paths:
        assert page.goto(path).ok
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
        assert page.evaluate(NAMELESS) == [], path
        expect(page.locator("h1")).to_have_count(1)


def test_a_hostile_page_runs_nothing(open_page, serve):
    title = "Ice shelves &lt;img src=x onerror=alert(1)&gt; and their slow collapse"
    item = f'<a href="javascript:alert(2)">{title}</a> <a href="javascript:alert(3)//a.pdf">PDF</a>'
    page, dialogs = open_page(), []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    add_site(page, serve({"/": list_page([*OLD, item])}))
    page.get_by_role("link", name="6 papers in your folder").click()
    expect(page.locator(".title", has_text="<img src=x onerror=alert(1)>")).to_be_visible()
    assert page.locator("main img, [href^=javascript]").count() == 0
    assert dialogs == []
