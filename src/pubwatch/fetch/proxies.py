"""Choose the proxy for a request from `http_proxy`, `https_proxy` and `no_proxy`."""

from urllib.request import getproxies_environment, proxy_bypass

from pubwatch.fetch.guard import Guard, is_loopback, resolve_host
from pubwatch.fetch.urls import host_of


class Proxies:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        # aiohttp's `trust_env` is not used: it would also send the logins in ~/.netrc to any host that a page links to.
        self._by_scheme = {} if guard.local_host else getproxies_environment()

    async def for_url(self, url: str) -> str | None:
        """Return the proxy for a URL, if any. The guard checks the URL here, since the socket only shows the proxy."""
        proxy = self._by_scheme.get(url.partition(":")[0]) or self._by_scheme.get("all")
        if not proxy or proxy_bypass(host_of(url)):
            return None
        addresses = await resolve_host(url)
        if any(map(is_loopback, addresses)):
            return None
        self._guard.check_proxied(url, addresses)
        return proxy if "://" in proxy else f"http://{proxy}"
