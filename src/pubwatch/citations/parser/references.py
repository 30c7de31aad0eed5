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

#: Enough tokens for the last few authors and all the other fields.
TAIL_TOKENS = 150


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
        if len(probabilities) > 2 * TAIL_TOKENS:
            _retag_tail(tokens, number, probabilities)
        item = TaggedItem(tokens, [number], probabilities)
        item.names_above = (previous.authors or previous.editors) if previous else ()
        correct_tags(item)
        retag_missing_author(item)
        citations.append(previous := build_citation(item).citation)
    return citations


def _retag_tail(tokens: Tokens, number: int, probabilities: Floats) -> None:
    """Tag the end of a very long list of authors on its own. Thousands of names make the tagger miss the title."""
    names = np.flatnonzero(probabilities[:-TAIL_TOKENS].argmax(1) == Tag.NAME_START)
    if not len(names) or len(probabilities) - names[-1] > 2 * TAIL_TOKENS or len(names) < TAIL_TOKENS / 4:
        return
    rows = slice(tokens.line_starts[number] + names[-1], tokens.line_starts[number + 1])
    scores = run(inference.load("tagger"), tokens.ids[rows], unpack(tokens.marks[rows]), np.array([0]))
    probabilities[names[-1] :] = np.exp(scores)
