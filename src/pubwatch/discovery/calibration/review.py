"""How many pages a person must review after the second stage, to reach the paper's overall goal."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from pubwatch.discovery.calibration.sample import STEPS, Tally

RECALL, PRECISION = Fraction(95, 100), Fraction(99, 100)


@dataclass(frozen=True, slots=True)
class Review:
    #: Pages from this score up are accepted unseen. None if no page can be.
    accept_from: float | None
    reject_below: float
    #: How many pages lie between, in the whole crawl and among the labelled ones.
    pages: int
    labelled: int
    recall: float
    precision: float


def least_review(tally: Tally) -> Review | None:
    """The person is taken to be always right. None if the first stage has lost too many homepages already."""
    pages, homepages, others = map(_from_each_score_up, tally)
    total, plans = tally.homepages.total(), []
    for reject in reversed(range(STEPS + 1)):
        if (found := homepages[reject]) < RECALL * total:
            continue
        accept = _lowest_accepted(others, int(found / PRECISION - found), reject)
        plans.append(
            Review(
                accept / STEPS if accept <= STEPS else None,
                reject / STEPS,
                pages[reject] - pages[accept],
                found - homepages[accept] + others[reject] - others[accept],
                found / total,
                found / (found + others[accept]),
            )
        )
    return min(plans, key=lambda plan: (plan.pages, -plan.recall * plan.precision), default=None)


def _from_each_score_up(counts: Counter[int]) -> list[int]:
    """Ends with 0, for a score that no page reaches."""
    return list(accumulate(counts[score] for score in range(STEPS + 1, -1, -1)))[::-1]


def _lowest_accepted(others: list[int], most_wrong: int, reject: int) -> int:
    return bisect_left(others, True, lo=reject, key=lambda wrong: wrong <= most_wrong)
