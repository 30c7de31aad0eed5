"""References, read by the real parser and completed from stand-ins for the indexes."""

import json
from dataclasses import replace

import pytest
from pydantic import TypeAdapter

import pubwatch
from pubwatch import Citation, InputError, Settings
from pubwatch.identity import merge
from pubwatch.indexes import Indexes, Lookup, complete
from tests.index_servers import IndexServers, Work

BY, TITLE = "A. Sousa, N. Berg and M. Li. ", "Learning estuary currents from drifting buoys"
NAMES, VENUE = ("Ana Sousa", "Nils Berg", "Mei Li"), "Journal of Ocean Methods"
PRINTED = f"{BY}{TITLE}. {VENUE}, 2024."
ARTICLE = Work("10.5555/om.7", TITLE, NAMES, 2024, VENUE, "12", "1", "40-59", abstract="Buoys drift.")
PREPRINT = Work(None, TITLE, NAMES, 2023, arxiv="2303.01234", abstract="An early abstract.")
OTHER = replace(ARTICLE, doi="10.5555/other")


@pytest.fixture
def servers():
    with IndexServers() as started:
        yield started


def look_up(servers, reference, *indexes):
    citation = pubwatch.parse(reference) if isinstance(reference, str) else reference
    with Indexes(servers.settings(*indexes)) as asked:
        lookup = asked.look_up(citation)
    assert not asked.errors
    return complete(citation, lookup), lookup


def test_a_search_fills_the_gaps_and_names_each_origin(servers):
    servers.crossref.add(ARTICLE)
    servers.openalex.add(replace(ARTICLE, pdf_url="https://repository.example/7.pdf"))
    found, lookup = look_up(servers, PRINTED)
    assert (found.doi, found.authors, found.volume, found.pages) == (ARTICLE.doi, NAMES, "12", "40-59")
    assert (found.abstract, found.pdf_url, found.text) == ("Buoys drift.", "https://repository.example/7.pdf", PRINTED)
    filled = dict.fromkeys(["doi", "authors", "volume", "issue", "pages", "abstract"], "crossref")
    assert dict(found.completed_from) == filled | {"pdf_url": "openalex"}
    assert complete(found, lookup) == found
    assert TypeAdapter(Lookup).validate_json(TypeAdapter(Lookup).dump_json(lookup)) == lookup


@pytest.mark.parametrize(
    "reference",
    [
        PRINTED.replace("from", "frm"),
        PRINTED.replace("Learning", "earning"),
        f"{BY}{TITLE}. 2024.",
        f"Sousa A, et al. {TITLE}. J. Ocean Meth. 2024;12:40-59.",
        f"{BY}{TITLE}. {VENUE}, to appear, 2023.",
        f"{BY}{TITLE}: evidence from forty inlets. {VENUE}, 2024.",
        "https://doi.org/10.5555/OM.7",
    ],
)
def test_a_sloppy_reference_is_matched(servers, reference):
    servers.crossref.add(ARTICLE)
    found, _ = look_up(servers, reference)
    assert (found.doi.lower(), found.year, found.volume, found.authors) == (ARTICLE.doi, 2024, "12", NAMES)
    assert found.status != "to_appear"


@pytest.mark.parametrize(
    "misread",
    [
        {"title": "Learning estuary currents", "venue": "from drifting buoys"},
        {"title": f"Li. {TITLE}", "authors": ("A. Sousa", "N. Berg", "M.")},
        {"volume": "40", "pages": None},
    ],
)
def test_a_misreading_is_mended(servers, misread):
    servers.crossref.add(ARTICLE)
    text = f"{BY}{TITLE}. {VENUE}, 12:40-59, 2024."
    found, _ = look_up(servers, replace(pubwatch.parse(text), confidence=0.9, **misread))
    assert (found.title, found.venue, found.volume, found.authors, found.text) == (TITLE, VENUE, "12", NAMES, text)


@pytest.mark.parametrize(
    "decoy",
    [
        {"title": f"Correction to: {TITLE}"},
        {"title": f"Retraction: {TITLE}"},
        {"title": f"{TITLE}: Reply"},
        {"title": f"{TITLE}. II. Further results"},
        {"title": TITLE.replace("estuary", "ocean")},
        {"authors": ("Zoe Harlow", "Yann Petrakis")},
        {"venue": "Proceedings of the Conference on Coastal Sensing"},
        {"year": 2021},
        {"type": "peer-review"},
        {"type": "posted-content", "venue": None},
        {"extra": {"update-to": [{"type": "correction", "label": "Correction", "DOI": ARTICLE.doi}]}},
    ],
    ids=str,
)
def test_another_work_is_no_match_and_hides_none(servers, decoy):
    servers.crossref.add(replace(OTHER, **decoy))
    assert look_up(servers, PRINTED) == (pubwatch.parse(PRINTED), Lookup())
    servers.crossref.add(ARTICLE)
    assert look_up(servers, PRINTED)[0].doi == ARTICLE.doi


def test_a_tie_is_no_match(servers):
    servers.crossref.add(ARTICLE, OTHER)
    assert look_up(servers, PRINTED)[1] == Lookup()


def test_a_printed_doi_of_another_paper_completes_nothing(servers):
    other = replace(OTHER, title="Salt marsh retreat under storms", is_retracted=True)
    servers.crossref.add(ARTICLE, other)
    servers.openalex.add(other)
    assert look_up(servers, f"{PRINTED} doi:{OTHER.doi}")[1] == Lookup()


def test_datacite_is_asked_for_a_doi_that_crossref_lacks(servers):
    servers.datacite.add(ARTICLE)
    found, _ = look_up(servers, f"{PRINTED} doi:{ARTICLE.doi}")
    assert (found.pages, found.authors, dict(found.completed_from)["pages"]) == ("40-59", NAMES, "datacite")
    assert servers.crossref.requests == [f"/works/{ARTICLE.doi}"]


@pytest.mark.parametrize("index", ["datacite", "arxiv"])
def test_a_preprint_stays_one_and_links_to_its_retitled_article(servers, index):
    getattr(servers, index).add(replace(PREPRINT, published_doi=ARTICLE.doi))
    servers.crossref.add(replace(ARTICLE, title="Neural reconstruction of coastal flow fields"))
    found, lookup = look_up(servers, f"{BY}{TITLE}. arXiv:2303.01234, 2023.")
    assert (found.type, found.year, found.volume, found.abstract) == ("preprint", 2023, None, PREPRINT.abstract)
    assert lookup.records[0].citation.pdf_url == "https://arxiv.org/pdf/2303.01234"
    assert lookup.published.citation.doi == ARTICLE.doi
    assert found.links[-1].url == f"https://doi.org/{ARTICLE.doi}"


def test_a_link_to_the_article_of_strangers_is_not_followed(servers):
    servers.arxiv.add(replace(PREPRINT, published_doi=OTHER.doi))
    servers.crossref.add(replace(OTHER, title="Salt marsh retreat under storms", authors=("Zoe Harlow",)))
    assert look_up(servers, f"{BY}{TITLE}. arXiv:2303.01234, 2023.")[1].published is None


def test_a_published_paper_takes_no_doi_from_its_preprint(servers):
    servers.arxiv.add(PREPRINT)
    found, _ = look_up(servers, f"{PRINTED} arXiv:2303.01234")
    assert (found.doi, found.venue, found.year, found.abstract) == (None, VENUE, 2024, PREPRINT.abstract)


def test_an_indexes_text_stays_text(servers):
    marked = "CO<jats:sub>2</jats:sub> &amp;amp; p &lt; 0.05</jats:p><jats:p>\x1b[31m&lt;b&gt;red&lt;/b&gt;\x00\ud800."
    servers.crossref.add(replace(ARTICLE, abstract=marked, title=TITLE.replace("estuary", "\n <i>estuary</i>")))
    servers.openalex.add(replace(ARTICLE, pdf_url="javascript:alert(1)"))
    found, _ = look_up(servers, PRINTED)
    assert (found.abstract, found.title, found.pdf_url) == ("CO2 & p < 0.05 red .", TITLE, None)


@pytest.mark.parametrize("junk", [None, 7, "x", [], [None], [[{}]], {"a": 1}, [{"name": []}], True], ids=str)
def test_fields_of_the_wrong_type_are_skipped(servers, junk):
    keys = "subtitle editor issued published-print updated-by relation event container descriptions types biblio"
    keys += " relatedIdentifiers best_oa_location locations abstract_inverted_index primary_location update-to"
    for index in ("crossref", "datacite", "openalex"):
        getattr(servers, index).add(replace(ARTICLE, extra=dict.fromkeys(keys.split(), junk)))
        assert look_up(servers, f"{PRINTED} doi:{ARTICLE.doi}", index)[0].completed_from


@pytest.mark.parametrize("format", ["bibtex", "ris", "csl-json", "csv"])
@pytest.mark.parametrize("index", ["crossref", "openalex"])
def test_exports_show_a_retraction_the_abstract_and_the_origins(servers, index, format):
    getattr(servers, index).add(replace(ARTICLE, is_retracted=True))
    found, _ = look_up(servers, f"{PRINTED} doi:{ARTICLE.doi}")
    text = pubwatch.export([found], format)
    assert all(part in text for part in ("Retracted", "Buoys drift.", f"from {index}"))
    assert "Retracted" not in pubwatch.export([replace(found, is_retracted=False)], format)
    assert json.loads(line := pubwatch.export([found], "jsonl"))["is_retracted"]
    assert pubwatch.load([line]) == [found]


def test_a_retraction_survives_a_merge():
    plain = pubwatch.parse(PRINTED)
    retracted = replace(plain, confidence=0.1, is_retracted=True, completed_from=(("is_retracted", "crossref"),))
    assert (merge([plain, retracted]).is_retracted, merge([plain, retracted]).completed_from) == (
        True,
        retracted.completed_from,
    )


def test_the_library_asks_every_index_unless_some_are_named(servers):
    servers.crossref.add(ARTICLE)
    servers.openalex.fault, errors = 500, []
    citations = [pubwatch.parse(PRINTED), Citation(), pubwatch.parse(PRINTED)]
    found = pubwatch.complete(citations, on_error=errors.append, settings=servers.settings(""))
    assert [each.doi for each in found] == [ARTICLE.doi, None, ARTICLE.doi]
    assert [error.split()[0] for error in errors] == ["OpenAlex"]
    assert len(servers.crossref.requests) == 1
    pubwatch.complete(citations, on_error=errors.append, settings=servers.settings("crossref"))
    assert len(errors) == 1
    with pytest.raises(InputError, match="list of citations"):
        pubwatch.complete(PRINTED, settings=servers.settings())


def test_nothing_is_asked_by_default(servers):
    assert look_up(servers, PRINTED, "")[1] == Lookup()
    assert (servers.requests, Settings().indexes) == ([], ())


@pytest.mark.parametrize(
    ("name", "value"),
    [("INDEXES", "scholar"), ("CROSSREF_URL", "ftp://a.example"), ("ARXIV_URL", "http://a.example/?q=1")],
)
def test_a_bad_setting_is_refused(name, value):
    with pytest.raises(InputError, match=f"PUBWATCH_{name} must be"):
        Settings.from_environment({f"PUBWATCH_{name}": value})
