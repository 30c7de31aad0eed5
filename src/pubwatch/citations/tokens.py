"""Lines cut into tokens, each described by its spelling and its markup. Both networks read these."""

import re
import struct
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from pubwatch import words
from pubwatch.models.layers import Floats, Ints
from pubwatch.page import Line, Run, Style

#: A token with the space before it: a URL, a DOI, a word, a number, katakana, hangul, or any one character.
TOKEN = re.compile(
    r" ?(?:https?://[!-~]*[A-Za-z0-9/]|10\.\d{4,9}/[!-~]*[A-Za-z0-9]"
    r"|[^\W\d_\u2e80-\U0010ffff](?:[^\W\d_\u2e80-\U0010ffff]+|[\u0300-\u036f])*"
    r"|\d+|[ァ-ヺー]+|[가-힣]+|.)"
)
YEAR = re.compile(r"1[5-9]\d\d|20[0-4]\d")
QUOTES = frozenset('"“”„«»「」')
REPEATS = re.compile(r"(.)\1\1+")
PARTS = 1 << 14  # rows for hashed affixes, shapes and keyword kinds
SHAPES = 1 << 11  # the first of those rows, which affixes never share
SPELLING = struct.Struct("=6I")

#: Class names that tell a field, as in <span class="pub-authors">.
CLASS_WORDS = tuple(
    re.compile(pattern)
    for pattern in (
        "title|name|headline",
        "author|people|byline",
        "venue|journal|periodical|conf|source|meta|publisher",
        "date|year|time",
        "abstract|bib|desc|summary|excerpt|note|award",
    )
)
FILE_LINK = re.compile(r"\.(pdf|ps|dvi)\b|/pdf/", re.IGNORECASE)
PAPER_LINK = re.compile(r"doi|arxiv|pubmed|/abs|article|/10\.\d{4}|paper|publi", re.IGNORECASE)

# The bits of a token's marks, after those of its style.
LINKED, TO_FILE, TO_PAPER, FIRST_CLASS_WORD = range(Style.COUNT, Style.COUNT + 4)
RUN_START = FIRST_CLASS_WORD + len(CLASS_WORDS)
LINE_START, LINE_END, BLOCK_START, IN_HEADING, RESTYLED, QUOTED, FIRST_REPEAT = range(RUN_START + 1, RUN_START + 8)
MARKS = 32


@dataclass(frozen=True, slots=True)
class Tokens:
    """The tokens of some lines. Joined, a line's `pieces` give its text."""

    pieces: list[str]
    ids: NDArray[np.uint32]  # for each token: its word's hash, then five parts
    marks: NDArray[np.uint32]
    runs: list[Run]
    run_of: Ints  # for each token, its index in `runs`
    line_starts: Ints  # for each line its first token, then the number of tokens


def tokenize(lines: Sequence[Line], *, related: bool = True) -> Tokens:
    """Tokens of the lines of one page or, if not `related`, of lines that say nothing about each other."""
    pieces: list[str] = []
    runs: list[Run] = []
    sizes, looks, line_starts, line_marks = [], [], [], []
    path = None
    for line in lines:
        line_starts.append(len(pieces))
        line_marks.append(1 << LINE_START | (line.path != path or not related) << BLOCK_START)
        path, heading = line.path, bool(line.heading) << IN_HEADING
        runs += line.runs
        for run in line.runs:
            found = TOKEN.findall(run.text)
            pieces += found
            sizes.append(len(found))
            looks.append(run.style | _class_marks(run.mark) | _link_marks(run.href) | heading)
    starts = np.array([*line_starts, len(pieces)])
    ids = np.frombuffer(b"".join(map(_spelling, pieces)), np.uint32).reshape(-1, 6)
    run_of = np.repeat(np.arange(len(runs)), sizes)
    marks = np.array(looks, np.uint32)[run_of]
    marks[1:] |= (marks[1:] != marks[:-1]).astype(np.uint32) << RESTYLED
    marks[np.cumsum(sizes, dtype=int) - np.array(sizes, int)] |= 1 << RUN_START
    marks[starts[:-1]] &= ~np.uint32(1 << RESTYLED)
    marks[starts[:-1]] |= np.array(line_marks, np.uint32)
    marks[starts[1:] - 1] |= 1 << LINE_END
    marks |= _quoted(ids[:, 0], starts) << QUOTED
    if related:
        marks |= _repeat_marks(ids[:, 0])
    return Tokens(pieces, ids, marks, runs, run_of, starts)


def unpack(marks: NDArray[np.uint32]) -> Floats:
    """One column for each bit."""
    as_bytes = marks.astype("<u4").view(np.uint8).reshape(-1, 4)
    return np.unpackbits(as_bytes, axis=1, bitorder="little").astype(np.float32)


def _quoted(hashes: NDArray[np.uint32], starts: Ints) -> NDArray[np.uint32]:
    """1 for each token that follows an odd number of quotation marks on its line."""
    before = np.cumsum(np.r_[False, hashes == _hash('"') & ~1])
    return ((before[:-1] - np.repeat(before[starts[:-1]], np.diff(starts))) & 1).astype(np.uint32)


def _repeat_marks(hashes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """How often the page repeats each word, and each pair: the owner's name and journals recur, titles do not."""
    marks = np.zeros(len(hashes), np.uint32)
    at = np.flatnonzero(hashes & 1)
    single = hashes[at].astype(np.uint64)
    counts, pairs = _counts(single), _counts(single << np.uint64(32) | np.roll(single, -1))
    before = np.roll(pairs, 1)
    for bit, often in enumerate((counts >= 4, pairs >= 2, pairs >= 5, before >= 2, before >= 5), FIRST_REPEAT):
        marks[at[often]] |= 1 << bit
    return marks


def _counts(values: NDArray[np.uint64]) -> Ints:
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return counts[inverse]


@lru_cache(maxsize=1 << 17)
def _spelling(piece: str) -> bytes:
    """A token's word hash (odd for words of letters), affixes, shape and keyword kinds."""
    text = unicodedata.normalize("NFKC", piece).strip() or "?"
    word = '"' if text in QUOTES else text.lower()
    if text.isdigit():
        word = shape = "year" * 2 if YEAR.fullmatch(text) else "0" * min(len(text), 7) + "z" * (text[0] == "0")
    elif len(text) > 7 and "/" in text:
        word = shape = "://" if text[0] == "h" else "10./"
    else:
        shape = REPEATS.sub(r"\1\1", "".join(map(_kind_of, text[:12])))[:5] + str(min(len(text), 5))
    short, long = (1, 2) if word >= words.UNSPACED else (2, 4)
    affixes = ("<" + word[: short + 1 if short > 1 else 1], word[-short:] + ">", word[-long:] + ">>")
    return SPELLING.pack(
        _hash(word) & ~1 | text[0].isalpha(),
        *(SHAPES + _hash(affix) % (PARTS - SHAPES) for affix in affixes),
        _hash(shape + " " * (piece[0] == " ")) % SHAPES,
        _hash(_keyword_kinds().get(word, "")) % SHAPES,
    )


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


@lru_cache(maxsize=1 << 14)
def _kind_of(character: str) -> str:
    if character.isupper():
        return "X"
    if character.islower():
        return "x"
    if character.isalpha():  # its script: H(IRAGANA), K(ATAKANA), C(JK)
        return "G" if "가" <= character <= "힣" else unicodedata.name(character, "?")[0]
    return character if character < "\u3040" else "*"


@cache
def _keyword_kinds() -> dict[str, str]:
    """For each keyword, the first kind it has in each table. This lets other languages behave as English does."""
    kinds: dict[str, dict[str, str]] = defaultdict(dict)
    for tables in words.languages().values():
        for table in ("name", "date", "status", "cue", "link"):
            for kind, found in tables[table].items():
                for word in " ".join(found).split() if table == "date" else found:
                    kinds[word].setdefault(table, kind)
    return {word: " ".join(sorted(found.values())) for word, found in kinds.items()}


@lru_cache(maxsize=4096)
def _class_marks(mark: str) -> int:
    return sum(1 << bit for bit, pattern in enumerate(CLASS_WORDS, FIRST_CLASS_WORD) if pattern.search(mark))


def _link_marks(href: str | None) -> int:
    if href is None:
        return 0
    if FILE_LINK.search(href):
        return 1 << LINKED | 1 << TO_FILE
    return 1 << LINKED | bool(PAPER_LINK.search(href)) << TO_PAPER
