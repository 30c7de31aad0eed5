"""Estimates the probability that a citation is correct. `training/calibration.py` fits the weights."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from pubwatch import inference
from pubwatch.citations.parser.brackets import is_balanced
from pubwatch.text.patterns import HintedPattern

#: What belongs to another field than the title: an address, an identifier, "et al.", "pp. 12" or "12(3):45".
NOT_OF_A_TITLE = HintedPattern(
    r"https?://|\b10\.\d{4,9}/|arXiv:|\bet al\.?[,:]|\bpp\. ?\d|\d\(\d{1,3}\)[:,] ?\d", hint=r"[.,:(]", lead=8
)
#: The factors for a year before each of these. Few lists reach back so far, but page numbers do.
OLD_YEARS = ((1800, 0.2), (1900, 0.4), (1940, 0.7))
MAX_YEARS_FROM_HEADING = MAX_YEARS_BEFORE_ARXIV = 10
MAX_TITLE_LENGTH, MAX_NAME_WORDS = 350, 12


class ConfidenceFeatures(NamedTuple):
    #: For whether the title, authors and year are correct, given that the item is a publication.
    fields: Sequence[float]
    #: For whether the item is a publication. None for a reference that the user gave, which is assumed to be one.
    item: Sequence[float] | None
    #: A factor for faults that are too rare in the training data for the model to learn.
    plausibility: float = 1.0

    def confidence(self) -> float:
        is_item = 1 if self.item is None else inference.probability("confidence", "item", self.item)
        return round(self.plausibility * is_item * inference.probability("confidence", "fields", self.fields), 3)


def plausibility(title: str, authors: Sequence[str], year: int | None, arxiv: str, heading_year: int | None) -> float:
    """Return 1 if the fields are plausible together, and less for each one that is not."""
    faults = (
        year and heading_year and abs(year - heading_year) > MAX_YEARS_FROM_HEADING,
        year and arxiv[:2].isdecimal() and year < 2000 + int(arxiv[:2]) - MAX_YEARS_BEFORE_ARXIV,
        not is_balanced(title),
        len(title) > MAX_TITLE_LENGTH or NOT_OF_A_TITLE.search(title),
        not all(map(_is_plausible_name, authors)),
    )
    age = next((factor for limit, factor in OLD_YEARS if year and year < limit), 1.0)
    return age * 0.5 ** sum(map(bool, faults))


@lru_cache(maxsize=4096)
def _is_plausible_name(name: str) -> bool:
    return name.count(" ") < MAX_NAME_WORDS and is_balanced(name)


def log_odds(probability: float, maximum: float = 0.995) -> float:
    clamped = min(max(probability, 0.01), maximum)
    return math.log(clamped / (1 - clamped))
