"""The update script changes a recorded output only for a higher revision."""

import pytest

from tests.golden.outputs import recorded_outputs, recorded_revision
from tests.golden.update import record


def output(title="Eels as rent", confidence=0.9, index="dedicated"):
    return {"verdict": {"index": index, "reasons": []}, "citations": [{"title": title, "confidence": confidence}]}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "REVISION").write_text("2\n")
    record({"old": output()}, 2, tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "changed", [output(title="Eels"), output(confidence=0.8), output(index="mixed"), output() | {"citations": []}]
)
def test_a_changed_output_needs_a_higher_revision(folder, changed):
    with pytest.raises(SystemExit, match="raise EXTRACTOR_REVISION to 3"):
        record({"new": output(), "old": changed}, 2, folder)
    assert recorded_outputs(folder) == {"old": output()}
    record({"old": changed}, 3, folder)
    assert (recorded_outputs(folder), recorded_revision(folder)) == ({"old": changed}, 3)


def test_pages_are_added_and_removed_at_the_same_revision(folder):
    assert record({"new": output()}, 2, folder) == ["new"]
    assert recorded_outputs(folder) == {"new": output()}


def test_a_slight_difference_in_confidence_is_not_recorded(folder):
    assert record({"old": output(confidence=0.905)}, 2, folder) == []
    assert recorded_outputs(folder) == {"old": output()}


def test_the_revision_cannot_fall(folder):
    with pytest.raises(SystemExit, match="below the recorded 2"):
        record({"old": output()}, 1, folder)
    assert recorded_revision(folder) == 2
