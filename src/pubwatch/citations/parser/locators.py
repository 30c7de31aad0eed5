"""Reads volume, issue and pages where their punctuation leaves no doubt, and leaves the rest to the tags.

These numbers are taken before the year, which therefore cannot be one of them.
"""

import re
from itertools import chain, islice
from typing import NamedTuple

from pubwatch.citations.parser.masking import free_text, reserve, tokens_between
from pubwatch.citations.parser.numbers import (
    ISSUE_LABEL,
    MIN_USUAL_YEAR,
    is_page_range,
    months_by_name,
    take_pages,
    take_volume,
)
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import YEAR
from pubwatch.text.patterns import HintedPattern

#: The most characters in a match before its hint, as in "Jahrgang 2019/2020, Heft 3".
MAX_LEAD = 32
#: Identifiers whose digits may look like a year or pages: "1811.04567", "hep-th/9901001", "ISSN 1999-2017".
IDENTIFIER = HintedPattern(
    r"(?<![\d.])\d\d(?:0[1-9]|1[0-2])\.\d{4,5}(?:v\d+)?(?![\d-])|(?<=[a-zA-Z]/)\d{7}\b"
    r"|\b(?:e-?)?(?:IS[SB]N(?:-1[03])?|PMID|PMCID)[: ]{1,3}(?:PMC)?\d[\dX-]*|\bS\d{4}-\d{3}[\dX]\(\d\d\)\d{5}-[\dX]",
    hint=r"[./IP(](?:(?<=\d\.)\d{4}|\d{7}|S[SB]N|MC?ID|\d\d\)\d)",
    lead=MAX_LEAD,
)
_YEAR = rf"(?:{YEAR.pattern})"
_START = r"(?<![\w/-])(?<!\d[.:])"
_VOLUME = r"(?P<volume>[A-Z]?\d{1,4}(?:[-/]\d{1,4})?[A-Z]?)"
_PART = r"(?i:suppl(?:ement)?|supp|pt|part|spec(?:ial)?(?: no| issue)?)\.?(?:[ _]?[A-Z]?\d{1,2}| [A-Z]\b)?"
_ISSUE = rf"(?P<issue>S?\d{{1,5}}[A-Z]?(?: ?[-/&] ?\d{{1,4}})?(?:,? {_PART})?|{_PART})"
_PAGE = r"[A-Za-z]{0,4}\d{1,10}(?:[:.]\d{1,3}(?= ?-)|(?<=\d):\d{1,3}\b)?"
_PAGES = rf"(?P<pages>{_PAGE} ?-{{1,2}} ?{_PAGE}|[A-Za-z]{{0,4}}\d[A-Za-z\d]{{0,14}})(?![\w/-]|\.\d)"
_MONTH = r"(?: ?[A-Za-z]{3,9}\.?(?: \d\d?)?(?:-[A-Za-z]{3})?)?"
_DATE = r"\((?:[\w./ -]{1,20}[ /.])?" + _YEAR + r"\)"  # "(2024)", "(May 2024)", "(28/4/2024)"
_PAGE_LABEL = r"(?:pp?|[Ss]s?|str)\. ?"
#: It starts as `_START` says. The digit comes first, which makes the search quick.
_BARE_VOLUME = r"(?P<volume>\d(?<![\w/-]\d)(?<!\d[.:]\d)\d{0,3}[A-Z]?)"
#: A volume and an issue with no label or brackets. Dates and report numbers look alike, so the tagger must agree.
BARE_NUMBERINGS = tuple(
    map(
        re.compile,
        (
            # "68/12 (2024)", "68.12: 5-9", "68/12/5-9"
            rf"{_BARE_VOLUME}[/.]{_ISSUE}(?=,? {_DATE}|[,:] |\.?$|/(?:{_PAGE}-|\d{{4}}))(?:(?:/|: ){_PAGES})?",
            # "37, 2 (1976), 5-9", "37:2 (1976), 5-9", "37,2: 5-9". With no pages after it, the second number is a page.
            rf"{_BARE_VOLUME}(?:, ?|:)(?!{_YEAR}){_ISSUE}(?:,? {_DATE}[:,]? |: |, (?={_PAGE_LABEL}))"
            rf"(?:{_PAGE_LABEL})?(?!{_YEAR}(?!-)){_PAGES}",
            # "34 (1982), 5, pp. 5-9", "34, 1982, 5, pp. 5-9"
            rf"{_BARE_VOLUME}(?: {_DATE},?|, {_YEAR},) {_ISSUE}[,:] (?={_PAGE_LABEL})",
            # "34 (1982) 5, 5-9", "34 [5] (1982)"
            rf"{_BARE_VOLUME} {_DATE},? (?P<issue>\d\d?(?:/\d\d?)?)[,:] (?!{_YEAR}(?!-))(?=\w+ ?-|\w{{5}}){_PAGES}",
            rf"{_BARE_VOLUME} ?\[(?!{_YEAR}){_ISSUE}\]",
        ),
    )
)
#: "vol. 12, no. 3", "12, no. 3"
LABELLED_NUMBERING = HintedPattern(
    rf"(?:(?i:\b(?:vol(?:ume)?|v|jg|jahrgang|bd|band|tome|roč|т)|\bt(?=\.))\.? ?|{_START}){_VOLUME}[,.]? \(?"
    rf"(?:{ISSUE_LABEL}|H(?=\.))\.? ?{_ISSUE}(?![\w-])",
    hint=rf"\d[A-Z]?[,.]? \(?(?:{ISSUE_LABEL}|H)",
    lead=MAX_LEAD,
)
#: Each of these holds a volume or an issue. The first that matches counts.
NUMBERINGS: tuple[re.Pattern[str] | HintedPattern, ...] = (
    # "2020 Jan;65(2):12-19", "2008;31 Suppl 2:S12-9"
    re.compile(
        rf"{_YEAR}[a-z]?{_MONTH} ?; ?{_VOLUME}(?: ?\(?{_ISSUE.replace('>', '>(?<=[ (])', 1)}\)?)?"
        rf"(?: ?: ?{_PAGES}|(?=\.(?!\d)| ?$))"
    ),
    LABELLED_NUMBERING,
    # "12(3), 45-67", "2020:12(3)"
    HintedPattern(
        rf"(?:{_START}|(?<=\b\d{{4}}:)){_VOLUME},? ?\({_ISSUE}\)(?: ?[:,] ?{_PAGES})?",
        hint=r"\d[A-Z]?,? ?\(",
        lead=MAX_LEAD,
    ),
    *BARE_NUMBERINGS,
    # "312-313 (2012) 148-162"
    HintedPattern(rf"{_START}{_VOLUME} \({_YEAR}\)[:,]? {_PAGES}", hint=r"\d[A-Z]? \(\d", lead=MAX_LEAD),
    # "2019, 36: 45-52", "2019, 1769, 45-52"
    re.compile(rf"{_YEAR}, ?{_VOLUME} ?(?::|(?<=, 1[5-8]\d\d),) ?{_PAGES}"),
    # "巻 12, 号 3"
    re.compile(rf"[巻卷](?<!\d.) {_VOLUME}, [号期] {_ISSUE}"),
)
#: A part of every one of the `NUMBERINGS`: two numbers with no other field between them, or a word for a part.
TWO_NUMBERS = re.compile(r"\d[^\d\0]{1,24}\d|\d[^\d\0]{1,12}(?i:su?p|p(?:ar)?t)")
LABELLED_VOLUME = HintedPattern(
    rf"\b(?:(?i:vol(?:ume)?|bd)\.?|v\.) ?{_VOLUME}(?![\w-]|\.\d)", hint=r"[VvBb](?i:ol|d|\.)", lead=0
)
#: These count only where the tagger agrees.
DOUBTFUL_NUMBERINGS = frozenset({LABELLED_VOLUME.pattern, *BARE_NUMBERINGS})
LABELLED_ISSUE = re.compile(rf"(?<!\w)(?:{ISSUE_LABEL}|H(?=\.))\.? ?{_ISSUE}(?![\w-]|\.\d)")
ENDS_IN_ISSUE_LABEL = re.compile(rf"(?<!\w){ISSUE_LABEL}(?<![A-Z])\.? ?$")
MAX_ISSUE_DISTANCE = 20  # in characters after the volume
#: "pp. 1666-1680", "pp. ix-xiv", "18:1-18:24"
LABELLED_PAGES = HintedPattern(
    rf"(?:\b(?:pp?\.?|pages|S\.) ?|(?<=[:,)] )(?=[ivxl]+-)|(?<=\d:)(?=[ivxl]+-)|(?<![\w:])(?=(\d{{1,4}}):\d+ ?-+ ?\1:))"
    rf"(?P<pages>{_PAGE} ?-{{1,2}} ?{_PAGE}|[ivxlc]{{1,7}} ?-{{1,2}} ?[ivxlc]{{1,7}})(?![\w/-])",
    hint=r"-(?<=[\divxlc ]-)",
    lead=MAX_LEAD,
)
RANGE = re.compile(r"([A-Za-z]*)([\d:.]+)-([A-Za-z]*)([\d:.]+)")
DASH = re.compile(r" ?-+ ?")
_JOURNAL = r"(?P<journal>[A-Z][A-Za-z.'’&]*+(?: (?:[A-Z][A-Za-z.'’&]*+|&|of|and|the|for|on|in)){0,9})"
_LEGAL = rf"(?P<volume>\d{{1,3}})(?: ?\({_ISSUE}\))? {_JOURNAL} (?P<pages>\d{{1,4}}(?:-\d{{1,4}})?)"
#: Law puts the volume before the journal: ", 71 Tax L. Rev. 301 (2018)" and "' (2019) 82 Modern Law Review 211".
LEGAL_STYLES = (
    re.compile(rf"[,?][\"”’']? {_LEGAL}(?:, \d[\d-]*)? \((?:[A-Za-z.]+ )?{_YEAR}\)"),
    re.compile(rf"(?:[\"”’'],?|[a-z?],?) [(\[]{_YEAR}[)\]],? {_LEGAL}(?=[.,;]| [(\[<]| ?$)"),
)
#: A part of both styles that is quick to find: the end of the volume or issue, and the start of the journal.
LEGAL_VOLUME = re.compile(r" [A-Z](?<=[\d)] .)")
MIN_YEARS_FROM_ISSUE, MAX_JOINED_VOLUMES, MAX_CANDIDATES, MAX_USUAL_ISSUE = 30, 4, 20, 12


class Locator(NamedTuple):
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    article_number: str | None = None
    journal: str | None = None  # only where it stands between the numbers


def reserve_identifiers(item: TaggedItem) -> None:
    for found in IDENTIFIER.finditer(free_text(item)):
        reserve(item, *found.span())


def take_legal(item: TaggedItem) -> Locator | None:
    if not LEGAL_VOLUME.search(text := free_text(item)):
        return None
    for style in LEGAL_STYLES:
        if (found := style.search(text)) and found["journal"].lower().rstrip(".") not in months_by_name():
            item.claim("venue", tokens_between(item, *found.span("journal")))
            return _claim(item, found, found.groupdict())._replace(journal=found["journal"])
    return None


def take_locator(item: TaggedItem) -> Locator:
    text, locator = free_text(item), Locator()
    matches = (found for pattern in NUMBERINGS for found in pattern.finditer(text)) if TWO_NUMBERS.search(text) else ()
    for found in islice(chain(matches, LABELLED_VOLUME.finditer(text)), MAX_CANDIDATES):
        span = tokens_between(item, *found.span())
        # Without the tagger's support, "Volume 2" is part of a name, and numbers after a publisher are a review's.
        needs_tag = found.re in DOUBTFUL_NUMBERINGS or Tag.PUBLISHER in item.best[: span.start]
        is_other = needs_tag and Tag.VOLUME not in item.best[span.start : span.stop]
        is_labelled = found.re is LABELLED_NUMBERING.pattern
        is_first = span.start <= _end_of_first_volume(item) or (
            is_labelled and Tag.PAGES not in item.best[: span.start]
        )
        is_other |= bool(ENDS_IN_ISSUE_LABEL.search(text, max(0, found.start() - MAX_ISSUE_DISTANCE), found.start()))
        if is_first and not is_other and (fields := _plausible_fields(item, found)):
            locator = _claim(item, found, fields)
            break
    else:
        locator = _take_lone_issue(item, text)
    if not locator.pages and not locator.article_number and (labelled := LABELLED_PAGES.search(text)):
        span = tokens_between(item, *labelled.span("pages"))
        is_first = all(other.stop >= span.start for other in item.runs_of(Tag.PAGES))
        if is_first and all(item.free[span.start : span.stop]):
            locator = locator._replace(pages=_claim(item, labelled, labelled.groupdict()).pages)
    return locator


def _end_of_first_volume(item: TaggedItem) -> int:
    """A later match is a reprint's or an erratum's, since the tagger has found a volume before it."""
    return next((span.stop for span in item.runs_of(Tag.VOLUME) if item.word(span[-1]).isdecimal()), len(item.free))


def _take_lone_issue(item: TaggedItem, text: str) -> Locator:
    """Take the issue of a journal that has no volumes, as in "Tides no. 3 (1999)"."""
    if len(runs := item.runs_of(Tag.VOLUME)) != 1:
        return Locator()
    for found in islice(LABELLED_ISSUE.finditer(text, max(0, item.starts[runs[0].start] - MAX_LEAD)), MAX_CANDIDATES):
        span = tokens_between(item, *found.span())
        if runs[0].start in span and runs[0][-1] in span and not found[0].isupper():
            item.claim("volume", span)
            return Locator(issue=found["issue"])
    return Locator()


def complete_pages(item: TaggedItem, locator: Locator) -> Locator:
    """Take the pages from the tags if no pattern gave them."""
    if locator.pages or locator.article_number:
        return locator
    pages, article_number = take_pages(item)
    return locator._replace(pages=pages, article_number=article_number)


def complete_volume(item: TaggedItem, locator: Locator, year: int | None) -> Locator:
    """Take the volume and the issue from the tags if no pattern gave them."""
    if not locator.issue and not locator.journal:
        volume, issue = take_volume(item, year)
        locator = _divide_range(locator._replace(volume=locator.volume or volume, issue=issue))
    if locator.volume and not locator.issue:
        end = max((item.ends[span[-1]] for field, span in item.spans if field == "volume"), default=0)
        if (found := LABELLED_ISSUE.search(free_text(item), end)) and found.start() - end < MAX_ISSUE_DISTANCE:
            item.claim("volume", tokens_between(item, *found.span()))
            locator = locator._replace(issue=found["issue"])
    return locator


def _divide_range(locator: Locator) -> Locator:
    """A double volume is like "312-313". Any other range in its place is a volume with its issue, or the pages."""
    first, _, last = (locator.volume or "").partition("-")
    if not (first.isdecimal() and last.isdecimal()) or locator.issue:
        return locator
    if 0 < int(last) - int(first) <= MAX_JOINED_VOLUMES or (
        len(last) > 1 and last == str(int(first) + 1)[-len(last) :]
    ):
        return locator
    if locator.pages or locator.article_number:
        return locator._replace(volume=first, issue=last) if int(last) < int(first) else locator
    return locator._replace(volume=None, pages=locator.volume) if int(last) > int(first) else locator


def _may_be_year(item: TaggedItem, found: re.Match[str]) -> bool:
    span = tokens_between(item, *found.span())
    return item.text(span).isdecimal() and len(item.text(span)) == 4 and item.best[span.start] != Tag.PAGES


def _plausible_fields(item: TaggedItem, found: re.Match[str]) -> dict[str, str | None]:
    """Return a match's fields, or none if one of them is rather the item's year."""
    fields = found.groupdict()
    years = [year[0] for year in YEAR.finditer(found.string) if _may_be_year(item, year)]
    volume, issue, pages = fields["volume"], fields.get("issue"), fields.get("pages")
    follows_year = found.start() < found.start("volume") and YEAR.match(found[0])
    if YEAR.match(volume) and not follows_year:
        is_too_old = int(volume[:4]) < MIN_USUAL_YEAR and len(years) > 1
        is_labelled = found[0][0].isalpha() and len(set(years)) > 1
        if not is_too_old and not is_labelled and (years.count(volume) < 2 or not pages):
            return {}
    if issue and found.re in BARE_NUMBERINGS and _is_one_number(volume, found.string[found.end("volume")], issue):
        return {}
    if issue and YEAR.match(issue) and not follows_year and found.string[found.start("issue") - 1] == "(":
        is_joined = found.string[found.start("issue") - 2] != " "
        distance = max((abs(int(year) - int(issue[:4])) for year in years), default=0)
        if distance < (2 if is_joined else MIN_YEARS_FROM_ISSUE):
            return {}
    if pages and "-" not in pages and not _is_lone_page(item, found, years=years):
        fields["pages"] = None
    return fields


def _is_one_number(volume: str, mark: str, issue: str) -> bool:
    """Return whether "41/42" is a double volume, or "3/2019" a number within a year."""
    is_double = volume.isdecimal() and int(volume) >= MAX_USUAL_ISSUE and issue == str(int(volume) + 1)
    return mark in "/." and (bool(YEAR.match(issue)) or (mark == "/" and is_double))


def _is_lone_page(item: TaggedItem, found: re.Match[str], *, years: list[str]) -> bool:
    """Return whether the number after a volume is a page or an article number, and not a year or a day."""
    page, tag = found["pages"], item.best[tokens_between(item, *found.span("pages")).start]
    follows_colon = found.string[: found.start("pages")].rstrip().endswith(":")
    if YEAR.match(page) and len(page) < 6:
        return bool(set(years) - {page[:4]}) and (follows_colon or tag != Tag.YEAR)
    return follows_colon or tag == Tag.PAGES or len(page) > 2


def _claim(item: TaggedItem, found: re.Match[str], fields: dict[str, str | None]) -> Locator:
    volume, issue, pages = [(text := fields.get(name)) and DASH.sub("-", text) for name in ("volume", "issue", "pages")]
    if volume:
        end = found.end("issue" if issue else "volume")
        if (
            issue
            and found.re in BARE_NUMBERINGS
            and YEAR.search(found.string, found.end("volume"), found.start("issue"))
        ):
            item.claim("volume", tokens_between(item, *found.span("issue")))
            end = found.end("volume")  # the year between them stays free
        start = found.start() if found[0][0].isalpha() and found.re not in LEGAL_STYLES else found.start("volume")
        item.claim("volume", tokens_between(item, start, end))
    if pages and (parts := RANGE.fullmatch(pages)) and not is_page_range(*parts.groups()):
        pages = None
    if not pages:
        return Locator(volume, issue)
    item.claim("pages" if "-" in pages else "article_number", tokens_between(item, *found.span("pages")))
    return Locator(volume, issue, pages) if "-" in pages else Locator(volume, issue, None, pages)
