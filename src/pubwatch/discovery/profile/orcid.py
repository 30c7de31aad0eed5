"""Finds the researcher's own ORCID iD among those of coauthors."""

import re
from collections.abc import Iterator

from pubwatch.discovery.profile.name import find_names
from pubwatch.fetch.orcid_ids import is_valid_id
from pubwatch.page import Page

ID = re.compile(r"000[09]-\d{4}-\d{4}-\d{3}[\dXx]", re.ASCII)
MAX_IDS = 50
#: How much of the text before an iD may name its holder.
MAX_LABEL_LENGTH = 40


def find_orcid(page: Page, name: str | None) -> str | None:
    """Return the iD next to the researcher's name, or else the only iD that is next to no name."""
    if not (page.count("0000-") or page.count("0009-")):
        return None
    own = {found.key for found in find_names(name or "")}
    unclaimed = set()
    for orcid, label in _find_ids(page):
        holder = next((found for found in find_names(label) if label.endswith(found.text)), None)
        if holder and holder.key in own:
            return orcid
        if not holder:
            unclaimed.add(orcid)
    return unclaimed.pop() if len(unclaimed) == 1 else None


def _find_ids(page: Page) -> Iterator[tuple[str, str]]:
    """Yield each valid iD with the words before it."""
    linked = set()
    for link in page.outline.orcid_links:
        if (found := ID.search(link.href)) and is_valid_id(orcid := found[0].upper()):
            linked.add(orcid)
            yield orcid, _label(ID.sub("", link.text).strip() or link.text_before)  # an icon follows the name
    for found, _ in zip(ID.finditer(page.text), range(MAX_IDS), strict=False):
        before = page.text[max(0, found.start() - MAX_LABEL_LENGTH) : found.start()]
        if (orcid := found[0].upper()) not in linked and "orcid" in before.lower() and is_valid_id(orcid):
            yield orcid, _label(before[: before.lower().index("orcid")].rstrip(" ") if "(" in before else "")


def _label(text: str) -> str:
    return " ".join(text.split())[-MAX_LABEL_LENGTH:].rstrip(" (*")
