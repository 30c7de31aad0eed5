"""Each network is written twice, for training and for use. This makes sure that the two agree."""

from pathlib import Path

import numpy as np
import torch

from pubwatch.citations.parser import tagger
from pubwatch.citations.parser.tokens import unpack
from pubwatch.inference.weights import read
from pubwatch.lists.items import segmenter
from training.examples import Example
from training.fit import page_scores
from training.networks import Reader, Segmenter

#: The most that rounding the weights may move a probability.
TOLERANCE = 0.15


def check(network: Reader, file: Path, page: Example) -> None:
    marks = unpack(page.marks)
    with torch.no_grad():
        if isinstance(network, Segmenter):
            wanted = page_scores(network, [page])[1]
            got = segmenter.run(read(file), page.ids, marks, page.line_starts, page.layout)[1]
        else:
            wanted = network(page.ids, torch.from_numpy(marks), torch.tensor([len(marks)]))
            got = tagger.run(read(file), page.ids, marks, np.array([0]))
    np.testing.assert_allclose(np.exp(got), wanted.exp().numpy(), atol=TOLERANCE)
