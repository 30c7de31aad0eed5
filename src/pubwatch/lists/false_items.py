"""Items that are printed like publications but are none, and the reason in each case."""

from collections.abc import Sequence

from pubwatch import words
from pubwatch.citations import Citation
from pubwatch.citations.kinds import cues_in
from pubwatch.lists.headings import Heading

#: Kinds of heading that list something else. "Software" or "Education" may as well be a topic of the papers below.
OTHER_LISTS = {
    "references": "other people's papers",
    "people": "people and their theses",
    "talks": "talks",
    "patents": "patents",
    "grants": "grants",
    "awards": "awards",
    "news": "news",
    "progress": "work in progress",
}
#: The same, but only where the items say nothing of where they were published.
MAYBE_OTHER_LISTS = {"teaching": "courses", "media": "press coverage", "career": "positions", "service": "service"}


def why_dropped(citation: Citation, rest: str, headings: Sequence[Heading]) -> str | None:
    """`rest` is the item's text without its title and authors."""
    if sum(map(str.isalpha, citation.title or "")) < 2:
        return "it has no title"
    # Pages, a volume or an identifier show that it is in print, whatever else it may have been.
    is_in_print = bool(citation.pages or citation.doi or citation.arxiv or (citation.volume and citation.issue))
    heading = next((heading for heading in reversed(headings) if heading.kinds), None)
    if heading and not heading.kinds & words.LIST_KINDS:
        lists = OTHER_LISTS if citation.venue and citation.authors else OTHER_LISTS | MAYBE_OTHER_LISTS
        for kind, name in lists.items():
            if kind in heading.kinds and (kind == "references" or not is_in_print):
                return f"it stands under “{heading.text}”, which lists {name}"
    if not is_in_print:
        said = cues_in("other", rest)
        if said:
            return f"it is worded as one of the {min(said)}"
        if not citation.pdf_url and cues_in("status", rest) == {"in_preparation"}:
            return "it is still in preparation"
    return None
