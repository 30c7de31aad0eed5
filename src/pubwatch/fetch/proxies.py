"""Which requests go through the proxy that `http_proxy`, `https_proxy` and `no_proxy` name."""

from urllib.request import getproxies_environment, proxy_bypass

from pubwatch.fetch.guard import Guard, addresses_of, is_loopback
from pubwatch.fetch.urls import host_of


class Proxies:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        # Not the client's `trust_env`, which would also send the logins in ~/.netrc to any site that links there.
        self._by_scheme = {} if guard.local_host else getproxies_environment()

    async def for_url(self, url: str) -> str | None:
        """The proxy to ask, if any. Its socket tells the guard nothing, so the guard is asked about the URL here."""
        proxy = self._by_scheme.get(url.partition(":")[0]) or self._by_scheme.get("all")
        if not proxy or proxy_bypass(host_of(url)):
            return None
        addresses = await addresses_of(url)
        if any(map(is_loopback, addresses)):
            return None
        self._guard.check_proxied(url, addresses)
        return proxy if "://" in proxy else f"http://{proxy}"
