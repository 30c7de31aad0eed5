import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.text.titles import is_generic, is_respelling, letters_only, numbers_differ, stem_overlap


def test_case_accents_and_punctuation_do_not_count():
    assert letters_only("Gödel’s ﬁrst “Theorem”, re-read") == letters_only("godels first theorem reread")


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Tilt measurments in boreholes", "Tilt measurements in boreholes"),
        ("Meltwater routing in the Alps", "Melt water routing in Alps"),
        ("Insights on glacier surges", "Insights into glacier surges"),
        ("Modelling snow", "Modeling Snow."),
    ],
)
def test_typos_and_filler_words_are_respellings(a, b):
    assert is_respelling(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Sleep and memory in mice", "Sleep and memory in rats"),
        ("Supervised learning of river flow", "Unsupervised learning of river flow"),
        ("Ice flow, part II", "Ice flow, part III"),
        ("Microeconomic effects of drought", "Macroeconomic effects of drought"),
        ("Water prices in Austria", "Water prices in Australia"),
        ("Glacier report 2024", "Glacier report 2025"),
        ("氷河の流動に関する研究（第1報）", "氷河の流動に関する研究（第2報）"),
    ],
)
def test_one_changed_word_is_no_respelling(a, b):
    assert not is_respelling(a, b)


def test_a_first_part_may_gain_its_number():
    assert not numbers_differ("Ice flow", "Ice flow I")
    assert numbers_differ("Ice flow", "Ice flow II")


def test_only_short_titles_are_generic():
    assert is_generic("Guest editorial")
    assert is_generic("はじめに")
    assert not is_generic("氷河の流動に関する研究")


@given(st.text(), st.text())
def test_comparisons_are_symmetric(a, b):
    assert 0 <= stem_overlap(a, b) == stem_overlap(b, a) <= 1
    assert is_respelling(a, b) == is_respelling(b, a)
