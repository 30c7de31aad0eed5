import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pubwatch.citations import Citation, parse_references

TITLE = "Tidal mixing in shallow estuaries"


@pytest.mark.parametrize(
    ("text", "authors"),
    [
        (f"Okoro, N., & Lind, P. A. (2019). {TITLE}. Coastal Letters, 12(3), 45-67.", ("Okoro, N.", "Lind, P. A.")),
        (f"Okoro N, Lind PA. {TITLE}. Coastal Letters. 2019;12(3):45-67.", ("Okoro N", "Lind PA")),
        (f'[4] N. Okoro and P. Lind, "{TITLE}," Coastal Letters, vol. 12, pp. 45–67, 2019.', ("N. Okoro", "P. Lind")),
        (f"Nia Okoro*, Per van Lind. {TITLE}. In Coastal Letters, pages 45--67, 2019.", ("Nia Okoro", "Per van Lind")),
    ],
)
def test_the_usual_styles_give_the_same_fields(text, authors):
    [found] = parse_references([text])
    assert (found.title, found.authors, found.year) == (TITLE, authors, 2019)
    assert (found.venue, found.pages) == ("Coastal Letters", "45-67")


def test_a_japanese_reference():
    [found] = parse_references(["森川明, 谷口葉子「干潟における潮汐混合の観測」『沿岸研究』第12巻, pp.45-67, 2019年"])
    assert (found.title, found.authors, found.year) == ("干潟における潮汐混合の観測", ("森川明", "谷口葉子"), 2019)


@pytest.mark.parametrize("title", ["Do tides mix shallow estuaries?", "Tidal mixing in estuaries (extended abstract)"])
def test_a_title_keeps_the_marks_that_belong_to_it(title):
    [found] = parse_references([f"N. Okoro and P. Lind, “{title}”, Coastal Letters 12, 2019."])
    assert found.title == title


def test_blank_lines_keep_their_place():
    found = parse_references(["", f"N. Okoro. {TITLE}. Coastal Letters, 2019.", " \t"])
    assert [found[0], found[1].title, found[2]] == [Citation(), TITLE, Citation()]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.text(max_size=60), max_size=4))
def test_any_text_gives_one_citation_whose_title_it_holds(texts):
    found = parse_references(texts)
    assert len(found) == len(texts)
    assert all((citation.title or "") in citation.text for citation in found)
