"""Pairs of references, read by the real parser, and whether they are one publication."""

from dataclasses import replace

import pytest

from pubwatch import parse
from pubwatch.identity import Features, Situation, relate

BY = "A. Sousa, N. Berg and M. Li. "
TITLE = "Learning estuary currents from drifting buoys"
PREPRINT = f"{BY}{TITLE}. arXiv:2603.01234, 2025."
ARTICLE = f"{BY}{TITLE}. Journal of Ocean Methods, 12(1):40-59, 2026."
TALK = f"{BY}{TITLE}. In Proceedings of the Conference on Coastal Sensing, pages 10-18, 2024."
RENAMED = f"{BY}DriftNet: neural reconstruction of coastal flow fields. Journal of Ocean Methods, 12(1):40-59, 2026."
BOOK = "Berg, N. (2015). Estuaries in theory and practice. Northfield University Press."

ONE = {
    "a preprint and its article": (PREPRINT, ARTICLE),
    "to appear and published": (f"{BY}{TITLE}. Journal of Ocean Methods, to appear, 2025.", ARTICLE),
    "a technical report and its article": (f"{BY}{TITLE}. Technical Report 7, Northfield University, 2023.", ARTICLE),
    "online first": (f"{BY}{TITLE}. Journal of Ocean Methods, pp. 1-20, 2024.", ARTICLE),
    "an abbreviated venue": (f"{BY}{TITLE}. J. Ocean Meth., 2025.", ARTICLE),
    "an arXiv number": (PREPRINT, f"{RENAMED} arXiv:2603.01234"),
    "an arXiv DOI": (f"{BY}{TITLE}. Preprint, 2025. doi:10.48550/arXiv.2603.01234", f"{RENAMED} arXiv:2603.01234v2"),
    "a DOI": (f"{ARTICLE} doi:10.5555/om.7", f"{RENAMED} https://doi.org/10.5555/OM.7"),
    "an earlier title": (PREPRINT, f'{RENAMED} (Previously circulated as "{TITLE}".)'),
    "spelling": (PREPRINT.replace("Learning", "Modelling"), ARTICLE.replace("Learning", "Modeling")),
    "hyphens": (ARTICLE.replace("drifting", "free-drifting"), ARTICLE.replace("drifting", "free drifting")),
    "a typo": (ARTICLE, ARTICLE.replace("currents", "curents")),
    "a subtitle": (PREPRINT, ARTICLE.replace("buoys", "buoys: evidence from 40 inlets")),
    "a short name": (PREPRINT, ARTICLE.replace("Learning", "DriftNet: Learning")),
    "an added word": (PREPRINT, ARTICLE.replace("drifting", "cheap drifting")),
    "names in another order": (ARTICLE, ARTICLE.replace(BY, "Sousa A, Berg N, Li M. ")),
    "et al.": (ARTICLE, ARTICLE.replace(BY, "Sousa, A. et al. ")),
    "a broken encoding": tuple(
        f"É. Noël. {title}. Revue de géographie, 12(2):1-20, 2025."
        for title in ("Les marées et la côte picarde", "Les marÃ©es et la cÃ´te picarde")
    ),
}
TWO = {
    "a conference paper and its journal version": (TALK, ARTICLE),
    "the same, with one arXiv number": (f"{TALK} arXiv:2603.01234", f"{ARTICLE} arXiv:2603.01234"),
    "a workshop and a conference": (f"{BY}{TITLE}. Workshop on Tidal Data, 2024.", TALK),
    "strangers": (f"Z. Harlow and Y. Petrakis. {TITLE}. Coastal Hazards, in press, 2026.", ARTICLE),
    "strangers with one family name": (f"X. Li and Y. Petrakis. {TITLE}. Preprint, 2026.", ARTICLE),
    "two publishers' DOIs": (f"{ARTICLE} doi:10.5555/om.7", f"{ARTICLE} doi:10.4444/other.1"),
    "two DOIs that begin alike": (f"{ARTICLE} doi:10.5555/om.7", f"{ARTICLE} doi:10.5555/om.72"),
    "another year and volume": (ARTICLE, ARTICLE.replace("12(1):40-59, 2026", "11(1):40-61, 2025")),
    "another edition": (BOOK, BOOK.replace("2015", "2016").replace("practice", "practice (2nd ed.)")),
    "one letter, and another place": (
        "M. Okoro and S. Ito. Nitrate uptake in gravel streams. Riparian Ecology, 8(1):10-18, 2024.",
        "M. Okoro and S. Ito. Nitrite uptake in gravel streams. Riparian Ecology, 9(2):33-41, 2025.",
    ),
    "one word": (PREPRINT, ARTICLE.replace("estuary", "fjord")),
    "part II": (PREPRINT, ARTICLE.replace("buoys", "buoys II")),
    "part II with a subtitle": (PREPRINT, ARTICLE.replace("buoys", "buoys. Part II: storms over shallow banks")),
    "a thesis": (f"A. Sousa. {TITLE}. PhD thesis, Northfield University, 2026.", ARTICLE),
    "an erratum": (ARTICLE, f"{BY}Erratum: {TITLE}. Journal of Ocean Methods, 2026."),
    "a pasted arXiv number": (PREPRINT, "N. Berg, K. Moss and T. Okafor. Firn under rain. arXiv:2603.01234, 2025."),
}


def answers(a, b, situation=Situation.APART):
    a, b = Features(parse(a)), Features(parse(b))
    return {relate(a, b, situation).answer, relate(b, a, situation).answer}


@pytest.mark.parametrize("name", ONE)
def test_one_publication(name):
    assert answers(*ONE[name]) == {"same"}


@pytest.mark.parametrize("situation", [Situation.APART, Situation.TOGETHER])
@pytest.mark.parametrize("name", TWO)
def test_two_publications(name, situation):
    assert "same" not in answers(*TWO[name], situation)


@pytest.mark.parametrize(
    ("old", "new"), [("2026", "2025"), ("40-59", "41-60"), ("12(1)", "13(1)"), ("Ocean Methods", "Marine Methods")]
)
def test_an_edit_that_corrects_one_field_keeps_the_paper(old, new):
    before, after = Features(parse(ARTICLE)), Features(parse(ARTICLE.replace(old, new)))
    assert relate(before, after, Situation.EDITED).answer == "same"


def test_a_full_text_and_the_authors_join_two_titles():
    first, second = (Features(replace(parse(text), pdf_url="https://a.example/p.pdf")) for text in (PREPRINT, RENAMED))
    assert relate(first, second)[:2] == ("same", "they share an identifier or a full text")


@pytest.mark.parametrize(("owner", "answer"), [(None, "same"), ("Nils Berg", "different")])
def test_an_item_that_leaves_out_its_owner_is_a_stranger_only_if_the_owner_is_known(owner, answer):
    first = replace(parse(PREPRINT), authors=("Mei Li",), text="", omits_owner=True, owner=owner)
    second = replace(first, authors=("Karin Moss",), owner="Ana Sousa")
    assert relate(Features(first), Features(second)).answer == answer
