import pytest

from pubwatch.citations import Citation
from pubwatch.identity.doubt import is_doubtful

TITLE = "Winter water storage in crevasse fields"
BLURB = "This book helps beginners to get started with radar surveys of glaciers, from planning to the final map."


@pytest.mark.parametrize(
    ("fields", "doubtful"),
    [
        ({"authors": ("N. Berg",), "confidence": 0.1}, True),
        ({"authors": ("N. Berg",), "confidence": 0.3}, False),
        ({"confidence": 0.3}, True),
        ({"venue": "Mind", "confidence": 0.3}, False),
        ({"doi": "10.5555/a", "confidence": 0.01}, False),
        ({"venue": "Ice Review", "volume": "4", "year": 2025, "confidence": 0.01}, False),
        ({"title": "Monday", "confidence": 0.9}, True),
        ({"title": BLURB, "text": BLURB, "confidence": 0.9}, True),
        ({"confidence": 0.9}, False),
    ],
)
def test_what_waits_for_review(fields, doubtful):
    assert is_doubtful(Citation(**{"title": TITLE} | fields)) is doubtful
