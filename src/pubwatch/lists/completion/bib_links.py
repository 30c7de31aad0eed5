"""Which links of a list lead to a .bib file of all of it, as opposed to that of one paper."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from pubwatch.citations.citation import Citation
from pubwatch.page import Page
from pubwatch.text import words

BIB_FILE = re.compile(r"(?i)([^?#]*/)?([^/?#]*)\.bib(?:tex)?(?:\?[^#]*)?(?=#|$)")  # "files/all.bib?v=2"
NOT_LETTERS = re.compile(r"[\W\d_]+")
#: A list may have a file for each type of publication. A page that links to more has one for each paper.
MOST_FILES = 4


def bibliography_links(page: Page, citations: Iterable[Citation]) -> list[str]:
    """The links as written, without their fragments. `citations` are those that the page shows."""
    if ".bib" not in page.html:
        return []
    labels: dict[str, str] = {}
    for node in page.tree.css("a[href*='.bib'], link[href*='.bib'], bibtex[src]"):
        if file := BIB_FILE.match((node.attrs.get("href") or node.attrs.get("src") or "").strip()):
            labels.setdefault(file[0], f"{node.text()[:100]} {NOT_LETTERS.sub(' ', unquote(file[2]))}")
    of_papers = {link.url for citation in citations for link in citation.links}
    whole = [href for href, label in labels.items() if "publications" in words.kinds_in("heading", label)]
    loose = [href for href in labels if page.resolve(href) not in of_papers] if len(labels) <= MOST_FILES else []
    return list(dict.fromkeys(whole + loose))[:MOST_FILES]
