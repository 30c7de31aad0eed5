import pytest

from pubwatch.engine import steps


@pytest.fixture
def letters(monkeypatch):
    """A task whose every step gives one item. It counts its runs."""
    monkeypatch.setattr(steps, "STEP_SECONDS", 0)
    monkeypatch.setattr(steps, "_paused", {})

    def task():
        task.runs += 1
        yield from "abc"

    task.runs = 0
    return task


def test_a_worker_goes_on_where_it_paused(letters):
    taken = [steps.take_step(letters, "run", start) for start in range(4)]
    assert taken == [(["a"], False), (["b"], False), (["c"], False), ([], True)]
    assert (letters.runs, steps._paused) == (1, {})


def test_another_worker_skips_what_was_given(letters):
    assert steps.take_step(letters, "run", 2) == (["c"], False)


def test_a_step_whose_result_was_lost_gives_the_same_items_again(letters):
    assert [steps.take_step(letters, "run", start)[0] for start in (0, 1, 1, 2)] == [["a"], ["b"], ["b"], ["c"]]
