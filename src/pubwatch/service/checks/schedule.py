"""When a site is next due. Nothing here reads the clock or the database."""

from datetime import UTC, datetime, timedelta

from pubwatch.settings import Settings

#: The waits after the first, second and third failure in a row. After more, the site waits for the night.
RETRIES = (timedelta(minutes=30), timedelta(hours=2), timedelta(hours=6))
#: After about a month of failures, a site is tried only every seventh night.
FAILURES_OF_A_DEAD_SITE = 30
NIGHTS_FOR_A_DEAD_SITE = 7


def next_check(now: datetime, settings: Settings, *, failures: int) -> datetime:
    """When to check a site again, after `failures` failed checks in a row: 0 after a good one.

    `now` must be when the round began, not when the site's turn ended. A daily job that starts at 02:55 and runs
    past 03:00 would otherwise leave sites that are not yet due at 02:55 the next day.
    """
    night = _set_hour_after(now, settings, NIGHTS_FOR_A_DEAD_SITE if failures >= FAILURES_OF_A_DEAD_SITE else 1)
    return min(night, now.astimezone(UTC) + RETRIES[failures - 1]) if 0 < failures <= len(RETRIES) else night


def _set_hour_after(now: datetime, settings: Settings, nights: int) -> datetime:
    """Days are counted on the calendar, so an hour that daylight saving skips or repeats still comes once."""
    today = now.astimezone(settings.time_zone).date()
    days = (today + timedelta(days=ahead) for ahead in range(-1, nights + 2))
    hours = {datetime.combine(day, settings.check_at, settings.time_zone).astimezone(UTC) for day in days}
    return sorted(hour for hour in hours if hour > now)[nights - 1]
