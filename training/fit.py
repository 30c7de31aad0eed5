"""Gradient descent for the two networks."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pubwatch.citations.parser.tokens import COLUMNS, unpack
from training.examples import ANY_ROLE, ANY_TAG, ItemExample, PageExample
from training.networks import Segmenter, Tagger, TokenEncoder

ITEM_BATCH_TOKENS = 1200
PAGE_BATCH_TOKENS = 2600
#: This keeps the networks from being overconfident, so that their probabilities can be compared and mixed.
LABEL_SMOOTHING = 0.01

Weighted = tuple[PageExample, float]


def fit(network: TokenEncoder, batches: Sequence[Any], loss: Callable[[Any, Any], Tensor], rate: float) -> None:
    """Train for one pass over the batches, with a learning rate that warms up and then falls to zero."""
    tables = [network.words.weight, network.parts.weight]
    dense = [p for p in network.parameters() if all(p is not table for table in tables)]
    optimisers = {
        torch.optim.AdamW(dense, weight_decay=0.05, betas=(0.9, 0.98), fused=True): rate,
        torch.optim.SparseAdam(tables): 2 * rate,
    }
    network.train()
    for step, batch in enumerate(batches):
        loss(network, batch).backward()
        torch.nn.utils.clip_grad_norm_(dense, 1.0)
        for optimiser, peak in optimisers.items():
            optimiser.param_groups[0]["lr"] = peak * min((step + 1) / 50, 1.0, 1.5 * (1 - step / len(batches)))
            optimiser.step()
            optimiser.zero_grad()
    network.eval()


def cross_entropy(scores: Tensor, answers: np.ndarray) -> Tensor:
    """Return, for each row, the negative log of the total probability of the answers that count as correct."""
    wrong = torch.from_numpy(answers[:, None] >> np.arange(scores.shape[1]) & 1 == 0)
    return -(1 - LABEL_SMOOTHING) * scores.masked_fill(wrong, -1e4).logsumexp(1) - LABEL_SMOOTHING * scores.mean(1)


def item_batches(items: Sequence[ItemExample], random: np.random.Generator) -> list[list[ItemExample]]:
    """Return batches of items of similar length, in random order."""
    batches: list[list[ItemExample]] = [[]]
    lengths = np.array([len(item.ids) for item in items]) * random.uniform(0.93, 1.07, len(items))
    for index in np.argsort(lengths):
        if batches[-1] and len(batches[-1]) * lengths[index] > ITEM_BATCH_TOKENS:
            batches.append([])
        batches[-1].append(items[index])
    return [batches[index] for index in random.permutation(len(batches))]


def item_loss(tagger: Tagger, items: list[ItemExample]) -> Tensor:
    lengths = [len(item.ids) for item in items]
    shape = (len(items), -(-max(lengths) // 4) * 4)  # few distinct shapes, since the LSTM kernel is built for each
    ids, marks, tags = np.zeros((*shape, COLUMNS), np.uint32), np.zeros(shape, np.uint64), np.full(shape, ANY_TAG)
    for row, (item, length) in enumerate(zip(items, lengths, strict=True)):
        ids[row, :length], marks[row, :length], tags[row, :length] = item.ids, item.marks, item.tags
    scores = tagger(ids.reshape(-1, COLUMNS), torch.from_numpy(unpack(marks.ravel())), torch.tensor(lengths))
    return (
        (cross_entropy(scores, tags.ravel()) * torch.from_numpy(tags.ravel() != ANY_TAG)).sum() / ITEM_BATCH_TOKENS * 10
    )


def page_batches(pages: Sequence[Weighted], random: np.random.Generator) -> list[list[Weighted]]:
    batches: list[list[Weighted]] = [[]]
    for index in random.permutation(len(pages)):
        if sum(len(page.ids) for page, _ in batches[-1]) > PAGE_BATCH_TOKENS:
            batches.append([])
        batches[-1].append(pages[index])
    return batches


def page_scores(segmenter: Segmenter, pages: Sequence[PageExample]) -> tuple[Tensor, Tensor]:
    """Run the segmenter on the pages as one long page, keeping their groups of lines apart."""
    layouts = [page.layout for page in pages]
    columns = [np.concatenate([layout.features for layout in layouts], dtype=np.float32)]
    for name in ("alike", "sections", "above"):
        groups = [getattr(layout, name) for layout in layouts]
        offsets = np.cumsum([0, *(len(group) if name == "above" else group.max() + 1 for group in groups)])
        columns.append(np.concatenate([group + offset for group, offset in zip(groups, offsets, strict=False)]))
    marks = torch.from_numpy(unpack(np.concatenate([page.marks for page in pages])))
    sizes = torch.from_numpy(np.concatenate([np.diff(page.line_starts) for page in pages]))
    return segmenter(np.concatenate([page.ids for page in pages]), marks, sizes, [*map(torch.from_numpy, columns)])


def page_loss(segmenter: Segmenter, batch: list[Weighted]) -> Tensor:
    """Return the segmenter's loss. Lines of long pages weigh less, because the evaluation averages over pages."""
    pages = [page for page, _ in batch]
    roles, tags = np.concatenate([p.roles for p in pages]), np.concatenate([p.tags for p in pages])
    weights = np.array([weight * min(1, (60 / len(page.roles)) ** 0.5) for page, weight in batch], np.float32)
    by_line = np.repeat(weights, [len(page.roles) for page in pages]) * (roles != ANY_ROLE)
    by_token = np.repeat(weights, [len(page.tags) for page in pages]) * (tags != ANY_TAG)
    role_scores, tag_scores = page_scores(segmenter, pages)
    role_loss = cross_entropy(role_scores, roles) @ torch.from_numpy(by_line)
    return role_loss / 100 + cross_entropy(tag_scores, tags) @ torch.from_numpy(by_token) / 1000
