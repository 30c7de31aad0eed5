"""Flag and filter citations by their confidence."""

from dataclasses import dataclass

from pubwatch.citations.citation import Citation
from pubwatch.errors import InputError

#: Below this, a citation is likelier to hold a mistake than not.
REVIEW_BELOW = 0.5


def needs_review(citation: Citation) -> bool:
    return citation.confidence is not None and citation.confidence < REVIEW_BELOW


@dataclass(frozen=True, slots=True)
class ConfidenceRange:
    """A range that includes its lower bound but not `below`, so that one number splits an export without overlap."""

    least: float | None = None
    below: float | None = None

    def __post_init__(self) -> None:
        if self.below is not None and (self.least or 0) >= self.below:
            raise InputError(f"No confidence is both at least {self.least or 0:g} and below {self.below:g}.")

    def admit(self, citation: Citation) -> bool:
        confidence = citation.confidence or 0
        return confidence >= (self.least or 0) and (self.below is None or confidence < self.below)


ANY_CONFIDENCE = ConfidenceRange()
