"""Locates each labelled field in a page's tokens and lines. The corpus gives only the fields' values."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from rapidfuzz.fuzz import partial_ratio_alignment

from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import tokenize
from pubwatch.lists.items.headings import heading_stacks, section_kinds
from pubwatch.lists.items.layout import compute_layout
from pubwatch.lists.items.segmenter import LineRole
from pubwatch.page import Page, Style
from pubwatch.text import words
from training.examples import ANY_ROLE, ANY_TAG, PageExample, label_roles, one_of, token_indices

#: What a token of an item may be when it is in none of the labelled fields.
UNLABELLED = one_of(Tag.OTHER, Tag.DATE, Tag.PAGES, Tag.VOLUME, Tag.PUBLISHER, Tag.EDITOR, Tag.PLACE)
#: Headings under which titles are mentions, not items. Talks and patents do count as items, and are dropped later.
NO_PAPERS = frozenset({"news", "grants", "awards", "teaching", "people", "media"})
INSTITUTION = re.compile(r"(?i)univ|institut|press|verlag|publish|springer|routledge|大学|出版")
MAX_LINES_FROM_TITLE = 6
MAX_NOTE_LENGTH = 220


@cache
def normalise(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())


@dataclass
class _AlignedItem:
    labels: dict[str, Any]
    title: range
    names: list[range] = field(default_factory=list)
    others: dict[Tag, range] = field(default_factory=dict)
    is_complete: bool = True

    def spans(self) -> list[range]:
        return [self.title, *self.names, *self.others.values()]


def align(page: Page, labels: dict[str, Any]) -> PageExample:
    """Return a page as a training example, with the publications in `labels` marked."""
    return _Aligner(page).example(labels.get("publications", []), labels.get("optional", []))


class _Aligner:
    def __init__(self, page: Page) -> None:
        self.lines, self.tokens, self.layout = page.lines, tokenize(page.lines), compute_layout(page)
        self.words = [
            self.tokens.text[start:end] for start, end in zip(self.tokens.starts, self.tokens.ends, strict=True)
        ]
        keys = list(map(normalise, self.words))
        self.text, self.offsets = "".join(keys), np.cumsum([0, *map(len, keys)]).tolist()
        self.line_of = np.repeat(np.arange(len(self.lines)), np.diff(self.tokens.line_starts)).tolist()
        self.kinds = [section_kinds(stack) for stack in heading_stacks(self.layout.headings)]
        self.tags = np.full(len(keys), one_of(Tag.PROSE), np.int32)
        self.roles = np.full(len(self.lines), one_of(LineRole.OUTSIDE))

    def example(self, publications: list[dict[str, Any]], optional: list[str]) -> PageExample:
        found = self.place_titles(publications)
        self.place_fields(found)
        for title in [*optional, *(publication["title"] for publication in publications)]:
            for span in self.find(title):
                if not any(span.start in item.title for item in found):
                    self.ignore_optional(self.line_of[span.start])
        cores = [self.core(item) for item in found]
        spans = []
        for number, (item, core) in enumerate(zip(found, cores, strict=True)):
            before = cores[number - 1][-1] if number else -1
            after = cores[number + 1][0] if number + 1 < len(cores) else len(self.lines)
            if before >= core[0] or after <= core[-1]:  # two items share a line
                self.ignore(core)
                continue
            cited = self.label_lines(item, core, before, after)
            self.label_tokens(item, cited)
            if item.is_complete:
                spans.append(token_indices(self.tokens.line_starts, cited))
        layout = replace(self.layout, headings=[])
        return PageExample(
            self.tokens.ids, self.tokens.marks, self.tags, self.tokens.line_starts, layout, self.roles, spans
        )

    def find(self, wanted: str, within: range | None = None) -> list[range]:
        """Return every run of whole tokens that spells `wanted`."""
        letters, found = normalise(wanted), []
        at, stop = (
            (self.offsets[within.start], self.offsets[within.stop]) if within is not None else (0, len(self.text))
        )
        while letters and (at := self.text.find(letters, at, stop)) >= 0:
            first, last = bisect_right(self.offsets, at) - 1, bisect_left(self.offsets, at + len(letters))
            if self.offsets[first] == at and self.offsets[last] == at + len(letters):
                found.append(range(first, last))
            at += 1
        return found

    def find_fuzzy(self, title: str) -> list[range]:
        best = partial_ratio_alignment(normalise(title), self.text, score_cutoff=85)
        if best is None:
            return []
        return [range(bisect_right(self.offsets, best.dest_start) - 1, bisect_left(self.offsets, best.dest_end))]

    def place_titles(self, publications: list[dict[str, Any]]) -> list[_AlignedItem]:
        """Choose one position for each title: first the best-scoring chain in page order, then the remaining titles."""
        places = [self.find(p["title"]) or self.find_fuzzy(p["title"]) for p in publications]
        chains: list[tuple[float, int, dict[int, range]]] = [(0, 0, {})]
        for number, spans in enumerate(places):
            grown = []
            for span in spans:
                score, _, chain = max((c for c in chains if c[1] <= span.start), key=lambda c: c[0])
                grown.append((score + self.score_title(publications[number], span), span.stop, chain | {number: span}))
            chains += grown
        chosen = max(chains, key=lambda c: c[0])[2]
        for number, spans in enumerate(places):
            free = [s for s in spans if all(s.stop <= t.start or t.stop <= s.start for t in chosen.values())]
            if number not in chosen and free:
                chosen[number] = max(free, key=lambda span: self.score_title(publications[number], span))
        return sorted(
            (_AlignedItem(publications[n], span) for n, span in chosen.items()), key=lambda item: item.title.start
        )

    def score_title(self, publication: dict[str, Any], span: range) -> float:
        number = self.line_of[span.start]
        near = self.text[max(0, self.offsets[span.start] - 200) : self.offsets[span.stop] + 300]
        fields = (*publication["authors"][-1:], publication["venue"])
        score = 3.0 + sum(normalise(text or "?") in near for text in fields) / 2
        score -= 2 * self.layout.bibtex[number] + bool(self.kinds[number] & {"talks", *NO_PAPERS})
        score -= bool(self.lines[number].runs[0].style & (Style.HIDDEN | Style.CHROME))
        return score + len(publication["title"]) / len(self.lines[number].text) / 4

    def place_fields(self, found: list[_AlignedItem]) -> None:
        """Find each field between the neighbouring titles. Ties go to the side on which the page usually has it."""
        starts = self.tokens.line_starts
        for name in ("authors", "venue", "pages", "year"):
            options = []
            for number, item in enumerate(found):
                line = self.line_of[item.title.start]
                low = max(span.stop for span in found[number - 1].spans()) if number else 0
                high = min(s.start for s in found[number + 1].spans()) if found[number + 1 :] else len(self.line_of)
                low = max(low, starts[max(0, line - MAX_LINES_FROM_TITLE)])
                high = min(high, starts[min(len(self.lines), line + MAX_LINES_FROM_TITLE + 1)])
                options.append(self.options(item, name, range(min(low, item.title.start), max(high, item.title.stop))))
            sides = [
                {o[0].start > item.title.start for o in choices} for item, choices in zip(found, options, strict=True)
            ]
            usually_after = sum(True in side for side in sides) >= sum(False in side for side in sides)
            for item, choices in zip(found, options, strict=True):
                if not choices:
                    item.is_complete &= name != "authors" or not item.labels[name]
                    continue
                best = min(choices, key=lambda option: self.cost(item, option, usually_after))
                if name == "authors":
                    item.names = best
                else:
                    item.others[Tag[name.upper()]] = best[0]

    def options(self, item: _AlignedItem, name: str, within: range) -> list[list[range]]:
        value = item.labels[name]
        if not value:
            return []
        texts = value if name == "authors" else [str(value)]
        options = []
        for first in self.find(texts[0], within):
            option = [first]
            for text in texts[1:]:
                option += self.find(text, range(option[-1].stop, min(within.stop, option[-1].stop + 16)))[:1]
            line = self.line_of[first.start]
            heading, own = self.layout.headings[line], self.line_of[item.title.start]
            is_heading = heading and heading.is_date and line != own and self.layout.boundaries[line + 1 :][:1].size
            is_heading = is_heading and line < own and self.lines[line].tags[-1][:2] not in ("td", "dt")
            taken = any(a.start < b.stop and b.start < a.stop for a in option for b in item.spans())
            if len(option) == len(texts) and not (taken or is_heading or self.layout.bibtex[line]):
                options.append(option)
        if name == "year":  # do not extend an item across a boundary stronger than its own just for a year
            core = self.core(item)
            limit = max(self.layout.boundaries[core[0]], self.layout.boundaries[(core[-1] + 1) % len(self.lines)])
            lines = [self.line_of[option[0].start] for option in options]
            options = [
                o for o, n in zip(options, lines, strict=True) if n in core or self.max_boundary(n, core[0]) < limit
            ]
        return options

    def max_boundary(self, one: int, other: int) -> int:
        """Return the strength of the strongest boundary between two lines."""
        return int(self.layout.boundaries[min(one, other) + 1 : max(one, other) + 1].max(initial=-9999))

    def cost(self, item: _AlignedItem, option: list[range], usually_after: bool) -> tuple[int, bool, int]:
        start = option[0].start
        line, core = self.line_of[start], self.core(item)
        strength = -9999 if line in core else self.max_boundary(line, self.line_of[item.title.start])
        return strength, (start > item.title.start) != usually_after, abs(start - item.title.start)

    def core(self, item: _AlignedItem) -> range:
        """Return the lines from the item's first labelled field to its last."""
        spans = item.spans()
        return range(self.line_of[min(s.start for s in spans)], self.line_of[max(s.stop for s in spans) - 1] + 1)

    def ignore_optional(self, line: int) -> None:
        """Leave an optional or repeated title unlabelled, unless its heading shows that it is not a paper."""
        if self.kinds[line] & NO_PAPERS and not self.kinds[line] & words.LIST_KINDS:
            return
        self.ignore(range(max(0, line - 2), min(len(self.lines), line + 5)))

    def ignore(self, lines: range) -> None:
        self.roles[lines] = ANY_ROLE
        self.tags[token_indices(self.tokens.line_starts, list(lines))] = ANY_TAG

    def label_lines(self, item: _AlignedItem, core: range, before: int, after: int) -> list[int]:
        """Label the lines that hold the fields and the lines after them. Return those that the tagger reads."""
        title = self.line_of[item.title.start]
        self.roles[core] = label_roles(core[0], title, core[-1])
        field_lines = {self.line_of[at] for span in item.spans() for at in (span.start, span.stop - 1)}
        limit = self.max_boundary(core[-1], after) if after < len(self.lines) else self.max_boundary(before, core[0])
        cited, is_inside, is_open = [n for n in core if n <= title], True, True
        for number in range(title + 1, min(after, core.stop + 40)):
            line = self.lines[number]
            if number in core:
                is_inside = True
            else:
                is_inside &= self.layout.boundaries[number] < limit
                heading = self.layout.headings[number]
                is_open &= is_inside or not (heading and (line.heading or heading.is_date or heading.kinds))
                is_open &= self.layout.boundaries[number] <= limit and number < core.stop + 6
            is_aside = number not in field_lines and (len(line.text) > MAX_NOTE_LENGTH or self.layout.bibtex[number])
            role = one_of(LineRole.ASIDE) if is_aside else one_of(LineRole.REST, LineRole.ASIDE)
            if number in field_lines or not (line.text.strip("\ufffc ") and not self.is_links(number)):
                role = one_of(LineRole.REST)
            if is_inside:
                self.roles[number] = role
                cited += [number] * (not is_aside)
            elif is_open and self.roles[number] != ANY_ROLE:
                self.roles[number] = role | one_of(LineRole.OUTSIDE)
            if is_inside or is_open:
                self.tags[token_indices(self.tokens.line_starts, [number])] |= UNLABELLED
        return cited

    def is_links(self, number: int) -> bool:
        return all(run.href or not normalise(run.text) for run in self.lines[number].runs)

    def label_tokens(self, item: _AlignedItem, cited: Sequence[int]) -> None:
        at = token_indices(self.tokens.line_starts, list(cited))
        is_lost = not item.is_complete or (item.labels["venue"] and Tag.VENUE not in item.others)
        self.tags[at] = UNLABELLED | (one_of(Tag.VENUE_START, Tag.VENUE) if is_lost else 0)
        if not item.is_complete:
            self.tags[at] = ANY_TAG
        for name, following in zip(item.names, item.names[1:], strict=False):
            self.tags[name.stop : following.start] = one_of(Tag.BETWEEN_NAMES, Tag.OTHER)
        for name in item.names:
            self.label(name, Tag.NAME_START, Tag.NAME)
        self.label(item.title, Tag.TITLE_START, Tag.TITLE)
        for tag, span in item.others.items():
            self.label(span, Tag.VENUE_START if tag == Tag.VENUE else tag, tag)
            if tag == Tag.VENUE and INSTITUTION.search(item.labels["venue"]):
                self.tags[span] |= one_of(Tag.PUBLISHER)
        year = str(item.labels["year"])
        for index in at:
            if self.words[index] in (year, year[2:]) and index not in item.title:
                self.tags[index] |= one_of(Tag.YEAR)

    def label(self, span: range, first: Tag, rest: Tag) -> None:
        self.tags[span] = one_of(rest)
        self.tags[span.start] = one_of(first)
