"""Collect all the results of a calibration."""

from collections.abc import Iterator
from dataclasses import asdict

from pubwatch.discovery.calibration.exact import trials_needed
from pubwatch.discovery.calibration.overlooked import find_overlooked
from pubwatch.discovery.calibration.recall import choose_cheapest, measure_settings
from pubwatch.discovery.calibration.review import plan_review
from pubwatch.discovery.calibration.sample import SECOND, Sample
from pubwatch.discovery.calibration.usefulness import find_insignificant_keywords
from pubwatch.errors import InputError


class CalibrationResults:
    def __init__(self, sample: Sample, wanted: float, confidence: float) -> None:
        if not sample.homepages:
            raise InputError("No page labelled yes is in the crawl, so there is no recall to measure.")
        self.sample, self.wanted, self.confidence = sample, wanted, confidence
        self.settings = list(measure_settings(sample, confidence))
        self.chosen = choose_cheapest(self.settings, wanted)
        self.highest_recall = max(self.settings, key=lambda setting: (setting.recall, -setting.pages_kept))
        #: If no setting is chosen, how many labelled homepages `highest_recall` needs. None if its recall is too low.
        self.needed = (
            None if self.chosen else trials_needed(self.highest_recall.homepages, sample.homepages, wanted, confidence)
        )
        self.idle = list(find_insignificant_keywords(sample, confidence))
        self.overlooked = find_overlooked(sample)
        #: Precision cannot be measured without pages labelled no.
        self.has_second_stage = bool(sample.others) and not sample.method.rough
        self.review = plan_review(sample.tally(SECOND)) if self.has_second_stage else None

    def records(self) -> Iterator[dict[str, object]]:
        sample, chosen = self.sample, self.chosen
        for kind, found in ("setting", self.settings), ("keyword", self.idle), ("overlooked", self.overlooked):
            yield from ({"kind": kind, **asdict(each)} for each in found)
        yield from ({"kind": "missing", "url": label.url, "homepage": label.is_homepage} for label in sample.missing)
        yield {
            "kind": "summary",
            "pages": sample.pages,
            "homepages": sample.homepages,
            "others": sample.others,
            "choice": chosen and {"model": chosen.model, "threshold": chosen.threshold},
            "homepages_needed": self.needed,
            "review": self.review and asdict(self.review),
        }
