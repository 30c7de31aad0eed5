"""Work out how many pages a person must review after the second stage to reach the paper's recall and precision."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from pubwatch.discovery.calibration.sample import STEPS, ScoreCounts

RECALL, PRECISION = Fraction(95, 100), Fraction(99, 100)


@dataclass(frozen=True, slots=True)
class Review:
    #: Pages with at least this score are accepted without review. None if no page can be.
    accept_from: float | None
    reject_below: float
    #: The number of pages between the two scores, in the whole crawl and among the labelled pages.
    pages: int
    labelled: int
    recall: float
    precision: float


def plan_review(tally: ScoreCounts) -> Review | None:
    """Return the smallest review, assuming no mistakes in it. None if the first stage loses too many homepages."""
    pages, homepages, others = map(_cumulative_counts, tally)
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


def _cumulative_counts(counts: Counter[int]) -> list[int]:
    """Return the number of pages at or above each score, and a final 0 for a score that no page reaches."""
    return list(accumulate(counts[score] for score in range(STEPS + 1, -1, -1)))[::-1]


def _lowest_accepted(others: list[int], max_wrong: int, reject: int) -> int:
    return bisect_left(others, True, lo=reject, key=lambda wrong: wrong <= max_wrong)
