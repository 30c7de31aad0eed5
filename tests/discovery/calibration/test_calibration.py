from collections import Counter
from fractions import Fraction
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.discovery.calibration.exact import confidence_interval, fisher_p_value, trials_needed
from pubwatch.discovery.calibration.review import Review, plan_review
from pubwatch.discovery.calibration.sample import DROPPED, ScoreCounts, count_at_least


@pytest.mark.parametrize(
    ("hits", "trials", "expected"), [(5, 10, (0.1871, 0.8129)), (10, 10, (0.6915, 1)), (0, 10, (0, 0.3085))]
)
def test_intervals_are_clopper_and_pearsons(hits, trials, expected):
    assert confidence_interval(hits, trials, 0.95) == pytest.approx(expected, abs=5e-5)


def test_four_misses_in_426_give_the_lower_bounds_of_the_papers_table_4():
    assert [round(confidence_interval(422, 426, confidence)[0], 3) for confidence in (0.95, 0.9)] == [0.976, 0.979]


@given(st.integers(1, 150), st.integers(1, 150), st.sampled_from([0.5, 0.9, 0.999]))
def test_each_end_of_an_interval_leaves_half_the_doubt(hits, misses, confidence):
    def chance(counts, share):
        return sum(comb(trials, k) * share**k * (1 - share) ** (trials - k) for k in counts)

    trials = hits + misses
    low, high = confidence_interval(hits, trials, confidence)
    tails = [chance(range(hits, trials + 1), low), chance(range(hits + 1), high)]
    assert tails == pytest.approx([(1 - confidence) / 2] * 2)


def test_the_sample_needed_is_the_smallest_that_assures_the_recall():
    assert trials_needed(20, 20, 0.98, 0.95) == 183
    assert confidence_interval(182, 182, 0.95)[0] < 0.98 <= confidence_interval(183, 183, 0.95)[0]
    misses = trials_needed(99, 100, 0.98, 0.95) // 100
    assert (
        confidence_interval(99 * (misses - 1), 100 * (misses - 1), 0.95)[0]
        < 0.98
        <= confidence_interval(99 * misses, 100 * misses, 0.95)[0]
    )


def test_no_sample_assures_more_than_the_recall_seen():
    assert trials_needed(98, 100, 0.98, 0.95) is None
    assert trials_needed(0, 5, 0.98, 0.95) is None


def test_keywords_are_tested_as_fisher_tested_the_tea():
    assert [fisher_p_value(hits, 4, 4 - hits, 4) for hits in (4, 3, 0)] == pytest.approx([1 / 70, 17 / 70, 1])


def tally(homepages, others, unlabelled=()):
    return ScoreCounts(Counter(homepages) + Counter(others) + Counter(unlabelled), Counter(homepages), Counter(others))


def test_a_person_reviews_from_the_last_homepage_needed_to_the_first_mistake():
    found = plan_review(tally({900: 90, 400: 5, 100: 4, DROPPED: 1}, {600: 2, 200: 50}, {500: 30}))
    assert found == Review(accept_from=0.601, reject_below=0.4, pages=37, labelled=7, recall=0.95, precision=1)


def test_one_mistake_in_a_hundred_needs_no_review():
    found = plan_review(tally({900: 99}, {950: 1, 10: 50}))
    assert (found.pages, found.recall, found.precision) == (0, 1, 0.99)


def test_nothing_is_accepted_unseen_if_the_top_score_is_wrong():
    found = plan_review(tally({900: 10}, {1000: 1}))
    assert (found.accept_from, found.pages) == (None, 11)


def test_homepages_lost_in_the_first_stage_put_the_goal_out_of_reach():
    assert plan_review(tally({900: 94, DROPPED: 6}, {0: 10})) is None


SCORES = st.sampled_from([0, 1, 300, 700, 1000])


@given(st.dictionaries(SCORES, st.integers(1, 150), min_size=1), st.dictionaries(SCORES, st.integers(1, 3)))
def test_no_pair_of_thresholds_needs_less_review(homepages, others):
    pages, homepages, others = counts = tally(homepages, others)
    cuts = [0, 1, 300, 700, 1000, 1001]
    least = min(
        count_at_least(pages, reject) - count_at_least(pages, accept)
        for reject in cuts
        if (found := count_at_least(homepages, reject)) * 100 >= 95 * homepages.total()
        for accept in cuts
        if accept >= reject and Fraction(found, found + count_at_least(others, accept)) >= Fraction(99, 100)
    )
    assert plan_review(counts).pages == least
