"""Keeps an organisation among the authors whole, though its name has an "and" or a comma."""

from pubwatch.citations.parser.printed_names import (
    NAME_TAGS,
    SPACED_DASH,
    TITLE_TAGS,
    is_capitalised,
    is_conjunction,
    keyword_spans,
)
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag

ORGANISATIONS = frozenset({"organisations"})
WITHIN_NAME = frozenset({" ", "-", "'", "’", " & ", " / ", "/", ""})
#: A small word this short joins the words of a name: "of", "for", "the", "für", "pour".
MAX_JOINING_WORD = 4
MAX_NAME_TOKENS = 16


def retag_organisations(item: TaggedItem) -> None:
    best, done = item.best, 0
    for keyword, _ in keyword_spans(item, ORGANISATIONS):
        at = keyword.start
        ends_name = at and best[at - 1] in NAME_TAGS and item.gap(at) == " " and item.gap(keyword.stop) != " "
        if at < done or not is_capitalised(item.word(at)) or not (best[at] in NAME_TAGS or ends_name):
            continue
        name = range(_find_start(item, at, done), _find_end(item, keyword))
        item.retag(name, Tag.NAME_START, Tag.NAME)
        if Tag.TITLE in best[name.stop : name.stop + 1]:
            item.retag(range(name.stop, name.stop + 1), Tag.TITLE_START)
        done = name.stop


def _find_start(item: TaggedItem, keyword: int, limit: int) -> int:
    """Include the words before "and" in "Peat and Water Study Group", unless they may be a person."""
    limit = max(limit, keyword - MAX_NAME_TOKENS)
    start = _start_of_name(item, keyword, limit)
    joint = start - 1 if is_conjunction(item.word(start - 1)) else start
    is_joined = item.gap(joint) in (" & ", " / ") or (joint < start and item.gap(joint) == " ")
    if joint <= limit or not is_joined or item.best[joint - 1] not in NAME_TAGS or item.words[start] == "the":
        return start
    first = _start_of_name(item, joint - 1, limit)
    if _has_initials(item, range(first, joint)) or "," in item.text(range(first, joint)):
        return start
    others = range(max(0, first - 4), first)
    others_have_initials = any(item.best[at] in NAME_TAGS and len(item.words[at]) == 1 for at in others)
    return first if joint - first == 1 or others_have_initials else start


def _start_of_name(item: TaggedItem, at: int, limit: int) -> int:
    while at > limit and item.best[at] != Tag.NAME_START and item.best[at - 1] in NAME_TAGS:
        if ";" in item.gap(at) or SPACED_DASH.search(item.gap(at)):
            break
        at -= 1
    return at


def _find_end(item: TaggedItem, keyword: range) -> int:
    """Include all that follows "of" or "for", as in "Ministry of Agriculture, Fisheries and Food"."""
    best, tagged = item.best, keyword.stop
    while tagged < len(best) and best[tagged] == Tag.NAME and ";" not in item.gap(tagged):
        tagged += 1
    following = item.word(keyword.stop)
    has_complement = item.words[keyword.stop - 1] == "of" or (following.islower() and not is_conjunction(following))
    if not has_complement:
        return tagged
    stop = part = keyword.stop
    for at in range(keyword.stop, min(keyword.stop + MAX_NAME_TOKENS, len(best))):
        word, gap = item.word(at), item.gap(at)
        is_in_series = gap == ", " and (is_conjunction(item.word(at + 1)) or item.gap(at + 1) == " & ")
        is_in_series |= gap == ", " and item.gap(at + 1) == ", " and is_conjunction(item.word(at + 2))
        is_in_series |= gap == ", " and is_conjunction(word) and part > keyword.stop
        if gap not in WITHIN_NAME and not is_in_series:
            break
        if is_conjunction(word) or gap in (", ", " & "):
            part = at
        if len(word) == 1 and word.isupper():  # a person follows
            return max(tagged, part)
        if is_capitalised(word) or best[at] == Tag.NAME:
            stop = at + 1
        elif len(word) > MAX_JOINING_WORD or not word.isalpha():
            return tagged
    is_second = any(start.start > part > keyword.stop for start, _ in keyword_spans(item, ORGANISATIONS, part, stop))
    takes_title = any(tag in TITLE_TAGS for tag in best[keyword.stop : stop])
    if is_second or (takes_title and not any(tag in TITLE_TAGS for tag in best[stop : stop + MAX_NAME_TOKENS])):
        return tagged
    return max(tagged, stop)


def _has_initials(item: TaggedItem, span: range) -> bool:
    return any(len(word := item.word(at)) < 3 and word.isupper() for at in span)
