import pytest

from pubwatch.citations import Citation
from pubwatch.formats import Record, write

PAPER = Citation(title="Tides of the inner sea", pdf_url="https://example.org/tides.pdf")


def exported(folder, format):
    return write([Record(PAPER, "tides", file=f"{folder}/tides.pdf")], format)


@pytest.mark.parametrize(
    ("folder", "in_bibtex", "in_ris"),
    [
        ("/my  papers", "/my  papers", "/my%20%20papers"),
        ("/a:b;c\\d$e", r"/a\:b\;c\\d\$e", "/a%3Ab%3Bc%5Cd%24e"),
        ("/Års_論 50%#", "/Års_論 50%#", "/%C3%85rs_%E8%AB%96%2050%25%23"),
        ("/{2026}", "/{2026}", "/%7B2026%7D"),
        ("/a}b", r"file\:///a%7Db", "/a%7Db"),
        ("/a\nER  - ", r"file\:///a%0AER%20%20-%20", "/a%0AER%20%20-%20"),
        ("/\udce5r", r"file\:///%E5r", "/%E5r"),
    ],
)
def test_a_saved_file_is_written_so_that_its_path_can_be_read_back(folder, in_bibtex, in_ris):
    assert f"  file = {{Full text:{in_bibtex}/tides.pdf:PDF}},\n" in exported(folder, "bibtex")
    assert f"\r\nL1  - file://{in_ris}/tides.pdf\r\n" in exported(folder, "ris")


def test_the_file_is_the_only_attachment():
    assert "pdf = " not in exported("/papers", "bibtex")
    assert exported("/papers", "ris").count("L1  - ") == 1
