"""Completes citations on request, as `--complete` and the library do."""

from collections.abc import Callable
from dataclasses import replace

from pubwatch.citations import Citation
from pubwatch.indexes.completion import complete
from pubwatch.indexes.lookup import Indexes
from pubwatch.settings import INDEXES, Settings


class Completer:
    """Asks the indexes that the settings name, or else all. `on_error` gets one sentence for each that fails."""

    def __init__(self, settings: Settings, on_error: Callable[[str], object]) -> None:
        self._indexes = Indexes(replace(settings, indexes=settings.indexes or INDEXES))
        self._on_error = on_error

    def complete(self, citation: Citation) -> Citation:
        reported = len(self._indexes.errors)
        lookup = self._indexes.look_up(citation)
        for sentence in list(self._indexes.errors.values())[reported:]:
            self._on_error(sentence)
        return complete(citation, lookup)
