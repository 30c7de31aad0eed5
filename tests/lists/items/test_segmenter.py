import numpy as np

from pubwatch.citations.parser.tokens import tokenize
from pubwatch.lists.items import segmenter
from pubwatch.lists.items.layout import compute_layout
from pubwatch.page import read_page
from tests.lab import TITLES, list_page


def test_batches_of_tokens_change_no_score(monkeypatch):
    page = read_page(list_page(TITLES))
    tokens, layout = tokenize(page.lines), compute_layout(page)
    spans, tags = segmenter.segment(tokens, layout)
    monkeypatch.setattr(segmenter, "BATCH_TOKENS", 5)
    batched_spans, batched_tags = segmenter.segment(tokens, layout)
    assert [span.lines for span in batched_spans] == [span.lines for span in spans]
    np.testing.assert_allclose(batched_tags, tags, atol=1e-4)
