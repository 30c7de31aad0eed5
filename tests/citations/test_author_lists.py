import pytest

from pubwatch.citations.names import parse_authors

THREE = ("Mei Li", "Nils Berg", "Ana Sousa")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Mei Li\r\n\r\n Nils  Berg,\nAna Sousa", THREE),
        ("Mei Li, Nils Berg, Ana Sousa", THREE),
        ("Mei Li; Nils Berg; Ana Sousa;", THREE),
        ("Mei Li, Nils Berg, and Ana Sousa", THREE),
        ("Mei Li and Nils Berg & Ana Sousa", THREE),
        ("Mei Li, Nils Berg y Ana Sousa", THREE),
        ("M. Li, N. Berg", ("M. Li", "N. Berg")),
        ("Li M, Berg NK, Sousa A", ("Li M", "Berg NK", "Sousa A")),
        ("Li, Berg, Sousa", ("Li", "Berg", "Sousa")),
        ("Li, Mei", ("Li, Mei",)),
        ("Li, Mei; van der Berg, Nils Erik", ("Li, Mei", "van der Berg, Nils Erik")),
        ("Li, Mei and Berg, Nils", ("Li, Mei", "Berg, Nils")),
        ("Li, M., Berg, N. K., & Sousa Lima, A.", ("Li, M.", "Berg, N. K.", "Sousa Lima, A.")),
        ("Tom Rao, Jr., Mei Li", ("Tom Rao, Jr.", "Mei Li")),
        ("Luis Prado y Vega", ("Luis Prado y Vega",)),
        ("Sea and Ice Consortium", ("Sea and Ice Consortium",)),
        ("Mei Li, Ice Consortium", ("Mei Li", "Ice Consortium")),
        ("山田 太郎、佐藤花子，王伟, 李娜", ("山田 太郎", "佐藤花子", "王伟", "李娜")),
        (" ,; and \n-", ()),
    ],
)
def test_a_typed_list_is_read_as_meant(text, names):
    assert parse_authors(text) == (names, False)


@pytest.mark.parametrize("ending", [" et al.", ", et al", "\net al.", "\nEt al.", " and others", " u. a."])
def test_et_al_is_no_author(ending):
    assert parse_authors(f"Mei Li{ending}") == (("Mei Li",), True)


def test_a_known_name_is_not_split_again():
    name = "Sousa Lima, Ana Maria"
    assert parse_authors(f"{name}\nMei Li", [name]).names == (name, "Mei Li")
