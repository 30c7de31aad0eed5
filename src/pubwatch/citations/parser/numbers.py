"""Extracts the year and month of a tagged item, and the pages, volume and issue that its tags show."""

import re
import unicodedata
from bisect import bisect_left
from functools import cache

from pubwatch.citations.parser.printed_names import may_have_keyword
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import YEAR
from pubwatch.text import words

DASH = r" ?[-‐‑‒–—−~〜－]+ ?"
DASHES = re.compile(DASH)
#: "117-60", "S1 – S16", "12:1--12:9", but no part of a longer code such as "3-95466-652" or "1A1-C03".
PAGE_RANGE = re.compile(
    rf"(?<![\w/-])(?:pp?)?([A-Za-z]?)(\d+(?:[:_]\d+)?){DASH}([A-Za-z]?)(\d+(?:[:_]\d+)?)(?![-/]?\d)"
)
LONE_PAGE = re.compile(r"(?<![A-Za-z\d-])[A-Za-z]{0,4}\d[A-Za-z\d]*(?![\w-])")  # "084502", "e2024JC0217"
PAGE_COUNT = re.compile(r"(?i)\d ?(p\b|pp|pages|S\.|с\.)")  # "230 pp."
NUMBER = re.compile(rf"\d+(?:(?:{DASH}|/)\d{{1,3}}(?!\d)|[A-F]\b)?")  # "12", "12-13", "12B"
ISSUE_LABEL = r"(?i:nos?|nro?|n[°º˚ᵒ]|n\.[ºo]|n[uú]m(?:[eé]ro)?|number|issue|iss|heft|fasc|sayı|sy|№|č|n)"
#: What marks the number after it, or before it, as an issue: "no. 4", "Heft 4", "4号".
BEFORE_ISSUE = re.compile(rf"(?:(?<!\w){ISSUE_LABEL}|\()\W*$")
VOLUME_LETTER = re.compile(r"[A-F]\b")
AFTER_ISSUE = ("号", "期", "호")
NUMERIC_MONTH = re.compile(r"(?:[-/.]|[年년] ?)(0?[1-9]|1[0-2])(?:[-/.]\d\d?(?!\d)|[月월]|(?![\d.-]))")  # after a year
TWO_OR_FOUR_DIGITS = re.compile(r"\d(?<!\d\d)\d(?:\d\d)?(?!\d)")
UPLOAD_DATE = re.compile(r"/\d\d?/\d")  # after the year in "2009/08/31"
SPLIT_YEAR = re.compile(r"[-/](\d\d)(?![-/.]?\d)")  # after the year in "2010/11"
MAX_PAGE_COUNT = 2000
#: A number below this is more often a page, an issue or the date of a species' name than the year of an item.
MIN_USUAL_YEAR = 1930


def take_year(item: TaggedItem) -> tuple[int | None, int | None, float]:
    """Return the year, the month and the confidence in the year. A year in the venue's name is the fallback."""
    found: list[tuple[float, int, int]] = []
    starts = item.starts
    for number in TWO_OR_FOUR_DIGITS.finditer(item.source):
        start, end = number.span()
        at = bisect_left(starts, start)
        if at < len(starts) and starts[at] == start and item.ends[at] == end and item.free[at]:
            probability, year = item.probability(at, Tag.YEAR), int(number[0])
            if end - start == 2:
                is_marked = item.gap(at).endswith(("'", "’", "‘"))
                probability, year = (
                    (0.2 + probability / 2 if is_marked else probability / 3),
                    year + (2000 if year < 50 else 1900),
                )
            elif item.best[at] != Tag.YEAR:
                probability += 0.25 * sum(item.probability(at, tag) for tag in (Tag.VENUE, Tag.VENUE_START, Tag.DATE))
            if probability > 0.01 and YEAR.fullmatch(str(year)):
                found.append((probability * 0.9 ** len(found) * _year_weight(item, at), at, year))
    if any(year >= MIN_USUAL_YEAR and probability > 0.08 for probability, _, year in found):
        found = [(probability * (1 if year >= MIN_USUAL_YEAR else 0.2), at, year) for probability, at, year in found]
    probability, at, year = max(found, default=(0, 0, 0))
    if probability < 0.08:
        return None, None, 1 - 6 * probability
    if item.best[at] == Tag.YEAR:
        item.spans.append(("year", range(at, at + 1)))
    rival = max((other for other, _, candidate in found if candidate != year), default=0)
    return (
        year,
        _find_month(item, at),
        (0.5 + min(probability / _year_weight(item, at), 1) / 2) * probability / (probability + rival),
    )


def _year_weight(item: TaggedItem, at: int) -> float:
    """Weight a candidate year: high next to the volume or pages, and low in an upload date such as "2009/08/31"."""
    if UPLOAD_DATE.match(item.source, item.ends[at]):
        return 0.3
    before = item.before(at, 26) if may_have_keyword(item, "detail", "aside") else ""
    if before and "aside" in words.merge_kinds(words.find_matches("detail", before)):
        return 0.3
    return 1 if Tag.VOLUME in (near := item.best[max(at - 1, 0) : at + 2]) or Tag.PAGES in near else 0.7


def _find_month(item: TaggedItem, year_at: int) -> int | None:
    months, best = months_by_name(), item.best
    for at in (year_at - 1, year_at + 1, year_at - 2, year_at - 3):
        is_candidate = 0 <= at < len(best) and best[at] in (Tag.DATE, Tag.YEAR, Tag.OTHER) and item.free[at]
        if is_candidate and (month := months.get(item.word(at).lower())):
            return month
    after, year = _normalise(item.after(year_at, 8)), int(item.word(year_at))
    if (split := SPLIT_YEAR.match(after)) and int(split[1]) == (year + 1) % 100:
        return None
    numeric = NUMERIC_MONTH.match(after)
    return int(numeric[1]) if numeric else None


@cache
def months_by_name() -> dict[str, int]:
    languages = [tables["date"]["months"] for tables in words.languages().values()]
    return {form: number for months in languages for number, forms in enumerate(months, 1) for form in forms.split()}


def take_pages(item: TaggedItem) -> tuple[str | None, str | None]:
    """Return the page range, or else the lone page or article number."""
    texts = {span: _normalise(item.text(span) + _rest_of_word(item, span)) for span in item.runs_of(Tag.PAGES)}
    for span, text in texts.items():
        for found in PAGE_RANGE.finditer(item.before(span.start, 1) + text):
            if is_page_range(*found.groups()):
                item.claim("pages", span)
                return f"{found[1]}{found[2]}-{found[3]}{found[4]}", None
    for span, text in texts.items():
        lone = LONE_PAGE.search(item.before(span.start, 6).rpartition(" ")[2] + text)
        if (
            lone
            and lone.end() > len(lone.string) - len(text)
            and not PAGE_COUNT.search(item.text(span) + item.after(span[-1], 6))
        ):
            item.claim("article_number", span)
            return None, lone[0]
    return None, None


def is_page_range(first_letter: str, first: str, last_letter: str, last: str) -> bool:
    if last_letter not in ("", first_letter) or "0" in (first[0], last[0] * (len(last) >= len(first))):
        return False
    if not (first + last).isdecimal():
        return True
    # The last page may be cut short, as in "915-9". Misprints are kept: "1717-1629" is still the item's range.
    return len(first) < 8 and len(last) < 8 and int(last) - int(first) < MAX_PAGE_COUNT


def take_volume(item: TaggedItem, year: int | None) -> tuple[str | None, str | None]:
    """Return the volume and issue. Later numbers belong to a reprint or an erratum, unless marked as the issue."""
    volume = issue = None
    for order, span in enumerate(span for span in item.runs_of(Tag.VOLUME) if item.gap(span.start) != "-"):
        before = _normalise(item.before(span.start, 8))
        letter = VOLUME_LETTER.match(item.source, item.ends[span[-1]])
        text, known = before + _normalise(item.text(span)) + (letter[0] if letter else ""), (volume, issue)
        for found in NUMBER.finditer(text, len(before)):
            if volume and found[0] == str(year):
                continue
            after = text[found.end() :] or item.word(span.stop)
            if BEFORE_ISSUE.search(text[: found.start()]) or after.startswith(AFTER_ISSUE) or (volume and not order):
                issue = issue or DASHES.sub("-", found[0])
            elif not order:
                volume = DASHES.sub("-", found[0])
        if (volume, issue) != known:
            item.claim("volume", span)
    return volume, issue


def _rest_of_word(item: TaggedItem, span: range) -> str:
    return item.after(span[-1], 12).partition(" ")[0].partition(",")[0]


def _normalise(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
