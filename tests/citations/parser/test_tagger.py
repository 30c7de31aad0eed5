"""The tagger reads only the items of which the segmenter is unsure."""

import numpy as np
import pytest

from pubwatch.citations.parser import tagger
from pubwatch.citations.parser.tagger import Tag, tag
from pubwatch.citations.parser.tokens import tokenize
from pubwatch.page.lines import plain_line

TOKENS = tokenize([plain_line(f"N. Berg. Ice in {place}. Alpine Ice, 2020.") for place in ("Oslo", "Bern", "Graz")])
ITEMS, LENGTH = [[0], [1], [2]], 8


@pytest.fixture(autouse=True)
def three_items_are_a_long_list(monkeypatch):
    monkeypatch.setattr(tagger, "MIN_ITEMS_TO_SKIP", 3)


def prior(*probabilities, favoured=Tag.TITLE_START):
    """Give each item's tokens a wrong tag with this probability."""
    likeliest = np.repeat(np.float32(probabilities), LENGTH)[:, None]
    return np.log(np.where(np.arange(len(Tag)) == favoured, likeliest, (1 - likeliest) / (len(Tag) - 1)))


def were_tagged(*arguments):
    return [probabilities[0].argmax() == Tag.NAME_START for probabilities in tag(TOKENS, ITEMS, *arguments)]


@pytest.mark.parametrize("batch_tokens", [1, 2 * LENGTH, 100])
def test_a_sure_or_unwanted_item_keeps_the_segmenters_tags(monkeypatch, batch_tokens):
    monkeypatch.setattr(tagger, "BATCH_TOKENS", batch_tokens)
    assert were_tagged(prior(0.5, 0.95, 0.5)) == [True, False, True]
    assert were_tagged(prior(0.5, 0.5, 0.5), [False, True, False]) == [False, True, False]


def test_one_doubtful_token_is_enough_for_the_tagger():
    scores = prior(0.85, 0.85, 0.85)
    scores[LENGTH - 1] = prior(0.5)[0]
    assert were_tagged(scores) == [True, False, False]


@pytest.mark.parametrize("favoured", [Tag.PROSE, Tag.OTHER])
def test_an_item_in_which_the_segmenter_sees_no_title_is_tagged(favoured):
    assert were_tagged(prior(0.85, 0.85, 0.85, favoured=favoured)) == [True, True, True]


def test_a_few_wanted_items_are_tagged_however_sure_the_segmenter_is():
    assert were_tagged(prior(0.85, 0.85, 0.85), [True, False, True]) == [True, False, True]


def test_skipping_an_item_does_not_change_its_neighbours():
    [first, _, last], [same_first, _, same_last] = (tag(TOKENS, ITEMS, prior(0.5, each, 0.5)) for each in (0.5, 0.95))
    np.testing.assert_allclose([first, last], [same_first, same_last], atol=1e-5)
