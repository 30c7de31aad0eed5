"""One page in a Chromium of its own, which can reach no network and is closed when the page passes a limit."""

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

#: For a page with all its requests and the waits between them, and for one stretch in which its scripts do not pause.
PAGE_SECONDS, SCRIPT_SECONDS = 90, 10
MAX_MEMORY = 1_000_000_000
#: A page is done when it has asked for nothing and stayed the same this long. One that keeps moving is given longer.
SETTLED_SECONDS, RESTLESS_SECONDS = 1.0, 5.0
LOOK_EVERY = 0.1
#: What is not relayed goes to a proxy whose name, like every other, cannot be looked up. So does loopback.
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


async def markup_of(url: str, program: str, relay: Relay) -> str:
    """The page as its scripts leave it. Raises `FetchError`."""
    async with _launched(program) as browser:
        tasks = asyncio.create_task(_load(url, browser, relay)), asyncio.create_task(_watch(url, browser, relay))
        try:
            done, _ = await asyncio.wait(tasks, timeout=PAGE_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            if not done:
                raise LimitError(url, f"takes more than {PAGE_SECONDS} seconds to load in a browser")
            return done.pop().result()
        except LimitError as problem:
            raise FetchError(str(problem)) from None
        except Error as problem:
            raise FetchError(f"{url} made the browser fail.") from problem
        finally:
            relay.close()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


@asynccontextmanager
async def _launched(program: str) -> AsyncIterator[Browser]:
    async with async_playwright() as playwright:
        try:
            # Chromium's sandbox refuses to run as root.
            browser = await playwright.chromium.launch(
                executable_path=program, args=[*NO_NETWORK, "--disable-3d-apis"], chromium_sandbox=os.geteuid() != 0
            )
        except Error as problem:
            raise BrowserError(
                f"The browser {program} did not start: see that it is Chromium, and that its sandbox can run here."
            ) from problem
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
    page.on("pageerror", lambda _: relay.note_error())
    await page.goto(url, wait_until="commit")
    size, changed_at = None, time.monotonic()
    while True:
        await asyncio.sleep(LOOK_EVERY)
        if (now := await _ask(url, page, SIZE)) != size or now is None:
            size, changed_at = now, time.monotonic()
        quiet = relay.quiet_seconds
        if min(quiet, time.monotonic() - changed_at) >= SETTLED_SECONDS or quiet >= RESTLESS_SECONDS:
            return str(await _ask(url, page, MARKUP))


async def _ask(url: str, page: Page, expression: str) -> object:
    try:
        return await asyncio.wait_for(page.evaluate(expression), SCRIPT_SECONDS)
    except TimeoutError:
        raise LimitError(url, f"has a script that runs for more than {SCRIPT_SECONDS} seconds") from None


async def _watch(url: str, browser: Browser, relay: Relay) -> str:
    """It ends only by raising `LimitError`."""
    session = await browser.new_browser_cdp_session()
    while not relay.excess:
        processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
        if sum(_memory_of(each["id"]) for each in processes if each["type"] == "renderer") > MAX_MEMORY:
            raise LimitError(url, f"takes more than {MAX_MEMORY // 1_000_000:,} MB of a browser's memory")
        await asyncio.sleep(LOOK_EVERY)
    raise LimitError(url, relay.excess)


def _memory_of(process: int) -> int:
    try:
        return int(psutil.Process(process).memory_info().rss)
    except psutil.Error:  # it has just ended
        return 0
