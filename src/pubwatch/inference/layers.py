"""The layers of the networks, in numpy. `training/networks.py` has the trainable PyTorch versions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pubwatch.inference.weights import Weights

Floats = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]
ZERO, ONE, TWO, INFINITY = np.float32(0), np.float32(1), np.float32(2), np.float32("inf")


def linear(weights: Weights, name: str, x: Floats) -> Floats:
    y: Floats = x @ weights[f"{name}.weight"]
    y += weights[f"{name}.bias"]
    return y


def relu(x: Floats) -> Floats:
    return x.clip(ZERO, INFINITY, out=x)  # three times as quick as np.maximum with a number


def log_softmax(x: Floats) -> Floats:
    columns = x.T.copy()  # numpy reduces a few long rows several times as fast as many short ones
    columns -= columns.max(axis=0)
    columns -= np.log(np.exp(columns).sum(axis=0))
    return columns.T


def embed(weights: Weights, ids: Ints, marks: Ints) -> Floats:
    """Return a vector for each token. Column 0 of `ids` is a word's hash; the others are rows of the parts table."""
    known, hashes = weights["known"], ids[:, 0]
    rows = known.searchsorted(hashes)
    rows = (rows + 1) * (known.take(rows, mode="clip") == hashes)
    total = weights["parts.weight"].take(ids[:, 1:].T, axis=0).sum(axis=0, dtype=np.int16)
    total += weights["words.weight"].take(rows, axis=0)
    x = np.concatenate([total * weights["scale"], marks], axis=1, dtype=np.float32)
    return relu(linear(weights, "embedded", x))


def convolve(weights: Weights, name: str, x: Floats, dilation: int = 1, starts: Ints | None = None) -> Floats:
    """Apply a convolution of width 3, then ReLU.

    `starts` holds the first row of each sequence, and keeps the sequences apart. It needs a `dilation` of 1.
    """
    before, own, after = weights[f"{name}.weight"].reshape(3, x.shape[1], -1)
    forward, backward = x[:-dilation] @ before, x[dilation:] @ after
    if starts is not None:
        forward[starts[1:] - 1] = backward[starts[1:] - 1] = 0
    y: Floats = x @ own
    y += weights[f"{name}.bias"]
    y[dilation:] += forward
    y[:-dilation] += backward
    return relu(y)


def pool_lines(x: Floats, line_starts: Ints) -> list[Floats]:
    """Return the mean, the maximum and the first of each line's rows. No value may be negative."""
    starts, sizes = line_starts[:-1], (line_starts[1:] - line_starts[:-1]).astype(np.float32)
    # Such floats are in the same order as their bits, which numpy compares faster.
    highest = np.maximum.reduceat(x.view(np.int32), starts).view(np.float32)
    means: Floats = np.add.reduceat(x, starts)
    means /= sizes[:, None]
    return [means, highest, x[starts]]


def group_means(x: Floats, groups: Ints) -> Floats:
    """Return, for each row, the mean of the rows in its group. Groups are numbered from 0 without gaps."""
    sizes = np.bincount(groups)
    sums = np.add.reduceat(x[groups.argsort(kind="stable")], sizes.cumsum() - sizes)
    sums /= sizes.astype(np.float32)[:, None]
    return sums[groups]


def bilstm(weights: Weights, x: Floats, starts: Ints) -> Floats:
    """Run a bidirectional LSTM over the sequences that begin at the rows `starts`, as one batch."""
    lengths = np.diff(starts, append=len(x))
    longest_first = np.argsort(-lengths, kind="stable")
    starts, lengths = starts[longest_first], lengths[longest_first]
    counts = np.searchsorted(-lengths, -np.arange(lengths[0]))  # how many sequences still run at each step
    step = np.repeat(np.arange(len(counts)), counts)
    sequence = np.arange(len(x)) - (np.cumsum(counts) - counts)[step]
    rows = np.stack([starts[sequence] + step, starts[sequence] + lengths[sequence] - 1 - step])
    size = weights["lstm.recurrent"].shape[1]
    # With the gates on the first axis, each gate's values are contiguous, and arithmetic on them is quick.
    input_weights, bias, recurrent = (
        weights[f"lstm.{name}"].reshape(2, -1, 4, size).transpose(2, 0, 1, 3) for name in ("input", "bias", "recurrent")
    )
    inputs = x[rows] @ input_weights
    inputs += bias
    recurrent, states = recurrent.copy(), np.empty((2, len(x), size), np.float32)
    hidden, cell, done = np.zeros((2, len(starts), size), np.float32), np.zeros((2, len(starts), size), np.float32), 0
    # The weights are stored negated, and doubled for the last gate, so that one quick exp serves all four gates:
    # sigmoid(z) = 1 / (1 + exp(-z)), and tanh(z) = 2 sigmoid(2z) - 1. Each gate is kept as that denominator.
    with np.errstate(over="ignore"):
        for running in counts.tolist():
            gates = hidden[:, :running] @ recurrent
            gates += inputs[:, :, done : done + running]
            np.exp(gates, out=gates)
            gates += ONE
            input_gate, forget_gate, output_gate, candidate = gates
            cell = cell[:, :running] / forget_gate
            cell += (TWO / candidate - ONE) / input_gate
            hidden = np.divide(np.tanh(cell), output_gate, out=states[:, done : done + running])
            done += running
    result = np.empty((len(x), 2 * size), np.float32)
    result[rows[0], :size], result[rows[1], size:] = states
    return result
