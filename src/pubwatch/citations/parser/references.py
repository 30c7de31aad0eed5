"""Parses reference strings, which have no page around them."""

from collections.abc import Sequence

from pubwatch.citations.citation import Citation
from pubwatch.citations.parser.fields import build_citation
from pubwatch.citations.parser.spans import TaggedItem
from pubwatch.citations.parser.tagger import tag
from pubwatch.citations.parser.tokens import tokenize
from pubwatch.page.lines import plain_line
from pubwatch.text.markup import render_markup


def parse_references(texts: Sequence[str]) -> list[Citation]:
    """Return one citation for each text. A blank text gives a citation with no fields."""
    lines = [plain_line(render_markup(text)) for text in texts]
    tokens = tokenize([line for line in lines if line.text], related=False)
    scores = tag(tokens, [[number] for number in range(len(tokens.line_starts) - 1)])
    found = (
        build_citation(TaggedItem(tokens, [number], probabilities)).citation
        for number, probabilities in enumerate(scores)
    )
    return [next(found) if line.text else Citation() for line in lines]
