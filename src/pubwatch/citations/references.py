"""Reference strings, which come without a page around them."""

from collections.abc import Sequence

import numpy as np

from pubwatch.citations.fields import read_citation
from pubwatch.citations.record import Citation
from pubwatch.citations.spans import Tagged, seams
from pubwatch.citations.tagger import tag
from pubwatch.citations.tokens import tokenize
from pubwatch.page.lines import plain_line


def parse_references(texts: Sequence[str]) -> list[Citation]:
    """One citation for each text. A blank text gives a citation with no fields."""
    lines = [plain_line(text) for text in texts]
    tokens = tokenize([line for line in lines if line.text], related=False)
    items = [np.arange(start, stop) for start, stop in zip(tokens.line_starts, tokens.line_starts[1:], strict=False)]
    costs = seams(tokens)
    found = (
        read_citation(Tagged(tokens.pieces[item[0] : item[-1] + 1], np.exp(scores), costs[item])).citation
        for item, scores in zip(items, tag(tokens, items), strict=True)
    )
    return [next(found) if line.text else Citation() for line in lines]
