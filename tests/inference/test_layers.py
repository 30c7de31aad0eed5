import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from pubwatch import inference
from pubwatch.inference.layers import bilstm, convolve, group_means


def plain_lstm(x, input_weights, recurrent, bias):
    hidden = cell = np.zeros(len(recurrent))
    for row in x:
        enter, forget, leave, candidate = np.split(row @ input_weights + hidden @ recurrent + bias[0], 4)
        enter, forget, leave = (1 / (1 + np.exp(gate)) for gate in (enter, forget, leave))
        cell = forget * cell + enter * np.tanh(-candidate / 2)
        yield (hidden := leave * np.tanh(cell))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 9), min_size=1, max_size=5))
def test_sequences_run_in_step_give_what_each_gives_alone(lengths):
    weights = inference.load("tagger")
    x = np.random.default_rng(0).random((sum(lengths), weights["lstm.input"].shape[1]), np.float32)
    starts = np.cumsum([0, *lengths[:-1]])
    forward, backward = zip(*(weights[f"lstm.{name}"] for name in ("input", "recurrent", "bias")), strict=True)
    alone = np.split(x, starts[1:])
    wanted = [np.hstack([[*plain_lstm(s, *forward)], [*plain_lstm(s[::-1], *backward)][::-1]]) for s in alone]
    np.testing.assert_allclose(bilstm(weights, x, starts), np.vstack(wanted), atol=1e-4)
    wanted = [convolve(weights, "near", sequence) for sequence in alone]
    np.testing.assert_allclose(convolve(weights, "near", x, starts=starts), np.vstack(wanted), atol=1e-4)


def test_each_row_gets_the_mean_of_its_group():
    means = group_means(np.array([[1], [10], [3]], np.float32), np.array([0, 1, 0]))
    assert means.ravel().tolist() == [2, 10, 2]
