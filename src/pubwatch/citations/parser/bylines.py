"""Corrects the tags of an item's people where its punctuation and keywords leave no doubt."""

import re
from collections.abc import Sequence

from pubwatch.citations.parser.organisations import retag_organisations
from pubwatch.citations.parser.printed_names import (
    NAME_TAGS,
    TITLE_TAGS,
    end_of_names,
    is_capitalised,
    is_conjunction,
    is_foreign_conjunction,
    keyword_spans,
)
from pubwatch.citations.parser.roles import retag_credits
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import YEAR
from pubwatch.text import words

ELLIPSIS = re.compile(r"\. ?\. ?\.|…")
INVERTED_BEFORE_COLON = re.compile(r"[\w'’-]+, [\w-]+(?: [\w-]+\.?)?: (?=\W?\w)")  # "Keller, Ute: "
UPRIGHT_BEFORE_COMMA = re.compile(r"\w+ (?:\w\. )?[\w'’-]+, (?=\W?\w)")  # "Ilse Varga, "
#: A comma and initials, which show that a list inverts its names: ", M." and ", MR,".
INITIALS_AFTER_COMMA = re.compile(r", ((?:[A-Z]\.?[ -]?){1,3})(?=[,;(&]|and |$)")
NOTES, DEGREES, REPEATED, REVIEWS = (frozenset({kind}) for kind in ("notes", "degrees", "repeated", "reviews"))
SEPARATORS = frozenset({"and", "et_al"})
HYPHEN_BEFORE_INITIAL = re.compile(r"[-–](?<=[a-z].)(?=[A-Z]\. )")
ORDINAL_SUFFIX = re.compile(r"(?:2nd|3rd|4th)(?=[,;] )")
BYLINE_TAGS = (*NAME_TAGS, Tag.BETWEEN_NAMES)
MAX_STRAY_TOKENS = 6


def correct_tags(items: Sequence[TaggedItem]) -> None:
    """Apply each correction to all the items in turn, which is quicker than all corrections to each item."""
    for correct in (_retag_repetition, _retag_review, _retag_name_before_colon, _retag_inverted_name):
        for item in items:
            correct(item)
    with_names = [item for item in items if Tag.NAME_START in item.best]
    for correct in (
        _retag_separators,
        _retag_name_after_ellipsis,
        _retag_names_before_year,
        _retag_brackets,
        _retag_degrees,
        retag_organisations,
    ):
        for item in with_names:
            correct(item)
    for item in items:
        retag_credits(item)


def is_repetition(item: TaggedItem, keyword: range) -> bool:
    """Return whether a word such as "Idem" opens the item in the place of its authors."""
    is_first = keyword.start == 0 or (keyword.start == 1 and item.words[0].isdigit())
    is_set_apart = item.gap(keyword.stop).lstrip()[:1] in (".", ",", ":", "(", "/", "&")
    return is_first and is_set_apart and keyword.stop < len(item.best) and not item.text(keyword).startswith("ID")


def retag_leading_name(item: TaggedItem, name: range) -> None:
    """Take a name off the start of the title."""
    item.retag(name, Tag.NAME_START, Tag.NAME)
    if item.best[name.stop] == Tag.TITLE:
        item.retag(range(name.stop, name.stop + 1), Tag.TITLE_START)


def retag_missing_author(item: TaggedItem) -> None:
    """Read "Ilse Varga, Coin and Custom" as an author and a title, in a reference that would name nobody."""
    if item.best[0] != Tag.TITLE_START or Tag.NAME_START in item.best or Tag.EDITOR in item.best:
        return
    if found := UPRIGHT_BEFORE_COMMA.match(item.source):
        stop = item.token_at(found.end())
        is_name = all(item.word(at).istitle() and item.words[at] not in ("the", "a", "an", "on") for at in range(stop))
        is_series = "," in item.gap(stop + 1) or is_conjunction(item.word(stop + 2))  # "Wild Rivers, Dams, and ..."
        if (
            is_name
            and not is_series
            and is_capitalised(item.word(stop))
            and Tag.TITLE in item.best[stop + 1 : stop + 2]
        ):
            retag_leading_name(item, range(stop))


def _retag_repetition(item: TaggedItem) -> None:
    for keyword, _ in keyword_spans(item, REPEATED):
        if is_repetition(item, keyword):
            item.retag(keyword, Tag.OTHER)
            if item.best[keyword.stop] == Tag.TITLE:
                item.retag(range(keyword.stop, keyword.stop + 1), Tag.TITLE_START)


def _retag_name_before_colon(item: TaggedItem) -> None:
    if item.best[0] == Tag.NAME_START and (found := INVERTED_BEFORE_COLON.match(item.source)):
        stop = item.token_at(found.end())
        is_cut = Tag.TITLE_START in item.best[:stop] and Tag.TITLE in item.best[stop : stop + 2]
        if is_cut and all(is_capitalised(item.word(at)) for at in range(stop)):
            retag_leading_name(item, range(stop))


def _retag_inverted_name(item: TaggedItem) -> None:
    """Read "Word, Word (2020). " as an author where the tagger, not knowing the script, found none."""
    if (
        Tag.NAME_START in item.best[:2]
        or len(item.best) < 5
        or not (item.gap(1)[:1] in (",", "،") and "(" in item.gap(2))
    ):
        return
    if (
        YEAR.fullmatch(item.words[2])
        and item.gap(3) == "). "
        and end_of_names(item, 0) == 2
        and Tag.EDITOR not in item.best[:2]
    ):
        item.retag(range(2), Tag.NAME_START, Tag.NAME)
        item.retag(range(2, 3), Tag.YEAR)
        if item.best[3] == Tag.TITLE:
            item.retag(range(3, 4), Tag.TITLE_START)


def _retag_review(item: TaggedItem) -> None:
    """Keep a reviewed book's authors in the title: "Review of K. Oja, Bogs", "Review of Bogs, by K. Oja"."""
    for keyword, _ in keyword_spans(item, REVIEWS):
        if (keyword.start and item.gap(keyword.start) == " ") or keyword.stop + 1 >= len(item.best):
            continue
        stop = keyword.stop
        while stop < len(item.best) and (item.best[stop] in (*BYLINE_TAGS, *TITLE_TAGS) or item.words[stop] == "by"):
            stop += 1
        first = next((at for at in range(keyword.stop, stop) if item.best[at] in NAME_TAGS), None)
        if first is None:
            return
        has_title_after = any(tag in TITLE_TAGS for tag in item.best[first:stop])
        if (first <= keyword.stop + 1 and has_title_after) or item.words[first - 1] == "by":
            item.retag(range(keyword.start, stop), Tag.TITLE_START, Tag.TITLE)
        return


def _retag_separators(item: TaggedItem) -> None:
    """Part names at "y" and at the hyphen of "M. Hall-R. Slack", and end them at "u. a." or "& al."."""
    best, lower = item.best, item.words
    for keyword, kinds in keyword_spans(item, SEPARATORS):
        at, stop = keyword.start, keyword.stop
        if not at or best[at - 1] not in NAME_TAGS or not item.text(keyword).islower():
            continue
        if "et_al" in kinds:
            if best[stop - 1] in NAME_TAGS:
                item.retag(keyword, Tag.OTHER)
        elif stop < len(best) and best[at] in NAME_TAGS and best[stop] in NAME_TAGS:
            # Between two plain words it may be part of a name: "Ortega y Gasset".
            is_by_initial = 1 in (len(lower[at - 1]), len(lower[stop]))
            if item.gap(at) != " " or is_by_initial or best[stop] == Tag.NAME_START:
                item.retag(keyword, Tag.BETWEEN_NAMES)
                item.retag(range(stop, stop + 1), Tag.NAME_START)
    last = max(best.rfind(Tag.NAME_START), best.rfind(Tag.NAME))
    for at in [at for at, word in enumerate(item.printed[1:last], 1) if word.islower()]:
        if best[at - 1] in NAME_TAGS and best[at + 1] in NAME_TAGS and is_foreign_conjunction(item, at):
            item.retag(range(at, at + 1), Tag.BETWEEN_NAMES)
            item.retag(range(at + 1, at + 2), Tag.NAME_START)
    for found in ORDINAL_SUFFIX.finditer(item.source):
        at = item.token_at(found.start())
        if at and best[at - 1] in NAME_TAGS and at + 2 < len(best) and best[at + 2] in NAME_TAGS:
            item.retag(range(at, at + 2), Tag.NAME)
            if len(lower[at + 2]) > 1:
                item.retag(range(at + 2, at + 3), Tag.NAME_START)
    for found in HYPHEN_BEFORE_INITIAL.finditer(item.source):
        at = item.token_at(found.end())
        if at > 1 and best[at - 1] == best[at] == Tag.NAME and len(lower[at - 2]) == 1:
            item.retag(range(at, at + 1), Tag.NAME_START)


def _retag_name_after_ellipsis(item: TaggedItem) -> None:
    if not (found := ELLIPSIS.search(item.source)):
        return
    first = item.token_at(found.end())
    if not 0 < first < len(item.best) or item.best[first - 1] not in BYLINE_TAGS:
        return
    _retag_last_name(item, first)


def _retag_last_name(item: TaggedItem, first: int) -> None:
    """Take back the one name at which a byline goes on, if it ends at punctuation and a title follows."""
    if is_conjunction(item.word(first)):
        item.retag(range(first, first + 1), Tag.BETWEEN_NAMES)
        first += 1
    stop = end_of_names(item, first, is_list=True)
    if Tag.NAME_START in item.best[first + 1 : stop]:
        return
    is_closed = (
        stop < len(item.best)
        and item.gap(stop) != " "
        and not set(TITLE_TAGS).isdisjoint(item.best[stop : stop + MAX_STRAY_TOKENS])
    )
    if 2 <= stop - first <= 4 and is_closed and any(tag not in NAME_TAGS for tag in item.best[first:stop]):
        retag_leading_name(item, range(first, stop))


def _retag_names_before_year(item: TaggedItem) -> None:
    """In "Names (2020). Title", a few capitalised words between the last name and the year belong to the names."""
    best = item.best
    if Tag.YEAR not in best or best.index(Tag.NAME_START) > 1:
        return
    year = best.index(Tag.YEAR)
    if Tag.TITLE_START not in best[year + 1 : year + 2] or "(" not in item.gap(year) or best[year - 1] in NAME_TAGS:
        return
    first = max((at + 1 for at in range(year) if best[at] in NAME_TAGS), default=0)
    if not first or year - first > MAX_STRAY_TOKENS or Tag.EDITOR in best[first:year] or item.gap(first) == ". ":
        return
    if end_of_names(item, first - 1, is_list=True) != year:
        return
    start = max(at for at in range(first) if at == 0 or best[at] == Tag.NAME_START)
    for at in range(first, year):
        gap = item.gap(at)
        is_new = is_conjunction(item.word(at - 1)) or any(mark in gap for mark in ";&/")
        is_new |= "," in gap and at - start > 1 and len(item.words[at]) > 1
        start = at if is_new else start
        tag = Tag.BETWEEN_NAMES if is_conjunction(item.word(at)) else Tag.NAME_START if is_new else Tag.NAME
        item.retag(range(at, at + 1), tag)


def _retag_brackets(item: TaggedItem) -> None:
    """Keep "(equal contribution)" and "(Summer 2017)" out of the name that they follow."""
    best = item.best
    for keyword, _ in keyword_spans(item, NOTES):
        if (
            keyword.start
            and best[keyword.start - 1] in NAME_TAGS
            and item.gap(keyword.start).strip(" .*†") in ("(", "[")
        ):
            ends = range(keyword.stop, min(keyword.stop + MAX_STRAY_TOKENS, len(best) + 1))
            if stop := next((at for at in ends if ")" in item.gap(at) or "]" in item.gap(at)), None):
                item.retag(range(keyword.start, stop), Tag.BETWEEN_NAMES)
                for at in range(max(0, keyword.start - 3), keyword.start):
                    if best[at] in NAME_TAGS:  # the note confirms the name before it
                        item.retag(range(at, at + 1), best[at])
                if "," in item.gap(stop) or is_conjunction(item.word(stop)):
                    _retag_last_name(item, stop)
    if Tag.YEAR in best and (year := best.index(Tag.YEAR)) > 1 and ")" not in item.gap(year):
        for at in range(max(1, year - 3), year):
            is_open = "(" in item.gap(at) and ")" not in item.text(range(at, year))
            if is_open and best[at] in NAME_TAGS and words.find_kinds("date", item.word(at)):
                item.retag(range(at, year), Tag.DATE)
            elif is_open and best[at] == Tag.NAME and item.gap(year) == " ":
                item.retag(range(at, year), Tag.OTHER)


def _retag_degrees(item: TaggedItem) -> None:
    """Keep "PhD" and "MD" out of the names. After a family name alone, or in an inverted list, "MD" is initials."""
    best, last_degree = item.best, -1
    degrees = [keyword for keyword, _ in keyword_spans(item, DEGREES) if keyword.start > 1]
    if not degrees:
        return
    known = {"".join(item.words[keyword.start : keyword.stop]) for keyword in degrees}
    byline = item.text(range(max(at for at, tag in enumerate(best) if tag in NAME_TAGS) + 1))
    is_inverted = any(re.sub(r"\W", "", each).lower() not in known for each in INITIALS_AFTER_COMMA.findall(byline))
    for keyword in degrees:
        at, text = keyword.start, item.text(keyword)
        if best[at - 1] not in BYLINE_TAGS or sum(map(str.isupper, text)) < 2:
            continue
        is_after_full_name = best[at - 1] == Tag.NAME and item.words[at - 2] not in words.keywords("name", "particles")
        is_in_doubt = text.isupper() and at != last_degree
        is_before_name = item.gap(keyword.stop) in (" ", ". ") and Tag.NAME in best[keyword.stop : keyword.stop + 1]
        if is_in_doubt and (is_inverted or is_before_name or not is_after_full_name or "," not in item.gap(at)):
            continue
        item.retag(keyword, Tag.BETWEEN_NAMES)
        last_degree = keyword.stop
