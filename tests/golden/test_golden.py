"""Extraction does not change unless EXTRACTOR_REVISION is raised.

The recorded outputs are what pubwatch gives, mistakes included. They are not labels.
"""

import pytest

from pubwatch.lists import EXTRACTOR_REVISION
from tests.golden.outputs import (
    EXPECTED,
    NAMES,
    current_output,
    recorded_outputs,
    recorded_revision,
    replies,
    with_tolerance,
)

UPDATE = "run `python -m tests.golden.update`"
RECORDED = recorded_outputs(EXPECTED)


@pytest.mark.parametrize("name", [name for name in NAMES if name in RECORDED])
def test_a_page_gives_its_recorded_output(serve, name):
    assert current_output(serve(replies()), name) == with_tolerance(RECORDED[name]), (
        f"The output for {name}.html changed. If that is intended, raise EXTRACTOR_REVISION, {UPDATE} "
        "and review the diff."
    )


def test_the_recorded_pages_are_the_current_ones():
    assert sorted(RECORDED) == NAMES, f"A page was added or removed: {UPDATE}."


def test_the_recorded_revision_is_the_current_one():
    assert recorded_revision(EXPECTED) == EXTRACTOR_REVISION, f"EXTRACTOR_REVISION changed: {UPDATE}."
