"""Finds the researcher who owns a page. A wrong owner is a wrong author in every export, so in doubt there is none."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import unquote

from pubwatch.page import Page
from pubwatch.page.memo import once_per_page
from pubwatch.text import words
from pubwatch.text.titles import letters_only

#: Separates the parts of a title: "Papers | Ana Lima", "Ana Lima - Home", "Ana Lima, Ph.D.".
SEPARATOR = re.compile(r"[|｜:：,，、;!/／·•・–—―@()（）\[\]【】«»<>&©\d]|\s-+\s|(?<=\w{3})\.\s")
#: Between a name in ideographs and its spelling in letters: "山田 太郎Taro Yamada".
SCRIPT_CHANGE = re.compile(r"(?<=[\u2e80-\ud7af])\s*(?=[A-Za-z])|(?<=[A-Za-z.])\s*(?=[\u2e80-\ud7af])")
POSSESSIVE = re.compile(r"['’]s\b")
NAME_WORD = re.compile(r"(?:[^\W\d_][-'’.]?)+")  # "O'Neil", "Jean-Luc", "J.R."
INITIAL = re.compile(r"(^| )[^\W\d_]\. ")
UNSPACED_NAME = re.compile(r"[\u4e00-\u9fff々]{1,3} ?[\u4e00-\u9fff々]{1,3}|[\uac00-\ud7af] ?[\uac00-\ud7af]{2}")
PERSON_IN_JSON = re.compile(r'"@type"\s*:\s*"Person"[^{}]{0,300}?"name"\s*:\s*"([^"]{1,100})"')
ASIDE = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]")  # "(Northfield)"
COUPLE = re.compile(r"[&+]")
#: Endings that the names of subjects have and those of people lack: "Robotics", "Hydrology", "Computation".
TOPIC_WORD = re.compile(r"\w{3}(tics|mics|nics|logy|graphy|metry|nomy|tions?|sions?|ments?|ical|ational|ity|isms?)\b")
MAX_TEXT_LENGTH = 150
#: An owner's name must be in one of these places. Metadata and footers also name the authors of themes.
VISIBLE_PLACES = frozenset({"title", "banner"})
#: Features that tell "Ana Lima" from "Marine Ecology".
PERSON_FEATURES = frozenset({"wording", "common name", "author", "person"})


@dataclass(frozen=True, slots=True)
class Masthead:
    """What a page's title, banner and menu say about whose page it is."""

    #: The one person whom the page names as its owner.
    owner: str | None = None
    #: Everything in its title and banner that is written like a name.
    names: tuple[str, ...] = ()
    #: It calls itself a lab or a group, or has a menu that leads to its members.
    is_group: bool = False

    def may_belong_to(self, owner: str) -> bool:
        """Return whether nothing says that the page is a group's or another person's."""
        return not self.is_group and all(name_key(name) == name_key(owner) for name in self.names)


@dataclass(slots=True)
class _Person:
    """A text that looks like a name. Its features are the places where it occurs and the evidence for a person."""

    name: str = ""
    features: set[str] = field(default_factory=set)


@once_per_page
def find_owner(page: Page) -> str | None:
    """Return the one person whom the page names as its owner, as printed, or None for a lab or a department."""
    people = [person for person in _people(page) if _is_owner(person, page)]
    scripts = [person.name >= words.UNSPACED for person in people]  # one person may be named in two scripts
    if not people or len(set(scripts)) < len(scripts) or _is_of_group(page):
        return None
    return max(people, key=lambda person: len(person.features)).name


def read_masthead(page: Page) -> Masthead:
    names = tuple(person.name for person in _people(page) if person.features & VISIBLE_PLACES)
    return Masthead(find_owner(page), names, _is_of_group(page))


def parse_person_name(typed: str) -> str | None:
    """Return the person's name in what a user called a site, or None for a lab, a department, a topic or two people."""
    text = " ".join(ASIDE.sub(" ", typed[:MAX_TEXT_LENGTH]).split())
    if names_group(text):
        return None
    if text.islower():
        particles = words.keywords("name", "particles")
        text = " ".join(word if word in particles else word.title() for word in text.split()).replace("'S", "'s")
    head, _, tail = (part.strip() for part in text.partition(","))
    if tail and not any(_find_names(head)):
        text = f"{tail} {head}"
    elif len(tail.split()) == 1 and head.partition(" ")[0].lower() in words.keywords("name", "particles"):
        text = f"{tail} {head}"  # "Van Dijk, Noor"
    names = [name for name, _ in _find_names(text) if not _is_topic(name)]
    scripts = {name >= words.UNSPACED for name in names}  # one person may be named in two scripts
    return names[0] if names and len(names) == len(scripts) and not COUPLE.search(text) else None


def names_group(typed: str) -> bool:
    """Return whether a user has called a site a lab or an institution."""
    return "group" in words.find_kinds("owner", typed) or "organisations" in words.find_kinds(
        "name", typed.split(",")[0]
    )


def _is_topic(name: str) -> bool:
    return bool(TOPIC_WORD.search(name.lower())) and not is_common_name(name)


def _is_owner(person: _Person, page: Page) -> bool:
    features = person.features
    if features.isdisjoint(VISIBLE_PLACES):
        return False
    weight = len(features) + _is_in_url(person, page)
    if features & PERSON_FEATURES:
        return "title" in features or weight > 2
    return weight > 1 and "title" in features and _has_menu_entry(page, "personal")


def _is_in_url(person: _Person, page: Page) -> bool:
    address = letters_only(unquote(page.url or "").rpartition("/")[0])
    return any(len(word) > 3 and word in address for word in map(letters_only, person.name.split()))


@once_per_page
def _is_of_group(page: Page) -> bool:
    """Return whether the page calls itself a lab or group, or has a menu that leads to its members."""
    named = (text for place, text in _self_descriptions(page) if place in ("title", "banner", "site"))
    return any("group" in words.find_kinds("owner", text) for text in named) or _has_menu_entry(page, "members")


def _has_menu_entry(page: Page, kind: str) -> bool:
    texts = words.keywords("owner", kind)
    return any(text.lower() in texts for text in page.outline.menu)


@once_per_page
def _people(page: Page) -> list[_Person]:
    found: defaultdict[frozenset[str], _Person] = defaultdict(_Person)
    for place, text in _self_descriptions(page):
        for name, is_worded in _find_names(text):
            person = found[name_key(name)]
            person.name = person.name or name
            person.features |= {place, "wording"} if is_worded else {place}
            if is_common_name(name):
                person.features.add("common name")
    return list(found.values())


def _self_descriptions(page: Page) -> Iterator[tuple[str, str]]:
    """Yield each place where a page names itself, with its text."""
    yield "title", page.title[: 2 * MAX_TEXT_LENGTH]
    yield from (("banner", text) for text in page.outline.banners if len(text) <= MAX_TEXT_LENGTH)
    yield "author", page.embedded.author[:MAX_TEXT_LENGTH]
    yield "site", page.embedded.site_name[:MAX_TEXT_LENGTH]
    for _, script in page.embedded.data_scripts:
        if person := PERSON_IN_JSON.search(script):
            yield "person", person[1]
    yield "copyright", page.outline.copyright


def _find_names(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each name in a title, and whether it is worded as a person's: "Dr X", "X's papers", "Publications of X"."""
    for part in SEPARATOR.split(SCRIPT_CHANGE.sub("|", text)):
        if any(kinds & {"group", "other"} for *_, kinds in words.find_matches("owner", part)) and not _has_owner_phrase(
            part
        ):
            continue
        cuts = sorted(_non_name_spans(part))
        start, was_personal = 0, False
        for begins, ends, is_personal in [*cuts, (len(part), len(part), False)]:
            name = " ".join(part[start:begins].split()).strip(" .-")
            is_followed = is_personal and (part[begins] in "'’" or name >= words.UNSPACED)
            if _is_name(name):
                yield name, was_personal or is_followed or bool(INITIAL.search(name))
            start, was_personal = max(start, ends), is_personal


def _has_owner_phrase(part: str) -> bool:
    return "of" in words.find_kinds("owner", part)


def _non_name_spans(part: str) -> Iterator[tuple[int, int, bool]]:
    """Yield the start and end of each word that is not part of a name, and whether it implies a person."""
    yield from ((*found.span(), True) for found in POSSESSIVE.finditer(part))
    yield from ((start, end, False) for start, end, _ in words.find_matches("heading", part))
    yield from ((start, end, True) for start, end, kinds in words.find_matches("name", part) if "honorifics" in kinds)
    for start, end, kinds in words.find_matches("owner", part):
        if kinds & {"of", "site"}:
            yield start, end, "of" in kinds


def _is_name(text: str) -> bool:
    if words.find_kinds("owner", text) & {"group", "other"} or "organisations" in words.find_kinds("name", text):
        return False
    if text >= words.UNSPACED:
        return bool(UNSPACED_NAME.fullmatch(text))
    parts = [word for word in text.split() if word not in words.keywords("name", "particles")]
    is_capitalised = all(NAME_WORD.fullmatch(word) and word[0].isupper() for word in parts)
    return 2 <= len(parts) <= 4 and is_capitalised and len(letters_only(parts[-1])) > 1


def is_common_name(name: str) -> bool:
    if name >= words.UNSPACED:  # the family name comes first, and one or two characters follow it
        joined = name.replace(" ", "")
        return any(joined[:-given] in _common_names() for given in (1, 2))
    parts = name.replace("-", " ").split()
    return not _common_names().isdisjoint(letters_only(word) for word in (*parts[:2], parts[-1]))


@cache
def _common_names() -> frozenset[str]:
    names = (name for row in words.keywords("owner", "names") for name in row.split())
    return frozenset(name if name >= words.UNSPACED else letters_only(name) for name in names)


def name_key(name: str) -> frozenset[str]:
    """Return a key that is equal for "Ana B. Lima" and "LIMA Ana"."""
    parts = [name] if name >= words.UNSPACED else name.split()
    return frozenset((letters_only(parts[0]), letters_only(parts[-1])))
