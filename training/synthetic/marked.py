"""Puts invisible label markers into HTML, and reads the labels back from them."""

import re
from dataclasses import replace
from html import escape, unescape

import numpy as np

from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import Tokens, tokenize
from pubwatch.lists.items.layout import compute_layout
from pubwatch.lists.items.segmenter import LineRole
from pubwatch.page import ICON, read_page
from pubwatch.page.lines import plain_line, strip_invisible
from training.examples import ANY_TAG, ItemExample, PageExample, label_roles, one_of, token_indices

#: Labels beyond the tags: a list of authors that is not cut into names, and text that may be anything.
NAMES, UNKNOWN = len(Tag), len(Tag) + 1
STARTS = {Tag.TITLE: Tag.TITLE_START, Tag.NAME: Tag.NAME_START, Tag.VENUE: Tag.VENUE_START}
ANSWERS = [*(one_of(tag) for tag in Tag), one_of(Tag.NAME_START, Tag.NAME, Tag.BETWEEN_NAMES), ANY_TAG]
FIRST_MARKER = 0xE000
BEGIN, END, ASIDE_BEGIN, ASIDE_END = "\ue100", "\ue101", "\ue102", "\ue103"
MARKER = re.compile("([\ue000-\ue103])")
HTML_TAG = re.compile(r"<[^>]*>")


class MisalignedError(ValueError):
    """The page reader changed the text, as it does with TeX, so that the markers no longer fit the tokens."""


def text(plain: str) -> str:
    return escape(strip_invisible(plain), quote=False)


def field(label: int, html: str) -> str:
    return f"{chr(FIRST_MARKER + label)}{html}{chr(FIRST_MARKER + Tag.OTHER)}" if html else ""


def item(html: str) -> str:
    return BEGIN + html + END


def aside(html: str) -> str:
    return ASIDE_BEGIN + html + ASIDE_END


def strip_markers(html: str) -> str:
    return MARKER.sub("", html)


def visible_text(html: str) -> str:
    """Return the visible text."""
    return unescape(strip_markers(HTML_TAG.sub("", html)))


def page_example(head: str, body: str) -> PageExample:
    page = read_page(f"<head>{head}</head><body>{strip_markers(body)}")
    tokens = tokenize(page.lines)
    labels, tags, items, asides = _read_markers(body, tokens)
    starts = tokens.line_starts
    line_of = np.repeat(np.arange(len(page.lines)), np.diff(starts))
    roles = np.full(len(page.lines), one_of(LineRole.OUTSIDE))
    spans = []
    for number in np.unique(items[items > 0]):
        lines = line_of[items == number]
        title = line_of[(items == number) & (labels == Tag.TITLE)][0]
        roles[lines[0] : lines[-1] + 1] = label_roles(lines[0], title, lines[-1])
        cited = [n for n in range(lines[0], lines[-1] + 1) if n <= title or not asides[starts[n]]]
        roles[sorted(set(lines.tolist()) - set(cited))] = one_of(LineRole.ASIDE)
        spans.append(token_indices(starts, cited))
    tags[np.isin(roles, [one_of(LineRole.OUTSIDE), one_of(LineRole.ASIDE)])[line_of]] = one_of(Tag.PROSE)
    layout = compute_layout(page)
    layout = replace(layout, features=layout.features.astype(np.float16), headings=[])
    return PageExample(tokens.ids, tokens.marks, tags, starts, layout, roles, spans)


def plain_item(html: str) -> ItemExample:
    """Return an item as `parse` would get it: one line without markup."""
    tokens = tokenize([plain_line(visible_text(html))], related=False)
    return ItemExample(tokens.ids, tokens.marks, _read_markers(html, tokens)[1])


def _read_markers(html: str, tokens: Tokens) -> tuple[np.ndarray, ...]:
    """Return each token's label, its correct tags, its item's number or 0, and whether it is in an aside."""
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
    if is_counted.sum() != sum(sizes):
        raise MisalignedError(tokens.text)
    first_characters = np.maximum(np.cumsum(is_counted)[tokens.starts] - 1, 0)
    labels, field_numbers, item_numbers, asides = np.repeat(np.array(stretches), sizes, axis=0)[first_characters].T
    labels[~is_counted[tokens.starts]] = Tag.OTHER
    tags = np.array(ANSWERS, np.int32)[labels]
    for inner, start in STARTS.items():
        tags[(labels == inner) & (np.diff(field_numbers, prepend=-1) != 0)] = one_of(start)
    return labels, tags, item_numbers, asides
