"""How large a page may be. Each limit is far above real pages, and keeps one page within 1 GB and 20 s."""

import re
from itertools import islice

from pubwatch.errors import InputError

#: Counted after decompression.
MAX_PAGE_BYTES = 20_000_000
MAX_TAGS = 600_000
MAX_ATTRIBUTES = 1_500_000
MAX_ATTRIBUTES_IN_A_TAG = 2_000
MAX_DEPTH = 10_000
#: The parser looks through a menu's options for each one that it adds.
MAX_OPTIONS = 15_000
MAX_LINKS = 100_000
MAX_URL_LENGTH = 4_000
#: These limit the input to the models. A page whose links are only followed may have more.
MAX_WORDS = 350_000
MAX_LINES = 60_000
MAX_CHARACTERS = 4_000_000
MAX_BIBTEX_ENTRIES = 20_000
#: These limit a PDF or Word file, and the process that converts it.
MAX_DOCUMENT_PAGES = 300
MAX_DOCUMENT_SECONDS = 20
MAX_DOCUMENT_MEMORY = 1_000_000_000
MAX_UNPACKED_XML_BYTES = 20_000_000
#: One word for the models: a run of letters, a number, or one Chinese or Japanese character.
WORD = re.compile(r"[^\W\d_\u2e80-\U0010ffff]+|\d+|[ァ-ヺー]+|[가-힣]+|[^\W_]")


class LimitError(InputError):
    """Raised when reading a page would take too much time or memory."""

    def __init__(self, name: str, excess: str) -> None:
        super().__init__(name, excess)
        self.name, self.excess = name, excess

    def __str__(self) -> str:
        return f"{self.name} {self.excess}, the limit for a page."


def check_size(name: str, size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise LimitError(name, f"is larger than {MAX_PAGE_BYTES // 1_000_000} MB")


def check_count(name: str, count: int, limit: int, things: str) -> None:
    if count > limit:
        raise LimitError(name, f"has more than {limit:,} {things}")


def check_bibtex(name: str, text: str) -> None:
    check_count(name, text.count("@"), MAX_BIBTEX_ENTRIES, "BibTeX entries")


def check_text(name: str, text: str) -> None:
    if len(text) > MAX_WORDS:
        check_count(name, len(text) - sum(map(text.count, " \t\r\n")), MAX_CHARACTERS, "characters of text")
        check_count(name, sum(1 for _ in islice(WORD.finditer(text), MAX_WORDS + 1)), MAX_WORDS, "words")
