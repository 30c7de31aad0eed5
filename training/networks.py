"""PyTorch versions of the networks in `pubwatch.citations.parser.tagger` and `pubwatch.lists.items.segmenter`."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, pad, relu

from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import MARKS, PARTS
from pubwatch.lists.items.segmenter import CONTEXT_LAYERS, LINE_DILATIONS, TOKEN_DILATIONS, LineRole

EMBEDDING = 48
#: The fractions of words and affixes that training hides, so that the networks learn to handle unknown words.
WORD_DROPOUT, AFFIX_DROPOUT = 0.2, 0.1


class TokenEncoder(nn.Module):
    """The embedding of tokens that both networks start with."""

    def __init__(self, known: np.ndarray, width: int) -> None:
        super().__init__()
        self.known = known
        self.words = nn.Embedding(len(known) + 1, EMBEDDING, sparse=True)
        self.parts = nn.Embedding(PARTS, EMBEDDING, sparse=True)
        self.embedded = nn.Linear(EMBEDDING + MARKS, width)
        nn.init.normal_(self.words.weight, std=0.05)
        nn.init.normal_(self.parts.weight, std=0.05)

    def learn_words(self, hashes: np.ndarray) -> None:
        """Add words to the vocabulary, each starting out as the unknown word."""
        known = np.union1d(self.known, hashes)
        self.words = nn.Embedding.from_pretrained(self.words.weight[self._rows(np.r_[0, known])], False, sparse=True)
        self.known = known

    def _rows(self, hashes: np.ndarray) -> np.ndarray:
        rows = np.minimum(np.searchsorted(self.known, hashes), len(self.known) - 1)
        return np.where(self.known[rows] == hashes, rows + 1, 0)

    def embed(self, ids: np.ndarray, marks: Tensor) -> Tensor:
        rows, parts = torch.from_numpy(self._rows(ids[:, 0])), torch.from_numpy(ids[:, 1:].astype(np.int64))
        if self.training:
            is_word = torch.from_numpy((ids[:, 0] & 1).astype(bool))
            rows = rows * ~(is_word & (torch.rand(len(rows)) < WORD_DROPOUT))
            parts[:, :3] *= ~(is_word & (rows == 0) & (torch.rand(len(rows)) < 4 * AFFIX_DROPOUT))[:, None]
        vectors = _bag(self.words, rows[:, None]) + _bag(self.parts, parts)
        return relu(self.embedded(torch.cat([vectors, marks], 1)))

    def export(self) -> dict[str, np.ndarray]:
        """Return the weights in the format of the numpy layers: embeddings as int8, the rest as float16."""
        state = {name: value.numpy() for name, value in self.state_dict().items() if not name.startswith("lstm")}
        tables = {name: state.pop(name) for name in ("words.weight", "parts.weight")}
        scale = np.float32(max(np.abs(table).max() for table in tables.values()) / 127)
        weights = {name: np.ascontiguousarray(value.T, np.float16) for name, value in state.items()}
        weights |= {name: np.round(table / scale).astype(np.int8) for name, table in tables.items()}
        return weights | {"known": self.known.astype(np.uint32), "scale": scale}


def _bag(table: nn.Embedding, rows: Tensor) -> Tensor:
    """Sum each row's embeddings. Each distinct one is looked up once, which keeps the sparse gradient small."""
    distinct, places = np.unique(rows.numpy(), return_inverse=True)
    vectors = table(torch.from_numpy(distinct))
    return nn.functional.embedding_bag(torch.from_numpy(places.reshape(rows.shape)), vectors, mode="sum")


def convolve(layer: nn.Linear, x: Tensor, dilation: int = 1) -> Tensor:
    padded = pad(x, (0, 0, dilation, dilation))
    return relu(layer(torch.cat([padded[..., : -2 * dilation, :], x, padded[..., 2 * dilation :, :]], -1)))


def group_means(x: Tensor, groups: Tensor) -> Tensor:
    sizes = torch.bincount(groups)
    return (x.new_zeros(len(sizes), x.shape[1]).index_add(0, groups, x) / sizes[:, None]).index_select(0, groups)


class Tagger(TokenEncoder):
    def __init__(self, known: np.ndarray, width: int = 80, hidden_size: int = 64) -> None:
        super().__init__(known, width)
        self.near = nn.Linear(3 * width, width)
        self.lstm = nn.ModuleList(nn.LSTM(width, hidden_size, batch_first=True) for _ in range(2))
        self.far = nn.Linear(6 * hidden_size, 48)
        self.tags = nn.Linear(48, len(Tag))

    def forward(self, ids: np.ndarray, marks: Tensor, lengths: Tensor) -> Tensor:
        """Return tag log-probabilities. The items are padded to one length and concatenated."""
        steps = torch.arange(len(ids) // len(lengths))
        present = (steps < lengths[:, None])[..., None]
        x = self.embed(ids, marks).view(len(lengths), len(steps), -1) * present
        x = x + convolve(self.near, x)
        mirror = (
            (lengths[:, None] - 1 - steps) % len(steps) + torch.arange(len(lengths))[:, None] * len(steps)
        ).ravel()

        def mirrored(y: Tensor) -> Tensor:
            return y.reshape(len(ids), -1).index_select(0, mirror).view(len(lengths), len(steps), -1)

        x = torch.cat([self.lstm[0](x)[0], mirrored(self.lstm[1](mirrored(x))[0])], -1) * present
        return self.tags(convolve(self.far, x)).view(len(ids), -1).log_softmax(-1)

    def export(self) -> dict[str, np.ndarray]:
        def gates(*names: str) -> np.ndarray:
            """Return both directions' weights, in the order and scale that `layers.bilstm` expects."""
            both = []
            for lstm in self.lstm:
                input_gate, forget_gate, cell, output_gate = (
                    sum(getattr(lstm, name) for name in names).detach().chunk(4)
                )
                both.append(
                    -torch.cat([input_gate, forget_gate, output_gate, 2 * cell]).view(4 * lstm.hidden_size, -1).T
                )
            return torch.stack(both).numpy().astype(np.float16)

        return super().export() | {
            "lstm.input": gates("weight_ih_l0"),
            "lstm.recurrent": gates("weight_hh_l0"),
            "lstm.bias": gates("bias_ih_l0", "bias_hh_l0"),
        }


class Segmenter(TokenEncoder):
    def __init__(self, known: np.ndarray, features: int, width: int = 64, line_width: int = 96) -> None:
        super().__init__(known, width)
        self.tokens = nn.ModuleList(nn.Linear(3 * width, width) for _ in TOKEN_DILATIONS)
        self.pooled = nn.Linear(3 * width + features, line_width)
        self.lines = nn.ModuleList(nn.Linear(3 * line_width, line_width) for _ in LINE_DILATIONS)
        self.surveys = nn.ModuleList(nn.Linear(4 * line_width, line_width) for _ in CONTEXT_LAYERS)
        self.roles = nn.Linear(line_width, len(LineRole))
        self.own, self.context, self.tags = nn.Linear(width, 48), nn.Linear(line_width, 48), nn.Linear(48, len(Tag))

    def forward(self, ids: np.ndarray, marks: Tensor, sizes: Tensor, layout: list[Tensor]) -> tuple[Tensor, Tensor]:
        features, alike, sections, above = layout
        x = self.embed(ids, marks)
        for layer, dilation in zip(self.tokens, TOKEN_DILATIONS, strict=True):
            x = x + convolve(layer, x, dilation)
        starts, everything = sizes.cumsum(0) - sizes, torch.arange(len(x))
        pooled = [nn.functional.embedding_bag(everything, x, starts, mode=mode) for mode in ("mean", "max")]
        y = relu(self.pooled(dropout(torch.cat([*pooled, x.index_select(0, starts), features], 1), 0.1, self.training)))
        for number, (layer, dilation) in enumerate(zip(self.lines, LINE_DILATIONS, strict=True)):
            y = y + dropout(convolve(layer, y, dilation), 0.1, self.training)
            if number in CONTEXT_LAYERS:
                context = [y, group_means(y, alike), group_means(y, sections), y.index_select(0, above)]
                y = y + dropout(
                    relu(self.surveys[CONTEXT_LAYERS.index(number)](torch.cat(context, 1))), 0.1, self.training
                )
        x = relu(self.own(x) + self.context(y).repeat_interleave(sizes, 0))
        return self.roles(y).log_softmax(-1), self.tags(x).log_softmax(-1)
