"""Tells a hyphen that only breaks a word at a line's end from one that belongs to the word."""

import re
from functools import cached_property

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
HEAD, TAIL = re.compile(r"(-?)([^\W\d_]+)-$"), re.compile(r"([^\W\d_]+)(-?)")
BROKEN_WORD = re.compile(r"[^\W\d_]{1,40}-\n[^\W\d_]+")
#: These programs break lines only at hyphens that the author typed, unless they are told otherwise.
WORD_PROCESSOR = re.compile(r"(?i)\bword\b|writer|office|skia|google|pages")
MIN_WORD_LENGTH = 4


class Hyphens:
    """Decides by the words that the document has elsewhere, and by the program that made it."""

    def __init__(self, text: str, producer: str) -> None:
        self._text, self._hyphenates = text, not WORD_PROCESSOR.search(producer)

    @cached_property
    def _words(self) -> set[str]:
        found = set(WORD.findall(" ".join(set(BROKEN_WORD.sub(" ", self._text.lower()).split()))))
        return found | {part for word in found if "-" in word for part in word.split("-")}

    def is_soft(self, before: str, after: str) -> bool:
        ending, beginning = HEAD.search(before[-40:]), TAIL.match(after)
        if not ending or not beginning:
            return False
        head, tail = ending[2].lower(), beginning[1].lower()
        if f"{head}-{tail}" in self._words:
            return False
        if head + tail in self._words:
            return True
        is_compound = ending[1] or (after[0].isupper() != ending[2].isupper()) or not self._hyphenates
        is_word = [len(part) >= MIN_WORD_LENGTH and part in self._words for part in (head, tail)]
        return not (is_compound or all(is_word))
