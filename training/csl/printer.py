"""Fills a template with a record, and returns the marked reference with its true fields."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any

from pubwatch.citations.parser.tagger import Tag
from pubwatch.text import words
from training.csl.records import Record
from training.csl.templates import FAMILIES, INITIALS, SLOT, Template, drop_double_stops
from training.synthetic import numbers, scripts
from training.synthetic.dice import Dice
from training.synthetic.marked import field, text
from training.synthetic.organisations import organisation

FIELDS = {
    "qtitle": ("title", Tag.TITLE),
    "qvenue": ("venue", Tag.VENUE),
    "qpublisher": ("publisher", Tag.PUBLISHER),
    "qplace": ("place", Tag.PLACE),
    "7101": ("volume", Tag.VOLUME),
    "7202": ("issue", Tag.VOLUME),
    "7505": ("article_number", Tag.PAGES),
    "1987": ("year", Tag.YEAR),
    "10.9999/qdoi": ("doi", Tag.OTHER),
}
#: The text between two names of one list: ", ", " &amp; " or "; et ".
SEPARATOR = re.compile(r"(?:<[^>]*>|&amp;|\W)*(?:\w{1,3}\b)?(?:<[^>]*>|\W)*")


@dataclass(frozen=True)
class Reference:
    """`fields` holds what the reference prints. Its names are (given, family) pairs, and `html` is marked."""

    html: str
    fields: dict[str, Any]


class Printer:
    def __init__(self, templates: list[Template], records: list[Record]) -> None:
        self.styles: dict[str, list[Template]] = defaultdict(list)
        self.records: dict[str, list[Record]] = defaultdict(list)
        for template in templates:
            self.styles[template.style].append(template)
        for record in records:
            self.records[record.type].append(record)
        self.names = [name for record in records for name in record.names]
        self.publishers = [record.publisher for record in records if record.publisher]
        self.places = [record.place for record in records if record.place] or ["London", "New York", "Berlin", "Oslo"]

    def print(self, dice: Dice, template: Template, year: int, *, script: str = "") -> Reference:
        """Print a record of the template's type. With `script`, its words are invented ones in that script."""
        record = dice.choice(self.records[template.type] or self.records["chapter"])
        values = {
            "title": record.title,
            "venue": record.venue,
            "publisher": record.publisher or dice.choice(self.publishers),
            "place": record.place or dice.choice(self.places),
            "volume": numbers.volume(dice),
            "issue": numbers.issue(dice),
            "article_number": numbers.article_number(dice, year),
            "year": str(year),
            "doi": f"10.{dice.randint(1000, 9999)}/x{dice.randint(1, 99999)}",
        }
        names = list(dict.fromkeys([*record.names, *dice.choices(self.names, k=40)]))
        if script:
            lengths = {"title": dice.randint(2, 9), "venue": dice.randint(1, 4), "publisher": 2, "place": 1}
            values |= {name: scripts.phrase(dice, script, length) for name, length in lengths.items()}
            names = [(scripts.phrase(dice, script, 1), scripts.phrase(dice, script, 1)) for _ in FAMILIES]
        fields: dict[str, Any] = {"style": template.style, "type": template.type}
        fields |= {"authors": [], "editors": [], "translators": []}
        fields["edition"] = str(template.edition) if template.edition else None
        html = ""
        for kind, piece, person, tag in _pieces(template):
            if kind == "name":
                role = "editors" if template.editors else "translators"
                role = "authors" if person < template.authors else role
                is_organisation = role == "authors" and not script and dice.chance(0.05 / template.authors**2)
                name = ("", organisation(dice)) if is_organisation else names[person]
                printed, given = _print_name(piece, person, *name)
                fields[role].append((given, name[1]))
                html += field(tag, printed)
            elif kind == "slot":
                html += _fill(dice, piece, values, fields)
            else:
                html += field(tag, piece) if tag != Tag.OTHER else piece
        html = drop_double_stops(html)
        return Reference(scripts.punctuate(dice, html, script) if script else html, fields)


def _fill(dice: Dice, slot: str, values: dict[str, str], fields: dict[str, Any]) -> str:
    if slot.startswith("7303"):
        pages = numbers.page_range(dice, slot[4:-4] or "-")
        fields["pages"] = pages
        return field(Tag.PAGES, pages)
    name, tag = FIELDS[slot.lower()]
    if name == "year" and name in fields:
        return field(Tag.DATE, values[name])
    fields[name] = values[name].upper() if slot.isupper() else values[name]
    return field(tag, text(fields[name]))


def _print_name(form: str, person: int, given: str, family: str) -> tuple[str, str]:
    """Return a name in the form that its placeholder has, and the given names as they are printed."""
    markup = "".join(re.findall("<[^>]*>", form))
    if not given:
        return text(family) + markup, ""
    first, second = INITIALS[2 * person : 2 * person + 2]
    found = re.search(rf"(?i){first}(zz)?([. -]*)(?:{second}(zz)?(\.?))?", form)
    printed = ""
    if found:
        parts = given.split()
        if found[1]:
            printed = given.upper() if found[1].isupper() else given
        else:
            stop = found[4] or ""
            hyphen = stop + "-" if stop else ""
            printed = found[2].join(hyphen.join(half[:1] for half in part.split("-")) for part in parts) + stop
        form = form.replace(found[0], text(printed))
    return re.sub(
        f"(?i){FAMILIES[person]}", lambda m: text(family.upper() if m[0].isupper() else family), form
    ), printed


@cache
def _pieces(template: Template) -> list[tuple[str, str, int, Tag]]:
    """Cut a template into names, slots and literal text. Return each piece's kind, HTML, person and tag.

    Editors who stand in the authors' place are tagged as names, as they are in the corpus's references.
    """
    html = template.html
    spans = [(slot.start(), slot.end(), "slot", 0, Tag.OTHER) for slot in SLOT.finditer(html)]
    title_at = html.lower().find("qtitle")
    for person, family in enumerate(FAMILIES):
        initials = INITIALS[2 * person : 2 * person + 2]
        if parts := list(re.finditer(rf"(?i){family}|[{initials}](?:zz|\.)?", html)):
            leads = not template.authors and (parts[0].start() < title_at or title_at < 0)
            tag = Tag.NAME if person < template.authors or leads else Tag.EDITOR
            spans.append((parts[0].start(), parts[-1].end(), "name", person, tag))
    pieces, at, previous = [], 0, Tag.OTHER
    for start, end, kind, person, tag in [*sorted(spans), (len(html), len(html), "literal", 0, Tag.OTHER)]:
        gap = html[at:start]
        if kind == "name" and tag == previous and SEPARATOR.fullmatch(gap):
            pieces.append(("literal", gap, 0, Tag.BETWEEN_NAMES if tag == Tag.NAME else tag))
        else:
            pieces.append(("literal", re.sub(r"<[^>]*>|&\w+;|\w+", _mark_date, gap), 0, Tag.OTHER))
        pieces.append((kind, html[start:end], person, tag))
        at, previous = end, tag
    return pieces


def _mark_date(word: re.Match[str]) -> str:
    is_date = word[0].lower() in _months() or (word[0].isdigit() and len(word[0]) == 2)
    return field(Tag.DATE, word[0]) if is_date else word[0]


@cache
def _months() -> set[str]:
    return {
        name for tables in words.languages().values() for month in tables["date"]["months"] for name in month.split()
    }
