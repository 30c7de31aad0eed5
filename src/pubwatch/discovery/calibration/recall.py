"""Measure the recall and cost of each setting of the first stage, and choose the cheapest that is good enough."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pubwatch.discovery.calibration.exact import confidence_interval
from pubwatch.discovery.calibration.sample import FIRST, STEPS, Sample, count_at_least

#: In thousandths. 0 keeps every page that the trained stage passes.
TRAINED_THRESHOLDS = (0, 50, 100, 200, 300, 500, 700, 900)


@dataclass(frozen=True, slots=True)
class Setting:
    model: str
    #: A number of keyword lists. For the trained stage, the minimum score among the pages that it passes.
    threshold: float
    #: How many of the labelled homepages are kept.
    homepages: int
    recall: float
    recall_low: float
    recall_high: float
    #: The share of the whole crawl that is kept.
    pages_kept: float
    #: The share of the pages labelled no that is kept.
    others_kept: float | None


def measure_settings(sample: Sample, confidence: float) -> Iterator[Setting]:
    counts = range(1, len(sample.method.keywords.lists) + 1)
    homepages, others = sample.homepages, sample.others
    for model in [*sample.models, *([] if sample.method.rough else [FIRST])]:
        tally = sample.tally(model)
        for score in TRAINED_THRESHOLDS if model == FIRST else counts:
            kept = count_at_least(tally.homepages, score)
            yield Setting(
                model,
                score / STEPS if model == FIRST else score,
                kept,
                kept / homepages,
                *confidence_interval(kept, homepages, confidence),
                count_at_least(tally.pages, score) / sample.pages,
                count_at_least(tally.others, score) / others if others else None,
            )


def choose_cheapest(settings: Iterable[Setting], wanted: float) -> Setting | None:
    """Return the setting that keeps the fewest pages among those whose whole interval reaches the wanted recall."""
    assured = (setting for setting in settings if setting.recall_low >= wanted)
    return min(assured, key=lambda setting: (setting.pages_kept, -setting.recall), default=None)
