import json
import subprocess
import sys
from html import escape
from urllib.parse import quote, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.lists.completion import read_records
from pubwatch.metadata.bibtex import read_bibtex
from pubwatch.page import read_page

ENTRY = r"""@Article{moss21,
  title = {Firn {C}ompaction at D{\^o}me C},
  author = {Moss, Karin and M{\"u}ller, J{\"o}rg},
  journal = "Cold Regions Letters", volume = 12, number = {3},
  pages = {45--67}, year = 2021, month = mar, doi = {10.1234/crl\_45}
}"""
FIELDS = {
    "title": "Firn Compaction at Dôme C",
    "authors": ("Karin Moss", "Jörg Müller"),
    "venue": "Cold Regions Letters",
    "volume": "12",
    "issue": "3",
    "pages": "45-67",
    "year": 2021,
    "month": 3,
    "doi": "10.1234/crl_45",
    "type": "article",
}
COINS = {
    "genre": "article",
    "atitle": FIELDS["title"],
    "jtitle": FIELDS["venue"],
    "aulast": "Moss",
    "aufirst": "Karin",
    "au": "Müller, Jörg",
    "volume": 12,
    "issue": 3,
    "spage": 45,
    "epage": 67,
    "date": "2021-03-09",
}
META = [
    ("title", FIELDS["title"]),
    ("author", "Moss, Karin"),
    ("author", "Jörg Müller"),
    ("journal_title", FIELDS["venue"]),
    ("publication_date", "2021/03/09"),
    *{"volume": 12, "issue": 3, "firstpage": 45, "lastpage": 67, "doi": FIELDS["doi"]}.items(),
]
VOLUME = {"volumeNumber": 12, "isPartOf": {"@type": "Periodical", "name": FIELDS["venue"]}}
WORK = {
    "@type": "ScholarlyArticle",
    "headline": FIELDS["title"],
    "author": [{"@id": "#me"}, {"givenName": "Jörg", "familyName": "Müller"}],
    "isPartOf": {"@type": "PublicationIssue", "issueNumber": "3", "isPartOf": VOLUME},
    "pagination": "45–67",
    "datePublished": "2021-03-09",
    "sameAs": "https://doi.org/10.1234/crl_45",
}
MICRODATA = """<li itemscope itemtype="https://schema.org/ScholarlyArticle">
<span itemprop="author" itemscope itemtype="https://schema.org/Person"><b itemprop="name">Karin Moss</b></span>,
<span itemprop="author">Jörg Müller</span>: <a itemprop="name" href="x">Firn Compaction at Dôme C</a>.
<i itemprop="isPartOf" itemscope itemtype="https://schema.org/Periodical">
<i itemprop="name">Cold Regions Letters</i></i>
<b itemprop="volumeNumber">12</b>(<b itemprop="issueNumber">3</b>), <b itemprop="pagination">45-67</b>,
<time itemprop="datePublished" datetime="2021-03-09">spring</time>
<a itemprop="sameAs" href="https://doi.org/10.1234/crl_45">DOI</a>"""


def json_ld(document):
    return f'<script type="application/ld+json">{json.dumps(document)}</script>'


def meta(pairs):
    return "".join(f'<meta name="citation_{name}" content="{value}">' for name, value in pairs)


def coins(values):
    query = urlencode({f"rft.{name}": value for name, value in values.items()} | {"rft_id": "info:doi/10.1234/crl_45"})
    return f'<span class="Z3988" title="{escape(query)}"></span>'


PAGES = {
    "pre": f"<pre>{ENTRY}</pre>",
    "breaks": "<div hidden>" + ENTRY.replace("\n  ", "<br>&nbsp;&nbsp;") + "</div>",
    "highlighted": "<code>" + ENTRY.replace("@Article", "<span>@Article</span>").replace("=", "<b>=</b>") + "</code>",
    "minified": "<p>See also</p><div>" + " ".join(ENTRY.split()) + "</div><p>a } b",
    "textarea": f"<textarea>{ENTRY}</textarea>",
    "template": f"<template><pre>{ENTRY}</pre></template>",
    "script": f'<script type="text/x-bibtex">{ENTRY}</script>',
    "javascript": f"<script>show({json.dumps(ENTRY)})</script>",
    "attribute": f'<button data-cite="{escape(ENTRY)}">Cite</button>',
    "data url": f'<a href="data:text/plain,{quote(ENTRY)}">Cite</a>',
    "entity": "<pre>" + ENTRY.replace("@", "&#64;") + "</pre>",
    "coins": coins(COINS),
    "meta": meta(META),
    "json-ld": json_ld({"@graph": [{"@id": "#me", "@type": "Person", "name": "Karin Moss"}, {"hasPart": [WORK]}]}),
    "microdata": MICRODATA,
}


@pytest.mark.parametrize("form", PAGES)
def test_each_form_of_metadata_gives_the_same_record(form):
    [record] = read_records(read_page(PAGES[form]))
    assert {name: getattr(record, name) for name in FIELDS} == FIELDS


@pytest.mark.parametrize(
    "html",
    [
        json_ld({"@type": "BlogPosting", "headline": "Our new paper", "author": "Karin Moss"}),
        json_ld({"@type": "Article", "headline": "Papers", "isPartOf": {"@type": "WebSite", "name": "Moss"}}),
        json_ld({"@type": "WebPage", "citation": [WORK]}),
        meta([("title", "Notes from the field"), ("author", "Karin Moss"), ("publication_date", "2021")]),
        "<p>Write to karin@online.example {or call}",
        '<script type="application/ld+json">{"@type": "Book", </script>',
    ],
)
def test_posts_pages_cited_works_and_broken_json_are_no_records(html):
    assert read_records(read_page(html)) == []


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"Mart\'{\i}nez and {\L}\'od\'z", "Martínez and Łódź"),
        (r"50% of R&D \& 20\% more", "50% of R&D & 20% more"),
        (r"$\alpha$-helices in \textit{E. coli}", "α-helices in E. coli"),
        ("{Ice}---or ``snow''?", "Ice—or “snow”?"),
        ("The $5 sensor", "The $5 sensor"),
    ],
)
def test_latex_is_read_as_it_would_print(latex, text):
    assert read_bibtex(f"@misc{{k, title={{{latex}}}}}")[0].title == text


def test_names_are_put_in_spoken_order_and_others_means_et_al():
    names = "van der Berg, Nils and King, Jr., Ben and {Snow and Ice Group} and 山田, 太郎 and others"
    [record] = read_bibtex(f"@book{{k, title={{Ice}}, author={{{names}}}}}")
    assert record.authors == ("Nils van der Berg", "Ben King Jr.", "Snow and Ice Group", "山田 太郎")
    assert record.et_al


def test_names_that_commas_part_are_several():
    [record] = read_bibtex("@book{k, title={Ice}, author={Nils Berg, Karin Moss, Mei Li and Ana Lima}}")
    assert record.authors == ("Nils Berg", "Karin Moss", "Mei Li", "Ana Lima")


def test_abbreviations_and_cross_references_are_written_out():
    part, _ = read_bibtex("""@string{iw = "Ice Workshop"}
        % @article{old, title={Commented out}}
        @inproceedings{a, title={Crevasses}, crossref={iw20}}
        @proceedings{iw20, title="Proc. " # iw # { #7}, year=2020, editor={Moss, K.}}""")
    assert (part.venue, part.year, part.editors) == ("Proc. Ice Workshop #7", 2020, ("K. Moss",))


def test_an_article_on_arxiv_is_a_preprint():
    [record] = read_bibtex("@article{k, title={Ice}, journal={CoRR}, volume={abs/2101.00001}}")
    assert (record.type, record.venue, record.arxiv, record.volume) == ("preprint", "arXiv", "2101.00001", None)


def test_a_broken_entry_costs_no_other_and_says_nothing(capfd):
    text = r"@book{a, title={Open @book{title={No key}} @book{b, title={\href{x}}} @book{a, title={Twice}, x=1, x=2}"
    assert [record.title for record in read_bibtex(text)] == ["No key", "Twice"]
    assert capfd.readouterr().err == ""


@given(
    st.sampled_from(list(PAGES.values())),
    st.integers(0, 600),
    st.integers(0, 30),
    st.text('{}"\\@#$,=<(0 ', max_size=5),
)
def test_damaged_metadata_never_raises(html, start, length, junk):
    assert all(record.title for record in read_records(read_page(html[:start] + junk + html[start + length :])))


values = st.recursive(
    st.none() | st.integers() | st.text(max_size=4) | st.just("\ud800\0"),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from([*WORK, "@id", "name"]), inner, max_size=3)
    ),
    max_leaves=5,
)


@given(st.sampled_from([*WORK, "@id", "name", "url", "publisher"]), values)
def test_json_of_any_shape_gives_only_text_that_can_be_stored(name, value):
    for record in read_records(read_page(json_ld(WORK | {name: value}))):
        assert b"\0" not in " ".join([record.title, record.venue or "", *record.authors]).encode()


def test_a_page_without_bibtex_loads_no_parser_for_it():
    code = "import sys, pubwatch; pubwatch.extract_html('<p>Papers'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"bibtexparser", "pylatexenc"} & set(loaded)
