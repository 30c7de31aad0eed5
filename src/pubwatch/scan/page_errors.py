"""Whatever goes wrong with one page or site stays with it, and the round goes on."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from pubwatch.errors import FetchError, PubwatchError
from pubwatch.page.limits import LimitError

log = logging.getLogger(__name__)


@contextmanager
def refusing(url: str) -> Iterator[None]:
    """Turn a passed limit or a bug into a `FetchError`. A bug is also logged, with its traceback.

    Other errors of pubwatch's own, such as damaged models, are no page's fault and do end the round.
    """
    try:
        yield
    except LimitError as problem:
        raise FetchError(str(problem)) from problem
    except PubwatchError:
        raise
    except Exception as problem:
        log.exception("Reading %s failed.", url)
        kind = type(problem).__name__
        raise FetchError(
            f"{url} could not be read because of a bug in pubwatch ({kind}); please report it."
        ) from problem
