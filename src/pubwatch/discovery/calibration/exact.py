"""Exact statistics of counts. Near a recall of 100% the normal approximation fails."""

from bisect import bisect_left
from functools import lru_cache
from math import ceil, exp, lgamma, log, log1p

HALVINGS = 50
NEGLIGIBLE = 1e-17
#: No sample is proposed that would have more misses than this.
MOST_MISSES = 10_000


def interval(hits: int, trials: int, confidence: float) -> tuple[float, float]:
    """Clopper and Pearson's two-sided interval of a share."""
    return _lowest(hits, trials, confidence), 1 - _lowest(trials - hits, trials, confidence)


def trials_needed(hits: int, trials: int, wanted: float, confidence: float) -> int | None:
    """About how many trials, with misses as frequent as in these, would put the whole interval above `wanted`."""
    if hits == trials:
        return ceil(log((1 - confidence) / 2) / log(wanted))

    def size(misses: int) -> int:
        return ceil(misses * trials / (trials - hits))

    def is_enough(misses: int) -> bool:
        return _lowest(size(misses) - misses, size(misses), confidence) >= wanted

    misses = bisect_left(range(MOST_MISSES), True, lo=trials - hits, key=is_enough)
    return size(misses) if misses < MOST_MISSES else None


def chance_of_excess(hits: int, trials: int, other_hits: int, other_trials: int) -> float:
    """Fisher's one-sided test: the chance that the first group gets so many of the hits if both are alike."""
    total = hits + other_hits
    ways = _log_choose(trials + other_trials, total)
    shares = range(hits, min(total, trials) + 1)
    return min(1.0, sum(exp(_log_choose(trials, k) + _log_choose(other_trials, total - k) - ways) for k in shares))


@lru_cache(maxsize=1024)
def _lowest(hits: int, trials: int, confidence: float) -> float:
    if not hits:
        return 0.0
    low, high = 0.0, hits / trials
    for _ in range(HALVINGS):
        share = (low + high) / 2
        low, high = (share, high) if _at_least(hits, trials, share) < (1 - confidence) / 2 else (low, share)
    return low


def _at_least(hits: int, trials: int, share: float) -> float:
    """The binomial tail. `share` is below `hits / trials`, so each term is smaller than the last."""
    total = term = exp(_log_choose(trials, hits) + hits * log(share) + (trials - hits) * log1p(-share))
    while hits < trials and term > total * NEGLIGIBLE:
        term *= (trials - hits) / (hits + 1) * share / (1 - share)
        total, hits = total + term, hits + 1
    return total


def _log_choose(size: int, some: int) -> float:
    return lgamma(size + 1) - lgamma(some + 1) - lgamma(size - some + 1)
