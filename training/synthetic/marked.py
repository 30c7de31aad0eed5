"""HTML with invisible markers that say what each stretch of text is, and the labels read back from them."""

import re
from dataclasses import replace
from html import escape, unescape

import numpy as np

from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import Tokens, tokenize
from pubwatch.lists.items.layout import lay_out
from pubwatch.lists.items.segmenter import Role
from pubwatch.page import ICON, Page
from pubwatch.page.lines import plain_line, visible
from training.examples import ANY_TAG, Example, Item, one_of, roles_of, tokens_of

#: Labels beyond the tags: a list of authors that is not cut into names, and text that may be anything.
NAMES, UNKNOWN = len(Tag), len(Tag) + 1
STARTS = {Tag.TITLE: Tag.TITLE_START, Tag.NAME: Tag.NAME_START, Tag.VENUE: Tag.VENUE_START}
ANSWERS = [*(one_of(tag) for tag in Tag), one_of(Tag.NAME_START, Tag.NAME, Tag.BETWEEN_NAMES), ANY_TAG]
FIRST_MARKER = 0xE000
BEGIN, END, ASIDE_BEGIN, ASIDE_END = "\ue100", "\ue101", "\ue102", "\ue103"
MARKER = re.compile("([\ue000-\ue103])")
HTML_TAG = re.compile(r"<[^>]*>")


def text(plain: str) -> str:
    return escape(visible(plain), quote=False)


def field(label: int, html: str) -> str:
    return f"{chr(FIRST_MARKER + label)}{html}{chr(FIRST_MARKER + Tag.OTHER)}" if html else ""


def item(html: str) -> str:
    return BEGIN + html + END


def aside(html: str) -> str:
    return ASIDE_BEGIN + html + ASIDE_END


def unmarked(html: str) -> str:
    return MARKER.sub("", html)


def shown(html: str) -> str:
    """The text that a reader sees."""
    return unescape(unmarked(HTML_TAG.sub("", html)))


def page_example(head: str, body: str) -> Example:
    page = Page(f"<head>{head}</head><body>{unmarked(body)}")
    tokens = tokenize(page.lines)
    labels, tags, items, asides = _read_markers(body, tokens)
    starts = tokens.line_starts
    line_of = np.repeat(np.arange(len(page.lines)), np.diff(starts))
    roles = np.full(len(page.lines), one_of(Role.OUTSIDE))
    spans = []
    for number in np.unique(items[items > 0]):
        lines = line_of[items == number]
        title = line_of[(items == number) & (labels == Tag.TITLE)][0]
        roles[lines[0] : lines[-1] + 1] = roles_of(lines[0], title, lines[-1])
        cited = [n for n in range(lines[0], lines[-1] + 1) if n <= title or not asides[starts[n]]]
        roles[sorted(set(lines.tolist()) - set(cited))] = one_of(Role.ASIDE)
        spans.append(tokens_of(starts, cited))
    tags[np.isin(roles, [one_of(Role.OUTSIDE), one_of(Role.ASIDE)])[line_of]] = one_of(Tag.PROSE)
    layout = lay_out(page)
    layout = replace(layout, features=layout.features.astype(np.float16), headings=[])
    return Example(tokens.ids, tokens.marks, tags, starts, layout, roles, spans)


def plain_item(html: str) -> Item:
    """An item as `parse` would get it: one line without markup."""
    tokens = tokenize([plain_line(shown(html))], related=False)
    return Item(tokens.ids, tokens.marks, _read_markers(html, tokens)[1])


def _read_markers(html: str, tokens: Tokens) -> tuple[np.ndarray, ...]:
    """For each token: its label, the tags that are right for it, its item's number or 0, and whether it is an aside."""
    stretches, sizes = [], []
    label, fields, items, inside, in_aside = Tag.OTHER.value, 0, 0, False, False
    for part in MARKER.split(unescape(HTML_TAG.sub("", html))):
        if part in (BEGIN, END):
            inside = part == BEGIN
            items += inside
        elif part in (ASIDE_BEGIN, ASIDE_END):
            in_aside = part == ASIDE_BEGIN
        elif MARKER.fullmatch(part):
            label, fields = ord(part) - FIRST_MARKER, fields + 1
        else:
            stretches.append((label, fields, items * inside, in_aside))
            sizes.append(len("".join(part.split())))
    is_counted = np.array([character not in f" \n{ICON}" for character in tokens.text])
    assert is_counted.sum() == sum(sizes), "the markers and the tokens disagree about the text"
    first_characters = np.maximum(np.cumsum(is_counted)[tokens.starts] - 1, 0)
    labels, field_numbers, item_numbers, asides = np.repeat(np.array(stretches), sizes, axis=0)[first_characters].T
    labels[~is_counted[tokens.starts]] = Tag.OTHER
    tags = np.array(ANSWERS, np.int32)[labels]
    for inner, start in STARTS.items():
        tags[(labels == inner) & (np.diff(field_numbers, prepend=-1) != 0)] = one_of(start)
    return labels, tags, item_numbers, asides
