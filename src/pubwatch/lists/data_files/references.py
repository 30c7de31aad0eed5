"""Parses the whole references in a data file, and the venues that have a volume or pages in them."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from pubwatch.citations.citation import Citation
from pubwatch.citations.parser.confidence import log_odds
from pubwatch.citations.parser.fields import ItemContext, build_citations
from pubwatch.citations.parser.references import parse_references
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import tag
from pubwatch.citations.parser.tokens import tokenize
from pubwatch.lists.data_files.markup import render_inline
from pubwatch.metadata.record import YEAR
from pubwatch.page import Line, Page, read_page
from pubwatch.page.limits import check_text
from pubwatch.text import words

#: What the segmenter would say of an item that it is sure of, in a list of several.
LISTED = (log_odds(0.95), 1.0, math.log(5))
#: The tagger knows a venue by what comes before it.
BEFORE_VENUE = 'A. Author and B. Author. "A study of the subject". '


def parse_marked_up(texts: Sequence[str], page: Page, name: str) -> list[Citation]:
    """Return a citation for each reference. It may have HTML or Markdown in it, whose styles and links count."""
    check_text(name, " ".join(texts))
    lines: list[Line] = []
    spans = []
    for text in texts:
        own = read_page(render_inline(text), name=name).lines
        spans.append(list(range(len(lines), len(lines) + len(own))))
        lines += own
    if not lines:
        return [Citation() for _ in texts]
    tokens, citations = tokenize(lines, related=False), []
    tagged = iter(tag(tokens, [span for span in spans if span]))
    for span in spans:
        context = ItemContext(page, [run for at in span for run in lines[at].runs], None, None, LISTED)
        items = [TaggedItem(tokens, span, next(tagged))] if span else []
        citations.append(build_citations(items, [context])[0].citation if items else Citation())
    return citations


def split_venues(citations: Sequence[Citation], name: str) -> list[Citation]:
    """Move the numbers in a venue such as "Seas 3(2), 1-10" to their fields, and leave out "to appear"."""
    venues = list(dict.fromkeys(each.venue for each in citations if each.venue and _has_more(each.venue)))
    texts = [BEFORE_VENUE + venue for venue in venues]
    check_text(name, " ".join(venues))
    parsed = dict(zip(venues, parse_references(texts), strict=True)) if texts else {}
    return [_merge(each, parsed[each.venue]) if each.venue in parsed else each for each in citations]


def _has_more(venue: str) -> bool:
    return bool(re.search(r"\d(?!\d|st|nd|rd|th|[A-Z])", YEAR.sub("", venue)) or words.find_matches("status", venue))


def _merge(citation: Citation, parsed: Citation) -> Citation:
    return replace(
        citation,
        venue=parsed.venue or (None if parsed.status else citation.venue),
        volume=citation.volume or parsed.volume,
        issue=citation.issue or parsed.issue,
        pages=citation.pages or parsed.pages,
        article_number=citation.article_number or parsed.article_number,
        publisher=citation.publisher or parsed.publisher,
    )
