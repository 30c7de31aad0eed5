"""Explains why a site has no readable list."""

import re
from collections.abc import Iterable, Mapping, Sequence

from pubwatch.crawl.crawler import FailedRequest
from pubwatch.fetch import host_of
from pubwatch.fetch.failures import ForbiddenError
from pubwatch.fetch.orcid_ids import id_at
from pubwatch.lists import link_score
from pubwatch.page import Link, Page
from pubwatch.scan.last_scan import NAMES_A_LIST
from pubwatch.scan.state import PageState

#: Services where researchers keep their lists instead. Each pattern matches what follows "https://" and "www.".
PROFILES = {
    name: re.compile(rf"https?://(www\.)?({address})")
    for name, address in {
        "Google Scholar": r"scholar\.google\.[a-z.]+/",
        "DBLP": r"dblp\.(org|uni-trier\.de|dagstuhl\.de)/",
        "ORCID": r"orcid\.org/(\d|my-orcid/?\?orcid=)",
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
STAND_IN = "shows only a bot challenge, a login form or a placeholder."
#: The last sentence of a notice, if the site links to one ORCID record.
OFFER = "To follow its ORCID record instead, run `pubwatch add {}`."
OFFERED_ID = re.compile(re.escape(OFFER).replace(r"\{\}", r"([\dX-]{19})") + "$")
#: An application's shell has fewer words than the first, and a page with only a menu and a heading than the second.
SHELL_WORDS, HEADING_WORDS = 4, 40


def looks_scripted(page: Page, *, is_sought: bool) -> bool:
    """Return whether a script would seem to draw a list on the page. `is_sought`: it was linked as a list."""
    scripting = page.scripting
    if not scripting.has_script:
        return False
    if scripting.has_list_widget:
        return True
    if _find_profiles(page.links):
        return False
    if scripting.asks_for_javascript:
        return is_sought or _is_shorter(page.text, HEADING_WORDS)
    is_unfilled = is_sought and _is_shorter(page.text, HEADING_WORDS) and scripting.has_empty_container
    return is_unfilled or (_is_shorter(page.text, SHELL_WORDS) and not page.links)


def explain_no_list(
    pages: Sequence[PageState], misses: Iterable[FailedRequest], render_errors: Mapping[str, str]
) -> str | None:
    """Say why no list was found, if the cause can be told, and offer the site's ORCID record if it links to one."""
    cause = _find_cause(pages, misses, render_errors)
    ids = {orcid for link in _main_links(pages) if (orcid := id_at(link.url))}
    return f"{cause} {OFFER.format(*ids)}" if cause and len(ids) == 1 else cause


def split_offer(notice: str) -> tuple[str, str | None]:
    """Return a notice without its offer of an ORCID record, and the iD that it offers."""
    found = OFFERED_ID.search(notice)
    return (notice[: found.start()].rstrip(), found[1]) if found else (notice, None)


def _find_cause(
    pages: Sequence[PageState], misses: Iterable[FailedRequest], render_errors: Mapping[str, str]
) -> str | None:
    for lead, error in misses:
        if isinstance(error, ForbiddenError) and lead.priority >= NAMES_A_LIST and not profile_at(lead.url):
            return describe_forbidden(lead.url)
    for page in pages:
        if page.extraction.error and (page.format == "document" or link_score("", page.url) >= NAMES_A_LIST):
            return page.extraction.error
    for page in pages:
        if page.extraction.is_scripted and not page.rendering.is_rendered:
            return f"{page.url} {SCRIPTED}"
    for page in pages:
        if page.extraction.is_stand_in and (page.hints.is_entry or page.route.is_sought):
            return f"{page.url} {STAND_IN}"
    for page in pages:
        if page.url in render_errors and (page.extraction.is_scripted or page.route.is_sought):
            return f"{page.url} shows no list in a browser. {render_errors[page.url]}"
    for page in pages:
        if page.others and (page.hints.is_entry or page.route.is_sought):
            return f"{page.url} lists only other people's papers."
    if names := _find_profiles(_main_links(pages)):
        named = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        return f"The site lists no papers itself, and only links to {named}."
    return None


def describe_forbidden(url: str) -> str:
    return f"The robots.txt of {host_of(url)} forbids pubwatch to read {url}."


def _main_links(pages: Sequence[PageState]) -> Iterable[Link]:
    return (link for page in pages if page.hints.is_entry or page.route.is_sought for link in page.links)


def _is_shorter(text: str, words: int) -> bool:
    return len(text.split(maxsplit=words)) < words and len(text.strip()) < 100 * words


def _find_profiles(links: Iterable[Link]) -> list[str]:
    return list(dict.fromkeys(filter(None, (profile_at(link.url) for link in links))))


def profile_at(url: str) -> str | None:
    return next((name for name, address in PROFILES.items() if address.match(url)), None)
