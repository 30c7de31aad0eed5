"""Compute when a site is next due, without reading the clock or the database."""

from datetime import UTC, datetime, timedelta

from pubwatch.settings import Settings

#: The retry delays after the first three failures in a row. After more, the site waits for the nightly check.
RETRY_DELAYS = (timedelta(minutes=30), timedelta(hours=2), timedelta(hours=6))
#: After about a month of failures, a site is tried only every seventh night.
DEAD_SITE_FAILURES = 30
DEAD_SITE_NIGHTS = 7


def next_check(now: datetime, settings: Settings, *, failures: int) -> datetime:
    """Return when to check a site again after `failures` failed checks in a row, which is 0 after a success.

    `now` must be when the round began, not when this site finished. A daily job that starts at 02:55 and runs
    past 03:00 would otherwise leave sites that are not yet due at 02:55 the next day.
    """
    night = _nightly_check_after(now, settings, DEAD_SITE_NIGHTS if failures >= DEAD_SITE_FAILURES else 1)
    return min(night, now.astimezone(UTC) + RETRY_DELAYS[failures - 1]) if 0 < failures <= len(RETRY_DELAYS) else night


def _nightly_check_after(now: datetime, settings: Settings, nights: int) -> datetime:
    """Return the `nights`-th check time after `now`.

    Calendar days are used, so daylight saving skips or repeats none.
    """
    today = now.astimezone(settings.time_zone).date()
    days = (today + timedelta(days=ahead) for ahead in range(-1, nights + 2))
    hours = {datetime.combine(day, settings.check_at, settings.time_zone).astimezone(UTC) for day in days}
    return sorted(hour for hour in hours if hour > now)[nights - 1]
