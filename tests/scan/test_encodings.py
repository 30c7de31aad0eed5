import pytest

from pubwatch.scan import Site, scan_sites
from pubwatch.settings import Settings
from tests.lab import list_page

TITLES = ["Таяние ледников Полярного Урала", "Снежный покров горных долин", "Движение льда в тёплые зимы"]
PAGE = list_page(TITLES)


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (PAGE.encode() + b"<p>\xa9 2026", "text/html"),
        (PAGE.encode() + b"<p>Tuesday", "text/html; charset=ISO-8859-1"),
        (PAGE.encode("cp1251"), "text/html; charset=windows-1251"),
    ],
    ids=["a stray byte", "a wrong label", "a real conversion"],
)
def test_a_known_list_is_read_in_the_encoding_that_shows_its_titles(serve, body, content_type):
    site, last = serve(), ()
    for version, label in ((PAGE.encode(), "text/html"), (body, content_type), (body + b"<p>Friday", content_type)):
        site.pages["/"] = site.reply(200, version, {"Content-Type": label})
        [scan] = scan_sites([(Site(site.url()), last)], Settings(delay=0), one_off=True)
        assert [citation.title for citation in scan.citations] == TITLES
        last = scan.pages
