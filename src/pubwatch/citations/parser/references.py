"""Parses reference strings, which have no page around them."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from pubwatch import inference
from pubwatch.citations.citation import Citation
from pubwatch.citations.parser.bylines import correct_tags, retag_missing_author
from pubwatch.citations.parser.fields import build_citations
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag, run, tag
from pubwatch.citations.parser.tokens import Tokens, tokenize, unpack
from pubwatch.inference.layers import Floats
from pubwatch.page.lines import plain_line
from pubwatch.text.markup import render_markup

#: References are parsed this many at a time, which bounds memory.
BATCH_ITEMS = 300
MANY_NAMES = 60
NAMES_KEPT = 5  # at each end of so long a list


def parse_references(texts: Sequence[str], previous: Citation | None = None) -> list[Citation]:
    """Return one citation for each text. A blank text gives a citation with no fields.

    Dashes in the place of authors repeat those of the text above, which for the first is `previous`.
    """
    lines = [plain_line(render_markup(text)) for text in texts]
    tokens = tokenize([line for line in lines if line.text], related=False)
    scores = enumerate(tag(tokens, [[number] for number in range(len(tokens.line_starts) - 1)]))
    names_above = (previous.authors or previous.editors) if previous else ()
    citations: list[Citation] = []
    while batch := list(islice(scores, BATCH_ITEMS)):
        for number, probabilities in batch:
            if len(probabilities) > MANY_NAMES:
                _retag_long_byline(tokens, number, probabilities)
        items = [TaggedItem(tokens, [number], probabilities) for number, probabilities in batch]
        correct_tags(items)
        for item in items:
            retag_missing_author(item)
        citations += (parsed.citation for parsed in build_citations(items, [None] * len(items), names_above))
        names_above = citations[-1].authors or citations[-1].editors
    built = iter(citations)
    return [next(built) if line.text else Citation() for line in lines]


def _retag_long_byline(tokens: Tokens, number: int, probabilities: Floats) -> None:
    """Tag a reference again without the middle of its list of authors. So many names can hide the title."""
    names = np.flatnonzero(probabilities.argmax(1) == Tag.NAME_START)
    if len(names) < MANY_NAMES:
        return
    kept = np.r_[: names[NAMES_KEPT], names[-NAMES_KEPT] : len(probabilities)]
    rows = kept + tokens.line_starts[number]
    scores = run(inference.load("tagger"), tokens.ids[rows], unpack(tokens.marks[rows]), np.array([0]))
    probabilities[kept] = np.exp(scores)
