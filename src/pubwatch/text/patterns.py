"""Regular expressions that are run only on the texts which pass a much quicker test.

Python's engine skips through a text only if a pattern starts with a literal or a set of characters. It tries any
other pattern, such as one that starts with a word boundary, at every position, which takes ten times as long.
"""

import re
from collections.abc import Iterable, Iterator

from ahocorasick_rs import AhoCorasick


class HintedPattern:
    """A pattern with a hint: a part of every match, which starts at most `lead` characters into that match."""

    def __init__(self, pattern: str, *, hint: str, lead: int) -> None:
        self.pattern, self._hint, self._lead = re.compile(pattern), re.compile(hint), lead

    def search(self, text: str) -> re.Match[str] | None:
        hint = self._hint.search(text)
        return hint and self.pattern.search(text, max(0, hint.start() - self._lead))

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        hint = self._hint.search(text)
        return self.pattern.finditer(text, max(0, hint.start() - self._lead)) if hint else iter(())


class PhrasePattern:
    """A pattern of which every match contains one of some phrases, in any case."""

    def __init__(self, pattern: re.Pattern[str], phrases: Iterable[str]) -> None:
        self._pattern, self._phrases = pattern, AhoCorasick(list(map(_fold, phrases)))

    def search(self, text: str) -> re.Match[str] | None:
        return self._pattern.search(text) if self.may_match(text) else None

    def match(self, text: str) -> re.Match[str] | None:
        return self._pattern.match(text)

    def sub(self, replacement: str, text: str) -> str:
        return self._pattern.sub(replacement, text) if self.may_match(text) else text

    def may_match(self, text: str) -> bool:
        return bool(self._phrases.find_matches_as_indexes(_fold(text)))


def _fold(text: str) -> str:
    """Fold case as `re.IGNORECASE` does. A lone surrogate, which the automaton would refuse, becomes "?"."""
    if text.isascii():
        return text.lower()
    return text.replace("İ", "i").replace("ı", "i").casefold().encode(errors="replace").decode()
