"""Reads the text of one PDF page as fragments: stretches of a printed line without a wide gap.

PDFium is asked about the ends of each word, not about each character, since the calls are most of the cost.
"""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from pubwatch.page import limits
from pubwatch.page.lines import ICON, Run, Style

#: PDFium puts this for a hyphen at a line's end, and no space after it.
LINE_END_HYPHEN = "\ufffe"
#: Keeps the place of a character that was merged into another, so that the text's indexes stay PDFium's.
MERGED = "\u200b"
#: Long runs without spaces, as in Chinese, are cut so that a line's end inside one is seen.
WORD = re.compile(r"[^\s\ufffe]{1,200}\ufffe?|\ufffe")
BOLD_FONT = re.compile(r"(?i)bold|black|heavy|demi|-medi(ital)?$|cmbx|cmb\d|cmssbx|sf[bs]x|sfbi|[a-z]TB[I]?$|-bd")
ITALIC_FONT = re.compile(r"(?i)ital|obli|slant|cm(bx)?(ti|sl)|cmssi|sf(ti|bi|sl|si)|[a-z]TB?I$|[-a-z](?-i:It)$")
CAPITALS_FONT = re.compile(r"(?i)caps|cmcsc|sf[cx]c|(?-i:SC)\b")
ICON_FONT = re.compile(r"(?i)awesome|academicons|marvosym|dingbats|wingdings")
ACCENTS = dict(
    zip("´`¨ˆ˜¯˘˙˚˝ˇ¸˛", "\u0301\u0300\u0308\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327\u0328", strict=True)
)
ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
#: The control characters are where TeX's T1 encoding has these signs. They show if a font has no map to Unicode.
SPELLINGS = str.maketrans(
    {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
    | {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—", "\x88": "•", "\uf0b7": "•", "\uf0a7": "•"}
    | {LINE_END_HYPHEN: "-", "\xad": "-", "‐": "-", MERGED: "", "\0": ""}
)
T1_LIGATURE = re.compile("[\x1b-\x1f]")
T1_LIGATURES = dict(zip("\x1b\x1c\x1d\x1e\x1f", "ﬀﬁﬂﬃﬄ", strict=True))
#: A gap of this many times the font size parts two fragments.
WIDE_GAP = 0.95
LINK_BAND = 8  # points


class Font(NamedTuple):
    size: float
    style: int  # `Style.SMALL` stands for small capitals
    is_icon: bool
    is_upright: bool


@dataclass(slots=True)
class Fragment:
    """Positions are in points, and `y` is the baseline's height above the foot of the page."""

    runs: list[Run]
    left: float
    right: float
    y: float
    size: float
    #: Where its first word ends, and where its second word starts.
    first_right: float
    second_left: float = 0

    @property
    def text(self) -> str:
        return "".join([run.text for run in self.runs])


class PageText:
    def __init__(self, document: Any, page: Any, text_page: Any) -> None:
        self._handle = text_page
        self._links = _link_areas(document, page)
        self._rotation = pdfium.FPDFPage_GetRotation(page)
        self._fonts: dict[bytes, Font] = {}
        self._faces: dict[bytes, tuple[int, bool]] = {}
        self._matrix = pdfium.FS_MATRIX()
        self.text = self._join_accents(self._read_text())

    def fragments(self) -> list[Fragment]:
        found: list[Fragment] = []
        handle, text, links, last, end_before = self._handle, self.text, self._links, None, 0
        x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
        origin, loose_box = pdfium.FPDFText_GetCharOrigin, pdfium.FPDFText_GetLooseCharBox
        for start, end, font in self._words():
            size, style, is_icon, is_upright = font
            if not is_upright:  # a stamp in the margin or a watermark
                continue
            origin(handle, start, x, y)
            loose_box(handle, end - 1, box)
            left, right, baseline, word = x.value, box.right, y.value, text[start:end]
            if self._rotation:
                left, right, baseline = _unrotate(self._rotation, left, baseline, box)
            if not (word.isascii() and word.isprintable()):
                # PDFium gives the halves of a surrogate pair as two characters.
                word = word.translate(SPELLINGS).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            href = self._href(x.value, box.right, y.value + 0.3 * size) if links else None
            if (is_icon and not href and last and abs(last.y - baseline) < size) or not word:
                continue
            label = ""
            if is_icon:
                word, label = (ICON, "link") if href else ("•", "")
            if last and -size < left - last.right < WIDE_GAP * last.size and abs(baseline - last.y) < 0.6 * last.size:
                if size < 0.85 * last.size:
                    rise = (baseline - last.y) / size
                    style |= Style.RAISED if rise > 0.2 else Style.LOWERED if rise < -0.1 else 0
                elif size > 1.15 * last.size and not last.second_left:
                    last.size, last.y = size, baseline
                if start > end_before and (left - last.right > 0.1 * size or MERGED not in text[end_before - 2 : end]):
                    word = " " + word
                    last.second_left = last.second_left or left
                elif not last.second_left:
                    last.first_right = right
                run, last.right = last.runs[-1], right
                if run.style == style and run.href == href and not label and not run.label:
                    last.runs[-1] = Run(run.text + word, style, href)
                else:
                    last.runs.append(Run(word, style, href, "", label))
            else:
                found.append(last := Fragment([Run(word, style, href, "", label)], left, right, baseline, size, right))
            end_before = end
        return found

    def _words(self) -> Iterator[tuple[int, int, Font]]:
        """Yield the start, end and font of each word. A word is cut where its font changes."""
        handle, text_object, fonts = self._handle, pdfium.FPDFText_GetTextObject, self._fonts
        for word in WORD.finditer(self.text):
            start, end = word.span()
            key = bytes(text_object(handle, start))
            font = fonts.get(key) or self._font(start)
            is_uniform = end - start == 1 or bytes(text_object(handle, end - 1)) == key
            # A raised mark may stand between a name and its comma.
            if is_uniform or self._font(end - 1) == font == self._font(end - 2):
                yield start, end, font
                continue
            for font, group in groupby(range(start, end), self._font):
                indexes = list(group)
                yield indexes[0], indexes[-1] + 1, font

    def _font(self, index: int) -> Font:
        text_object = pdfium.FPDFText_GetTextObject(self._handle, index)
        if (font := self._fonts.get(key := bytes(text_object))) is None:
            pdfium.FPDFText_GetMatrix(self._handle, index, matrix := self._matrix)
            scale = math.sqrt(abs(matrix.a * matrix.d - matrix.b * matrix.c))
            size = abs(pdfium.FPDFText_GetFontSize(self._handle, index)) * scale
            is_upright = (abs(matrix.b) < 0.2 * abs(matrix.a)) != bool(self._rotation % 2)
            face = self._face(pdfium.FPDFTextObj_GetFont(text_object))
            font = self._fonts[key] = Font(round(size, 1) if 1 < size < 1000 else 10, *face, is_upright)
        return font

    def _face(self, handle: Any) -> tuple[int, bool]:
        if (face := self._faces.get(key := bytes(handle))) is None:
            buffer = ctypes.create_string_buffer(256)
            pdfium.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
            name = buffer.value.decode("latin-1").rpartition("+")[2].removesuffix("-Identity-H")
            patterns = {Style.BOLD: BOLD_FONT, Style.ITALIC: ITALIC_FONT, Style.SMALL: CAPITALS_FONT}
            style = sum(bit for bit, pattern in patterns.items() if pattern.search(name))
            face = self._faces[key] = style, bool(ICON_FONT.search(name))
        return face

    def _href(self, left: float, right: float, y: float) -> str | None:
        middle = (left + right) / 2
        for low_x, low_y, high_x, high_y, href in self._links.get(y // LINK_BAND, ()):
            if low_y <= y <= high_y and (low_x <= middle <= high_x or left <= (low_x + high_x) / 2 <= right):
                return href
        return None

    def _read_text(self) -> str:
        """Return the text, with one character for each of PDFium's."""
        count = max(pdfium.FPDFText_CountChars(self._handle), 0)
        limits.check_count("", count, limits.MAX_CHARACTERS, "characters of text")
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = pdfium.FPDFText_GetText(self._handle, 0, count, buffer) - 1
        if written == count:
            text = "".join(map(chr, buffer[:count]))
        else:  # that call leaves out control characters
            codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            text = "".join([chr(min(code, 0x10FFFF)) for code in codes]).replace("\x02", LINE_END_HYPHEN)
        return T1_LIGATURE.sub(lambda found: T1_LIGATURES[found[0]], text)

    def _join_accents(self, text: str) -> str:
        """Put each accent that is drawn as a character of its own on the letter below it."""
        if not ACCENT.search(text):
            return text
        letters = list(text)
        for accent in ACCENT.finditer(text):
            at = accent.start()
            left, right, y = self._extent(at)
            nearby = (n for step in range(1, 100) for n in (at + step, at - step) if 0 <= n < len(text))
            for index in (n for n in nearby if text[n].isalpha() and text[n] not in ACCENTS):
                start, end, baseline = self._extent(index)
                if start <= (left + right) / 2 <= end and abs(baseline - y) < 6:
                    joined = unicodedata.normalize("NFC", letters[index].replace("ı", "i") + ACCENTS[accent[0]])
                    letters[index], letters[at] = joined[0], MERGED
                    break
        return "".join(letters)

    def _extent(self, index: int) -> tuple[float, float, float]:
        x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
        pdfium.FPDFText_GetCharOrigin(self._handle, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, box)
        return box.left, box.right, y.value


def _unrotate(quarter_turns: int, x: float, y: float, last: Any) -> tuple[float, float, float]:
    """Return a word's left, right and baseline as they are shown, given its origin and its last character's box."""
    return ((y, last.top, -x), (-x, -last.left, -y), (-y, -last.bottom, x))[quarter_turns - 1]


def _link_areas(document: Any, page: Any) -> dict[float, list[tuple[float, float, float, float, str]]]:
    """Return the rectangles and addresses of the page's links, under each horizontal band that they touch."""
    areas = defaultdict(list)
    position, link, box = ctypes.c_int(), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    buffer = ctypes.create_string_buffer(limits.MAX_URL_LENGTH)
    while pdfium.FPDFLink_Enumerate(page, position, link):
        action = pdfium.FPDFLink_GetAction(link)
        length = pdfium.FPDFAction_GetURIPath(document, action, buffer, len(buffer)) if action else 0
        if 1 < length <= len(buffer) and pdfium.FPDFLink_GetAnnotRect(link, box):
            (left, right), (low, high) = sorted((box.left, box.right)), sorted((box.bottom, box.top))
            if high - low < 10 * LINK_BAND:
                for band in range(int(low // LINK_BAND), int(high // LINK_BAND) + 1):
                    areas[float(band)].append((left, low, right, high, buffer.value.decode(errors="replace")))
    return areas
