"""Exact binomial statistics. The normal approximation fails near a recall of 100%."""

from bisect import bisect_left
from functools import lru_cache
from math import ceil, exp, lgamma, log, log1p

BISECTION_STEPS = 50
NEGLIGIBLE = 1e-17
#: Samples with more misses than this are not proposed.
MAX_MISSES = 10_000


def confidence_interval(hits: int, trials: int, confidence: float) -> tuple[float, float]:
    """Return the two-sided Clopper-Pearson interval of a proportion."""
    return _lower_bound(hits, trials, confidence), 1 - _lower_bound(trials - hits, trials, confidence)


def trials_needed(hits: int, trials: int, wanted: float, confidence: float) -> int | None:
    """Estimate how many trials at this miss rate would put the whole interval above `wanted`."""
    if hits == trials:
        return ceil(log((1 - confidence) / 2) / log(wanted))

    def size(misses: int) -> int:
        return ceil(misses * trials / (trials - hits))

    def is_enough(misses: int) -> bool:
        return _lower_bound(size(misses) - misses, size(misses), confidence) >= wanted

    misses = bisect_left(range(MAX_MISSES), True, lo=trials - hits, key=is_enough)
    return size(misses) if misses < MAX_MISSES else None


def fisher_p_value(hits: int, trials: int, other_hits: int, other_trials: int) -> float:
    """Return the p-value of Fisher's one-sided test that the first group has the higher hit rate."""
    total = hits + other_hits
    ways = _log_choose(trials + other_trials, total)
    outcomes = range(hits, min(total, trials) + 1)
    return min(1.0, sum(exp(_log_choose(trials, k) + _log_choose(other_trials, total - k) - ways) for k in outcomes))


@lru_cache(maxsize=1024)
def _lower_bound(hits: int, trials: int, confidence: float) -> float:
    if not hits:
        return 0.0
    low, high = 0.0, hits / trials
    for _ in range(BISECTION_STEPS):
        probability = (low + high) / 2
        low, high = (
            (probability, high)
            if _binomial_tail(hits, trials, probability) < (1 - confidence) / 2
            else (low, probability)
        )
    return low


def _binomial_tail(hits: int, trials: int, probability: float) -> float:
    """Return the upper binomial tail. `probability` must be below `hits / trials`, so that the terms decrease."""
    total = term = exp(_log_choose(trials, hits) + hits * log(probability) + (trials - hits) * log1p(-probability))
    while hits < trials and term > total * NEGLIGIBLE:
        term *= (trials - hits) / (hits + 1) * probability / (1 - probability)
        total, hits = total + term, hits + 1
    return total


def _log_choose(size: int, chosen: int) -> float:
    return lgamma(size + 1) - lgamma(chosen + 1) - lgamma(size - chosen + 1)
