from hypothesis import given
from hypothesis import strategies as st

from pubwatch.identity import names

WORDS = ["Ana", "A.", "AB", "Lima", "LIMA", "Lima,", "de", "Mac", "Donald", "MacDonald", "Wei-Ming", "Weiming", "Wang"]
printed = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)


@given(printed, printed)
def test_names_that_are_told_apart_by_their_words_do_not_fit(a, b):
    one, other = names._split(a), names._split(b)
    if one and other and names._are_unrelated(a, b):
        assert names._fit_parts(one, other) == names.Fit.NONE


def test_a_coauthor_is_told_apart_by_their_words():
    assert names._are_unrelated("Nils Berg", "K. Moss")
    assert not names._are_unrelated("Ana MacDonald", "Mac Donald, A.")
