import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.citations import Citation
from pubwatch.citations.names import Name, all_authors, split_names


def inverted(*printed):
    return [name.inverted for name in split_names(printed)]


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("Mei Li", "Li, Mei"),
        ("Dr. Ana K. Sousa", "Sousa, Ana K."),
        ("Sousa, A.K.", "Sousa, A. K."),
        ("A.K.Sousa", "Sousa, A. K."),
        ("AK Sousa", "Sousa, A. K."),
        ("Smith JR", "Smith, J. R."),
        ("Smith J.R.", "Smith, J. R."),
        ("Moreau J-P", "Moreau, J.-P."),
        ("Ivanov IV", "Ivanov, I. V."),
        ("Xu. J.", "Xu, J."),
        ("SMITH John", "Smith, John"),
        ("LIU Mei", "Liu, Mei"),
        ("Jean de LA TOUR", "de La Tour, Jean"),
        ("ANA MCKAY", "McKay, Ana"),
        ("John Smith Jr", "Smith, John, Jr."),
        ("John Smith, Jr.", "Smith, John, Jr."),
        ("Smith, Jr., John", "Smith, John, Jr."),
        ("Smith JR 3rd", "Smith, J. R., 3rd"),
        ("John Smith III", "Smith, John, III"),
        ("Rui Moura Filho", "Moura Filho, Rui"),
        ("Rui Neto", "Neto, Rui"),
        ("Nils van der Berg", "van der Berg, Nils"),
        ("Berg, Nils van der", "van der Berg, Nils"),
        ("van der Berg NK", "van der Berg, N. K."),
        ("Sara De Luca", "De Luca, Sara"),
        ("Xiao Bin Li", "Li, Xiao Bin"),
        ("Ben Okafor", "Okafor, Ben"),
        ("Ana García Soler", "García Soler, Ana"),
        ("Pablo Ortega y Soler", "Ortega y Soler, Pablo"),
        ("Ana B. Castelo Branco", "Castelo Branco, Ana B."),
        ("Mary Ann Okafor", "Okafor, Mary Ann"),
        ("Jun (Jim) Okafor", "Okafor, Jun"),
        ("Okafor", "Okafor"),
        ("И.И. Петров", "Петров, И. И."),
        ("Петров И. И.", "Петров, И. И."),
        ("Yu.A. Petrov", "Petrov, Yu. A."),
        ("Петров Иван Ильич", "Петров, Иван Ильич"),
        ("Иван Ильич Петров", "Петров, Иван Ильич"),
        ("Петрова Марина", "Петрова, Марина"),
        ("Марина Петрова", "Петрова, Марина"),
        ("山田　太郎", "山田, 太郎"),
        ("山田太郎", "山田, 太郎"),
        ("山 田 太 郎", "山田, 太郎"),
        ("山田さくら", "山田, さくら"),
        ("佐々木健", "佐々木, 健"),
        ("中島健", "中島, 健"),
        ("森一郎", "森, 一郎"),
        ("王小明", "王, 小明"),
        ("欧阳明", "欧阳, 明"),
        ("김민수", "김, 민수"),
        ("남궁민수", "남궁, 민수"),
        ("マリー・キュリー", "キュリー, マリー"),
    ],
)
def test_a_name_is_divided_however_it_is_printed(printed, expected):
    assert inverted(printed) == [expected]


def test_each_part_has_its_place():
    assert split_names(["Nils van der Berg Jr."]) == (Name("Berg", "Nils", "van der", "Jr."),)


@pytest.mark.parametrize("printed", ["The Tides and Shores Consortium", "SEA Study Group", "海岸研究会"])
def test_an_organisation_stays_whole(printed):
    assert split_names([printed]) == (Name(printed, is_organisation=True),)


@pytest.mark.parametrize(
    ("printed", "beside", "expected"),
    [
        ("Jun WU", "Ana SOUSA", "Wu, Jun"),
        ("Jun WU", "Sousa AK", "Jun, W. U."),
        ("J. Lloyd Webb", "A. Sousa", "Lloyd Webb, J."),
        ("J. Lloyd Webb", "Ana Sousa", "Webb, J. Lloyd"),
        ("Yang Song", "Zhang Xiaoming", "Yang, Song"),
        ("Yang Song", "Xiaoming Zhang", "Song, Yang"),
        ("高山明", "田中一郎", "高山, 明"),
        ("高山明", "王小明", "高, 山明"),
    ],
)
def test_the_other_names_settle_an_ambiguous_one(printed, beside, expected):
    assert inverted(printed, beside)[0] == expected


@pytest.mark.parametrize(
    ("authors", "omits_owner", "expected"),
    [
        (("Ana Sousa",), True, ["Li, Mei", "Sousa, Ana"]),
        ((), True, ["Li, Mei"]),
        (("Ming Li",), True, ["Li, Mei", "Li, Ming"]),
        (("Sousa A", "Li M"), True, ["Sousa, A.", "Li, M."]),
        (("Ana Sousa",), False, ["Sousa, Ana"]),
    ],
)
def test_an_omitted_owner_comes_first_and_never_twice(authors, omits_owner, expected):
    citation = Citation(authors=authors, omits_owner=omits_owner, owner="Mei Li")
    assert [name.inverted for name in all_authors(citation)] == expected


WORDS = ["Li", "LI", "J.", "JR", "Jr.", "van", "De", "y", "Dr.", ",", "(x)", "山", "・", "Петров", "-", ".", "III"]


@given(st.lists(st.one_of(st.text(), st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join)), max_size=4))
def test_whatever_has_a_letter_has_a_family_name(printed):
    names = split_names(printed)
    assert len(names) == sum(any(map(str.isalpha, name)) for name in printed)
    assert all(name.family for name in names)
