# The samples of scripts and tables read best unbroken.
# ruff: noqa: E501
import json
import random
from dataclasses import replace

import pytest

from pubwatch.changes.sections import split_sections
from pubwatch.citations.citation import Citation, Resource
from pubwatch.errors import InputError
from pubwatch.formats.csl import write_csl
from pubwatch.formats.records import Record
from pubwatch.formats.ris import write_ris
from pubwatch.formats.spreadsheet import write_csv
from pubwatch.formats.writing import export
from pubwatch.identity.doubt import is_doubtful
from pubwatch.lists.data_files import data_format, read_data_file
from pubwatch.text.titles import letters_only

TITLE, OTHER = "Tidal mixing in shallow northern fjords", "Counting seals from kites in strong wind"
AUTHORS, VENUE = ("Ana Lima", "Ben King"), "Journal of Cold Seas"
PAPER = {"title": TITLE, "authors": list(AUTHORS), "venue": VENUE, "year": 2021}
REFERENCE = f"Ana Lima and Ben King. {TITLE}. {VENUE}, 3(2):11-19, 2021."
SECOND = f"Mei Li and Ana Lima. {OTHER}. Polar Letters, 8(1):1-9, 2019."
BIBTEX = f"@article{{a, title={{{TITLE}}}, author={{Lima, Ana and King, Ben}}, journal={{{VENUE}}}, year=2021}}"
FIELDS = f"title: '{TITLE}', venue: '{VENUE}', year: 2021"


def read(name, content):
    body = (content if isinstance(content, str) else json.dumps(content)).encode()
    return read_data_file(body, f"https://lima.example/{name}", None, data_format(name, None, body))


def write_jsonl(records):
    return export([record.citation for record in records], "jsonl")


def papers(name, content):
    return [item.citation for item in read(name, content)[1] if not item.dropped]


SHAPES = [
    ("a.json", [PAPER]),
    ("a.json", {"data": {"edges": [{"node": {"frontmatter": PAPER}}]}}),
    ("a.json", [{"Título": TITLE, "Autores": "Lima, Ana; King, Ben", "Revista": VENUE, "Año": "2021"}]),
    ("a.json", [{"название": TITLE, "авторы": "Ana Lima и Ben King", "журнал": VENUE, "год": 2021}]),
    ("a.json", [{"題名": TITLE, "著者": "Ana Lima、Ben King", "掲載誌": VENUE, "発行年": "2021年"}]),
    ("a.json", [{"paperTitle": TITLE, "author_list": AUTHORS, "journalName": VENUE, "pubDate": "March 2021"}]),
    ("a.json", [PAPER | {"title": {"fr": "Le mélange des marées", "en": TITLE}}]),
    ("a.json", [{"title_fr": "Le mélange", "title_en": TITLE, "authors": AUTHORS, "venue": VENUE, "year": 2021}]),
    ("a.json", [PAPER | {"title": f"<a href='a.pdf'>{TITLE}</a>", "authors": "<b>Ana Lima</b>*, and **Ben King**"}]),
    ("a.json", [PAPER | {"authors": [{"name": "Ana Lima", "me": True}, {"firstName": "Ben", "lastName": "King"}]}]),
    ("a.json", [PAPER | {"venue": f"{VENUE} 3(2), 11-19"}]),
    ("a.json", [PAPER | {"talks": [{"title": "Fjords for all", "year": 2022}]}]),
    ("a.json", {"2021": [{"title": TITLE, "authors": AUTHORS, "venue": VENUE}]}),
    ("a.json", [{"year": 2021, "items": [{"title": TITLE, "authors": AUTHORS, "venue": VENUE}]}]),
    ("a.json", [{"title": "Journal articles", "entries": [PAPER]}]),
    ("a.json", {"projects": [{"title": "Fjords", "year": 2020, "publications": [PAPER]}]}),
    ("a.json", {TITLE: {"authors": AUTHORS, "venue": VENUE, "year": 2021}}),
    ("a.json", {"name": "Ana Lima", "publications": [REFERENCE]}),
    ("a.json", [{"id": 1, "citation": REFERENCE}]),
    ("a.json", [{"title": TITLE, "citation": REFERENCE}]),
    ("a.json", [{"id": "a", "bibtex": BIBTEX}]),
    ("a.json", [{"title": TITLE, "subtitle": "Ana Lima, Ben King", "info": f"{VENUE}", "date": "2021-05-02"}]),
    ("a.json", [{"what_it_is_called": TITLE, "authors": AUTHORS, "venue": VENUE, "year": 2021}]),
    ("a.yml", f"- title:\xa0{TITLE}\n  authors: [Ana Lima, Ben King]\n  venue: {VENUE}\n  year: 2021"),
    ("a.json", [{"name": TITLE, "authors": AUTHORS, "publisher": VENUE, "releaseDate": "2021-02-03"}]),
    ("pubs.json", [PAPER | {"type": "Poster", "pdf": "a.pdf"}]),
    ("a.json", {"title": "My site", "author": "Ana Lima", "publications": [PAPER]}),
    ("a.json", {"title": "Publications", "journal": [PAPER], "conference": []}),
    ("a.json", [{"title": TITLE, "authors": ["Ana Lima 0001", "Ben King"], "journal": {"name": VENUE, "year": 2021}}]),
    ("pubs.json", [{"title": REFERENCE, "link": "a.pdf"}]),
    ("pubs.json", [["Ana Lima, Ben King", TITLE, VENUE, 2021]]),
    (
        "a.json",
        {
            "papers": [PAPER | {"authors": [1, 2]}],
            "people": [{"id": 1, "name": "Ana Lima"}, {"id": 2, "name": "Ben King"}],
        },
    ),
    (
        "a.json",
        {
            "authors": {"al": "Ana Lima", "bk": {"name": "Ben King"}},
            "venues": {"jcs": VENUE},
            "papers": [PAPER | {"authors": ["al", "bk"], "venue": "jcs"}],
        },
    ),
    ("a.jsonl", f"{json.dumps(PAPER)}\n\n{json.dumps(PAPER)}\n"),
    (
        "a.yml",
        f"me: &me Ana Lima\nj: &j {{venue: {VENUE}}}\npapers:\n- title: {TITLE}\n  <<: *j\n  authors: [*me, Ben King]\n  date: 2021-13-45",
    ),
    (
        "a.csv",
        f'My list\n\nTitel;Autoren;Zeitschrift;Jahr\n{TITLE};"Lima, Ana; King, Ben";{VENUE};2021.0\n;;;\nTotal;;;',
    ),
    ("a.tsv", f"Author 1\tAuthor 2\tTitle\tJournal\tYear\nAna Lima\tBen King\t{TITLE}\t{VENUE}\t2021"),
    ("a.bib", BIBTEX),
    ("a.ris", f"TY  - JOUR\nAU  - Lima, Ana\nAU  - King, Ben\nTI  - {TITLE}\nJO  - {VENUE}\nPY  - 2021///\nER  -"),
    (
        "a.md",
        f"---\ntitle: {TITLE}\nauthors: [Ana Lima, Ben King]\nvenue: {VENUE}\ndate: 2021-02-03\n---\nAn abstract.",
    ),
    ("a.js", f"const me = 'Ana Lima'; export default [{{{FIELDS}, authors: [me, `Ben ${{'King'}}`]}}]"),
    (
        "a.js",
        f"const P = {{a: {{name: 'Ana Lima'}}, b: 'Ben' + ' King'}}; list.push({{{FIELDS}, authors: [P.a, P.b]}})",
    ),
    ("a.js", f"e.exports=JSON.parse({json.dumps(json.dumps([PAPER]))})"),
    ("a.js", f"function add(title, authors, venue, year) {{}} add('{TITLE}', 'Ana Lima, Ben King', '{VENUE}', 2021)"),
    (
        "a.js",
        f"const C=()=>(0,n.jsx)(X,{{{FIELDS},authors:(0,n.jsxs)(n.Fragment,{{children:[n.jsx('b',{{children:'Ana Lima'}}),', Ben King']}})}})",
    ),
    ("a.js", f"const bib = `\n{BIBTEX}`"),
    ("a.js", f"const bib = String.raw`\n{BIBTEX}`"),
    ("a.ts", f"export const papers: Paper[] = [{{{FIELDS}, authors: 'Ana Lima & Ben King'}}];"),
]


@pytest.mark.parametrize(("name", "content"), SHAPES)
def test_a_paper_is_read_from_every_shape(name, content):
    [paper] = papers(name, content)
    assert (paper.title, paper.authors, paper.venue, paper.year) == (TITLE, AUTHORS, VENUE, 2021)
    assert not is_doubtful(paper)


LIST = f"<h2>Publications</h2><ul><li>{REFERENCE}</li><li>{SECOND}</li></ul>"
MARKUP = [
    ("a.md", f"## Publications {{#papers}}\n\n- {REFERENCE}\n- {SECOND}\n"),
    ("publications.md", f"1. {REFERENCE}\n2. {SECOND}\n"),
    ("a.json", {"sections": [{"title": "Publications", "body": f"- {REFERENCE}\n- {SECOND}"}]}),
    ("a.js", f"box.innerHTML = `{LIST}`"),
    ("a.js", f"document.write('<h2>Publications</h2><ul><li>'); document.write('{REFERENCE}<li>' + '{SECOND}</ul>')"),
    ("a.js", f"const C = () => <div>{LIST}</div>"),
    (
        "a.js",
        f"R.createElement('div',null,h('h2',null,'Publications'),h('ul',null,h('li',null,'{REFERENCE}'),h('li',null,t('{SECOND}'))))",
    ),
    (
        "a.js",
        f"s.jsxs('div',{{children:[s.jsx('h2',{{children:'Papers'}}),s.jsx('p',{{children:'{REFERENCE}'}}),s.jsx('p',{{children:['{SECOND}']}})]}})",
    ),
]


@pytest.mark.parametrize(("name", "content"), MARKUP)
def test_lists_in_markup_are_read(name, content):
    page, items = read(name, content)
    assert [item.citation.title for item in items] == [TITLE, OTHER]
    assert page.lines[items[1].lines.start].text == SECOND


@pytest.mark.parametrize(
    ("printed", "names"),
    [
        ("Lima, A. B., & de la Mar, C.", ("A. B. Lima", "C. de la Mar")),
        ("Lima, Ana and King, Jr., Ben", ("Ana Lima", "Ben King Jr.")),
        ("Lima AB, King B", ("Lima AB", "King B")),
        ("Ana Lima<sup>1,2</sup>, Ben King†, et al.", AUTHORS),
        ("with Ana Lima y Ben King", AUTHORS),
        ("Rosa Ortega y Vega", ("Rosa Ortega y Vega",)),
        ("Ana Lima, Ben King.", AUTHORS),
        ("李明, 王芳", ("李明", "王芳")),
    ],
)
def test_authors_in_one_string_are_split(printed, names):
    assert papers("a.json", [PAPER | {"authors": printed}])[0].authors == names


def test_links_are_classified_and_resolved_against_the_page():
    links = {"pdf": "files/a.pdf", "slidesUrl": "s.pdf", "links": [{"type": "code", "url": "https://git.example/a"}]}
    body = json.dumps([PAPER | links | {"image": "/a.png", "url": "javascript:alert(1)"}]).encode()
    [item] = read_data_file(body, "https://a.example/data/a.json", None, "json", base_url="https://a.example/")[1]
    assert (item.citation.pdf_url, item.citation.url) == ("https://a.example/files/a.pdf", None)
    assert item.citation.links == (
        Resource("slides", "https://a.example/s.pdf"),
        Resource("code", "https://git.example/a"),
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("talks.json", [PAPER]),
        ("a.json", {"invitedTalks": [PAPER]}),
        ("a.js", f"const a={json.dumps([PAPER])},b={{talks:a}}"),
        ("a.json", [PAPER | {"venue": "Ocean Seminar, Bay University"}]),
        ("a.json", {"Vorträge": [PAPER]}),
        ("a.json", [PAPER | {"type": "poster"}]),
        ("a.json", [PAPER | {"status": "in preparation"}]),
        ("a.json", {"readingList": [PAPER | {"doi": "10.5555/a1"}]}),
        ("a.json", [{"title": TITLE, "speaker": "Ana Lima", "venue": "Workshop on Seas", "year": 2021}]),
        ("a.json", [{"title": TITLE, "author": "Ana Lima", "date": "2021-03-04", "excerpt": "On tides."}]),
        ("a.json", [{"title": TITLE, "year": 2021, "technologies": ["Rust"], "url": "https://git.example"}]),
        (
            "a.json",
            {
                "education": [
                    {"title": "PhD in the Physics of Cold Seas", "institution": "Bay University", "year": 2015}
                ]
            },
        ),
        ("a.json", {"news": [f"March 2021: Our paper, “{TITLE}”, was accepted. Well done, Ben!"]}),
        ("package.json", {"name": "fjord-site", "author": "Ana Lima", "version": "1.0.0"}),
        ("a.js", "const menu = [{title: 'Publications', url: '/papers'}], book = [1, 'M4.3 18 2020. 5, 1, 2, 3 z', 2]"),
        ("a.json", [PAPER | {"title": None}]),
        ("a.csv", "station,depth\nNorth,12\n"),
        ("a.yml", ""),
        ("README.md", "# My site\n\nBuilt in 2021. Run the server, then open it.\n"),
    ],
)
def test_other_things_are_no_papers(name, content):
    assert papers(name, content) == []


def test_a_talk_is_dropped_with_a_reason_and_only_mentioned_on_the_page():
    page, (paper, talk) = read("a.json", {"papers": [PAPER], "talks": [PAPER | {"title": OTHER}]})
    assert (paper.dropped, talk.dropped) == (None, "it stands under “talks”, which lists talks")
    sections = split_sections(page)
    assert letters_only(TITLE) in sections.listed
    assert letters_only(OTHER) in sections.mentioned


def test_a_list_of_coauthors_leaves_the_owner_out():
    coauthors = [[], [], ["Ben King"], ["Mei Li"], ["Omar Sy"]]
    found = papers("papers.json", [PAPER | {"year": 2010 + n, "authors": each} for n, each in enumerate(coauthors)])
    assert [paper.omits_owner for paper in found] == [True] * 5


@pytest.mark.parametrize(("date", "month"), [("14.03.2021", 3), ("3/14/2021", 3), ("01/02/2021", None), ("2021-03", 3)])
def test_only_an_unambiguous_month_is_read(date, month):
    assert papers("a.json", [PAPER | {"date": date}])[0].month == month


def test_a_broken_bibtex_entry_is_reported_and_costs_only_itself(caplog):
    assert [paper.title for paper in papers("a.bib", f"\n@article{{b, title={{Ice\n{BIBTEX}")] == [TITLE]
    assert "The entry at line 2" in caplog.text


def test_text_changes_only_with_the_record():
    [before] = papers("a.json", [PAPER])
    after = papers("a.json", [PAPER | {"title": OTHER}, dict(reversed(PAPER.items())) | {"citations": 7}])[1]
    assert before.text == after.text == f"Ana Lima, Ben King. {TITLE}. {VENUE}, 2021."


@pytest.mark.parametrize("write", [write_csl, write_csv, write_jsonl, write_ris])
def test_exports_are_read_back_without_a_name(write):
    paper = Citation(title=TITLE, authors=AUTHORS, et_al=True, year=2021, month=3, venue=VENUE, volume="03", issue="2")
    paper = replace(paper, pages="11-19", type="article", doi="10.5555/a1", status="published")
    preprint = Citation(title=OTHER, authors=AUTHORS, year=2019, venue="arXiv", type="preprint", arxiv="1901.00001")
    body = write([Record(paper), Record(preprint)]).encode()
    items = read_data_file(body, None, None, data_format("-", None, body))[1]
    unwritten = dict.fromkeys(("confidence", "url", "publisher")) | {"text": "", "links": ()}
    assert [replace(item.citation, **unwritten) for item in items] == [paper, preprint]


@pytest.mark.parametrize(
    ("name", "content_type", "body", "expected"),
    [
        ("https://a.example/a.YML?v=2", "application/octet-stream", "", "yaml"),
        ("https://a.example/api", "application/vnd.citationstyles.csl+json", "", "json"),
        ("https://a.example/a.json", "text/html", "<!DOCTYPE html><p>Not found", None),
        ("https://a.example/", "text/html", f"Hello <pre>\n{BIBTEX}</pre>", None),
        ("-", None, f"% mine\n{BIBTEX}", "bibtex"),
        ("-", None, "# mine\n- title: Tides\n", "yaml"),
        ("-", "text/plain", "Title;Year\nTides;2021\n", "csv"),
        ("-", None, "# Papers\n\n- Tides\n", "markdown"),
        ("-", None, "var papers = []", "script"),
        ("-", None, REFERENCE, None),
    ],
)
def test_formats_are_recognised(name, content_type, body, expected):
    assert data_format(name, content_type, body.encode()) == expected


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[\n{"title": "A"\n"year": 1}]', "not valid JSON at line 3: expecting ','"),
        ("a.json", '[\n{"title": "A"', "line 2: it ends too early"),
        ("a.yml", "- title: A\n- title: B: C\n", "not valid YAML at line 2"),
        ("a.yml", "&a [*a]", "an alias has no anchor"),
        ("a.csv", 'title,year\nA,1\n"B,2\nC,3\n', "line 3: a quotation mark is never closed"),
        ("a.ris", "\nTY  - JOUR\nTI  - A\n", "line 2: a record does not end with ER"),
        ("a.bib", "\n@article{a, title={A", "line 2: an entry lacks a brace"),
        ("a.yml", BOMB, "more than 1,000,000 values"),
        ("a.yml", "[" * 150 + "]" * 150, "levels deep"),
        ("a.json", "[" * 300 + "]" * 300, "levels deep"),
        ("a.json", "[" * 200_000, "levels deep"),
    ],
    ids=range(11),
)
def test_a_damaged_file_names_its_cause(name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_an_invalid_byte_is_reported_and_costs_one_letter(caplog):
    body = f"title,authors,journal\n{TITLE},Zoë Lima,{VENUE}".encode("latin-1")
    [item] = read_data_file(body, None, None, "csv", name="a.csv")[1]
    assert item.citation.authors == ("Zo\ufffd Lima",)
    assert "Line 2 of a.csv" in caplog.text


def mutate(rng, body):
    marks = [
        b'"',
        b"{",
        b"}",
        b"[",
        b"]",
        b",",
        b"\n",
        b"\\ud800",
        b"\xff",
        b"null",
        b"*",
        b"<b>",
        b"`",
        b":",
        b"",
        b" ",
    ]
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(body) + 1)
        body = body[:at] + rng.choice(marks) + body[at + rng.choice([0, 0, 1, 9]) :]
    return body


def random_value(rng, depth=0):
    keys = ["title", "authors", "year", "date", "venue", "url", "name", "en", "id", "family", "citation", "papers", ""]
    kind = rng.randrange(4 if depth < 4 else 1)
    if kind == 0:
        return rng.choice([TITLE, REFERENCE, VENUE, BIBTEX, LIST, "", ",", "\ud800 a", "/a.pdf", 2021, None, True])
    values = [random_value(rng, depth + 1) for _ in range(rng.randrange(5))]
    return (
        values
        if kind == 1
        else PAPER | {rng.choice(keys): value for value in values}
        if kind == 2
        else {rng.choice(keys): value for value in values}
    )


@pytest.mark.parametrize("seed", range(3))
def test_any_input_gives_storable_items_or_an_input_error(seed):
    rng = random.Random(seed)
    for name, content in [*SHAPES, *MARKUP, *(("a.json", [random_value(rng)]) for _ in range(20))]:
        body = (content if isinstance(content, str) else json.dumps(content)).encode()
        format = data_format(name, None, body)
        try:
            page, items = read_data_file(body if rng.random() < 0.3 else mutate(rng, body), None, None, format)
        except InputError:
            continue
        split_sections(page)
        for item in items:
            assert item.lines.stop <= len(page.lines)
            assert write_jsonl([Record(item.citation)]).encode()
