"""Real Chromium, driving a real `pubwatch serve`."""

import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

PASSWORD = "tidal mixing 1924"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    """One for each module: while Playwright runs, this thread has an event loop, and Django refuses to query."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def pubwatch(own_environment, monkeypatch):
    """Runs a command on the data folder that is served."""
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "127.0.0.1")
    return lambda *words: subprocess.run([sys.executable, "-m", "pubwatch", *words], check=True, capture_output=True)


@pytest.fixture
def first_link(browser, pubwatch):
    """The one-time link that a first start prints."""
    command = [sys.executable, "-m", "pubwatch", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stderr if (found := re.search(r"http\S+/password/\S+", line)))
        finally:
            server.terminate()
            assert "Traceback" not in server.stderr.read()


@pytest.fixture
def open_page(browser, first_link):
    """The first user's window. It must log no error, such as a breach of the policy, and load from no other host."""
    origin, contexts, faults = first_link.partition("/password/")[0], [], []

    def open_window(**options):
        contexts.append(
            browser.new_context(base_url=origin, permissions=["clipboard-read", "clipboard-write"], **options)
        )
        page = contexts[-1].new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda each: faults.append(each))
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        page.goto(first_link)
        for field in page.locator("[type=password]").all():
            field.fill(PASSWORD)
        page.get_by_role("button", name="Set the password").click()
        page.wait_for_url(f"{origin}/")
        return page

    yield open_window
    for context in contexts:
        context.close()
    assert faults == []
