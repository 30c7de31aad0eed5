"""Splits lines into tokens, and computes features from each token's spelling, punctuation and markup."""

import re
import struct
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from pubwatch.inference.layers import Ints
from pubwatch.page import ICON, Line, Style
from pubwatch.text import words

#: Accents, and the vowel signs of scripts such as Devanagari, Thai and Arabic. They are part of their word.
COMBINING = "".join(mark for mark in map(chr, range(0x300, 0x1E00)) if unicodedata.category(mark) in ("Mn", "Mc"))
#: A URL, a DOI, a number, a word, katakana, hangul, any other one letter, or a whole line that holds none of these.
TOKEN = re.compile(
    r"(?! )((?!http)[A-Za-z]++(?![^\x00-\x7f])"  # a fast path for spaces and ASCII words
    r"|https?://[!-~]*[A-Za-z0-9/]|10\.\d{4,9}/[!-~]*[A-Za-z0-9]|\d+"
    rf"|[^\W\d_\u2e80-\U0010ffff]+(?:[{COMBINING}]+[^\W\d_\u2e80-\U0010ffff]*)*"
    rf"|[ァ-ヺー]+|[가-힣]+|[^\W_]|{ICON}|^(?:[^\w\n{ICON}]|_)+$)",
    re.MULTILINE,
)
YEAR = re.compile(r"1[5-9]\d\d|20[0-4]\d")
#: The shapes of ASCII words in lower case and of capitalised ones, by their length.
PLAIN_SHAPES = (("", "x1", "xx2", "xxx3", "xxx4", "xxx5"), ("", "X1", "Xx2", "Xxx3", "Xxx4", "Xxx5"))
REPEATS = re.compile(r"(.)\1\1+")
PARTS = 1 << 14  # rows for hashed affixes, shapes, keyword kinds and gaps
SHAPES = 1 << 12  # the first of those rows, which affixes never share
AFFIXES = PARTS - SHAPES
SPELLING, GAP = struct.Struct("=6I"), struct.Struct("=5I")
COLUMNS = 8  # of `Tokens.ids`

QUOTES = '"“”„«»「」'
#: The kinds of mark that may stand in the gap between two words. Each has a bit.
GAP_KINDS = (
    " ",
    ".。",
    ",、",
    ";",
    ":",
    QUOTES,
    "'‘’『』《》",
    "(",
    ")",
    "[]{}【】",
    "-‐–—−―",
    "?!",
    "&",
    "*†‡#+^∗",
    "/|·•・",
)
GAP_BITS = {mark: 1 << bit for bit, kinds in enumerate(GAP_KINDS) for mark in kinds}
SAME_MARKS = str.maketrans({mark: kinds[0] for kinds in GAP_KINDS if kinds[0] in ".\"'*" for mark in kinds})
#: Other scripts' punctuation is read as its Latin equivalent. A full-width mark includes the space after it.
LATIN_MARKS = str.maketrans(
    {"،": ",", "؛": ";", "؟": "?", "۔": ".", "।": ".", "，": ", ", "．": ". ", "；": "; ", "：": ": "}
)
#: Class names that indicate a field, as in <span class="pub-authors">.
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
FILE_LINK = re.compile(r"\.(pdf|ps|dvi)\b|/pdf/")
PAPER_LINK = re.compile(r"doi|arxiv|pubmed|/abs|article|/10\.\d{4}|paper|publi")

# Bit positions in `Tokens.marks`. The bits of `Style` come first.
LINKED, TO_FILE, TO_PAPER, FIRST_CLASS_WORD = range(Style.COUNT, Style.COUNT + 4)
RUN_START = FIRST_CLASS_WORD + len(CLASS_WORDS)
LINE_START, LINE_END, BLOCK_START, IN_HEADING, RESTYLED, QUOTED, FIRST_REPEAT = range(RUN_START + 1, RUN_START + 8)
GAP_BEFORE, GAP_AFTER, MARKS = 32, 48, 64

Marks = NDArray[np.uint64]


@dataclass(frozen=True, slots=True)
class Tokens:
    """The tokens of some lines, with their features."""

    text: str  # the lines, each ended by a line feed
    words: list[str]  # each token as printed
    starts: Ints  # of each token in `text`
    ends: Ints
    ids: NDArray[np.uint32]  # for each token: its word's hash, then rows of the table of parts
    marks: Marks  # for each token, its binary features as bits
    run_starts: NDArray[np.bool_]  # for each token, whether it is the first of a run
    line_starts: Ints  # each line's first token, followed by the number of tokens
    line_offsets: Ints  # each line's start in `text`, followed by the length of `text`


def tokenize(lines: Sequence[Line], *, related: bool = True) -> Tokens:
    """Tokenize the lines of one page. With `related=False`, each line is treated as independent of the others."""
    text = "".join([line.text + "\n" for line in lines])
    parts = TOKEN.split(text)
    offsets = np.fromiter(map(len, parts), int, len(parts)).cumsum()
    starts, ends = offsets[:-1:2], offsets[1::2]
    line_offsets = np.array([0, *[len(line.text) + 1 for line in lines]]).cumsum()
    line_starts = starts.searchsorted(line_offsets)
    printed = parts[1::2]
    gaps = np.frombuffer(b"".join(map(_GAPS.__getitem__, parts[::2])), np.uint32).reshape(-1, 5)
    spellings = np.frombuffer(b"".join(map(_SPELLINGS.__getitem__, printed)), np.uint32).reshape(-1, 6)
    ids = np.concatenate([spellings, gaps[:-1, :1], gaps[1:, 1:2]], axis=1)

    marks = _markup_marks(lines, starts, line_starts, related=related)
    marks |= gaps[:-1, 2].astype(np.uint64) << GAP_BEFORE | gaps[1:, 3].astype(np.uint64) << GAP_AFTER
    # A token is quoted if an odd number of quotation marks precede it on its line.
    quotes = gaps[:-1, 4].cumsum()
    at_start = quotes[line_starts[:-1]] - (gaps[line_starts[:-1], 2] >> GAP_KINDS.index(QUOTES) & 1)
    marks |= (quotes - at_start.repeat(line_starts[1:] - line_starts[:-1]) & 1).astype(np.uint64) << QUOTED
    if related:
        marks |= _repeat_marks(ids[:, 0])
    return Tokens(text, printed, starts, ends, ids, marks, marks & 1 << RUN_START != 0, line_starts, line_offsets)


def unpack(marks: Marks) -> Ints:
    """Unpack the bits into a matrix with one column for each bit."""
    as_bytes = marks.astype("<u8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(as_bytes, axis=1, bitorder="little")


def _markup_marks(lines: Sequence[Line], starts: Ints, line_starts: Ints, *, related: bool) -> Marks:
    run_starts, run_marks, line_marks, offset, path = [], [], [], 0, None
    for line in lines:
        line_marks.append(1 << LINE_START | (line.path != path or not related) << BLOCK_START)
        path, heading = line.path, bool(line.heading) << IN_HEADING
        for text, style, href, mark, _ in line.runs:
            run_starts.append(offset)
            run_marks.append(style | _class_marks(mark) | (0 if href is None else _link_marks(href)) | heading)
            offset += len(text)
        offset += 1
    firsts = starts.searchsorted(np.array([*run_starts, offset]))  # each run's first token, then the token count
    marks = np.array(run_marks, np.uint64).repeat(firsts[1:] - firsts[:-1])
    marks[1:] |= (marks[1:] != marks[:-1]).astype(np.uint64) << RESTYLED
    marks[firsts[firsts < len(starts)]] |= 1 << RUN_START
    marks[line_starts[:-1]] &= ~np.uint64(1 << RESTYLED)
    marks[line_starts[:-1]] |= np.array(line_marks, np.uint64)
    marks[line_starts[1:] - 1] |= 1 << LINE_END
    return marks


def _repeat_marks(hashes: NDArray[np.uint32]) -> Marks:
    """Mark the words and word pairs that the page repeats. The owner's name and journals recur, but titles do not."""
    marks = np.zeros(len(hashes), np.uint64)
    at = (hashes & 1).nonzero()[0]
    single = hashes[at].astype(np.uint64)
    counts, pairs = _counts(single), _counts(single << np.uint64(32) | np.concatenate([single[1:], single[:1]]))
    before = np.concatenate([pairs[-1:], pairs[:-1]])
    often = np.array([counts >= 4, pairs >= 2, pairs >= 5, before >= 2, before >= 5])
    marks[at] = np.packbits(often, axis=0, bitorder="little")[0].astype(np.uint64) << FIRST_REPEAT
    return marks


def _counts(values: NDArray[np.uint64]) -> Ints:
    """Return, for each value, how often it occurs in the array."""
    order = values.argsort()
    ordered, counts = values[order], np.empty(len(values), int)
    groups = np.concatenate([[False], ordered[1:] != ordered[:-1]])[: len(values)].cumsum()
    counts[order] = np.bincount(groups)[groups]
    return counts


def _gap_features(gap: str) -> bytes:
    """Pack the features of the text between two tokens.

    They are an embedding row for the next token and one for the previous token, punctuation bits for each of the two,
    and the number of quotation marks.
    """
    gap = gap.translate(LATIN_MARKS).replace("  ", " ").replace(" \n", "\n")
    rows = unicodedata.normalize("NFKC", gap).translate(SAME_MARKS).split("\n")
    sides = ("<" + rows[-1][-5:], ">" + rows[0][:5])
    bits = (sum({GAP_BITS.get(mark, 0) for mark in row}) for row in (rows[-1], rows[0]))
    return GAP.pack(*(_hash(side) % SHAPES for side in sides), *bits, sum(row.count('"') for row in rows))


def _spelling_features(token: str) -> bytes:
    """Pack a token's word hash (odd if it starts with a letter), affixes, shape and keyword kinds."""
    text = unicodedata.normalize("NFKC", token)
    word = text.lower()
    if text.isdigit():
        word = shape = "year" * 2 if YEAR.fullmatch(text) else "0" * min(len(text), 7) + "z" * (text[0] == "0")
    elif len(text) > 7 and "/" in text:
        word = shape = "://" if text[0] == "h" else "10./"
    elif text.isascii() and (text.islower() or text.istitle()):
        shape = PLAIN_SHAPES[text[0] < "a"][min(len(text), 5)]
    else:
        shape = REPEATS.sub(r"\1\1", "".join(map(_character_class, text[:12])))[:5] + str(min(len(text), 5))
    head, short, long = (1, 1, 2) if word >= words.UNSPACED else (3, 2, 4)
    return SPELLING.pack(
        crc32(word.encode(errors="replace")) & ~1 | text[0].isalpha(),
        SHAPES + crc32(f"<{word[:head]}".encode(errors="replace")) % AFFIXES,
        SHAPES + crc32(f"{word[-short:]}>".encode(errors="replace")) % AFFIXES,
        SHAPES + crc32(f"{word[-long:]}>>".encode(errors="replace")) % AFFIXES,
        crc32(shape.encode()) % SHAPES,
        _keyword_rows().get(word, 1),
    )


class _FeatureCache(dict[str, bytes]):
    """A cache that is emptied when it is full. A hit costs half as much as with `lru_cache`."""

    def __init__(self, compute: Callable[[str], bytes], size: int) -> None:
        self._compute, self._size = compute, size

    def __missing__(self, text: str) -> bytes:
        if len(self) >= self._size:
            self.clear()
        features = self[text] = self._compute(text)
        return features


_GAPS, _SPELLINGS = _FeatureCache(_gap_features, 1 << 14), _FeatureCache(_spelling_features, 1 << 17)


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


@lru_cache(maxsize=1 << 14)
def _character_class(character: str) -> str:
    if character.isupper():
        return "X"
    if character.islower():
        return "x"
    if character.isalpha():  # its script: H(IRAGANA), K(ATAKANA), C(JK)
        return "G" if "가" <= character <= "힣" else unicodedata.name(character, "?")[0]
    if character in COMBINING:
        return ""
    return character if character == ICON else "*"


@cache
def _keyword_rows() -> dict[str, int]:
    """Map each keyword to an embedding row for its kinds, so that other languages share what English teaches."""
    kinds: dict[str, dict[str, str]] = defaultdict(dict)
    for tables in words.languages().values():
        for table in ("name", "date", "status", "cue", "link"):
            for kind, found in tables[table].items():
                for word in " ".join(found).split() if table == "date" else found:
                    kinds[word].setdefault(table, kind)
    return {word: _hash(" ".join(sorted(found.values()))) % SHAPES for word, found in kinds.items()}


@lru_cache(maxsize=4096)
def _class_marks(mark: str) -> int:
    return sum(1 << bit for bit, pattern in enumerate(CLASS_WORDS, FIRST_CLASS_WORD) if pattern.search(mark))


@lru_cache(maxsize=4096)
def _link_marks(href: str) -> int:
    if FILE_LINK.search(href := href.lower()):
        return 1 << LINKED | 1 << TO_FILE
    return 1 << LINKED | bool(PAPER_LINK.search(href)) << TO_PAPER
