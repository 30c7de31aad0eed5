"""Names the site's owner in the items that leave the owner out."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote

from pubwatch.citations import Citation
from pubwatch.fetch import page_key
from pubwatch.lists import Block
from pubwatch.scan.results import Site
from pubwatch.scan.state import PageState
from pubwatch.text import words


def attribute_lists(
    site: Site, pages: Sequence[PageState], last: Sequence[PageState] = (), names: Sequence[str] = ()
) -> list[PageState]:
    """`last` are the pages as last stored, and `names` are those that followers or discovery gave the site."""
    entry = next((page for page in pages if page.hints.is_entry and page.extraction.masthead.owner), None)
    return [_with_owner(page, _find_owner(page, entry)) if page.verdict.index else page for page in pages]


def _find_owner(page: PageState, entry: PageState | None) -> str | None:
    """Return the page's own owner. Else the entry page's, unless the page is on another host or is about others."""
    masthead = page.extraction.masthead
    if masthead.owner or entry is None or (here := page_key(page.url)).host != (home := page_key(entry.url)).host:
        return masthead.owner
    below = unquote(here.path).removeprefix(home.path.rpartition("/")[0])
    is_of_others = "~" in below or words.find_kinds("heading", below.replace("-", " ")) & {"people", "references"}
    owner = entry.extraction.masthead.owner
    return owner if owner and not is_of_others and masthead.may_belong_to(owner) else None


def _with_owner(page: PageState, owner: str | None) -> PageState:
    def name(citation: Citation) -> Citation:
        return replace(citation, owner=owner) if citation.omits_owner else citation

    if all(citation.owner == owner for citation in page.verdict.citations if citation.omits_owner):
        return page
    blocks = tuple(Block(block.heading, tuple(map(name, block.citations))) for block in page.verdict.blocks)
    return replace(page, verdict=replace(page.verdict, blocks=blocks))
