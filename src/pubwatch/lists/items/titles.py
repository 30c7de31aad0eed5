"""Handles titles on a line of their own: finds those taken for headings, and keeps them out of other lines."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from pubwatch.citations.parser.printed_names import TITLE_TAGS
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import Tokens
from pubwatch.lists.items.layout import Layout
from pubwatch.lists.items.segmenter import ItemSpan
from pubwatch.page import Line, Style
from pubwatch.text import words

MIN_TITLES = 3
#: The share of the headings in one markup that must be titles for the others to be titles too.
MIN_TITLE_SHARE = 0.5
MIN_MEAN_WORDS = 4
MAX_LINK_LENGTH = 30
CARD_CONFIDENCE = 0.7


def attach_titles(spans: list[ItemSpan], lines: Sequence[Line], layout: Layout) -> list[ItemSpan]:
    """Return the spans, each starting at the heading just above it if most such headings are titles."""
    titles = Counter(lines[span.title_line].tags for span in spans if lines[span.title_line].heading)
    totals = Counter(line.tags for line in lines if line.heading)
    markups = {tags for tags, count in titles.items() if count >= max(MIN_TITLES, MIN_TITLE_SHARE * totals[tags])}
    attached: list[ItemSpan] = []
    for span in spans:
        above = span.lines.start - 1
        is_free = above >= (attached[-1].lines.stop if attached else 0)
        if is_free and lines[above].tags in markups and not any(lines[number].heading for number in span.lines):
            heading = layout.headings[above]
            if not (heading and (heading.kinds or heading.is_date)):
                span = ItemSpan(range(above, span.lines.stop), (above, *span.cited), above, span.confidence, True)
        attached.append(span)
    return attached


def find_title_cards(lines: Sequence[Line]) -> list[ItemSpan]:
    """Return the cards that hold only a title and links, in blocks whose class names a kind of publication."""
    cards = defaultdict(list)
    for path, group in groupby(range(len(lines)), lambda number: lines[number].path[:-1]):
        first, *links = group
        title = lines[first]
        if path and title.heading and links and all(_is_short_link(lines[number]) for number in links):
            cards[title.tags].append(range(first, links[-1] + 1))
    found = [card for tags, alike in cards.items() if _are_publications(tags[-2], alike, lines) for card in alike]
    found.sort(key=lambda card: card.start)
    return [ItemSpan(card, tuple(card), card.start, CARD_CONFIDENCE, True) for card in found]


def retag_bare_title(item: TaggedItem, length: int) -> None:
    """Tag the item's first `length` characters as its title, and nothing else."""
    stop = item.token_at(length)
    for at in range(stop, len(item.best)):
        if item.best[at] in TITLE_TAGS:
            item.retag(range(at, at + 1), Tag.OTHER)
    item.retag(range(stop), Tag.TITLE_START, Tag.TITLE)


def retag_bylines(item: TaggedItem, span: ItemSpan, tokens: Tokens) -> None:
    """Take the title's tag off the words in the middle of another line that starts and ends with names."""
    stop = 0
    for number in span.cited:
        start, stop = stop, stop + tokens.line_starts.item(number + 1) - tokens.line_starts.item(number)
        tags = item.best[start:stop]
        is_byline = Tag.NAME_START in tags[:1] and tags[-1] == Tag.NAME and Tag.TITLE_START not in tags
        if is_byline and Tag.TITLE in tags and number != span.title_line:
            item.rule_out(range(start, stop), Tag.TITLE)
            for at in range(start, stop):
                item.retag(range(at, at + 1), item.best[at])


def _is_short_link(line: Line) -> bool:
    return len(line.text) < MAX_LINK_LENGTH and all(run.href and not run.style & Style.CHROME for run in line.runs)


def _are_publications(tag: str, cards: Sequence[range], lines: Sequence[Line]) -> bool:
    """Teasers of news and products look the same, so at least one card must link to a PDF."""
    if len(cards) < MIN_TITLES or not words.find_kinds("heading", tag.partition(".")[2]) & words.LIST_KINDS:
        return False
    if sum(len(lines[card.start].text.split()) for card in cards) < MIN_MEAN_WORDS * len(cards):
        return False
    return any(".pdf" in (run.href or "").lower() for card in cards for number in card for run in lines[number].runs)
