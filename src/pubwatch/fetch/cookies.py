"""The cookies of one scan of one site."""

from http.cookies import Morsel

import aiohttp


class CookieJar(aiohttp.CookieJar):
    """Accepts cookies from IP addresses too, and returns each value exactly as it was set (RFC 6265, 5.4)."""

    def __init__(self) -> None:
        super().__init__(unsafe=True)

    def _build_morsel(self, cookie: Morsel[str]) -> Morsel[str]:
        # aiohttp either adds quotes or, with `quote_cookie=False`, removes those that the server sent.
        return cookie
