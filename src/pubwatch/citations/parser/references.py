"""Parses reference strings, which have no page around them."""

from collections.abc import Sequence

import numpy as np

from pubwatch import inference
from pubwatch.citations.citation import Citation
from pubwatch.citations.parser.bylines import correct_tags, retag_missing_author
from pubwatch.citations.parser.fields import build_citation
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import Tag, run, tag
from pubwatch.citations.parser.tokens import Tokens, tokenize, unpack
from pubwatch.inference.layers import Floats
from pubwatch.page.lines import plain_line
from pubwatch.text.markup import render_markup

MANY_NAMES = 60
NAMES_KEPT = 5  # at each end of so long a list


def parse_references(texts: Sequence[str], previous: Citation | None = None) -> list[Citation]:
    """Return one citation for each text. A blank text gives a citation with no fields.

    Dashes in the place of authors repeat those of the text above, which for the first is `previous`.
    """
    lines = [plain_line(render_markup(text)) for text in texts]
    tokens = tokenize([line for line in lines if line.text], related=False)
    scores = enumerate(tag(tokens, [[number] for number in range(len(tokens.line_starts) - 1)]))
    citations = []
    for line in lines:
        if not line.text:
            citations.append(Citation())
            continue
        number, probabilities = next(scores)
        if len(probabilities) > MANY_NAMES:
            _retag_long_byline(tokens, number, probabilities)
        item = TaggedItem(tokens, [number], probabilities)
        item.names_above = (previous.authors or previous.editors) if previous else ()
        correct_tags(item)
        retag_missing_author(item)
        citations.append(previous := build_citation(item).citation)
    return citations


def _retag_long_byline(tokens: Tokens, number: int, probabilities: Floats) -> None:
    """Tag a reference again without the middle of its list of authors. So many names can hide the title."""
    names = np.flatnonzero(probabilities.argmax(1) == Tag.NAME_START)
    if len(names) < MANY_NAMES:
        return
    kept = np.r_[: names[NAMES_KEPT], names[-NAMES_KEPT] : len(probabilities)]
    rows = kept + tokens.line_starts[number]
    scores = run(inference.load("tagger"), tokens.ids[rows], unpack(tokens.marks[rows]), np.array([0]))
    probabilities[kept] = np.exp(scores)
