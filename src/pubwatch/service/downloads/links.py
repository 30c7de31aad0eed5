"""The links that may lead to a paper's full text, and the addresses that each of them may reach."""

from typing import NamedTuple
from urllib.parse import quote
from urllib.request import getproxies_environment

from pubwatch.citations import Citation
from pubwatch.citations.parser.links import FULL_TEXT, POSTSCRIPT
from pubwatch.errors import InputError
from pubwatch.fetch.guard import Guard, is_loopback, is_public, resolve_host
from pubwatch.fetch.urls import canonical_url, host_of, origin_of
from pubwatch.service.folder.entries import FolderEntry
from pubwatch.service.models import Site
from pubwatch.settings import Settings

WEB_SCHEMES = ("http://", "https://")
#: A paper with more links than this is given up after these.
MAX_LINKS = 5


class Link(NamedTuple):
    url: str
    #: The origins of the sites that give the link. None stands for the user, or a file on this machine.
    sites: tuple[str | None, ...]


class PublicSiteGuard(Guard):
    """The guard for a public site's links. They reach no private network, even one that the operator allows."""


def find_links(entry: FolderEntry, settings: Settings) -> list[Link]:
    """Return a paper's links, best first. Other sites' copies follow its `pdf_url`, unless the user corrected that."""
    printed = [(each.citation, _site_origin(each.subscription.site, settings)) for each in entry.versions]
    copies = [] if "pdf_url" in entry.row.edits else [each.row for each in entry.versions if each.row.listed]
    urls = [entry.citation.pdf_url, *(each.printed.pdf_url for each in copies), *_urls(entry.citation)]
    links = []
    for url in list(dict.fromkeys(filter(None, urls)))[:MAX_LINKS]:
        # A link from an index or a correction counts as given by every site that lists the paper.
        sites = [site for citation, site in printed if url in _urls(citation)] or [site for _, site in printed]
        links.append(Link(url, tuple(dict.fromkeys(sites)) or (_origin(entry.citation.source),)))
    return links


def web_address(link: str) -> str | None:
    """Return a link in canonical form, or None for a `file:` link, a relative one, or one that holds a login."""
    try:
        return canonical_url(link) if link.lower().startswith(WEB_SCHEMES) else None
    except InputError:
        return None


async def guard_for(site: str | None, settings: Settings) -> Guard:
    """Return the guard for the links that a site gives."""
    if site is None:
        return Guard(settings.allow_private)
    addresses = await resolve_host(site)
    if any(map(is_loopback, addresses)):
        return Guard(settings.allow_private, local_host=host_of(site))
    if not addresses and getproxies_environment().keys() - {"no"}:  # only the proxy may know the host
        return Guard(settings.allow_private)
    return PublicSiteGuard() if all(map(is_public, addresses)) else Guard(settings.allow_private)


def _urls(citation: Citation) -> list[str]:
    arxiv = citation.arxiv and f"https://arxiv.org/pdf/{quote(citation.arxiv)}"
    pages = filter(None, [citation.url, *(link.url for link in citation.links if link.kind == "publisher")])
    files = (url for url in pages if FULL_TEXT.search(url.lower()) and not POSTSCRIPT.search(url.lower()))
    return [url for url in (citation.pdf_url, arxiv, *files) if url]


def _site_origin(site: Site, settings: Settings) -> str | None:
    return _origin(settings.orcid_url if site.orcid else site.url)


def _origin(source: str | None) -> str | None:
    url = web_address(source or "")
    return url and origin_of(url)
