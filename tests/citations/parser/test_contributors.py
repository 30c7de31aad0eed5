import pytest

from pubwatch.citations import Citation, parse_references
from pubwatch.citations.names import split_names

ARTICLE = "Carbon loss from drained fens. Soil Notes, 4(2), 11-19."


def parse(text):
    return parse_references([text])[0]


def inverted(names):
    return [name.inverted for name in split_names(names)]


@pytest.mark.parametrize(
    ("byline", "expected"),
    [
        ("Tamm R, Oja KL 2nd, Lill M.", ["Tamm, R.", "Oja, K. L., 2nd", "Lill, M."]),
        ("Tamm, Jr., R. L. and Oja, K. (2019).", ["Tamm, R. L., Jr.", "Oja, K."]),
        ("Tamm, R., Jr., & Oja, K., III. (2019).", ["Tamm, R., Jr.", "Oja, K., III"]),
        ("HE Y, MA K L, WU Q.", ["He, Y.", "Ma, K. L.", "Wu, Q."]),
        ("Rita Tamm, MD, MPH, and Karl Oja, Ph.D.", ["Tamm, Rita", "Oja, Karl"]),
        ("Tamm, MD, Oja, KL, and Lill, M. (2019).", ["Tamm, M. D.", "Oja, K. L.", "Lill, M."]),
        (
            "Rita Tamm (co-first author), Karl Oja (corresponding author), and Mia Lill.",
            ["Tamm, Rita", "Oja, Karl", "Lill, Mia"],
        ),
        ("Tamm, R. (Spring 2019).", ["Tamm, R."]),
        ("TAMM, R., OJA, K. y LILL, M., 2019.", ["Tamm, R.", "Oja, K.", "Lill, M."]),
        ("Agency for Soil Care and Drainage. (2019).", ["Agency for Soil Care and Drainage"]),
        ("Ministry of Bogs, Fens and Mires (2019).", ["Ministry of Bogs, Fens and Mires"]),
        (
            "Tamm R, Oja K; Baltic Peat and Water Study Group.",
            ["Tamm, R.", "Oja, K.", "Baltic Peat and Water Study Group"],
        ),
        ("R. Tamm and the Peat Consortium.", ["Tamm, R.", "the Peat Consortium"]),
    ],
)
def test_authors_are_divided(byline, expected):
    assert inverted(parse(f"{byline} {ARTICLE}").authors) == expected


def test_the_author_after_spaced_dots_is_kept_and_the_list_is_cut_short():
    found = parse(f"Tamm, R., Oja, K., Berg, N., . . . Lill, M. (2019). {ARTICLE}")
    assert (found.authors[-1], found.et_al) == ("Lill, M.", True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("वर्मा, सीमा (2018). नदियों का इतिहास. भूगोल पत्रिका, 4(2), 11-19.", "वर्मा, सीमा"),
        ("الحداد، سلمى (2018). تاريخ الأنهار في الشمال. مجلة الجغرافيا، 4(2)، 11-19.", "الحداد, سلمى"),
        ("Tamm, Rita: Geschichte der Moore. Kiel: Fenn, 2012.", "Tamm, Rita"),
        ("Rita Tamm, Peat and Power in Early Livonia. Bonn: Fenn, 2021.", "Tamm, Rita"),
    ],
)
def test_a_lone_author_is_whole(text, expected):
    assert inverted(parse(text).authors) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "Tamm, R., & Oja, K. (Eds.). (2011). Handbook of peat soils. Fen Press.",
        "Tamm R, Oja K, editors. Handbook of peat soils. 2nd ed. Tartu: Fen Press; 2011.",
        "R. Tamm and K. Oja, Eds., Handbook of Peat Soils. Tartu: Fen Press, 2011.",
        "Tamm, R. / Oja, K. (Hg.): Handbuch der Moore. Kiel: Fenn, 2011.",
    ],
)
def test_an_edited_book_has_editors_and_no_authors(text):
    found = parse(text)
    assert (found.authors, inverted(found.editors), found.type) == ((), ["Tamm, R.", "Oja, K."], "book")


@pytest.mark.parametrize(
    "book",
    [
        "In K. Oja, N. Berg, & M. Lill (Eds.), Handbook of peat soils (pp. 3-19). Fen Press.",
        "In: Oja K, Berg N, Lill M, editors. Handbook of peat soils. Tartu: Fen Press. p. 3-19.",
        "In Handbook of Peat Soils, eds. K. Oja, N. Berg and M. Lill, Fen Press, pp. 3-19.",
        "In Handbook of Peat Soils (eds Oja, K., Berg, N. & Lill, M.) 3-19 (Fen Press).",
    ],
)
def test_the_editors_of_a_chapter_are_divided(book):
    found = parse(f"Tamm, R. (2011). Draining the northern fens. {book}")
    assert (found.authors, inverted(found.editors)) == (("Tamm, R.",), ["Oja, K.", "Berg, N.", "Lill, M."])


def test_a_book_title_before_ed_is_not_its_editors():
    found = parse("Rita Tamm, ‘Draining the Fens’, in Peat and Power, ed. Karl Oja (Leeds: Tern, 2016), pp. 77–98.")
    assert (found.venue, found.editors) == ("Peat and Power", ("Karl Oja",))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tamm, R. (2011). The bog road (K. Oja, Trans.). Fen Press.", ("K. Oja",)),
        (
            "Tamm, Rita. The Bog Road. Translated by Karl Oja and Mia Lill. London: Fen Press, 2011.",
            ("Karl Oja", "Mia Lill"),
        ),
        ("Rita Tamm, The Bog Road, trans. Karl Oja (London: Fen Press, 2011).", ("Karl Oja",)),
        ("R. Tamm, “Sensing fen carbon,” IEEE Trans. Soil Sci., vol. 4, pp. 11-19, 2019.", ()),
    ],
)
def test_translators_are_neither_editors_nor_authors(text, expected):
    found = parse(text)
    assert (found.translators, found.editors, len(found.authors)) == (expected, (), 1)


def test_the_author_of_a_reviewed_book_is_not_the_reviewer():
    found = parse("Review of Karl Oja, The Bog Road (Fen Press, 2011). Wetland History 12 (2013): 40-42.")
    assert (found.authors, found.title[:32]) == ((), "Review of Karl Oja, The Bog Road")


@pytest.mark.parametrize(
    ("mark", "authors", "editors"),
    [
        ("———.", ("Tamm, Rita", "Karl Oja"), ()),
        ("______.", ("Tamm, Rita", "Karl Oja"), ()),
        ("Idem.", ("Tamm, Rita", "Karl Oja"), ()),
        ("———, and Mia Lill.", ("Tamm, Rita", "Mia Lill"), ()),
        ("———, eds.", (), ("Tamm, Rita", "Karl Oja")),
        ("-- Mia Lill.", ("Mia Lill",), ()),
    ],
)
def test_dashes_repeat_the_authors_above(mark, authors, editors):
    above = Citation(authors=("Tamm, Rita", "Karl Oja"))
    [found] = parse_references([f"{mark} 2018. Fens of the North. Tartu: Fen Press."], above)
    assert (found.authors, found.editors) == (authors, editors)


def test_the_title_follows_thousands_of_authors():
    names = [f"{chr(65 + at % 26)}. {'BKLMT'[at % 5]}{'aeiou'[at // 5 % 5]}rona" for at in range(3000)]
    found = parse(f"{', '.join(names)}. {ARTICLE}")
    assert (found.title, len(found.authors)) == ("Carbon loss from drained fens", 3000)


@pytest.mark.parametrize(
    "byline",
    [
        "Tamm R. – Oja K.,",
        "R. Tamm - K. Oja,",
        "Tamm (R.) et Oja (K.),",
        "Tamm, R. ja Oja, K.,",
        "TAMM, R. a K. OJA.",
    ],
)
def test_authors_are_parted_in_continental_styles(byline):
    assert inverted(parse(f"{byline} {ARTICLE}").authors) == ["Tamm, R.", "Oja, K."]


@pytest.mark.parametrize(
    "text",
    [
        "Lill M., Draining the fens, in R. Tamm – K. Oja (ed.), Peat and Power, Tern Press, Leeds 2008, 52-87.",
        "LILL, M. Draining the fens. In: TAMM, R. – OJA, K. (eds). Peat and Power. Leeds 1989, str. 35–52.",
        "Lill, M., Draining the fens. Teoksessa: Tamm, R. ja Oja, K. (toim.), Peat and Power, Tern, 2003, s. 4–28.",
        "Lill (M.), « Draining the fens », in Tamm (R.), Oja (K.), dir., Peat and Power, Leeds, Tern Press, 2022.",
        "Lill M. Draining the fens. In Peat and Power. Edited by Tamm R, Oja K. Grand Rapids: Tern; 2016:47–55.",
        "Lill, M. (1986), “Draining the fens”, in Wetland History, R. Tamm and K. Oja, eds., Leeds: Tern, 21–35.",
        "Tamm R, Oja K eds. (1989) Peat and Power in the North. Leeds: Tern Press.",
        "Tamm, R./Oja, K. et al. (Eds.): Peat and Power in the North. Leeds: Tern Press 2016.",
    ],
)
def test_editors_are_parted_from_each_other_and_from_their_neighbours(text):
    assert inverted(parse(text).editors) == ["Tamm, R.", "Oja, K."]


def test_initials_that_spell_a_particle_are_initials():
    found = parse("Lill M. Draining the fens. In: Das A, Tamm RK, Oja K, editors. Peat and Power. Leeds: Tern; 1991.")
    assert found.editors == ("Das A", "Tamm RK", "Oja K")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Tamm Rita", "Oja K."], ["Tamm, Rita", "Oja, K."]),
        (["Rita Tamm", "K. Oja"], ["Tamm, Rita", "Oja, K."]),
        (["Tamm (Rita)", "Karl (Charlie) Oja"], ["Tamm, Rita", "Oja, Karl"]),
    ],
)
def test_the_form_of_a_list_shows_which_name_comes_first(names, expected):
    assert inverted(names) == expected
