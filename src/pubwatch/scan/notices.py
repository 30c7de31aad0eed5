"""Why a site has no list that can be read, where that can be told."""

import re
from collections.abc import Iterable, Mapping, Sequence

from pubwatch.crawl.crawler import Miss
from pubwatch.fetch import host_of
from pubwatch.fetch.failures import ForbiddenError
from pubwatch.page import Link, Page
from pubwatch.scan.last_scan import NAMES_A_LIST
from pubwatch.scan.results import PageState

#: Where researchers keep their lists instead, each with how its addresses go on after "https://" and "www.".
PROFILES = {
    name: re.compile(rf"https?://(www\.)?({address})")
    for name, address in {
        "Google Scholar": r"scholar\.google\.[a-z.]+/",
        "DBLP": r"dblp\.(org|uni-trier\.de|dagstuhl\.de)/",
        "ORCID": r"orcid\.org/\d",
        "ResearchGate": r"researchgate\.net/(profile|lab)/",
        "Semantic Scholar": r"semanticscholar\.org/author/",
        "researchmap": r"researchmap\.jp/.",
        "PubMed": r"pubmed\.ncbi\.nlm\.nih\.gov/\?|ncbi\.nlm\.nih\.gov/(myncbi|sites/myncbi|pubmed/?\?)",
        "arXiv": r"arxiv\.org/(a|search)/",
        "INSPIRE": r"inspirehep\.net/(author|literature\?|search)",
        "ADS": r"ui\.adsabs\.harvard\.edu/(search|public-libraries)",
        "Scopus": r"scopus\.com/authid/",
        "HAL": r"cv\.(hal\.science|archives-ouvertes\.fr)/",
        "Lattes": r"lattes\.cnpq\.br/\d",
        "Academia.edu": r"[\w-]+\.academia\.edu/",
    }.items()
}
SCRIPTED = "seems to be filled in by JavaScript, which pubwatch runs only for a site that is set to render."
#: A script that runs, rather than one that holds data: `<script src="a.js">`.
SCRIPT = re.compile(r"<script\b(?![^<>]{0,200}json)", re.IGNORECASE)
#: A script that draws a list: `<script src="https://bibbase.org/show?bib=...">`.
WIDGET = re.compile(r"<script\b[^<>]{0,300}(bibbase\.org|bibtex[_-]?js|bib-list|publications?\.js)", re.IGNORECASE)
#: The id or class of the element that a script fills: "publications", "pub-list", "bibtex_display".
PLACEHOLDER = re.compile(r"(?<![a-z])(pubs?|publist|publications?|papers|bib|bibtex|bibliography)(?![a-z])", re.I)
#: The whole text of an application's shell, and of a page with only a menu and a heading, has fewer words than these.
SHELL_WORDS, HEADING_WORDS = 4, 40


def is_scripted(page: Page, *, is_sought: bool) -> bool:
    """Whether a page that shows no list looks as if a script would draw one. `is_sought`: it was linked as a list."""
    if not SCRIPT.search(page.html):
        return False
    if WIDGET.search(page.html) or any(map(PLACEHOLDER.search, _empty_elements(page))):
        return True
    if _profiles(page.links):
        return False
    if any("javascript" in node.text().lower() for node in page.tree.css("noscript")[:5]):
        return is_sought or _is_shorter(page.text, HEADING_WORDS)
    is_waiting = is_sought and _is_shorter(page.text, HEADING_WORDS) and any(_empty_elements(page, "div[id], ul, ol"))
    return is_waiting or (_is_shorter(page.text, SHELL_WORDS) and not page.links)


def notice_for(pages: Sequence[PageState], misses: Iterable[Miss], lacks: Mapping[str, str]) -> str | None:
    """For a site on which no list was found. `lacks` says what went wrong with each page in the browser."""
    for lead, problem in misses:
        if isinstance(problem, ForbiddenError) and lead.priority >= NAMES_A_LIST and not _profile_at(lead.url):
            return forbidden(lead.url)
    if scripted := next((page for page in pages if page.is_scripted and not page.is_rendered), None):
        return f"{scripted.url} {SCRIPTED}"
    if lacking := next((page for page in pages if page.url in lacks and (page.is_scripted or page.is_sought)), None):
        return f"{lacking.url} shows no list in a browser. {lacks[lacking.url]}"
    if names := _profiles(link for page in pages if page.is_entry or page.is_sought for link in page.links):
        named = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        return f"The site lists no papers itself, and only links to {named}."
    return None


def forbidden(url: str) -> str:
    return f"The robots.txt of {host_of(url)} forbids pubwatch to read {url}."


def _empty_elements(page: Page, selector: str = "div, section, ul, ol, tbody") -> Iterable[str]:
    """The tag, id and class of each element that has no others in it, and at most a word or two such as "Loading"."""
    for node in page.tree.css(selector):
        if next(node.iter(), None) is None and _is_shorter(node.text(), SHELL_WORDS):
            is_blank = not node.text().strip()  # with text, a class is only a style
            yield f"{node.tag} {node.attrs.get('id') or ''} {node.attrs.get('class') or '' if is_blank else ''}"


def _is_shorter(text: str, words: int) -> bool:
    return len(text.split(maxsplit=words)) < words and len(text.strip()) < 100 * words


def _profiles(links: Iterable[Link]) -> list[str]:
    return list(dict.fromkeys(filter(None, (_profile_at(link.url) for link in links))))


def _profile_at(url: str) -> str | None:
    return next((name for name, address in PROFILES.items() if address.match(url)), None)
