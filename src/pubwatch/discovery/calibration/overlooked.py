"""The pages labelled no that score like homepages which a labeller overlooks (the paper's section 7.2)."""

from dataclasses import dataclass

from pubwatch.discovery.calibration.sample import DROPPED, SECOND, STEPS, Sample
from pubwatch.discovery.homepages.stages import standing

ALONE, IN_GROUP = "spm", "pgm-c3"


@dataclass(frozen=True, slots=True)
class Overlooked:
    url: str
    #: How many keyword lists the page has by itself, and with its group.
    alone: int
    in_group: int
    #: The second stage's score, if the page got so far.
    second: float | None


def overlooked(sample: Sample) -> list[Overlooked]:
    """Those that say little but whose group says enough, and those that the second stage accepts. Likeliest first."""
    enough = sample.method.threshold
    little = max(enough - 2, 0)
    found = []
    for page in sample.scored:
        alone, in_group, second = page.scores[ALONE], page.scores[IN_GROUP], page.scores.get(SECOND, DROPPED)
        is_like_one = (alone <= little and in_group >= enough) or standing(second / STEPS) == "homepage"
        if is_like_one and not page.label.is_homepage:
            found.append(Overlooked(page.label.url, alone, in_group, None if second == DROPPED else second / STEPS))
    return sorted(found, key=lambda page: (-(page.second or 0), -page.in_group, page.url))
