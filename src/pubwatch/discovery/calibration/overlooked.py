"""Find pages labelled no that may be homepages which the labeller overlooked (section 7.2 of the paper)."""

from dataclasses import dataclass

from pubwatch.discovery.calibration.sample import DROPPED, SECOND, STEPS, Sample
from pubwatch.discovery.homepages.stages import choose_verdict

ALONE, IN_GROUP = "spm", "pgm-c3"


@dataclass(frozen=True, slots=True)
class Overlooked:
    url: str
    #: How many keyword lists the page has by itself, and with its group.
    alone: int
    in_group: int
    #: The second stage's score, if the page passed the first.
    second: float | None


def find_overlooked(sample: Sample) -> list[Overlooked]:
    """Return the pages labelled no that score like homepages, most likely first.

    These have few keywords of their own but enough with their group, or are accepted by the second stage.
    """
    min_in_group = sample.method.threshold
    max_alone = max(min_in_group - 2, 0)
    found = []
    for page in sample.scored:
        alone, in_group, second = page.scores[ALONE], page.scores[IN_GROUP], page.scores.get(SECOND, DROPPED)
        is_likely = (alone <= max_alone and in_group >= min_in_group) or choose_verdict(second / STEPS) == "homepage"
        if is_likely and not page.label.is_homepage:
            found.append(Overlooked(page.label.url, alone, in_group, None if second == DROPPED else second / STEPS))
    return sorted(found, key=lambda page: (-(page.second or 0), -page.in_group, page.url))
