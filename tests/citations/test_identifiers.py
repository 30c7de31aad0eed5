import pytest

from pubwatch.citations.identifiers import find_arxiv, find_doi


@pytest.mark.parametrize(
    ("text", "urls", "doi"),
    [
        ("doi:10.5555/tide.2020.14.", [], "10.5555/tide.2020.14"),
        ("(DOI 10.5555/S0140-67(20)301-5), 2020", [], "10.5555/S0140-67(20)301-5"),
        ("[10.5555/abc]", [], "10.5555/abc"),
        ("10.5555/abcPDF", ["https://doi.org/10.5555%2Fabc"], "10.5555/abc"),
        ("", ["https://press.example/doi/10.5555/x.12/abstract;session=1"], "10.5555/x.12"),
        ("", ["https://rxiv.example/content/10.1101/2020.01.02.123v2.full.pdf"], "10.1101/2020.01.02.123"),
        ("", ["https://press.example/doi/10.5555/tides/abc044/8268163?login=false"], "10.5555/tides/abc044"),
        ("https://rxiv.example/content/10.1101/2020.01.02.123v1.full-text", [], "10.1101/2020.01.02.123"),
        ("https://press.example/doi/10.5555/tides/abc044/8268163", [], "10.5555/tides/abc044"),
        ("doi: 10.5555/ j.tide.2014.02.011", [], "10.5555/j.tide.2014.02.011"),
        ("doi:10.5555/j.tide.2014. 02.011.", [], "10.5555/j.tide.2014.02.011"),
        ("doi:10.5555/s41-020- 0117-2", [], "10.5555/s41-020-0117-2"),
        ("doi:10.5555/tide.14. 2020.", [], "10.5555/tide.14"),
        ("doi:10.5555/tide.14. 12 pages", [], "10.5555/tide.14"),
        ("doi:10.5555/tide.14. PMID:123456", [], "10.5555/tide.14"),
        ("10.5555/(SICI)1-2(199901)4:1<7::AID-T1>3.0.CO;2-#.", [], "10.5555/(SICI)1-2(199901)4:1<7::AID-T1>3.0.CO;2-#"),
        ("Vol. 10.2/3", [], None),
    ],
)
def test_a_doi_is_cut_from_what_surrounds_it(text, urls, doi):
    assert find_doi(text, urls) == doi


@pytest.mark.parametrize(
    ("text", "urls", "number"),
    [
        ("arXiv:2101.00017v3 [cs.CL]", [], "2101.00017"),
        ("arXiv preprint 0704.0001", [], "0704.0001"),
        ("CoRR abs/1912.01234", [], "1912.01234"),
        ("math.GT/0309136", [], "math/0309136"),
        ("", ["https://arxiv.org/pdf/hep-th/9901001v2.pdf"], "hep-th/9901001"),
        ("doi:10.5555/3411.44512", [], None),
    ],
)
def test_arxiv_numbers_of_both_styles(text, urls, number):
    assert find_arxiv(text, urls) == number
