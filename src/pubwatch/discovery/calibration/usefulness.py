"""Find the keywords that are not significantly more common on homepages than elsewhere (section 5 of the paper)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pubwatch.discovery.calibration.exact import fisher_p_value
from pubwatch.discovery.calibration.sample import Sample


@dataclass(frozen=True, slots=True)
class InsignificantKeyword:
    list: str
    keyword: str
    #: The number of pages labelled yes, and no, that contain it.
    homepages: int
    others: int
    p_value: float


def find_insignificant_keywords(sample: Sample, confidence: float) -> Iterator[InsignificantKeyword]:
    """Yield the insignificant keywords. There are none if no page is labelled no, since the test needs both labels."""
    homepages, others = sample.homepages, sample.others
    seen = Counter((word, page.label.is_homepage) for page in sample.scored for word in page.keywords)
    for each in sample.method.keywords.lists if others else ():
        for word in dict.fromkeys(each.words):
            p_value = fisher_p_value(seen[word, True], homepages, seen[word, False], others)
            if p_value > 1 - confidence:
                yield InsignificantKeyword(each.name, word, seen[word, True], seen[word, False], p_value)
