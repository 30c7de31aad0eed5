"""Gradient descent for the two networks."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pubwatch.citations.parser.tokens import COLUMNS, unpack
from training.examples import ANY_ROLE, ANY_TAG, Example, Item
from training.networks import Reader, Segmenter, Tagger

ITEM_BATCH_TOKENS = 1200
PAGE_BATCH_TOKENS = 2600
#: Label smoothing: it keeps the networks from certainty, so that their probabilities can be compared and mixed.
DOUBT = 0.01

Weighted = tuple[Example, float]


def fit(network: Reader, batches: Sequence[Any], loss: Callable[[Any, Any], Tensor], rate: float) -> None:
    """One pass over the batches, with a learning rate that warms up and then falls to zero."""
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


def surprise(scores: Tensor, answers: np.ndarray) -> Tensor:
    """For each row, minus the log-probability of all the answers that count as right."""
    wrong = torch.from_numpy(answers[:, None] >> np.arange(scores.shape[1]) & 1 == 0)
    return -(1 - DOUBT) * scores.masked_fill(wrong, -1e4).logsumexp(1) - DOUBT * scores.mean(1)


def item_batches(items: Sequence[Item], random: np.random.Generator) -> list[list[Item]]:
    """Batches of items of like length, in random order."""
    batches: list[list[Item]] = [[]]
    lengths = np.array([len(item.ids) for item in items]) * random.uniform(0.93, 1.07, len(items))
    for index in np.argsort(lengths):
        if batches[-1] and len(batches[-1]) * lengths[index] > ITEM_BATCH_TOKENS:
            batches.append([])
        batches[-1].append(items[index])
    return [batches[index] for index in random.permutation(len(batches))]


def item_loss(tagger: Tagger, items: list[Item]) -> Tensor:
    lengths = [len(item.ids) for item in items]
    shape = (len(items), -(-max(lengths) // 4) * 4)  # few distinct shapes, since the LSTM kernel is built for each
    ids, marks, tags = np.zeros((*shape, COLUMNS), np.uint32), np.zeros(shape, np.uint64), np.full(shape, ANY_TAG)
    for row, (item, length) in enumerate(zip(items, lengths, strict=True)):
        ids[row, :length], marks[row, :length], tags[row, :length] = item.ids, item.marks, item.tags
    scores = tagger(ids.reshape(-1, COLUMNS), torch.from_numpy(unpack(marks.ravel())), torch.tensor(lengths))
    return (surprise(scores, tags.ravel()) * torch.from_numpy(tags.ravel() != ANY_TAG)).sum() / ITEM_BATCH_TOKENS * 10


def page_batches(pages: Sequence[Weighted], random: np.random.Generator) -> list[list[Weighted]]:
    batches: list[list[Weighted]] = [[]]
    for index in random.permutation(len(pages)):
        if sum(len(page.ids) for page, _ in batches[-1]) > PAGE_BATCH_TOKENS:
            batches.append([])
        batches[-1].append(pages[index])
    return batches


def page_scores(segmenter: Segmenter, pages: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """Run the pages as one long page whose groups of lines stay apart."""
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
    """Long pages count for less per line, since each page is judged on its own."""
    pages = [page for page, _ in batch]
    roles, tags = np.concatenate([p.roles for p in pages]), np.concatenate([p.tags for p in pages])
    weights = np.array([weight * min(1, (60 / len(page.roles)) ** 0.5) for page, weight in batch], np.float32)
    by_line = np.repeat(weights, [len(page.roles) for page in pages]) * (roles != ANY_ROLE)
    by_token = np.repeat(weights, [len(page.tags) for page in pages]) * (tags != ANY_TAG)
    role_scores, tag_scores = page_scores(segmenter, pages)
    role_loss = surprise(role_scores, roles) @ torch.from_numpy(by_line)
    return role_loss / 100 + surprise(tag_scores, tags) @ torch.from_numpy(by_token) / 1000
