"""`--complete`: completes citations before they are printed, with progress and warnings."""

from collections.abc import Callable, Sequence

from pubwatch.citations import Citation
from pubwatch.cli.display import output
from pubwatch.settings import Settings


class Completion:
    def __init__(self, settings: Settings) -> None:
        from pubwatch.indexes import Completer  # imported late, because most runs complete nothing

        self._completer = Completer(settings, output.warn)
        self._asked = self._completed = 0
        self.show: Callable[[str], None] = lambda text: None

    def __call__(self, citations: Sequence[Citation]) -> list[Citation]:
        return list(map(self._complete, citations))

    def finish(self) -> None:
        if self._asked:
            output.note(f"Completed {self._completed:,} of {output.counted(self._asked, 'publication')}.")

    def _complete(self, citation: Citation) -> Citation:
        self.show(f"Looking up publication {self._asked + 1:,}")
        completed = self._completer.complete(citation)
        self._asked += bool(citation.title or citation.text)
        self._completed += bool(completed.completed_from)
        return completed
