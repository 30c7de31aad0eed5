"""Render one page in its own Chromium, which has no network access and is closed if the page exceeds a limit."""

import asyncio
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import psutil  # type: ignore[import-untyped]
from playwright.async_api import Browser, Error, Page, async_playwright

from pubwatch.errors import FetchError
from pubwatch.fetch.browser.relay import Relay
from pubwatch.fetch.connection import HEADERS
from pubwatch.fetch.failures import BrowserError
from pubwatch.page.limits import MAX_PAGE_BYTES, LimitError

#: The timeouts for a whole page, including its requests and their delays, and for a script that never yields.
PAGE_SECONDS, SCRIPT_SECONDS = 90, 10
MAX_MEMORY = 1_000_000_000
#: A page is done once it has made no request and has not changed for `SETTLED_SECONDS`. A page that keeps changing is
#: done once it has made no request for `MAX_IDLE_SECONDS`.
SETTLED_SECONDS, MAX_IDLE_SECONDS = 1.0, 5.0
POLL_SECONDS = 0.1
#: Requests that bypass the relay, including those to loopback, go to a proxy. No host name resolves, not even the
#: proxy's.
NO_NETWORK = (
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
NO_SOCKETS = "for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport']) delete self[name]"
SIZE = "document.readyState == 'complete' ? +document.documentElement.outerHTML.length : null"
MARKUP = f"(document.doctype ? '<!DOCTYPE html>' : '') + document.documentElement.outerHTML.slice(0, {MAX_PAGE_BYTES})"


async def render_html(url: str, program: str, relay: Relay) -> str:
    """Return the page's HTML after its scripts have run. Raises `FetchError`."""
    async with _launch(program) as browser:
        tasks = (
            asyncio.create_task(_load(url, browser, relay)),
            asyncio.create_task(_enforce_limits(url, browser, relay)),
        )
        try:
            done, _ = await asyncio.wait(tasks, timeout=PAGE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            if not done:
                raise LimitError(url, f"takes more than {PAGE_SECONDS} seconds to load in a browser")
            return done.pop().result()
        except LimitError as error:
            raise FetchError(str(error)) from None
        except Error as error:
            raise FetchError(f"{url} made the browser fail.") from error
        finally:
            relay.close()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


@asynccontextmanager
async def _launch(program: str) -> AsyncIterator[Browser]:
    async with async_playwright() as playwright:
        try:
            # Chromium's sandbox refuses to run as root.
            browser = await playwright.chromium.launch(
                executable_path=program, args=[*NO_NETWORK, "--disable-3d-apis"], chromium_sandbox=os.geteuid() != 0
            )
        except Error as error:
            raise BrowserError(
                f"The browser {program} did not start: see that it is Chromium, and that its sandbox can run here."
            ) from error
        try:
            yield browser
        finally:
            with suppress(Error):
                await browser.close()


async def _load(url: str, browser: Browser, relay: Relay) -> str:
    context = await browser.new_context(
        user_agent=HEADERS["User-Agent"], service_workers="block", accept_downloads=False
    )
    await context.add_init_script(NO_SOCKETS)
    await context.route("**/*", relay.answer)
    page = await context.new_page()
    page.on("pageerror", lambda _: relay.record_error())
    await page.goto(url, wait_until="commit")
    size, changed_at = None, time.monotonic()
    while True:
        await asyncio.sleep(POLL_SECONDS)
        if (now := await _evaluate(url, page, SIZE)) != size or now is None:
            size, changed_at = now, time.monotonic()
        idle = relay.idle_seconds
        if min(idle, time.monotonic() - changed_at) >= SETTLED_SECONDS or idle >= MAX_IDLE_SECONDS:
            return str(await _evaluate(url, page, MARKUP))


async def _evaluate(url: str, page: Page, expression: str) -> object:
    try:
        return await asyncio.wait_for(page.evaluate(expression), SCRIPT_SECONDS)
    except TimeoutError:
        raise LimitError(url, f"has a script that runs for more than {SCRIPT_SECONDS} seconds") from None


async def _enforce_limits(url: str, browser: Browser, relay: Relay) -> str:
    """Raise `LimitError` as soon as the page exceeds a limit. Never returns."""
    session = await browser.new_browser_cdp_session()
    while not relay.exceeded_limit:
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        if sum(_memory_used(each["id"]) for each in processes if each["type"] == "renderer") > MAX_MEMORY:
            raise LimitError(url, f"takes more than {MAX_MEMORY // 1_000_000:,} MB of a browser's memory")
        await asyncio.sleep(POLL_SECONDS)
    raise LimitError(url, relay.exceeded_limit)


def _memory_used(process: int) -> int:
    try:
        return int(psutil.Process(process).memory_info().rss)
    except psutil.Error:  # it has just ended
        return 0
