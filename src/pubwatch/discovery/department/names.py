"""Read the people whom a directory names, whether or not it links to them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import unquote

from pubwatch.discovery.department.links import LinkPlace, PlacedLine
from pubwatch.discovery.department.wording import has_keyword
from pubwatch.discovery.profile.name import has_non_name_word
from pubwatch.discovery.profile.wording import listed
from pubwatch.fetch import page_key
from pubwatch.lists.owner import TOPIC_WORD, is_common_name
from pubwatch.page import Line, Style
from pubwatch.text import words
from pubwatch.text.titles import letters_only

#: The most lines between a name and a link of the same entry.
MAX_ENTRY_LINES = 8
#: The most lines between a name and its mail address.
MAX_CONTACT_LINES = 3
#: A mail address, also a disguised one: "li@example.org", "E-mail: li at example dot org".
MAIL = re.compile(r"\w@\w|\be-?mail:", re.IGNORECASE)
#: A longer line is prose, and gives nobody's position.
MAX_POSITION_LENGTH = 80
WORD = re.compile(r"[^\W\d_]+(?:\.[^\W\d_]+)*")  # "Professor", "Ph.D"
#: A word of a journal's short title: "Phys. Rev.". A name has only initials, "Th." and "Jr.".
ABBREVIATION = re.compile(r"[^\W\d_]{3}\.\s")
Look = tuple[tuple[str, ...], int]


class ListedName(NamedTuple):
    name: str
    place: LinkPlace
    #: Where the name itself leads.
    link: str | None
    #: The other links of its entry.
    more_links: tuple[str, ...]


class Signs(NamedTuple):
    """What shows that a text is a person's name."""

    is_common: bool
    has_title: bool
    has_position: bool
    #: Its link's URL spells it.
    is_spelt: bool
    has_mail: bool


def read_names(lines: Sequence[PlacedLine]) -> tuple[ListedName, ...]:
    """Return the names that start an entry, outside menus and the sections for alumni, news and papers."""
    numbers = _select_people(lines)
    more: dict[int, list[str]] = {number: [] for number in numbers}
    for number, owner in _entry_lines(lines, numbers):
        more[owner] += (link.url for link in lines[number].links if link.place != "menu")
    found = []
    for number in numbers:
        each, link = lines[number], _name_link(lines[number])
        others = tuple(url for url in dict.fromkeys(more[number]) if url != link)
        found.append(ListedName(each.name or "", each.place, link, others))
    return tuple(found)


def _select_people(lines: Sequence[PlacedLine]) -> list[int]:
    """Return the numbers of the lines that name a person.

    Any two capitalised words may be a name. A directory sets all its names alike, so they are judged together.
    """
    looks = {number: _look(each.line) for number, each in enumerate(lines) if each.place in ("members", "")}
    named = [number for number in looks if (name := lines[number].name) and _may_be_person(name)]
    signs = {number: _find_signs(lines, number) for number in named}
    alike, names = Counter(looks.values()), Counter(looks[number] for number in named)
    evident = Counter(looks[number] for number in named if any(signs[number]))

    def is_person(number: int) -> bool:
        each, look, count = lines[number], looks[number], sum(signs[number])
        if count < 2 and not signs[number].is_common and TOPIC_WORD.search((each.name or "").lower()):
            return False
        # The head of a group is often set unlike anybody else.
        stands_out = bool(each.line.heading or look[1] & Style.BOLD) and signs[number].has_position
        is_among_people = count > 0 and evident[look] > 1 and 2 * evident[look] >= names[look]
        return count > 1 or stands_out or is_among_people or is_roll(look)

    def is_roll(look: Look) -> bool:
        return 2 * names[look] > alike[look] and evident[look] >= max(2, names[look] / 4)

    return list(filter(is_person, named))


def _may_be_person(name: str) -> bool:
    return not (ABBREVIATION.search(name) or has_non_name_word(name) or has_keyword("not_names", name))


def _find_signs(lines: Sequence[PlacedLine], number: int) -> Signs:
    each = lines[number]
    name, link = each.name or "", _name_link(each)
    below = list(takewhile(_continues_entry, lines[number + 1 : number + 1 + MAX_CONTACT_LINES]))
    texts = [each.line.text, *(after.line.text for after in below)]
    path = letters_only(unquote(page_key(link).host + page_key(link).path)) if link else ""
    spelt = [word in path for word in map(letters_only, name.split()) if len(word) > 2]
    has_title = "honorifics" in words.find_kinds("name", each.line.text[:MAX_POSITION_LENGTH])
    has_position = any(map(_gives_position, texts[:2]))
    # A topic's link spells all of its words too, so that alone is no sign.
    is_spelt = any(spelt) and (has_position or not all(spelt) or "~" in (link or ""))
    return Signs(is_common_name(name), has_title, has_position, is_spelt, any(map(MAIL.search, texts)))


def _continues_entry(each: PlacedLine) -> bool:
    """Whether a line is about the person above it. A heading such as "Principal Investigator" may be."""
    is_section = each.is_group_label and not _gives_position(each.line.text)
    return not (is_section or each.place == "menu" or (each.name and _may_be_person(each.name)))


def _gives_position(text: str) -> bool:
    if len(text) > MAX_POSITION_LENGTH:
        return False
    roles = listed("roles")
    return not roles.isdisjoint(WORD.findall(text.lower())) or any(r in text for r in roles if r >= words.UNSPACED)


def _look(line: Line) -> Look:
    """Return what the lines of one kind share. Class names are left out, since rows may alternate them."""
    style = next((run.style for run in line.runs if letters_only(run.text)), 0)
    return tuple(tag.partition(".")[0] for tag in line.tags), style & (Style.BOLD | Style.ITALIC | Style.SMALL)


def _name_link(each: PlacedLine) -> str | None:
    """Return the link that holds the name, or a part of it."""
    name = letters_only(each.name or "")
    for link in each.links:
        parts = [part for part in map(letters_only, link.text.split()) if len(part) > 1]
        if any(part in name for part in parts[:3]) and "@" not in link.text:
            return link.url
    return None


def _entry_lines(lines: Sequence[PlacedLine], numbers: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Yield the number of each line of an entry with that of its name. A card's photo may come before the name."""
    for at, number in enumerate(numbers):
        name = lines[number].line
        before = numbers[at - 1] if at else -1
        after = numbers[at + 1] if at + 1 < len(numbers) else len(lines)
        neighbours = [lines[other].line for other in (before, after) if 0 <= other < len(lines)]
        outer = max(map(name.shared_depth, neighbours), default=len(name.path) - 1)
        for other in range(max(before + 1, number - MAX_ENTRY_LINES), number):
            if name.shared_depth(lines[other].line) > outer:
                yield other, number
        for other in range(number, min(after, number + MAX_ENTRY_LINES + 1)):
            line = lines[other].line
            is_next = after < len(lines) and line.shared_depth(lines[after].line) > line.shared_depth(name)
            if other > number and (is_next or lines[other].is_group_label or name.shared_depth(line) < outer):
                break
            yield other, number
