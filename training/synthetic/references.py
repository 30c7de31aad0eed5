"""Converts the corpus's reference strings to marked text, with fields trimmed as `parse` reports them."""

import re
from collections.abc import Callable, Mapping

from pubwatch.citations.parser.tagger import Tag
from pubwatch.citations.parser.tokens import YEAR
from training.corpus import Segments
from training.synthetic.dice import Dice
from training.synthetic.marked import NAMES, UNKNOWN, field, text

TAGS = {
    "title": Tag.TITLE,
    "venue": Tag.VENUE,
    "pages": Tag.PAGES,
    "volume": Tag.VOLUME,
    "publisher": Tag.PUBLISHER,
    "editor": Tag.EDITOR,
    "location": Tag.PLACE,
    "date": Tag.DATE,
}
#: A segment's opening marks, its words, and its closing marks: '“SMEs”, in' is '“', 'SMEs' and '”, in'.
TRIMMED = re.compile(r"(\W*(?:(?:[Ii]n|[Dd]ans)\b\W+(?=\w))?)(.*?)((?:\W+(?:[Ii]n|dans))?\W*)", re.DOTALL)
TRIMMED_TITLE = re.compile(r"(\W*)(.*?)((?:[,.”»\"]\W*(?:[Ii]n|dans))?\W*)", re.DOTALL)
#: A number before the authors, the authors, and what trails them: "25. ", "Li, J.", " et al. (eds.)".
AUTHORS = re.compile(
    r"(\W*(?:\d+\W+)?)(.*?)((?:\W+(?:et\.? ?al|and others|[Ee]ds?|[Ee]ditors?|[Hh]rsg|[Hh]g|[Dd]ir|éds?))*\W*)",
    re.DOTALL,
)
BETWEEN_NAMES = re.compile(r"(\s*(?:[,;]\s*(?:(?:and|und|et|&)\s+)?|\s(?:and|AND|und|et|&|–|/)\s+))")
INITIALS = re.compile(r"(?:[A-ZÀ-ÞČŠŽА-Я][.\s-]*){1,4}|(?:[A-Z][a-z]?\.[\s-]*)+|Jr\.?|III")
WHOLE_YEAR = re.compile(rf"(?<!\d)({YEAR.pattern})(?!\d)")


def trim_segment(label: str, segment: str) -> str:
    """Return a segment without the punctuation around it."""
    return _parts(label, segment)[1]


def split_names(authors: str) -> list[str] | None:
    """Return names alternating with their separators, or None if the commas are ambiguous."""
    parts = BETWEEN_NAMES.split(authors)
    result = [parts[0]]
    for separator, part in zip(parts[1::2], parts[2::2], strict=True):
        is_family = " " not in result[-1].strip() and "." not in result[-1]
        if separator.strip() == "," and (INITIALS.fullmatch(part) or (is_family and "," not in result[-1])):
            result[-1] += separator + part
        else:
            result += [separator, part]
    names = result[::2]
    if all(2 <= len(re.findall(r"[^\W\d]+", name)) <= 6 and not INITIALS.fullmatch(name) for name in names):
        is_doubtful = len(names) > 1 and "," not in names[0] and any("," in name for name in names[1:])
        return None if is_doubtful else result
    return None


def mark_segments(segments: Segments, wraps: Mapping[str, Callable[[str], str]] | None = None) -> list[tuple[str, str]]:
    """Return each segment's label and marked HTML. `wraps` adds markup around the words of some fields."""
    seen, result = set(), []
    has_year = any(label == "date" and WHOLE_YEAR.search(segment) for label, segment in segments)
    for label, segment in segments:
        before, words, after = _parts(label, segment)
        if label in seen and label in ("title", "author", "venue"):
            html = field(UNKNOWN, text(words))
        elif label == "author":
            html = _authors(words)
        elif label == "date" or (not has_year and label in ("volume", "note", "publisher", "location")):
            pieces = enumerate(WHOLE_YEAR.split(words))
            html = "".join(field(Tag.YEAR if n % 2 else TAGS.get(label, Tag.OTHER), text(p)) for n, p in pieces)
        else:
            html = field(TAGS.get(label, Tag.OTHER), text(words))
        if wraps and label in wraps:
            html = wraps[label](html)
        result.append((label, text(before) + html + text(after)))
        seen.add(label)
    return result


def format_reference(dice: Dice, segments: Segments) -> str:
    """Return a whole reference, sometimes preceded by a bibliography's number or key."""
    html = " ".join(html for _, html in mark_segments(segments))
    if segments[0][0] != "author" or not segments[0][1][0].isalpha() or dice.chance(0.7):
        return html
    names, year = re.findall(r"[^\W\d]{3,}", segments[0][1]) or ["Anon"], str(dice.randint(1950, 2025))
    initials = "".join(name[0] for name in names[:4]) + dice.of("", year[2:], str(dice.randint(1, 3)))
    keys = (initials, names[0][:3] + year[2:], f"{names[0]}{dice.of(', ', ' ', ' et al., ')}{year}")
    number = dice.randint(1, 120)
    return (
        dice.of(f"[{number}]", f"[{number}]", f"{number}.", f"({number})", f"{number}", f"[{dice.choice(keys)}]")
        + " "
        + html
    )


def _parts(label: str, segment: str) -> tuple[str, str, str]:
    found = {"author": AUTHORS, "title": TRIMMED_TITLE}.get(label, TRIMMED).fullmatch(segment)
    assert found
    before, words, after = found.groups()
    if label == "author" and after[:1] == "." and re.search(r"\b\w$", words):
        return before, words + ".", after[1:]
    return before, words, after


def _authors(authors: str) -> str:
    parts = split_names(authors)
    if parts is None:
        return field(NAMES, text(authors))
    return "".join(field(Tag.BETWEEN_NAMES if n % 2 else Tag.NAME, text(part)) for n, part in enumerate(parts))
