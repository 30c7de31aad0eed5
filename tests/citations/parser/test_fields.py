import pytest

from pubwatch.citations import parse_references

START = "Nia Okoro and Per Lind. Tidal mixing in shallow estuaries. "


def parse(text):
    return parse_references([text])[0]


@pytest.mark.parametrize(
    ("ending", "fields"),
    [
        ("Coastal Letters, 12(3):45-67, March 2019.", {"volume": "12", "issue": "3", "month": 3, "type": "article"}),
        ("Coastal Letters, vol. 12, no. 3, pp. 915-9, 2019.", {"volume": "12", "issue": "3", "pages": "915-9"}),
        ("Coastal Letters. 2019 Dec 4;12(3):45-67.", {"year": 2019, "month": 12, "status": "published"}),
        (
            "Phys. Rev. Fluids 4, 084502 (2019).",
            {"venue": "Phys. Rev. Fluids", "pages": None, "article_number": "084502"},
        ),
        ("Tide Bulletin 1999; 50: 27-33. Reprinted in Tide Annual 2000; 9: 181-190.", {"volume": "50", "issue": None}),
        ("Coastal Letters 12 (2019) 45-67. pdf (2017/08/31, 2018/05/25)", {"year": 2019}),
        ("In Proceedings of the Tide Symposium, pages 1-9, 2019.", {"type": "conference", "pages": "1-9"}),
        ("PhD thesis, Harbour University, 2019.", {"type": "thesis", "publisher": "Harbour University", "venue": None}),
        ("Technical Report TR-7, Harbour University, 2019.", {"type": "report", "year": 2019}),
        ("Oxford: Fjord Press, 2019. ISBN 978-3-16-148410-0.", {"type": "book", "venue": "Fjord Press", "pages": None}),
        ("arXiv preprint arXiv:1903.01234, 2019.", {"type": "preprint", "arxiv": "1903.01234", "status": None}),
        ("Coastal Letters, to appear.", {"type": "article", "status": "to_appear", "year": None}),
        ("Submitted to Coastal Letters, 2019.", {"type": "preprint", "status": "submitted"}),
        (
            "In Ida Brandt and Wen Zhao (Eds.), The Living Coast (pp. 45-67). London: Fjord Press, 2019.",
            {"type": "chapter", "editors": ("Ida Brandt", "Wen Zhao"), "venue": "The Living Coast"},
        ),
    ],
)
def test_the_details_after_the_title(ending, fields):
    found = parse(START + ending)
    assert (found.title, found.authors) == ("Tidal mixing in shallow estuaries", ("Nia Okoro", "Per Lind"))
    assert {name: getattr(found, name) for name in fields} == fields


@pytest.mark.parametrize(
    ("printed", "names", "et_al"),
    [
        ("Okoro N, Lind PA, et al.", ("Okoro N", "Lind PA"), True),
        ("Okoro, N., Lind, P., ... & Zhao, W.", ("Okoro, N.", "Lind, P.", "Zhao, W."), True),
        ("Okoro, Nia; van der Lind, Per; Zhao, Wen.", ("Okoro, Nia", "van der Lind, Per", "Zhao, Wen"), False),
        ("Dr. Nia Okoro†, Per Lind*, and Wen Zhao#.", ("Nia Okoro", "Per Lind", "Wen Zhao"), False),
    ],
)
def test_names_lose_their_marks_and_a_cut_list_says_so(printed, names, et_al):
    found = parse(f"{printed} Tidal mixing in shallow estuaries. Coastal Letters, 12, 45-67, 2019.")
    assert (found.authors, found.et_al) == (names, et_al)


def test_japanese_volume_issue_and_month():
    found = parse("森川明, 谷口葉子: 干潟における潮汐混合の観測, 沿岸研究, 第12巻, 第3号, pp.45-67, 2019年4月")
    assert (found.volume, found.issue, found.pages, found.month) == ("12", "3", "45-67", 4)


def test_a_clean_reference_is_surer_than_a_muddled_one():
    clean, muddled = (
        parse(START + "Coastal Letters, 12(3):45-67, 2019."),
        parse("Okoro Tides Lind Mud, Harbour Zhao 12 99"),
    )
    assert 0 <= muddled.confidence < 0.7 < 0.9 < clean.confidence <= 1
