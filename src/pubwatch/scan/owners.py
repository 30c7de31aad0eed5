"""Decides whose papers a site's lists hold: leaves out other people's, and names the owner where an item does not."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from pubwatch.citations import Citation
from pubwatch.fetch import page_key
from pubwatch.identity.people import (
    MIN_ITEMS,
    RARE_SHARE,
    People,
    find_lead_authors,
    find_recurring_authors,
    is_by,
    is_by_strangers,
)
from pubwatch.lists import Block, Verdict, link_score
from pubwatch.lists.owner import name_key, parse_person_name
from pubwatch.scan.last_scan import NAMES_A_LIST
from pubwatch.scan.results import Site
from pubwatch.scan.state import PageState
from pubwatch.text import words
from pubwatch.text.titles import letters_only

YEAR = re.compile(r"(19|20)\d\d")
#: A course's number, which is no year: "CS 772", "GEO-6305".
COURSE_CODE = re.compile(r"(?<![A-Za-z])[A-Z]{2,4}[ _-]?(?!(?:19|20)\d\d)\d{3,4}(?!\d)")
#: Kinds of heading and folder that announce other people's papers.
READING_KINDS = frozenset({"teaching", "references"})
#: A block on one of the site's own lists must have this many items to be left out.
MIN_BLOCK_ITEMS = 4


@dataclass(frozen=True, slots=True)
class _Authors:
    """What a site's pages say about its people."""

    people: People
    #: Those who recur on its own lists. On a lab's site they are among `people` too.
    coauthors: People
    #: The site is one person's.
    is_personal: bool
    #: The URLs of the lists that are evidently the site's own, and the titles on them.
    own_lists: frozenset[str]
    titles: frozenset[str]


def attribute_lists(
    site: Site, pages: Sequence[PageState], last: Sequence[PageState] = (), names: Sequence[str] = ()
) -> list[PageState]:
    """`last` are the pages as last stored, and `names` are those that followers or discovery gave the site."""
    read = [_unfilter(page) for page in pages]
    others = {} if site.scope == "list" else _find_others(read, last, names)
    entry = _find_entry(read)
    return [
        _attribute(_leave_out(page, others.get(page.url, ())), entry, site) if page.verdict.index else page
        for page in read
    ]


def _unfilter(page: PageState) -> PageState:
    if not (verdict := page.extraction.unfiltered):
        return page
    return replace(page, verdict=verdict, extraction=replace(page.extraction, unfiltered=None))


def _find_entry(pages: Sequence[PageState]) -> PageState | None:
    return next((page for page in pages if page.hints.is_entry), None)


def _find_others(
    pages: Sequence[PageState], last: Sequence[PageState], names: Sequence[str]
) -> dict[str, Sequence[Block]]:
    """Return the blocks of other people's papers, by the URL of their page."""
    lists = [page for page in pages if page.verdict.index and not page.hints.is_marked]
    if not lists:
        return {}
    before = _find_authors(last, names)
    others: dict[str, Sequence[Block]] = {page.url: page.verdict.blocks for page in _find_taken(lists, last, before)}
    kept = [page for page in pages if page.url not in others]
    authors = before if kept == list(last) else _find_authors(kept, names)
    authors = replace(authors, people=authors.people | before.people, coauthors=authors.coauthors | before.coauthors)
    was_list = any(page.hints.is_entry and page.verdict.index for page in last)
    for page in lists:
        if page.url not in others:
            others[page.url] = _select_blocks(page, authors, is_given=page.hints.is_entry and (was_list or not last))
    return others


def _find_authors(pages: Sequence[PageState], names: Sequence[str]) -> _Authors:
    # An entry page that was left out whole may bear a stranger's name.
    entry = _find_entry([page for page in pages if page.verdict.index or not page.extraction.unfiltered])
    masthead = entry.extraction.masthead if entry else None
    persons = [person for name in names if (person := parse_person_name(name))]
    lab_words = [word for name in names if not parse_person_name(name) for word in name.split() if word.istitle()]
    people = People.from_names([*persons, *(_masthead_names(entry) if entry else ())])
    lists = [page for page in pages if page.verdict.index]
    candidates = [page for page in lists if not _is_reading(page)]
    printed = find_recurring_authors(citation for page in candidates for citation in page.verdict.citations)
    # A word of a lab's name is a person's only if an author has it: "Okoro Lab", but not "River Group".
    people |= People.from_keys(key for key in People.from_names(lab_words).keys if key[0] in printed.surnames)
    is_group = any(page.extraction.masthead.is_group for page in pages if page.hints.is_entry or _is_named_list(page))
    is_personal = not is_group and bool(persons or (masthead and masthead.owner))
    for page in candidates:
        people |= find_lead_authors(page.verdict.citations)
        if page.hints.is_entry or _is_named_list(page):  # a changed surname leads only some blocks
            people |= People.from_keys(
                key
                for block in page.verdict.blocks
                if not _heading_kinds(block) & READING_KINDS
                for key in find_lead_authors(block.citations).keys
            )
    own = [page for page in candidates if is_by(page.verdict.citations, people) or (is_group and _is_named_list(page))]
    citations = [citation for page in own for citation in _select_own(page, people, is_group=is_group)]
    coauthors = find_recurring_authors(citations)
    return _Authors(
        people | coauthors if is_group else people,
        coauthors,
        is_personal,
        frozenset(page.url for page in own),
        _titles(citations),
    )


def _select_own(page: PageState, people: People, *, is_group: bool) -> Iterable[Citation]:
    for block in page.verdict.blocks:
        if is_by(block.citations, people) or (is_group and not _heading_kinds(block) & READING_KINDS):
            yield from block.citations


def _find_taken(lists: Sequence[PageState], last: Sequence[PageState], before: _Authors) -> list[PageState]:
    """Return the lists that strangers have taken over. Their mastheads and lead authors are the strangers' too."""
    previous = {url: page for page in last for url in (page.route.linked_as, page.url) if url}
    last_entry = _find_entry(last)
    is_site_lost = bool(before.own_lists) and not any(_repeats(page, before.titles) for page in lists)

    def is_taken(page: PageState) -> bool:
        old = last_entry if page.hints.is_entry else previous.get(page.url) or previous.get(page.route.linked_as)
        if old and old.verdict.index:
            # A list without people of its own, such as a department's, may change its authors but not its address.
            is_suspect = old.url in before.own_lists or old.url != page.url
            is_suspect = is_suspect and not _repeats(page, _titles(old.verdict.citations))
        else:
            is_suspect = is_site_lost or bool(old and old.extraction.unfiltered)
        return (
            is_suspect
            and not _repeats(page, before.titles)
            and is_by_strangers(page.verdict.citations, before.people, before.coauthors, trusts_et_al=True)
            and not any(_is_own_block(block, before.people) for block in page.verdict.blocks)
        )

    return list(filter(is_taken, lists))


def _is_own_block(block: Block, people: People) -> bool:
    """Return whether the people wrote most of a block. One paper counts only under a heading such as "Books"."""
    own = sum(map(people.is_author_of, block.citations))
    return 2 * own > len(block.citations) and (own > 1 or bool(_heading_kinds(block) & words.LIST_KINDS))


def _repeats(page: PageState, titles: frozenset[str]) -> bool:
    """Return whether a fair part of the page's papers have these titles."""
    listed = _titles(page.verdict.citations)
    return len(listed & titles) > RARE_SHARE * len(listed)


def _select_blocks(page: PageState, authors: _Authors, *, is_given: bool) -> list[Block]:
    """Return the page's blocks of other people's papers."""
    is_reading = _is_reading(page)
    if not (authors.people and (authors.own_lists or authors.is_personal or is_reading)):
        return []
    people = authors.people | People.from_names(_masthead_names(page))

    def is_foreign(blocks: Sequence[Block], min_items: int = MIN_ITEMS) -> bool:
        citations = [citation for block in blocks for citation in block.citations]
        is_announced = is_reading or all(_heading_kinds(block) & READING_KINDS for block in blocks)
        return is_by_strangers(citations, people, authors.coauthors, trusts_et_al=is_announced, min_items=min_items)

    blocks = page.verdict.blocks
    if is_reading and _is_syllabus(page, people, authors):
        return list(blocks)
    if not is_foreign(blocks) or (not is_reading and page.url in authors.own_lists):
        suspects = (block for block in blocks if _may_be_reading(block, is_personal=authors.is_personal))
        return [block for block in suspects if is_foreign([block], MIN_BLOCK_ITEMS)]
    if is_given or (not is_reading and _is_claimed(page, authors)):
        return []
    # A week of a syllabus may hold only the teacher's papers, so there a small block is judged with its page.
    min_own = MIN_BLOCK_ITEMS if is_reading else 0
    return [block for block in blocks if len(block.citations) < min_own or not _is_own_block(block, people)]


def _is_syllabus(page: PageState, people: People, authors: _Authors) -> bool:
    """Return whether a course's page lists titles without authors, which the site's own lists do not have."""
    citations = page.verdict.citations
    if not authors.own_lists or len(citations) < MIN_BLOCK_ITEMS or _repeats(page, authors.titles):
        return False
    is_bare = 2 * sum(len(citation.authors) < 2 and not citation.et_al for citation in citations) > len(citations)
    return is_bare and sum(map(people.is_named_in, citations)) <= RARE_SHARE * len(citations)


def _is_claimed(page: PageState, authors: _Authors) -> bool:
    """Return whether the site presents a list as its own, though its people are hardly on it.

    A lab's members publish without its head, a tool's site lists its users' papers, and a researcher's only list may
    print just the co-authors.
    """
    if authors.is_personal:
        return _repeats(page, authors.titles) or (_is_named_list(page) and not authors.own_lists)
    return _is_named_list(page) or "people" in _page_kinds(page)


def _may_be_reading(block: Block, *, is_personal: bool) -> bool:
    """Return whether a block on one of the site's own lists may be other people's: not if it is a year or a type."""
    heading, kinds = block.heading or "", _heading_kinds(block)
    if kinds & READING_KINDS:
        return True
    if not is_personal or YEAR.search(heading) or kinds - {"publications"}:
        return False
    keywords = sum(end - start for start, end, _ in words.find_matches("heading", heading))
    return 2 * keywords < len(letters_only(heading))  # "Papers that shaped my thinking", but not "Other papers"


def _masthead_names(page: PageState) -> list[str]:
    masthead = page.extraction.masthead
    return [masthead.owner, *masthead.names] if masthead.owner else list(masthead.names)


def _titles(citations: Iterable[Citation]) -> frozenset[str]:
    return frozenset(letters_only(citation.title) for citation in citations if citation.title)


def _heading_kinds(block: Block) -> frozenset[str]:
    return words.find_kinds("heading", block.heading or "")


def _page_kinds(page: PageState) -> frozenset[str]:
    """Return the kinds of keyword in the page's path and in the first link to it."""
    path = unquote(page_key(page.url).path).replace("-", " ")
    return words.find_kinds("heading", " / ".join([path, *page.hints.anchors[:1]]))


def _is_reading(page: PageState) -> bool:
    """Return whether the page is filed under teaching or references. "Papers and teaching" is not."""
    label = page.hints.anchors[0] if page.hints.anchors else ""
    kinds = words.find_kinds("heading", label)
    is_both = bool(kinds & READING_KINDS and kinds & {*words.LIST_KINDS, "research"})
    return not page.hints.is_entry and not is_both and bool(_page_kinds(page) & READING_KINDS or _is_course(page))


def _is_course(page: PageState) -> bool:
    """Return whether a page that is not called a list has a course's number, or was found on a page of courses."""
    if page.format or _page_kinds(page) & {*words.LIST_KINDS, "research"}:
        return False
    source = page_key(page.route.linked_from).path if page.route.linked_from else ""
    name = " ".join([page_key(page.url).path.rstrip("/").rpartition("/")[2], *page.hints.anchors[:1]])
    return bool(COURSE_CODE.search(name)) or "teaching" in words.find_kinds("heading", source.replace("-", " "))


def _is_named_list(page: PageState) -> bool:
    return any(link_score(text, page.url) >= NAMES_A_LIST for text in page.hints.anchors or ("",))


def _leave_out(page: PageState, others: Sequence[Block]) -> PageState:
    if not others:
        return page
    verdict, left_out = page.verdict, set(map(id, others))
    blocks = tuple(block for block in verdict.blocks if id(block) not in left_out)
    count = sum(len(block.citations) for block in others)
    if blocks:
        items = "1 item is" if count == 1 else f"{count} items are"
        reason = f"{items} left out as other people's papers"
        filtered = Verdict(verdict.index, (*verdict.reasons, reason), blocks)
    else:
        reason = f"lists other people's papers: the site's people are on hardly any of its {count} items"
        filtered = Verdict(None, (reason,))
    return replace(page, verdict=filtered, extraction=replace(page.extraction, unfiltered=verdict))


def _attribute(page: PageState, entry: PageState | None, site: Site) -> PageState:
    """Give a list its own owner, or else the entry page's unless the list is shared."""
    is_shared = page.format != "document" and _is_shared(page, entry, site)  # only the owner's CV is read
    if is_shared != page.extraction.is_shared:
        page = replace(page, extraction=replace(page.extraction, is_shared=is_shared))
    inherited = entry.extraction.masthead.owner if entry and not is_shared else None
    return _with_owner(page, page.extraction.masthead.owner or inherited)


def is_about_others(page: PageState, entry: PageState) -> bool:
    """Return whether a CV on an inner page would be another person's, or a model for students."""
    if page.hints.is_entry:
        return False
    return (
        _is_reading(page)
        or "people" in _page_kinds(page) - _page_kinds(entry)
        or _is_shared(page, entry, Site(entry.url))
    )


def _is_shared(page: PageState, entry: PageState | None, site: Site) -> bool:
    """Return whether the page is a group's or another person's, in a folder of other people, or on another host."""
    masthead = page.extraction.masthead
    here, home = page_key(page.url), page_key(entry.url if entry else site.url)
    below = unquote(here.path).removeprefix(home.path.rpartition("/")[0])
    is_of_others = "~" in below or words.find_kinds("heading", below.replace("-", " ")) & {"people", "references"}
    if masthead.is_group or (not page.hints.is_entry and (here.host != home.host or is_of_others)):
        return True
    if entry is None or page.hints.is_entry:
        return False
    front = entry.extraction.masthead
    if front.owner and masthead.owner:
        return name_key(masthead.owner) != name_key(front.owner)
    return not masthead.may_belong_to(front.owner) if front.owner else front.is_group


def _with_owner(page: PageState, owner: str | None) -> PageState:
    def name(citation: Citation) -> Citation:
        return replace(citation, owner=owner) if citation.omits_owner else citation

    if all(citation.owner == owner for citation in page.verdict.citations if citation.omits_owner):
        return page
    blocks = tuple(Block(block.heading, tuple(map(name, block.citations))) for block in page.verdict.blocks)
    return replace(page, verdict=replace(page.verdict, blocks=blocks))
