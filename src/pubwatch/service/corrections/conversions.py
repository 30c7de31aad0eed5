"""Recognise what a spreadsheet does to a cell by itself, which is never a correction."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import permutations

from pubwatch.formats.records import one_line
from pubwatch.formats.spreadsheet import FORMULA_STARTS, hash_cell, protect_number, unescape_cell
from pubwatch.text.garbling import is_garbled
from pubwatch.text.search import fold

NUMBER_COLUMNS = ("year", "month", "volume", "issue", "pages", "article_number", "edition")
#: Excel cuts a cell at 32,767 characters, or a little before.
MIN_CUT_LENGTH = 32_000
MAX_NUMBER_LENGTH = 40
#: '="0123"', which keeps a number as text.
TEXT_FORMULA = re.compile(r'="([^"]*)"')
#: "2021.0" and "2021,00".
WHOLE_NUMBER = re.compile(r"\+?(\d+)(?:[.,]0+)?")
#: "2,021", "2.021,00" and "2 021".
GROUPED_NUMBER = re.compile(r"(\d{1,3}(?:[,. '’]\d{3})+)(?:[.,]0{1,2})?")
DECIMAL = re.compile(r"\d+([.,]\d+)?")
SCIENTIFIC = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
#: "3-Dec", "03. Dez", "Dec-03", "12/03/2026", "2026-12-03 00:00:00" and "12月3日".
DATE = re.compile(
    r"\d\d?(-|\. ?)[^\W\d]{3,4}\.?(-\d{2,4})?|[^\W\d]{3}\.?-\d\d|\d\d?月\d\d?日"
    r"|(\d\d?[./]\d\d?[./]\d\d(\d\d)?|\d\d?-\d\d?-\d{4}|\d{4}[-/]\d\d?[-/]\d\d?)([ T]\d\d?:[\d:]+( [AP]M)?)?"
)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
#: What a formula that fails shows: "#NAME?", "#VALUE!", "#N/A" and "Err:509". A narrow column shows "####".
ERROR_VALUE = re.compile(r"#[A-Z/0]+[!?]|#N/A|Err:\d+|##+")
LOST_LETTERS = "Letters were lost or garbled, as in a file that was not opened and saved as UTF-8."


def read_cell(column: str, cell: str) -> str:
    """Return a cell's text without what marks it as text, and a whole number without its formatting."""
    text = unescape_cell(unicodedata.normalize("NFC", one_line(cell)))
    if found := TEXT_FORMULA.fullmatch(text):
        text = found[1]
    if column not in NUMBER_COLUMNS:
        return text
    text = text.removeprefix("'")
    if column == "year" and (found := GROUPED_NUMBER.fullmatch(text)):
        return re.sub(r"\D", "", found[1])
    return found[1] if not GROUPED_NUMBER.fullmatch(text) and (found := WHOLE_NUMBER.fullmatch(text)) else text


def is_untouched(column: str, cell: str, exported: str) -> bool:
    """Return whether a cell is the one with this hash, or what a spreadsheet makes of it."""
    return hash_cell(cell) == exported or any(hash_cell(each) == exported for each in _originals(column, cell))


def _originals(column: str, cell: str) -> Iterator[str]:
    yield (text := read_cell(column, cell))
    if len(text) > MAX_NUMBER_LENGTH:
        return
    if column in NUMBER_COLUMNS:
        yield protect_number(text) or ""
    for pattern in (WHOLE_NUMBER, GROUPED_NUMBER):
        if found := pattern.fullmatch(text):
            yield str(int(re.sub(r"\D", "", found[1])))
    if DATE.fullmatch(text):
        yield from (f"{first}–{last}" for first, last in permutations(_date_parts(text), 2))


def is_conversion(cell: str, original: str) -> bool:
    """Return whether a spreadsheet turns the original into this cell, in a way that the hash alone cannot show."""
    if len(cell) >= MIN_CUT_LENGTH:
        return original.startswith(cell)
    if ERROR_VALUE.fullmatch(cell):
        return unescape_cell(original).startswith(FORMULA_STARTS)
    if max(len(cell), len(original)) > MAX_NUMBER_LENGTH:
        return False
    if DECIMAL.fullmatch(cell) and DECIMAL.fullmatch(original):
        return float(cell.replace(",", ".")) == float(original.replace(",", "."))
    if SCIENTIFIC.fullmatch(cell) and original.isdecimal():
        digits = len(re.sub(r"\D", "", cell.upper().partition("E")[0]))
        return float(cell.replace(",", ".")) == float(f"{int(original):.{digits - 1}e}")
    if DATE.fullmatch(cell):
        parts, now = ({part % 100 for part in _date_parts(text)} for text in (original, cell))
        return len(parts) > 1 and parts <= now
    return cell in ("TRUE", "FALSE") and original.upper() == cell


def find_damage(column: str, cell: str, original: str, *, is_ascii_file: bool) -> str | None:
    """Return a sentence if a spreadsheet has spoilt the cell, so that what the user meant is not known."""
    lost = sum(not each.isascii() for each in original) - sum(not each.isascii() for each in cell)
    if (
        cell.count("\N{REPLACEMENT CHARACTER}") > original.count("\N{REPLACEMENT CHARACTER}")
        or (is_garbled(cell) and not is_garbled(original))
        or (lost > 0 and cell.count("?") > original.count("?"))
        or (lost > 0 and is_ascii_file and column not in NUMBER_COLUMNS and fold(cell) == fold(original))
    ):
        return LOST_LETTERS
    if ERROR_VALUE.fullmatch(cell):
        return f"{cell[:40]!r} is a spreadsheet's error value. Type the text again."
    if column in NUMBER_COLUMNS and (DATE.fullmatch(cell) or SCIENTIFIC.fullmatch(cell)):
        return f"The spreadsheet has converted it to {cell!r}. Format the column as text, and type it again."
    return None


def _date_parts(text: str) -> list[int]:
    words = re.findall(r"\d+|[a-z]+", text.lower())[:3]
    months = [MONTHS.index(word[:3]) + 1 for word in words if word[:3] in MONTHS]
    return [*months, *(int(word) for word in words if word.isdecimal())]
