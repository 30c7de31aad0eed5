"""The researcher's own ORCID iD, among those of coauthors."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from pubwatch.discovery.profile.name import names_in
from pubwatch.page import Page

ID = re.compile(r"000[09]-\d{4}-\d{4}-\d{3}[\dXx]", re.ASCII)
MOST_IDS = 50
#: How much of the text before an iD may name its holder.
BEFORE = 40


def orcid_of(page: Page, name: str | None) -> str | None:
    """The iD that stands by the researcher's name, or else the only one that stands by nobody's."""
    if not ID.search(page.html):
        return None
    own = {found.key for found in names_in(name or "")}
    unclaimed = set()
    for orcid, label in _printed(page):
        holder = next((found for found in names_in(label) if label.endswith(found.text)), None)
        if holder and holder.key in own:
            return orcid
        if not holder:
            unclaimed.add(orcid)
    return unclaimed.pop() if len(unclaimed) == 1 else None


def _printed(page: Page) -> Iterator[tuple[str, str]]:
    """Each valid iD, and the words that lead up to it."""
    linked = set()
    for link in page.tree.css('a[href*="orcid.org"]')[:MOST_IDS]:
        if (found := ID.search(link.attrs.get("href") or "")) and _is_valid(orcid := found[0].upper()):
            linked.add(orcid)
            yield orcid, _label(ID.sub("", link.text()).strip() or _text_before(link))
    for found, _ in zip(ID.finditer(page.text), range(MOST_IDS), strict=False):
        before = page.text[max(0, found.start() - BEFORE) : found.start()]
        if (orcid := found[0].upper()) not in linked and "orcid" in before.lower() and _is_valid(orcid):
            yield orcid, _label(before[: before.lower().index("orcid")].rstrip(" ") if "(" in before else "")


def _text_before(link: LexborNode) -> str:
    """A coauthor's icon follows the name in the same line."""
    node = link.prev
    if node and not (node.text_content or "x").strip():
        node = node.prev
    return node.text() if node and node.tag in ("-text", "span", "b", "strong", "em", "i", "u") else ""


def _label(text: str) -> str:
    return " ".join(text.split())[-BEFORE:].rstrip(" (*")


def _is_valid(orcid: str) -> bool:
    """The check digit of ISO 7064, MOD 11-2."""
    total = 0
    for digit in orcid[:-1].replace("-", ""):
        total = (total + int(digit)) * 2
    return orcid[-1] == "0123456789X"[(12 - total) % 11]
