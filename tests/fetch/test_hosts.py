import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.fetch.failures import BusyError
from pubwatch.fetch.hosts import MAX_CRAWL_DELAY, MAX_RETRY_AFTER, Host, Hosts, retry_after


def test_a_host_is_the_same_with_www_and_another_on_another_port():
    hosts = Hosts(delay=2)
    assert hosts["a.example"] is hosts["www.a.example"]
    assert hosts["a.example"] is not hosts["a.example:81"]


def test_the_delay_counts_from_the_last_answer_and_idle_time_is_not_saved_up():
    assert Host("a.example", delay=2).wait(now=0) == 0
    assert [Host("a.example", delay=2, answered_at=60).wait(now) for now in (60, 60.5, 900)] == [2, 1.5, 0]


def test_a_host_is_asked_one_thing_at_a_time():
    host, steps = Host("a.example", delay=0), []

    async def ask():
        async with host.turn():
            steps.append("asked")
            await asyncio.sleep(0)
            steps.append("answered")

    async def ask_twice():
        await asyncio.gather(ask(), ask())

    asyncio.run(ask_twice())
    assert steps == ["asked", "answered"] * 2


@pytest.mark.parametrize(("asked", "delay"), [(0.5, 2), (10, 10), (86400, MAX_CRAWL_DELAY)])
def test_crawl_delay_only_slows_and_only_so_far(asked, delay):
    host = Host("a.example", delay=2)
    host.apply_crawl_delay(asked)
    assert host.delay == delay


def test_a_short_rest_is_waited_for_and_a_long_one_is_not():
    host = Host("a.example", delay=1)
    host.back_off(3600, now=0)
    with pytest.raises(BusyError, match="left alone for 60 minutes"):
        host.wait(now=0)
    assert host.wait(now=3590) == 10


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("120", 120),
        ("Mon, 03 Feb 2020 10:01:30 GMT", 90),
        ("Monday, 03-Feb-20 10:01:30 GMT", 90),
        ("Mon Feb  3 10:01:30 2020", 90),
        ("Mon, 03 Feb 2020 09:00:00 GMT", 0),
        ("soon", None),
        ("-1", None),
    ],
)
def test_retry_after_is_seconds_or_a_date_by_the_servers_clock(header, seconds):
    assert retry_after(header, "Mon, 03 Feb 2020 10:00:00 GMT") == seconds


@given(st.text() | st.integers().map(str))
def test_no_retry_after_is_an_error_or_out_of_bounds(header):
    assert 0 <= (retry_after(header) or 0) <= MAX_RETRY_AFTER
