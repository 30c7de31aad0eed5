"""A page's text, divided by the kind of section that it is in. It is stored, so that edits can be compared."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from ahocorasick_rs import AhoCorasick

from pubwatch.identity.cues import cue_pattern
from pubwatch.lists.completion import read_records
from pubwatch.lists.items.headings import find_headings, heading_stacks, section_kinds
from pubwatch.page import Page
from pubwatch.text.garbling import is_garbled
from pubwatch.text.titles import letters_only
from pubwatch.text.words import LIST_KINDS, find_matches, merge_kinds

SectionKind = Literal["listed", "in_progress", "mentioned"]
#: Kinds of heading under which a title is only mentioned.
MENTION_KINDS = frozenset({"news", "talks", "teaching", "grants", "awards", "media", "projects", "software", "patents"})
MAX_REMARK_LENGTH, MAX_LINES_ABOVE_REMARK = 30, 2


@dataclass(frozen=True, slots=True)
class Sections:
    """The letters of all the lines in each kind of section."""

    listed: str = ""
    in_progress: str = ""
    mentioned: str = ""
    #: How many lines are in a broken encoding.
    garbled_lines: int = 0
    #: The check that compares this text could not read the page, so what it lists now is unknown.
    has_failed: bool = False

    def items(self) -> tuple[tuple[SectionKind, str], ...]:
        return ("listed", self.listed), ("in_progress", self.in_progress), ("mentioned", self.mentioned)


def split_sections(page: Page) -> Sections:
    lines: defaultdict[SectionKind, list[str]] = defaultdict(list)
    kinds: list[SectionKind] = []
    # A heading may be a paper's title, so it counts with the lines below it and not with the section that it ends.
    for line, stack in zip(page.lines, heading_stacks([*find_headings(page.lines), None])[1:], strict=True):
        kinds.append(section_kind(section_kinds(stack)))
        if (kind := _find_announcement(line.text)) and kinds[-1] == "listed":
            # A short remark such as "In preparation" may have a line of its own, below the title and the authors.
            count = min(len(kinds), 1 + MAX_LINES_ABOVE_REMARK * (len(line.text) <= MAX_REMARK_LENGTH))
            kinds[-count:] = [kind] * count
    for line, kind in zip(page.lines, kinds, strict=True):
        lines[kind].append(line.text)
    texts = {kind: letters_only("".join(texts)) for kind, texts in lines.items()}
    # A title that is only in the page's metadata counts as listed too.
    titles = sorted({letters_only(record.title) for record in read_records(page)})
    printed = AhoCorasick(titles).find_matches_as_strings(" ".join(texts.values()), overlapping=True) if titles else ()
    texts["listed"] = " ".join([texts.get("listed", ""), *sorted(set(titles).difference(printed))])
    garbled = sum(is_garbled(line.text) for line in page.lines)
    return Sections(texts["listed"], texts.get("in_progress", ""), texts.get("mentioned", ""), garbled)


def _find_announcement(text: str) -> SectionKind | None:
    """Return the kind of a line that says, in its own words, that it does not list a paper."""
    if "in_preparation" in merge_kinds(find_matches("status", text)):
        return "in_progress"
    return "mentioned" if cue_pattern("announcement").search(text.lower()) else None


def section_kind(heading_kinds: frozenset[str]) -> SectionKind:
    if heading_kinds & LIST_KINDS:
        return "listed"
    if "progress" in heading_kinds:
        return "in_progress"
    return "mentioned" if heading_kinds & MENTION_KINDS else "listed"
