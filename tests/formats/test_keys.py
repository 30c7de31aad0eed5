import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.citations import Citation
from pubwatch.formats import Record, citation_key
from pubwatch.formats.keys import assign_keys

PAPER = Citation(title="On tides in narrow estuaries", authors=("Mei Li", "Ana Sousa"), year=2021, venue="Notes")
TWINS = [PAPER, replace(PAPER, venue="Shores"), replace(PAPER, venue="arXiv", type="preprint")]


def keys(citations):
    return {record.citation: record.key for record in assign_keys([*map(Record, citations)])}


@pytest.mark.parametrize(
    ("citation", "key"),
    [
        (PAPER, "li2021tides-v7rtec"),
        (Citation(title="Приливы", authors=("Щукин И. И.",), year=2020), "shchukin2020prilivy-u2skwb"),
        (Citation(title="潮汐の研究", authors=("山田太郎",), year=2019), "ref2019-ij775h"),
    ],
)
def test_the_recipe_never_changes(citation, key):
    assert citation_key(citation) == key


def test_a_key_outlives_restyling_and_new_details():
    later = replace(PAPER, title="On Tides in Narrow Estuaries.", authors=("Li M",), venue="Coastal Notes", pages="1-9")
    assert citation_key(later) == citation_key(PAPER)


def test_a_key_does_not_depend_on_other_papers():
    sequel = replace(PAPER, title=f"{PAPER.title} II")
    assert keys([sequel, PAPER]) == keys([PAPER]) | keys([sequel])


@given(st.permutations(TWINS))
def test_one_title_in_several_venues_has_the_same_keys_in_any_order(shuffled):
    assert keys(shuffled) == keys(TWINS)
    assert keys(shuffled)[PAPER] == citation_key(PAPER)


@given(st.lists(st.builds(Citation, title=st.text(max_size=9), authors=st.tuples(st.text(max_size=9))), max_size=4))
def test_keys_are_unique_and_plain(citations):
    found = [record.key for record in assign_keys([*map(Record, citations * 3)])]
    assert len(set(found)) == len(found)
    assert all(re.fullmatch("[a-z][a-z0-9-]+", key) for key in found)
