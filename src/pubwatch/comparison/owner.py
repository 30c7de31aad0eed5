"""Whose own site it is, going by the name that a user gave it and by its pages."""

from collections import Counter
from collections.abc import Sequence

from pubwatch.identity.names import fit_names, is_full_name
from pubwatch.identity.people import MIN_ITEMS, name_keys
from pubwatch.lists.owner import ASIDE, names_group, parse_person_name
from pubwatch.scan import PageState

#: On a site that names no owner, the one author who is on this share of the papers owns it.
OWNER_SHARE = 0.9


def name_in_label(label: str) -> str | None:
    """Return the person's name in a site's name. An aside stays, since it may tell namesakes apart: "Mei Li (law)"."""
    name = parse_person_name(label)
    return name and " ".join([name, *ASIDE.findall(label)[-1:]] if label.endswith((")", "）")) else [name])


def choose_name(label: str, on_pages: str | None) -> str:
    """Return the owner of a site with this label, given the one that its pages name. Empty if there is none."""
    return name_in_label(label) or (not names_group(label) and on_pages) or ""


def find_site_owner(pages: Sequence[PageState]) -> str | None:
    """Return the person who owns a site, or None if it is a group's or unclear."""
    entry = next((page for page in pages if page.hints.is_entry), None)
    if not entry or entry.extraction.masthead.is_group:
        return None
    return entry.extraction.masthead.owner or _find_sole_author(pages)


def _find_sole_author(pages: Sequence[PageState]) -> str | None:
    """Return the fullest name of the one author who is on nearly all papers."""
    if any(page.extraction.is_shared for page in pages if page.verdict.index):
        return None
    bylines = [each.authors for page in pages for each in page.verdict.citations if each.authors]
    printed = Counter(name for byline in bylines for name in byline)
    counts = Counter(key for byline in bylines for key in {key for name in byline for key in name_keys(name)})
    common = {key for key, count in counts.items() if count >= max(MIN_ITEMS, OWNER_SHARE * len(bylines))}
    names = [name for name, _ in printed.most_common() if not common.isdisjoint(name_keys(name))]
    if not names:
        return None
    best = next(filter(is_full_name, names), names[0])
    rivals = sum(printed[name] for name in names if not fit_names(best, name))
    return parse_person_name(best) if rivals < len(bylines) / 2 else None
