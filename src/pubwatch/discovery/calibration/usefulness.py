"""The keywords that are not significantly more common on homepages than on other pages (the paper's section 5)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pubwatch.discovery.calibration.exact import chance_of_excess
from pubwatch.discovery.calibration.sample import Sample


@dataclass(frozen=True, slots=True)
class IdleKeyword:
    list: str
    keyword: str
    #: On how many pages of each label it stands.
    homepages: int
    others: int
    p_value: float


def idle_keywords(sample: Sample, confidence: float) -> Iterator[IdleKeyword]:
    """Without pages labelled no, there is nothing to compare with."""
    homepages, others = sample.homepages, sample.others
    seen = Counter((word, page.label.is_homepage) for page in sample.scored for word in page.keywords)
    for each in sample.method.keywords.lists if others else ():
        for word in dict.fromkeys(each.words):
            p_value = chance_of_excess(seen[word, True], homepages, seen[word, False], others)
            if p_value > 1 - confidence:
                yield IdleKeyword(each.name, word, seen[word, True], seen[word, False], p_value)
