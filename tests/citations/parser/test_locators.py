import pytest

from pubwatch.citations import parse_references

START = "Okoro N, Lind P. Tidal mixing in shallow estuaries. "


def fields_of(text, names):
    found = parse_references([text])[0]
    return {name: getattr(found, name) for name in names}


@pytest.mark.parametrize(
    ("ending", "fields"),
    [
        ("Coast Res. 2018;9(11):e0204417.", {"volume": "9", "issue": "11", "article_number": "e0204417"}),
        ("Coast Res. 2021;12(1):1987.", {"year": 2021, "article_number": "1987"}),
        ("Coast Res. 2011 Mar-Apr;48:5-12. Epub 2010 Nov 3.", {"year": 2011, "volume": "48", "pages": "5-12"}),
        ("Coast Res. 2004;17 Suppl 1:S3-9.", {"volume": "17", "issue": "Suppl 1", "pages": "S3-9"}),
        ("Coast Res. 2004;17(4 Pt 2):33-9.", {"volume": "17", "issue": "4 Pt 2"}),
        ("Coast Res. 1993;40(2):1666-1680.", {"year": 1993, "pages": "1666-1680"}),
        ("Coast. Res. 99-100 (2009) 14-31.", {"volume": "99-100", "issue": None, "year": 2009}),
        ("Coastal Transactions A 373 (1757), 20-41, 2015.", {"year": 2015, "issue": "1757"}),
        ("Coastal Letters 12 (2014), H. 3, S. 40-52.", {"volume": "12", "issue": "3", "year": 2014}),
        ("Coastal Letters 8, no. 2 (2005/06): 4-19.", {"year": 2005, "month": None, "issue": "2"}),
        ("Coastal Letters, 5(1), 7:1-7:31, 2020.", {"pages": "7:1-7:31"}),
        ("Coastal Letters, 5(1), iii-vii, 2020.", {"pages": "iii-vii"}),
        ("arXiv:1905.01234, to appear in Coastal Letters.", {"year": None, "arxiv": "1905.01234"}),
        ("Proceedings of the Tidal Society. 2016;71(4):10-22.", {"type": "article"}),
        ("2nd rev. ed. Oslo: Fjord Press; 2016.", {"edition": "2", "year": 2016}),
        ("Third edition. Oslo: Fjord Press, 2016.", {"edition": "3"}),
        ("4. Aufl. Kiel: Watt Verlag, 2016.", {"edition": "4"}),
        ("Rev. ed. Oslo: Fjord Press, 2016.", {"edition": "Rev."}),
        ("In Proceedings of the 5th edition of the Tide Workshop, 2016.", {"edition": None}),
    ],
)
def test_numbers_are_plausible_together(ending, fields):
    assert fields_of(START + ending, fields) == fields


@pytest.mark.parametrize(
    "text",
    [
        "Nia Okoro, Who Owns the Foreshore, 44 Harbour L.J. 1203 (2011).",
        "Nia Okoro, ‘Who Owns the Foreshore’ (2011) 44(2) Harbour L.J. 1203.",
    ],
)
def test_law_puts_the_volume_before_the_journal(text):
    fields = {"title": "Who Owns the Foreshore", "venue": "Harbour L.J.", "volume": "44", "article_number": "1203"}
    assert fields_of(text, [*fields, "year"]) == fields | {"year": 2011}


@pytest.mark.parametrize(
    ("printed", "title"),
    [
        ("Tides of the inner fjord (Best Student Paper Award)", "Tides of the inner fjord"),
        ("Tides of the inner fjord (in Japanese)", "Tides of the inner fjord"),
        ("Tides of the inner fjord (2nd ed.)", "Tides of the inner fjord"),
        ("Tides of the inner fjord[J]", "Tides of the inner fjord"),
        ("Chapter 4: Tides of the inner fjord", "Tides of the inner fjord"),
        ("Diet of the shore crab (Carcinus maenas) in fjords", "Diet of the shore crab (Carcinus maenas) in fjords"),
        ("Tides, winds & currents of the fjord", "Tides, winds & currents of the fjord"),
    ],
)
def test_a_title_keeps_its_own_marks_and_no_note(printed, title):
    assert fields_of(f"Okoro, N. (2019). {printed}. Coastal Letters, 12(3), 45-67.", ["title"]) == {"title": title}


def test_an_implausible_year_lowers_the_confidence():
    usual, odd = parse_references([f"{START}Coastal Letters, 12(3):45-67, {year}." for year in (1996, 1696)])
    assert odd.confidence < usual.confidence / 2


@pytest.mark.parametrize(
    ("numbers", "volume", "issue"),
    [
        ("68/12 (2004): 5-19.", "68", "12"),
        ("41/42 (2004) 5-19.", "41/42", None),
        ("12.3 (2004): 5-19.", "12", "3"),
        ("37, 2 (2004), 5-19.", "37", "2"),
        ("37:2 (2004), 5-19.", "37", "2"),
        ("34 (2004), 5, pp. 5-19.", "34", "5"),
        ("34 (2004) 5, 5-19.", "34", "5"),
        ("12 [3] (2004) 5-19.", "12", "3"),
        ("vol. 48, núm. 9, 2004, p. 5-19.", "48", "9"),
        ("t. 12, n° 3, 2004, p. 5-19.", "12", "3"),
        ("Band 12, Heft 3, 2004, S. 5-19.", "12", "3"),
        ("61, 2004, č. 10, s. 5-19.", "61", "10"),
        ("no. 3 (2004): 5-19.", None, "3"),
        ("86A: 5-19, 2004.", "86A", None),
    ],
)
def test_volume_and_issue_are_told_apart(numbers, volume, issue):
    fields = {"venue": "Coastal Letters", "volume": volume, "issue": issue, "pages": "5-19", "year": 2004}
    assert (
        fields_of(f"Okoro, N., and P. Lind. “Tidal mixing in estuaries.” Coastal Letters {numbers}", fields) == fields
    )


def test_a_lone_number_after_the_volume_is_a_page():
    fields = {"volume": "37", "issue": None, "article_number": "21"}
    assert fields_of("N. Okoro and P. Lind, Coast. Rev. B 37, 21 (1976).", fields) == fields


def test_the_journal_follows_a_title_that_is_a_question():
    text = "Okoro N, Lind P; TIDEWATCH Study Group. Does melatonin shorten night shifts? Sleep Ward. 2020;9(3):155-63."
    fields = {"title": "Does melatonin shorten night shifts?", "venue": "Sleep Ward"}
    assert fields_of(text, fields) == fields
