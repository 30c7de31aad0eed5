from pubwatch.page import Page, read_page
from pubwatch.page.facts import WrittenLink

HOME = """<meta name="Author" content="Nia Okoro"><meta property="og:site_name" content="Tide Lab">
<nav><a href="Pubs.html">Papers</a></nav><h1>Nia<i>Okoro</i></h1><h2><a href="cv.html">CV</a></h2>
<p><b>Ben King</b> <a href="https://orcid.org/0"></a><a href="all.bib">BibTeX</a><img src="me.jpg">
<footer>&copy; Nia Okoro"""


def test_the_outline_has_what_stands_out():
    outline = read_page(HOME).outline
    assert outline.banners == ["Nia Okoro"]
    assert outline.headings([1, 2], 5) == ["NiaOkoro", "CV"]
    assert [label for index, label in enumerate(outline.labels) if outline.is_label_linked(index)] == ["CV"]
    assert outline.menu == ["Papers", "CV", "", "BibTeX"]
    assert outline.hrefs_containing("pub") == ["Pubs.html"]
    assert outline.orcid_links == [WrittenLink("https://orcid.org/0", "", "Ben King")]
    assert outline.bib_links == [WrittenLink("all.bib", "BibTeX")]
    assert outline.copyright == "© Nia Okoro"
    assert outline.counts == {"links": 4, "images": 1, "list items": 0, "frames": 0}


def test_the_main_text_has_no_menus_or_links():
    page = read_page(HOME, "https://lab.example/")
    assert page.outline.take_main_text().split() == ["Nia", "Okoro", "Ben", "King"]


def test_a_format_without_markup_needs_to_give_only_its_text():
    page = Page(text="Tides, doi.org/10.1/a")
    assert (page.count("doi.org/"), page.resolve(" a.pdf")) == (1, "a.pdf")
    assert page.outline.headings([1], 5) == []
    assert (page.embedded.bibtex_text("book"), page.scripting.has_script) == ("", False)


def test_embedded_metadata_is_given_unparsed():
    embedded = read_page(
        f'{HOME}<span class="Z3988" title="rft.atitle=Tides"></span><meta name="citation_title" content="Waves">'
        '<script type="application/ld+json">[]</script><textarea>@book{key}</textarea>'
        '<p itemscope itemtype="https://schema.org/Book"><i itemprop="name">Dunes</i>'
    ).embedded
    assert (embedded.author, embedded.site_name) == ("Nia Okoro", "Tide Lab")
    assert embedded.coins == ["rft.atitle=Tides"]
    assert embedded.citation_tags == [("citation_title", "Waves")]
    assert embedded.data_scripts == [("application/ld+json", "[]")]
    assert embedded.microdata == [{"about": [{"@type": "https://schema.org/Book", "name": ["Dunes"]}]}]
    assert "@book{key}" in embedded.bibtex_text("book")
    assert not embedded.bibtex_text("article")
