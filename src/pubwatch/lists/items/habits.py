"""Corrects the tags of the few items that were read differently from the rest of their list."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from pubwatch.citations.parser.bylines import retag_leading_name
from pubwatch.citations.parser.printed_names import NAME_TAGS, TITLE_TAGS
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import FIRST_CLASS_WORD, IN_HEADING, LINKED, QUOTED
from pubwatch.page import Style

#: The tags of one name and of a title, in `TaggedItem.best`.
NAME = re.compile(b"%c%c*" % (Tag.NAME_START, Tag.NAME))
TITLE = re.compile(b"%c%c*" % (Tag.TITLE_START, Tag.TITLE))
#: The features by which a list may set its titles apart, as masks of `Tokens.marks`.
TITLE_MARKUPS = (1 << QUOTED, 1 << FIRST_CLASS_WORD, 1 << IN_HEADING, Style.BOLD, 1 << LINKED, Style.ITALIC)
MIN_ITEMS = 3
#: The share of a list's items that makes a habit.
MIN_SHARE = 0.7
MIN_TITLE_TOKENS = 3
#: The mean probability of being a title that the tagger must give to text in the markup of titles.
MIN_TITLE_PROBABILITY = 0.3
#: The share of names that are one word, above which a list is taken to print family names alone.
MIN_FAMILY_ONLY_SHARE = 0.25


def follow_title_markup(items: Sequence[TaggedItem]) -> None:
    """If most titles are just the text in some markup, such as a link or quotation marks, read the others so too."""
    if len(items) < MIN_ITEMS:
        return
    markups = list(map(_title_markup, items))
    counts = {mask: sum(bool(markup & mask) for markup in markups) for mask in TITLE_MARKUPS}
    mask = max(counts, key=counts.__getitem__)
    if counts[mask] < max(MIN_ITEMS, MIN_SHARE * len(items)):
        return
    for item, markup in zip(items, markups, strict=True):
        if not markup & mask:
            _retag_title(item, mask)


def follow_names(items: Sequence[TaggedItem]) -> None:
    """Use the names that recur on a page where one was taken for the start of a title, or two for one."""
    names = [[(span, item.text(span)) for span in _name_spans(item)] for item in items]
    counts = Counter(text for found in names for _, text in found)
    recurring = {text for text, count in counts.items() if count > 1 and " " in text}
    alone = {text for text in counts if text.isalpha() and text.isascii()}
    is_family_only = sum(counts[text] for text in alone) > MIN_FAMILY_ONLY_SHARE * counts.total()
    for item, found in zip(items, names, strict=True):
        _retag_recurring_name(item, recurring)
        for span, text in found if is_family_only else ():
            is_pair = len(span) == 2 and item.gap(span[1]) == ", " and len(item.words[span[1]]) > 2
            if is_pair and not alone.isdisjoint(text.split(", ")):
                item.retag(span, Tag.NAME_START)


def _title_markup(item: TaggedItem) -> int:
    """Return the features that start and end with the item's title."""
    if not (title := TITLE.search(item.best)):
        return 0
    features, first, last = item.features, title.start(), title.end() - 1
    before = features[first - 1] if first else 0
    after = features[last + 1] if last + 1 < len(features) else 0
    return features[first] & features[last] & ~before & ~after


def _retag_title(item: TaggedItem, mask: int) -> None:
    in_title, title, total = item.field_probabilities(Tag.TITLE_START), range(0), 0.0
    for is_marked, group in groupby(range(len(item.best)), lambda at: bool(item.features[at] & mask)):
        if is_marked and len(tokens := list(group)) >= MIN_TITLE_TOKENS:
            span = range(tokens[0], tokens[-1] + 1)
            found = sum(in_title[span.start : span.stop])
            is_unread = len(span) >= 2 * MIN_TITLE_TOKENS and not any(item.best[span.start + 1 : span.stop])
            if found > total and (is_unread or found > MIN_TITLE_PROBABILITY * len(span)):
                title, total = span, found
    others = {Tag.NAME_START, Tag.YEAR, Tag.VENUE_START}
    if not title or item.words[title.start].isdigit() or not others.isdisjoint(item.best[title.start : title.stop]):
        return
    for at in range(1, len(item.best)):
        # A title may go on beyond its markup, as when italics are switched off for a species. What stands in brackets
        # may be part of it or not, whatever its markup.
        goes_on = at in (title.start, title.stop) and item.best[at] == Tag.TITLE and item.gap(at) in (" ", "-", "")
        is_edge = at == title.stop or (at in title and item.best[at - 1] == Tag.TITLE != item.best[at])
        is_disputed = is_edge and (at in title or item.best[at] == Tag.TITLE)
        if goes_on or (is_disputed and item.gap(at).endswith(("(", "["))):
            return
    for at, tag in enumerate(item.best):
        if tag in TITLE_TAGS and at not in title:
            item.retag(range(at, at + 1), Tag.OTHER)
    item.retag(title, Tag.TITLE_START, Tag.TITLE)


def _name_spans(item: TaggedItem) -> list[range]:
    return [range(*name.span()) for name in NAME.finditer(item.best)]


def _retag_recurring_name(item: TaggedItem, recurring: set[str]) -> None:
    best, first = item.best, int(item.words[0].isdigit())
    for stop in range(min(first + 4, len(best) - 2), first + 1, -1):
        is_misread = best[stop - 1] in TITLE_TAGS and best[stop] in TITLE_TAGS and best[stop + 1] not in NAME_TAGS
        name = item.text(range(first, stop)) if is_misread else ""
        if name in recurring and item.gap(stop) in (", ", ". ", "., ", ": " if "," in name else ", "):
            retag_leading_name(item, range(first, stop))
            return
