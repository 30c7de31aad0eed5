from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pubwatch.citations import Citation
from pubwatch.identity.authorship import Person, find_authorships
from pubwatch.identity.names import Fit, fit_names
from pubwatch.identity.people import name_keys

PLAIN = [
    ("Ana Lima", "Lima, Ana"),
    ("Ana Lima", "Ana B. Lima"),
    ("Ana Beatriz Lima", "Ana B. LIMA"),
    ("Jürgen Müller", "Juergen Mueller"),
    ("Xiao-Ming Zhou", "Zhou Xiaoming"),
    ("Jean-Luc Morel", "Jean Luc Morel"),
    ("Noor van Dijk", "Van Dijk, Noor"),
    ("Sean O'Neil", "Sean O’Neil"),
    ("Mei Li", "Li Mei"),
    ("山田 太郎", "山田太郎"),
    ("Анна Белова", "Белова Анна"),
]
POSSIBLE = [
    ("Ana Lima", "A. Lima"),
    ("Ana Lima", "Lima AB"),
    ("A. Lima", "A. Lima"),
    ("Jean-Luc Morel", "J.-L. Morel"),
    ("Christopher Moss", "Chris Moss"),
    ("Juan García López", "Juan García"),
    ("Eva Berg-Moss", "Eva Berg"),
    ("Wei Wang", "Wei Ming Wang"),
    ("R. Anne Roy", "Anne Roy"),
]
OTHERS = [
    ("Ana Lima", "Aldo Lima"),
    ("Ana B. Lima", "Ana C. Lima"),
    ("Ana Lima", "B. Lima"),
    ("Ana Lima", "Lima"),
    ("Wei Wang", "Wei-Ming Wang"),
    ("Yan Li", "Yang Li"),
    ("Daniel Moss", "Daniela Moss"),
    ("Ana Lima", "Ana Lima Foundation"),
    ("山田 太郎", "山田花子"),
]


@pytest.mark.parametrize(
    ("a", "b", "fit"),
    [(*pair, fit) for pairs, fit in ((PLAIN, Fit.PLAIN), (POSSIBLE, Fit.POSSIBLE)) for pair in pairs],
)
def test_names_fit(a, b, fit):
    assert (fit_names(a, b), fit_names(b, a)) == (fit, fit)


@pytest.mark.parametrize(("a", "b"), OTHERS)
def test_other_people_are_never_plain(a, b):
    limit = Fit.POSSIBLE if b == "Daniela Moss" else Fit.NONE
    assert max(fit_names(a, b), fit_names(b, a)) <= limit


@pytest.mark.parametrize(("a", "b"), PLAIN + POSSIBLE)
def test_names_that_fit_share_a_key(a, b):
    assert name_keys(a) & name_keys(b)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(*[st.text("AaBb .,-'é李(*1", max_size=14)] * 2)
def test_any_text_can_be_compared(a, b):
    assert fit_names(a, b) in Fit


ANA, ALDO, OTHER_ANA = Person(1, "Ana Lima"), Person(2, "Aldo Lima"), Person(3, "Ana Lima")


def links(authors, people, **options):
    index = defaultdict(list)
    for person in people:
        for key in {key for name in (person.name, *person.variants) for key in name_keys(name)}:
            index[key].append(person)
    return {id_: tuple(link) for id_, link in find_authorships(Citation(authors=authors), index, **options).items()}


def test_a_full_name_is_credited_and_initials_wait():
    assert links(("Ana Lima", "K. Moss"), [ANA, ALDO]) == {1: ("author", "Ana Lima")}
    assert links(("A. Lima",), [ANA, ALDO]) == {1: ("initials", "A. Lima"), 2: ("initials", "A. Lima")}


def test_namesakes_both_wait_unless_one_lists_the_paper():
    assert links(("Ana Lima",), [ANA, OTHER_ANA]) == {1: ("namesake", "Ana Lima"), 3: ("namesake", "Ana Lima")}
    assert links(("Ana Lima",), [ANA, OTHER_ANA], owners=[ANA]) == {1: ("listed", "Ana Lima")}


def test_the_owner_takes_the_initials_that_fit_a_colleague_too():
    assert links(("A. Lima",), [ANA, ALDO], owners=[ALDO]) == {2: ("listed", "A. Lima")}


def test_a_shared_page_credits_its_host_only_with_their_name():
    assert links(("K. Moss",), [ANA], hosts=[ANA]) == {}
    assert links(("A. Lima",), [ANA], hosts=[ANA]) == {1: ("listed", "A. Lima")}


def test_vouched_initials_are_plain_until_they_fit_somebody_else():
    ana = Person(1, "Ana Lima", ("Lima A",))
    assert links(("A. Lima",), [ana]) == {1: ("author", "A. Lima")}
    assert {basis for basis, _ in links(("A. Lima",), [ana, ALDO]).values()} == {"namesake"}
