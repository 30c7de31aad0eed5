"""All the records that a page holds within itself. A page without any costs a few searches of its source."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from pubwatch.citations.citation import Citation
from pubwatch.metadata.bibtex import ANY_TYPE, read_bibtex
from pubwatch.metadata.record import Statement
from pubwatch.metadata.schema_org import read_json_ld, read_microdata, works_among
from pubwatch.metadata.tags import read_coins, read_meta
from pubwatch.page import Page
from pubwatch.page.lines import BLOCKS

#: "@article" as plain text, as an entity and in a data: URL. Each begins with a literal, which is quick to seek.
BIBTEX_SIGNS = [re.compile(rf"{at}(?i:{ANY_TYPE})") for at in ("@", "&#0?64;", "&#x40;", "%40")]
MICRODATA_SIGN = re.compile(r"schema\.org/(?:\w*ScholarlyArticle|Book|Chapter|Thesis|Report|Periodical|Publication)")
#: BibTeX inside a string of JavaScript or JSON, known by a line end or a quote that is escaped.
IN_STRING = re.compile(r',(?:\\r)?\\n|= ?\\"|\\\\\S')
ESCAPE = re.compile(r"""\\(?:u([\da-fA-F]{4})|([nrt])|([\\"'`/]))""")


def records_on(page: Page) -> list[Citation]:
    """Those of one kind of metadata are in page order."""
    has_signs = any(sign.search(page.html) for sign in BIBTEX_SIGNS)
    records = read_bibtex("".join(_texts(page.html))) if has_signs else []
    return records + [citation for statement in _statements(page) if (citation := statement.citation())]


def _statements(page: Page) -> Iterator[Statement]:
    if "Z3988" in page.html:
        yield from read_coins(page.tree)
    if "citation_title" in page.html:
        yield from read_meta(page.tree)
    if MICRODATA_SIGN.search(page.html):
        yield from works_among(read_microdata(page.tree))
    yield from works_among(read_json_ld(page.data_scripts))


def _texts(html: str) -> Iterator[str]:
    """Every text of the page in order, with what `Page` leaves unread, and each attribute that holds BibTeX."""
    # A template's content is not part of the tree, unless it is parsed as an element of no meaning.
    root = LexborHTMLParser(html.replace("<template", "<x-template").replace("</template", "</x-template")).root
    for node in root.traverse(include_text=True) if root else ():
        if node.is_text_node:
            text = (node.text_content or "").replace("\xa0", " ")
            yield _unescaped(text) if "\\" in text and node.parent and node.parent.tag == "script" else text
        elif node.is_element_node:
            if node.tag == "br" or node.tag in BLOCKS:
                yield "\n"
            for value in filter(None, node.attributes.values()):
                if BIBTEX_SIGNS[0].search(text := unquote(value) if value.startswith("data:") else value):
                    yield f"\n{_unescaped(text)}\n"


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        return chr(int(escape[1], 16)) if escape[1] else " " if escape[2] else escape[3]

    return ESCAPE.sub(character, text) if IN_STRING.search(text) else text
