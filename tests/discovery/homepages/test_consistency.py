import numpy as np
import pytest

from pubwatch.discovery.homepages.addresses import parse_address
from pubwatch.discovery.homepages.consistency import reconcile_scores
from pubwatch.discovery.homepages.records import Profile, Sketch


def reconciled(*pages):
    """Each page is an address without its scheme, a name and log-odds."""
    sketches = [Sketch(url, parse_address(f"https://{url}"), 0, b"", profile=Profile(name)) for url, name, _ in pages]
    return reconcile_scores(sketches, np.array([float(score) for *_, score in pages])).tolist()


@pytest.mark.parametrize("translation", ["a.example/ja/", "a.example/index-j.html"])
def test_translations_of_a_page_move_towards_each_other(translation):
    assert reconciled(("a.example/", "Mori Naoki", 3), (translation, "森直樹", -1)) == [2, 0]


@pytest.mark.parametrize("other", ["a.example/show.php?id=2", "b.example/show.php?id=1"])
def test_another_query_or_site_is_no_translation(other):
    assert reconciled(("a.example/show.php?id=1", None, 3), (other, None, -1)) == [3, -1]


@pytest.mark.parametrize("inner", ["a.example/~varga/bogs.html", "a.example/~varga/fr/notes/bogs/"])
def test_a_page_below_the_same_persons_homepage_loses(inner):
    assert reconciled(("a.example/~varga/", "Ines Varga", 3), (inner, "INES VARGA", 1)) == [3, -0.5]


@pytest.mark.parametrize(
    ("upper", "name"),
    [
        (("a.example/", "Walter Hollis", 3), "Ines Varga"),
        (("a.example/", None, 3), None),
        (("a.example/", "Ines Varga", 0.5), "Ines Varga"),
        (("a.example/staff/", "Ines Varga", 3), "Ines Varga"),
        (("b.example/", "Ines Varga", 3), "Ines Varga"),
    ],
)
def test_a_page_keeps_its_score_unless_a_likelier_homepage_of_its_person_is_above_it(upper, name):
    assert reconciled(upper, ("a.example/people/varga/", name, 1)) == [upper[2], 1]
