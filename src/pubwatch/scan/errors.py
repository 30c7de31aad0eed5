"""Keeps an error in one page or site from ending the round."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from pubwatch.errors import FetchError, PubwatchError
from pubwatch.page.limits import LimitError

log = logging.getLogger(__name__)


@contextmanager
def page_errors(url: str) -> Iterator[None]:
    """Turn an exceeded limit or a bug into a `FetchError`. A bug is also logged, with its traceback.

    Other errors of pubwatch's own, such as damaged models, are not the page's fault, and do end the round.
    """
    try:
        yield
    except LimitError as error:
        raise FetchError(str(error)) from error
    except PubwatchError:
        raise
    except Exception as error:
        log.exception("Reading %s failed.", url)
        kind = type(error).__name__
        raise FetchError(f"{url} could not be read because of a bug in pubwatch ({kind}); please report it.") from error
