"""Remembers what a function gives for a page, for as long as the page is in use."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from pubwatch.page.document import Page

T = TypeVar("T")


def once_per_page(function: Callable[[Page], T]) -> Callable[[Page], T]:
    """Cache a function of a page. Its result must not refer to the page, and callers must not change it."""
    results: WeakKeyDictionary[Page, T] = WeakKeyDictionary()

    @wraps(function)
    def cached(page: Page) -> T:
        if page not in results:
            results[page] = function(page)
        return results[page]

    return cached
