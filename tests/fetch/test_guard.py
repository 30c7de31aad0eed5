"""The guard's decisions. Nothing here opens a connection."""

import asyncio
import socket
from ipaddress import ip_network

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pubwatch.fetch.failures import PrivateAddressError
from pubwatch.fetch.guard import Guard, RefusedAddressError
from pubwatch.settings import EVERY_NETWORK

PUBLIC = ["93.184.215.14", "2a00:1450::1", "64:ff9b::5db8:d70e"]
NOT_PUBLIC = ["127.0.0.1", "0.0.0.0", "10.2.3.4", "172.16.0.9", "192.168.1.1", "169.254.7.7", "100.64.0.1", "224.0.0.9"]
NOT_PUBLIC += ["::1", "::", "fe80::1", "fd00::1", "fec0::1", "ff0e::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "::a00:1"]
NOT_PUBLIC += ["2002:a00:1::1", "2001:0:a00:1::1", "64:ff9b:1::a00:1", "::ffff:0:a00:1", "::ffff:100.64.0.1"]
NOT_PUBLIC += ["192.0.0.100", "198.18.0.1", "255.255.255.255", "fe80::1%lo"]


def guard_for(url, allowed=(), one_off=True):
    return asyncio.run(Guard.for_site(url, allowed, one_off=one_off))


@pytest.mark.parametrize("address", PUBLIC + NOT_PUBLIC)
def test_only_public_addresses_are_allowed_by_default(address):
    assert Guard().may_connect(address, 80) == (address in PUBLIC)


@given(st.ip_addresses(v=4))
def test_an_ipv4_address_written_as_ipv6_is_judged_alike(address):
    assert Guard().may_connect(f"::ffff:{address}", 80) == Guard().may_connect(str(address), 80)


def test_listed_networks_are_allowed_and_no_others():
    guard = Guard(allowed=(ip_network("10.1.0.0/16"),))
    assert guard.may_connect("10.1.2.3", 80)
    assert not guard.may_connect("10.2.2.3", 80)


def test_a_one_off_command_reaches_the_typed_host_and_no_other():
    guard = guard_for("http://10.0.0.5/")
    assert guard.may_connect("10.0.0.5", 80)
    assert guard.may_connect("10.0.0.5", 443)
    assert not guard.may_connect("10.0.0.5", 8080)
    assert not guard.may_connect("10.0.0.6", 80)


def test_a_watched_site_gets_no_such_leave():
    assert not guard_for("http://10.0.0.5/", one_off=False).may_connect("10.0.0.5", 80)


@pytest.mark.parametrize("url", ["http://127.0.0.1:8000/", "http://localhost:8000/", "http://0.0.0.0:8000/"])
def test_a_local_copy_never_leaves_loopback(url):
    guard = guard_for(url, EVERY_NETWORK)
    assert guard.may_look_up("http://localhost:9000/")
    assert guard.may_look_up("http://[::1]/")
    assert guard.may_connect("127.0.0.1", 9000)
    assert not guard.may_look_up("https://lab.example/")
    assert not guard.may_look_up("http://127.0.0.1.lab.example/")
    assert not any(guard.may_connect(address, 80) for address in [*PUBLIC, "10.0.0.5"])


@pytest.mark.parametrize("address", ["64:ff9b::7f00:1", "2002:7f00:1::1"])
def test_an_address_that_only_holds_loopback_is_off_loopback(address):
    assert not guard_for("http://127.0.0.1:8000/", EVERY_NETWORK).may_connect(address, 8000)


@pytest.mark.parametrize(
    "site", ["http://127.0.0.1:8000/", "http://127.9.9.9/", "https://[::1]/", "http://[::ffff:7f00:1]/"]
)
@pytest.mark.parametrize("one_off", [True, False])
@given(address=st.ip_addresses(), port=st.integers(1, 65535))
def test_no_socket_or_proxy_leads_from_a_local_copy_off_loopback(site, one_off, address, port):
    plain = getattr(address, "ipv4_mapped", None) or address
    assume(not (plain.is_loopback or plain.is_unspecified))
    guard, url = (
        guard_for(site, EVERY_NETWORK, one_off),
        f"http://{f'[{address}]' if address.version == 6 else address}/",
    )
    assert not guard.may_look_up(url)
    with pytest.raises(RefusedAddressError):
        guard.open_socket((socket.AF_INET, socket.SOCK_STREAM, 0, "", (str(address), port)))
    with pytest.raises(PrivateAddressError):
        guard.check_proxied(url, [str(address)])


def test_a_name_that_also_resolves_off_loopback_stays_on_it(monkeypatch):
    async def resolve(url):
        return ["127.0.0.1", PUBLIC[0]]

    monkeypatch.setattr("pubwatch.fetch.guard.resolve_host", resolve)
    guard = guard_for("http://copy.example/", EVERY_NETWORK)
    assert guard.may_connect("127.0.0.1", 80)
    assert not guard.may_connect(PUBLIC[0], 80)
