import pytest
from hypothesis import given
from hypothesis import strategies as st

import pubwatch
from pubwatch.page import limits, read_page
from pubwatch.page.html import nesting
from pubwatch.page.limits import LimitError

UNCLOSED_FONTS = "".join(f"<p><font size={number}>x" for number in range(3500))
LINKS_AROUND_BLOCKS = "".join(f"<a id={number}>{'<div>' * 9}</a>" for number in range(400))


@pytest.mark.parametrize(
    ("html", "words"),
    [
        ("<div>" * 100_000, "nests its tags more than 10,000 deep"),
        ("<span><div></span>" * 20_000, "nests its tags"),
        ("<li><ul>" * 20_000, "nests its tags"),
        ("<b>" * 20_000, "nests its tags"),
        ("<svg><style>" + "<div/>" * 20_000, "nests its tags"),
        ("<div>" * 9000 + "<hr>" * 30_000, "deep on average"),
        (UNCLOSED_FONTS, "formatting tags that it leaves unclosed"),
        ("<p " + " ".join(f"a{number}" for number in range(20_000)) + ">", "2,000 attributes in one tag"),
        ("".join(f"<body a{number} b{number}>" for number in range(9000)), "2,000 attributes in one tag"),
        ("<p " + " ".join(f"a{number}='>'" for number in range(20_000)) + ">", "2,000 attributes in one tag"),
        ("<!-- <b a=' -->" + UNCLOSED_FONTS + "'>", "formatting tags that it leaves unclosed"),
        ("".join(f"<p><b id={number}><i title='</b>'></i>" for number in range(2000)), "leaves unclosed"),
        ("<nav>" + LINKS_AROUND_BLOCKS + "</nav>" + "<p>x" * 5000, "formatting tags that it leaves unclosed"),
        ("<select>" + "<option>a" * 20_000, "15,000 options"),
        ("<br>" * (limits.MAX_TAGS + 1), "600,000 tags"),
        (" " * (limits.MAX_PAGE_BYTES + 1), "larger than 20 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_markup_that_would_stall_the_parser_is_refused(html, words):
    with pytest.raises(LimitError, match=words):
        read_page(html)


@pytest.mark.parametrize(
    "item",
    [
        "<p><font size=2>A paper",
        "<li><b>A <i>paper</b></i><a href=a.pdf>PDF",
        "<tr><td><font color=red><div>A<td>paper",
        "<dt>A<dd><p>paper",
        "<h3>A paper</h2>",
        "<svg><path/><path/></svg><option>A",
        "<script>'<div><div>'</script><!-- <div><div> --><img alt='> <div><div>'>",
    ],
)
def test_a_long_list_in_tag_soup_is_not_taken_for_deep(item, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DEPTH", 20)
    assert read_page("<table>" * item.startswith("<tr>") + item * 1000).tree.body


def test_an_ordinary_long_page_is_not_followed_tag_by_tag(monkeypatch):
    monkeypatch.delattr(nesting, "_follow_tags")
    item = '<li><i class="icon"></i> Tides in narrow bays, <a href="{}.pdf" title="a > b"><b>PDF</b></a></li>'
    items = [item.format(number) for number in range(600)]
    html = items[0] + "".join(items[1:]).replace(" > ", " ")
    assert len(read_page(html, "http://lab.example/").links) == 600


def depth_of(page):
    deepest, nodes = 0, [(page.tree.root, 0)]
    while nodes:
        node, depth = nodes.pop()
        deepest = max(deepest, depth)
        nodes += [(child, depth + 1) for child in node.iter()]
    return deepest


NAMES = st.sampled_from(["div", "p", "li", "ul", "dd", "span", "b", "a", "table", "tr", "td", "h2", "svg", "form"])


@given(st.lists(st.tuples(st.sampled_from(["", "", "/"]), NAMES), min_size=1, max_size=6))
def test_markup_that_is_let_through_is_not_much_deeper_than_the_limit(tags):
    html = "".join(f"<{slash}{name}>x" for slash, name in tags) * 300
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "MAX_DEPTH", 50)
        patch.setattr(nesting, "HARMLESS", 0)
        try:
            page = read_page(html)
        except LimitError:
            return
    assert depth_of(page) < 200


@pytest.mark.parametrize(("unit", "things"), [("a,", "words"), ("語", "words"), ("-" * 20, "characters")])
def test_too_much_text_is_refused_to_the_models_but_its_links_can_be_followed(unit, things):
    page = read_page("<a href=/a></a>" + unit * (limits.MAX_WORDS + 1), "http://lab.example/")
    assert len(page.links) == 1
    with pytest.raises(LimitError, match=f"^http://lab.example/ has more than [0-9,]+ {things}"):
        assert page.lines


def test_the_library_refuses_a_file_by_its_name(tmp_path):
    (file := tmp_path / "soup.html").write_text(UNCLOSED_FONTS)
    with pytest.raises(pubwatch.InputError, match=r"soup\.html has more than"):
        pubwatch.extract(file)
