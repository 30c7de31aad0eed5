"""Finds links to .bib files that cover a whole list rather than one paper."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from pubwatch.citations.citation import Citation
from pubwatch.page import Page
from pubwatch.text import words

BIB_FILE = re.compile(r"(?i)([^?#]*/)?([^/?#]*)\.bib(?:tex)?(?:\?[^#]*)?(?=#|$)")  # "files/all.bib?v=2"
NOT_LETTERS = re.compile(r"[\W\d_]+")
#: A list may have a file for each type of publication. A page that links to more has one for each paper.
MAX_FILES = 4


def find_bib_links(page: Page, citations: Iterable[Citation]) -> list[str]:
    """Return the links as written, without their fragments. `citations` are those that the page shows."""
    labels: dict[str, str] = {}
    for link in page.outline.bib_links:
        if file := BIB_FILE.match(link.href.strip()):
            labels.setdefault(file[0], f"{link.text[:100]} {NOT_LETTERS.sub(' ', unquote(file[2]))}")
    of_papers = {link.url for citation in citations for link in citation.links}
    named_as_list = [href for href, label in labels.items() if "publications" in words.find_kinds("heading", label)]
    unattached = [href for href in labels if page.resolve(href) not in of_papers] if len(labels) <= MAX_FILES else []
    return list(dict.fromkeys(named_as_list + unattached))[:MAX_FILES]
