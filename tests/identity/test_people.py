import pytest

from pubwatch.citations import Citation
from pubwatch.identity.people import People, find_lead_authors, find_recurring_authors, is_by_strangers

OKORO = People.from_names(["Mara Okoro"])
STRANGERS = ["Z. Harlow", "D. Ferro", "H. Lunde", "R. Amadi", "B. Castell"]


def papers(*authors, **fields):
    return [Citation(title=f"Paper {n}", authors=tuple(each.split(";")), **fields) for n, each in enumerate(authors)]


@pytest.mark.parametrize(
    ("known", "printed"),
    [
        *(
            ("Mara Okoro", each)
            for each in ["M. Okoro", "Okoro MJ", "OKORO Mara", "Okoro, M.", "Okoro", "M. J. Okoro*"]
        ),
        ("Mara Okoro", "M. Okoro-Lind"),
        ("Inés García Soler", "I. Garcia"),
        ("Jörg Müller", "J. Mueller"),
        ("Søren Bøg", "S. Bog"),
        ("Noor van Dijk", "Dijk, N. van"),
        ("Wu Lan", "L. Wu"),
        ("山田 花子", "山田花子"),
        ("Ольга Ледова", "Ледова О.П."),
    ],
)
def test_a_person_is_known_in_any_format(known, printed):
    assert People.from_names([known]).is_author_of(*papers(printed))


@pytest.mark.parametrize("printed", ["T. Okoro", "Mara Lind", "M. Okorocha", "", "M."])
def test_a_namesake_is_another_person(printed):
    assert not OKORO.is_named_in(*papers(printed, text=f"{printed} Paper 0."))


def test_a_misread_author_is_found_in_the_text_but_not_in_the_title():
    assert OKORO.is_named_in(Citation(title="Dams", authors=("D. Ferro",), text="D. Ferro. Dams. Okoro M, 2020"))
    assert not OKORO.is_named_in(Citation(title="On Okoro", authors=("D. Ferro",), text="D. Ferro. On Okoro. 2020"))


def test_a_lead_author_is_on_half_of_a_list_and_a_recurring_one_on_two_papers():
    listed = papers("M. Okoro;S. Ito", "S. Ito;M. Okoro", "Mara Okoro", "D. Ferro", "H. Lunde")
    assert find_lead_authors(listed).surnames == {"okoro"}
    assert find_recurring_authors(listed).surnames == {"okoro", "ito"}


@pytest.mark.parametrize(
    ("listed", "is_foreign"),
    [
        (papers(*STRANGERS), True),
        (papers(*STRANGERS, "M. Okoro"), True),
        (papers(*STRANGERS, "M. Okoro", "M. Okoro"), False),
        (papers(*STRANGERS[:2]), False),
        (papers(*STRANGERS, omits_owner=True), False),
        (papers(*STRANGERS, et_al=True), False),
        (papers(*(f"{name};The Delta Consortium" for name in STRANGERS)), False),
        (papers(*(f"{name};S. Ito" for name in STRANGERS)), False),
        (papers("山田花子", "佐藤一郎", "鈴木次郎"), False),
        ([], False),
    ],
)
def test_a_list_is_by_strangers_only_if_its_people_would_have_been_seen(listed, is_foreign):
    assert is_by_strangers(listed, OKORO, People.from_names(["S. Ito"]), trusts_et_al=False) == is_foreign
