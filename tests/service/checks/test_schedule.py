from datetime import UTC, datetime, time, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.service.checks.schedule import next_check
from pubwatch.settings import Settings

OSLO = Settings(time_zone=ZoneInfo("Europe/Oslo"), check_at=time(2, 30))
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
JUNE = datetime(2025, 6, 1, 12, tzinfo=UTC)


def checks_made(runs, *, failing=False):
    """The runs, of cron or of `serve`, that find a site due."""
    made, due = [], runs[0]
    for now in runs:
        if due <= now:
            made.append(now)
            due = next_check(now, OSLO, failures=len(made) if failing else 0)
    return made


@pytest.mark.parametrize("start", [datetime(2025, 3, 27, 12, tzinfo=UTC), datetime(2025, 10, 23, 12, tzinfo=UTC)])
def test_an_hour_that_is_skipped_or_repeated_comes_once(start):
    nights = checks_made([start + step * HOUR / 2 for step in range(6 * 48)])[1:]
    local = [night.astimezone(OSLO.time_zone) for night in nights]
    assert [night.date() for night in local] == [(start + days * DAY).date() for days in range(1, 7)]
    assert sum(night.time() != OSLO.check_at for night in local) <= 1


@given(st.integers(0, 24 * 60))
def test_a_daily_job_at_any_hour_checks_every_day(minutes):
    runs = [JUNE + timedelta(days=day, minutes=minutes) for day in range(5)]
    assert checks_made(runs) == runs


def test_an_hourly_job_checks_once_a_night():
    assert [run.hour for run in checks_made([JUNE + hours * HOUR for hours in range(72)])] == [12, 1, 1, 1]


def test_missed_nights_are_made_up_by_one_check():
    awake = JUNE + 9 * DAY
    assert checks_made([JUNE, *(awake + hours * HOUR for hours in range(10))]) == [JUNE, awake]


def test_a_failing_site_is_tried_soon_then_nightly_then_weekly():
    made = checks_made([JUNE + step * HOUR / 2 for step in range(60 * 48)], failing=True)
    waits = [later - earlier for earlier, later in pairwise(made)]
    assert (waits[:3], waits[10], waits[-1]) == ([HOUR / 2, 2 * HOUR, 6 * HOUR], DAY, 7 * DAY)


def test_without_a_zone_the_hour_is_the_machines():
    assert next_check(JUNE, Settings(), failures=0).astimezone().time() == time(3)
