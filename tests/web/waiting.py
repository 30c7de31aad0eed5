"""Waiting for crawls in the background."""

import time

from pubwatch.service.checks import queue
from pubwatch.service.models import Crawl


def until(is_so):
    for _ in range(3000):
        if is_so():
            return
        time.sleep(0.02)
    raise AssertionError("It never came about.")


def finish_crawls(settings):
    with queue.run_in_background(settings):
        until(lambda: not Crawl.objects.filter(state__in=("waiting", "running")).exists())
