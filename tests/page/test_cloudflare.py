import pytest

from pubwatch.page import read_page

LINK = '<a href="/cdn-cgi/l/email-protection" class="__cf_email__" data-cfemail="{}">[email&#160;protected]</a>'
SPAN = '<span class="__cf_email__" data-cfemail="{}">[email&#160;protected]</span>'


def encode(text, key=0x5A):
    return bytes([key, *(byte ^ key for byte in text.encode())]).hex()


@pytest.mark.parametrize("placeholder", [LINK, SPAN])
@pytest.mark.parametrize("text", ["Fe3O4@SiO2", "Größe@10", "<b>Au@Pt&amp;"])
@pytest.mark.parametrize(
    "around", ["<li>Tiny {} beads", '<a href="a.pdf"><i>({}-coated)</i></a>', "<p>Core/{}: a test"]
)
def test_protected_text_reads_like_the_original(placeholder, text, around):
    if placeholder is LINK and "<a" in around:
        around = "<i>({}-coated)</i>"  # links cannot nest
    original = read_page(around.format(text.replace("&", "&amp;").replace("<", "&lt;")), "https://lab.example/")
    protected = read_page(around.format(placeholder.format(encode(text))), "https://lab.example/")
    assert (protected.lines, protected.links) == (original.lines, original.links)


def test_a_protected_mail_link_is_a_mail_link_again():
    address = encode("li@lab.example", 7)
    page = read_page(
        f'<a href="/cdn-cgi/l/email-protection#{address}">{SPAN.format(address)}</a>', "https://a.example/"
    )
    assert [(run.text, run.href) for run in page.lines[0].runs] == [("li@lab.example", "mailto:li@lab.example")]
    assert page.links == ()


@pytest.mark.parametrize("digits", ["", "5a", "5a1", "tide", "00ff"])
def test_a_malformed_placeholder_keeps_its_text_and_loses_its_link(digits):
    [line] = read_page(LINK.format(digits)).lines
    assert [(run.text, run.href) for run in line.runs] == [("[email protected]", None)]


def test_only_the_outermost_of_nested_placeholders_is_read():
    html = f'<span data-cfemail="{encode("Au@Pt")}">{SPAN.format(encode("Ag@C"))}</span>'
    assert read_page(html).lines[0].text == "Au@Pt"
