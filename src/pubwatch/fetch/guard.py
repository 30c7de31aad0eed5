"""Which addresses may be connected to. The check is made on each socket, so no redirect or DNS answer gets round it."""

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
    """An `OSError`, so that the client goes on to a host's other addresses."""


@dataclass(frozen=True, slots=True)
class Guard:
    """The addresses that the crawl of one site may reach."""

    allowed: tuple[Network, ...] = ()
    #: The addresses and ports of the host that was typed in a one-off command.
    typed: frozenset[tuple[Address, int]] = frozenset()
    #: The host of a site on loopback. Such a site is a local copy, and nothing off loopback is reached from it.
    local_host: str | None = None
    #: The name of the typed host, for when only a proxy can look it up.
    typed_host: str | None = None

    @classmethod
    async def for_site(cls, url: str, allowed: tuple[Network, ...], *, one_off: bool) -> Self:
        parts, addresses = URL(url), await addresses_of(url)
        ports = [int(parts.port)] if parts.port else WEB_PORTS
        typed = frozenset((_unwrapped(address), port) for address in addresses for port in ports if one_off)
        local_host = parts.host if any(map(is_loopback, addresses)) else None
        return cls(allowed, typed, local_host, parts.host if one_off else None)

    def may_look_up(self, url: str) -> bool:
        """False if the URL leaves a local copy. This is told from the name alone, so not even DNS is asked."""
        return self.local_host is None or (host := host_of(url)) == self.local_host or _names_loopback(host)

    def may_connect(self, host: str, port: int) -> bool:
        address = _unwrapped(host)
        if self.local_host and not is_loopback(host):
            return False
        return _is_public(address) or (address, port) in self.typed or any(address in net for net in self.allowed)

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


async def addresses_of(url: str) -> list[str]:
    """A name that does not resolve has no addresses. The first request to it says so to the user."""
    hostname = URL(url).hostname.strip("[]")
    with suppress(ValueError):  # an address needs no thread to look it up
        return [str(ip_address(hostname))]
    try:
        found = await asyncio.get_running_loop().getaddrinfo(hostname, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return [str(info[4][0]) for info in found]


@lru_cache(maxsize=1024)
def is_loopback(host: str) -> bool:
    """Whether an address is this machine's. One that only holds 127.0.0.1, as NAT64 does, is reached by a router."""
    address = ip_address(host)
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    return address.is_loopback or address.is_unspecified  # 0.0.0.0 connects to this machine


@lru_cache(maxsize=1024)
def _unwrapped(host: str) -> Address:
    """The address, or the IPv4 address that it stands for: ::ffff:10.0.0.1 is 10.0.0.1."""
    address = ip_address(host)
    if isinstance(address, IPv4Address):
        return address
    if address in NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


@lru_cache(maxsize=1024)
def _is_public(address: Address) -> bool:
    is_site_local = isinstance(address, IPv6Address) and address.is_site_local
    is_special = address.is_multicast or address.is_reserved or any(address in network for network in NOT_GLOBAL)
    return address.is_global and not (is_special or is_site_local)


@lru_cache(maxsize=1024)
def _names_loopback(host: str) -> bool:
    hostname = URL(f"http://{host}").hostname
    try:
        return hostname == "localhost" or is_loopback(hostname.strip("[]"))
    except ValueError:
        return False
