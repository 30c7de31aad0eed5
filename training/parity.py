"""Checks that the PyTorch version of a network and its numpy version give the same results."""

from pathlib import Path

import numpy as np
import torch

from pubwatch.citations.parser import tagger
from pubwatch.citations.parser.tokens import unpack
from pubwatch.inference.weights import read
from pubwatch.lists.items import segmenter
from training.examples import PageExample
from training.fit import page_scores
from training.networks import Segmenter, TokenEncoder

#: The most that rounding the weights may move a probability.
TOLERANCE = 0.15


def check(network: TokenEncoder, file: Path, page: PageExample) -> None:
    marks = unpack(page.marks)
    with torch.no_grad():
        if isinstance(network, Segmenter):
            expected = page_scores(network, [page])[1]
            actual = segmenter.run(read(file), page.ids, marks, page.line_starts, page.layout)[1]
        else:
            expected = network(page.ids, torch.from_numpy(marks), torch.tensor([len(marks)]))
            actual = tagger.run(read(file), page.ids, marks, np.array([0]))
    np.testing.assert_allclose(np.exp(actual), expected.exp().numpy(), atol=TOLERANCE)
