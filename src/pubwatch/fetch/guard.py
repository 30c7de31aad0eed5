"""Block connections to private addresses. Each socket is checked, so redirects and DNS answers cannot bypass it."""

import asyncio
import errno
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Self

from ada_url import URL
from aiohttp import AddrInfoType

from pubwatch.errors import FetchError
from pubwatch.fetch.failures import PrivateAddressError
from pubwatch.fetch.urls import host_of
from pubwatch.settings import EVERY_NETWORK, Network

Address = IPv4Address | IPv6Address
NAT64 = ip_network("64:ff9b::/96")
#: Special-purpose networks that some versions of Python take for global.
NOT_GLOBAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20")))
WEB_PORTS = (80, 443)


class RefusedAddressError(OSError):
    """Raised for a blocked address. It is an `OSError` so that aiohttp tries the host's other addresses."""


@dataclass(frozen=True, slots=True)
class Guard:
    """The addresses that the crawl of one site may reach."""

    allowed: tuple[Network, ...] = ()
    #: The addresses and ports of the host that was typed in a one-off command.
    typed: frozenset[tuple[Address, int]] = frozenset()
    #: The site's host, if it is on loopback. Such a site is a local copy, and may reach only loopback addresses.
    local_host: str | None = None
    #: The name of the typed host, for when only a proxy can look it up.
    typed_host: str | None = None

    @classmethod
    async def for_site(cls, url: str, allowed: tuple[Network, ...], *, one_off: bool) -> Self:
        parts, addresses = URL(url), await resolve_host(url)
        ports = [int(parts.port)] if parts.port else WEB_PORTS
        typed = frozenset((_unwrap(address), port) for address in addresses for port in ports if one_off)
        local_host = parts.host if any(map(is_loopback, addresses)) else None
        return cls(allowed, typed, local_host, parts.host if one_off else None)

    def may_look_up(self, url: str) -> bool:
        """Return False if the URL leads away from a local copy. Only the name is checked, so no DNS query is sent."""
        return self.local_host is None or (host := host_of(url)) == self.local_host or _names_loopback(host)

    def may_connect(self, host: str, port: int) -> bool:
        address = _unwrap(host)
        if self.local_host and not is_loopback(host):
            return False
        return is_public(host) or (address, port) in self.typed or any(address in net for net in self.allowed)

    def check_proxied(self, url: str, addresses: Sequence[str]) -> None:
        """Raise `FetchError` unless a proxy may be sent to the URL. It may pick any of the host's `addresses`."""
        host, port = host_of(url), int(URL(url).port or WEB_PORTS[url.startswith("https:")])
        if not all(self.may_connect(address, port) for address in addresses):
            raise PrivateAddressError(host)
        if not addresses and host != self.typed_host and self.allowed != EVERY_NETWORK:
            raise FetchError(
                f"The host {host} was not found; if only your proxy can look it up, set PUBWATCH_ALLOW_PRIVATE=1."
            )

    def open_socket(self, info: AddrInfoType) -> socket.socket:
        family, kind, protocol, _, (host, port, *_) = info
        if not self.may_connect(host, port):
            raise RefusedAddressError(errno.EACCES, "private address")
        return socket.socket(family, kind, protocol)


async def resolve_host(url: str) -> list[str]:
    """Resolve the URL's host. Return no addresses if that fails: the first request to the host reports the error."""
    hostname = URL(url).hostname.strip("[]")
    with suppress(ValueError):  # an IP address needs no DNS lookup
        return [str(ip_address(hostname))]
    try:
        found = await asyncio.get_running_loop().getaddrinfo(hostname, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return [str(info[4][0]) for info in found]


def is_loopback(host: str) -> bool:
    """Return whether an address is on this machine. A NAT64 address that embeds 127.0.0.1 is not: it is routed."""
    address = ip_address(host)
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    return address.is_loopback or address.is_unspecified  # 0.0.0.0 connects to this machine


def _unwrap(host: str) -> Address:
    """Parse an address, and return the IPv4 address that it embeds, if any: ::ffff:10.0.0.1 is 10.0.0.1."""
    address = ip_address(host)
    if isinstance(address, IPv4Address):
        return address
    if address in NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def is_public(host: str) -> bool:
    address = _unwrap(host)
    is_site_local = isinstance(address, IPv6Address) and address.is_site_local
    is_special = address.is_multicast or address.is_reserved or any(address in network for network in NOT_GLOBAL)
    return address.is_global and not (is_special or is_site_local)


@lru_cache(maxsize=1024)  # called for every link of a local site
def _names_loopback(host: str) -> bool:
    hostname = URL(f"http://{host}").hostname
    try:
        return hostname == "localhost" or is_loopback(hostname.strip("[]"))
    except ValueError:
        return False
