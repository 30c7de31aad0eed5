"""Generates people, papers and sentences from the vocabulary files and the corpus's references."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pubwatch.text import words
from training.corpus import Segments
from training.synthetic.dice import Dice
from training.synthetic.references import split_names, trim_segment

VOCABULARY = Path(__file__).parent.parent / "vocabulary"
CJK = ("ja", "zh", "ko")
SLOT = re.compile(r"\{(\w*)\}")
SMALL_WORDS = re.compile("an?|and|as|at|by|for|from|in|of|on|or|the|to|via|with")
SYMBOLS = (
    "K4",
    "O(n log n)",
    "TGF-β",
    "miR-34",
    "1.8 GeV/c",
    "(K-, K+)",
    "/r/",
    "St. Louis",
    "vs.",
    "L^p",
    "ℤ₂",
    "CO2",
    "3D",
    "COVID-19",
    "IL-6",
    "(2+1)",
    "α",
    "H2O",
    "p53",
    "E. coli",
    "U.S.",
    "R&D",
    "Parus major (Linnaeus, 1758)",
    "Carabus Weber, 1801",
    "Law & Order",
)
TITLE_ENDS = (": Part II", ". II", " (Extended Abstract)", ", 1950–2010", " in 2020", "?", " I", ": a review", " 2.0")


@dataclass(frozen=True)
class Person:
    given: str
    family: str
    language: str


@dataclass(frozen=True)
class SyntheticPaper:
    language: str
    kind: str
    title: str
    authors: list[Person]
    year: int
    venue: str
    acronym: str


class Stock:
    """The vocabulary by language and key, and the fields of the corpus's references."""

    def __init__(self, references: list[Segments]) -> None:
        self.lists: dict[str, dict[str, list[str]]] = {}
        for file in sorted(VOCABULARY.glob("*.toml")):
            self.lists[file.stem] = {
                key: [entry for row in rows for entry in _entries(key, row)]
                for key, rows in tomllib.loads(file.read_text("utf-8")).items()
            }
        self.references = [r for r in references if [label for label, _ in r].count("title") == 1]
        self.references = [r for r in self.references if len(trim_segment("title", dict(r)["title"])) > 8]
        self.real: dict[str, list[str]] = defaultdict(list)
        for reference in self.references:
            for label, segment in reference:
                if len(found := trim_segment(label, segment)) > 2 and not re.search(r"\w- \w", found):
                    self.real[label].append(found)
        self.real["journal"] = [v for v in self.real["venue"] if "conference" not in words.find_kinds("cue", v)]
        self.real["conference"] = [v for v in self.real["venue"] if "conference" in words.find_kinds("cue", v)]
        names = [name for authors in self.real["author"] for name in (split_names(authors) or [])[::2]]
        inverted = (re.fullmatch(r"([A-Z]\w+(?:[- ]\w\w+)?), (?:([A-Z][a-z]{2,})|[A-Z]\b).*", name) for name in names)
        found = [match for match in inverted if match and not match[1].isupper()]
        self.real["family"] = sorted({match[1] for match in found})
        self.real["given"] = sorted({match[2] for match in found if match[2]})


def _entries(key: str, row: str) -> list[str]:
    if key in ("given", "family"):
        return [name.replace("_", " ") for name in row.split() if name != "|"]
    return row.split(" | ")


class Content:
    """Generates the content of one site. Its owner, their usual co-authors and their usual venues recur."""

    def __init__(self, dice: Dice, stock: Stock, language: str) -> None:
        self.dice, self.stock, self.language = dice, stock, language
        self.circles = {code: [self.person(code) for _ in range(dice.randint(3, 25))] for code in ("en", language)}
        self.venues: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
        self.team_size = dice.of(1, 1.5, 2, 3, 3, 4, 5, 8)
        self.title_case = dice.of(0, 0.1, 0.5, 0.9, 1)
        self.real_share = dice.of(0.2, 0.5, 0.8)

    def any(self, key: str, language: str | None = None) -> str:
        return self.dice.choice(self.stock.lists[language or self.language][key])

    def keyword(self, table: str, kind: str, language: str | None = None) -> str:
        tables = words.languages()
        found = tables[language or self.language][table][kind] or tables["en"][table][kind]
        return found[int(len(found) * self.dice.random() ** 2)]  # the usual ones come first

    def month(self, language: str = "en") -> str:
        return self.dice.choice(self.dice.choice(words.languages()[language]["date"]["months"]).split()).capitalize()

    def person(self, language: str) -> Person:
        dice = self.dice
        given, family = (
            dice.choice(self.stock.real[key]) if language == "en" and dice.chance(real) else self.any(key, language)
            for key, real in (("given", 0.25), ("family", 0.45))
        )
        if language in ("ja", "zh") and dice.chance(0.5):
            given = given[:1] + self.any("given", language)[-1]
            family = family if language == "zh" else family[:1] + self.any("family", language)[-1]
        if language in CJK:
            given, family = self.vary(given, language, 0.2), self.vary(family, language, 0.1)
        elif dice.chance(0.008):
            given += dice.of(" ({})", ' "{}"', " ‘{}’").format(self.any("given", language))
        elif dice.chance(0.6 if language == "ru" else 0.22):
            given += " " + (self.any("given", language) if dice.chance(0.3) else self.any("given", language)[0] + ".")
        if language not in CJK and dice.chance(0.04):
            family = dice.of(f"{family}-", f"{family} ", "van ", "de ", "van der ", "De ") + self.any(
                "family", language
            )
        return Person(given, family, language)

    def vary(self, text: str, language: str, share: float) -> str:
        """Replace some ideographs or syllables with random common ones, since the vocabulary has few of them."""
        pool = _common_characters(language)
        return "".join(
            self.dice.choice(pool) if c >= "一" and c.isalpha() and self.dice.chance(share) else c for c in text
        )

    def team(self, language: str) -> list[Person]:
        dice, circle = self.dice, self.circles[language]
        size = dice.randint(15, 45) if dice.chance(self.team_size / 300) else int(dice.expovariate(1 / self.team_size))
        team = [dice.choice(circle) if dice.chance(0.5) else self.person(language) for _ in range(min(size, 45))]
        team.insert(dice.randint(0, len(team)), circle[0])
        return list(dict.fromkeys(team))

    def title(self, language: str) -> str:
        dice = self.dice
        if language == "en" and dice.chance(self.real_share):
            title = dice.choice(self.stock.real["title"])
        else:
            title = SLOT.sub(lambda _: self.topic(language), self.any("titles", language))
        if dice.chance(0.04):
            title = self.topic(language)
        if language == "en":
            if dice.chance(0.1):
                title += dice.of(": ", ": ", " - ", " – ", "? ", ". ", ", ") + capital(self.topic(language))
            if dice.chance(0.04):
                title += dice.of(", {} and {}", ", {}, and {}", " in {} ({})", " ({}, {})").format(
                    *(dice.of(self.topic(language), self.person(language).family, self.place(language)) for _ in "12")
                )
            if dice.chance(0.04):
                title += dice.of(" in ", " in the ", " of ") + dice.of(self.place(language), self.coinage())
            if dice.chance(0.03):
                title += dice.choice(TITLE_ENDS)
            if dice.chance(self.title_case):
                title = " ".join(word if SMALL_WORDS.fullmatch(word) else capital(word) for word in title.split())
        elif language in CJK:
            if dice.chance(0.15):
                title += dice.of("―{}―", " －{}－", "：{}", ": {}", "（{}）", " {}", "—{}").format(self.topic(language))
            title = self.vary(title, language, 0.08)
        if dice.chance(0.08 if language == "en" else 0.02):
            name = dice.of(self.coinage(), self.coinage(), self.coinage().lower(), capital(self.topic("en").split()[0]))
            return f"{name}: {capital(title)}"
        return capital(title)

    def topic(self, language: str) -> str:
        dice, topic = self.dice, self.any("topics", language)
        if language in ("ja", "zh") and dice.chance(0.4):
            other = self.any(dice.of("topics", "topics", "abstracts"), language)
            topic = "".join(filter(str.isalpha, SLOT.sub("", other)))[-dice.randint(2, 6) :] + topic[-4:]
        if language in ("ja", "zh") and dice.chance(0.05):
            return dice.of("『{}』", "「{}」", "“{}”").format(topic)
        if dice.chance(0.06):
            topic = dice.of(dice.choice(SYMBOLS), self.coinage(), self.person("en").family) + " " + topic
        return f"“{topic}”" if dice.chance(0.01) else f"{topic} ({self.acronym()})" if dice.chance(0.01) else topic

    def coinage(self) -> str:
        word = capital(self.any("topics", "en").split()[0][: self.dice.randint(3, 8)])
        return self.dice.of(
            self.acronym(), word + self.acronym()[:3], f"{word}-{self.dice.randint(1, 9)}", word + "Net"
        )

    def acronym(self) -> str:
        if self.dice.chance(0.5):
            return self.dice.choice(words.languages()["en"]["cue"]["conference"][20:]).upper()
        return "".join(self.dice.choices("AACCCDEEFGHIIILMMNOPPRSSSTTUVW", k=self.dice.randint(3, 6)))

    def paper(self, language: str, kind: str, year: int) -> SyntheticPaper:
        used = self.venues[language, kind]
        used.append(self.dice.choice(used) if used and self.dice.chance(0.35) else self._venue(language, kind))
        return SyntheticPaper(language, kind, self.title(language), self.team(language), year, *used[-1])

    def _venue(self, language: str, kind: str) -> tuple[str, str]:
        dice, is_real = self.dice, language == "en" and self.dice.chance(0.4)
        if kind == "article":
            venue = dice.choice(self.stock.real["journal"]) if is_real else self.any("journals", language)
        elif kind == "conference":
            venue = dice.choice(self.stock.real["conference"]) if is_real else self.any("conferences", language)
            if not is_real and language == "en":
                number = f"{dice.randint(4, 40)}th "
                venue = dice.of("", "", "Proceedings of the ", "Proc. ", "Proc. of ") + dice.of("", "", number) + venue
            elif language in CJK and dice.chance(0.2):
                venue = f"{dice.randint(2000, 2026)} {venue}"
            elif language == "ja" and dice.chance(0.5):
                venue = f"第{dice.randint(1, 80)}回{venue}" + dice.of("", "論文集", "予稿集")
        elif kind == "chapter":
            venue = dice.of(self.title(language), capital(self.topic(language)))
            venue = dice.of("The Handbook of ", "Advances in ", "", "", "") + venue if language == "en" else venue
        else:
            venue = ""
        if language in CJK:
            venue = self.vary(venue, language, 0.1)
        return venue, self.acronym()

    def place(self, language: str) -> str:
        is_real = language == "en" and self.dice.chance(0.5)
        return self.dice.choice(self.stock.real["location"]) if is_real else self.any("places", language)

    def publisher(self, language: str) -> str:
        is_real = language == "en" and self.dice.chance(0.4)
        return self.dice.choice(self.stock.real["publisher"]) if is_real else self.any("publishers", language)

    def full_name(self, language: str) -> str:
        person = self.person(language)
        return person.family + person.given if language in CJK else f"{person.given} {person.family}"

    def sentence(self, key: str, language: str | None = None) -> str:
        """Return one of the vocabulary's patterns with its slots filled."""
        dice, code = self.dice, language or self.language
        slots = {
            "title": lambda: self.title(code),
            "name": lambda: self.full_name(code),
            "names": lambda: ", ".join(self.full_name(code) for _ in range(dice.randint(2, 4))),
            "institution": lambda: self.any("institutions", code),
            "place": lambda: self.any("places", code),
            "year": lambda: str(dice.randint(1995, 2027)),
            "date": lambda: self.date(dice.randint(2005, 2027), code),
            "conference": lambda: dice.of(self.any("conferences", code), self.acronym()),
            "journal": lambda: self.any("journals", code),
            "n": lambda: str(dice.randint(2, 40)),
        }
        return SLOT.sub(lambda slot: slots.get(slot[1], lambda: self.topic(code))(), self.any(key, code))

    def paragraph(self, key: str, max_sentences: int, language: str | None = None) -> str:
        return " ".join(self.sentence(key, language) for _ in range(self.dice.randint(1, max_sentences)))

    def date(self, year: int, language: str) -> str:
        month, day, number = self.month(language), self.dice.randint(1, 28), self.dice.randint(1, 12)
        if language in CJK:
            return self.dice.of(f"{year}年{number}月", f"{year}年{number}月{day}日", f"{year}/{number:02}/{day:02}")
        return self.dice.of(f"{month} {year}", f"{month} {day}, {year}", f"{day} {month} {year}", f"{year}-{number:02}")


@cache
def _common_characters(language: str) -> str:
    """Return the first level of the language's national character set."""
    encoding, rows = {"ja": ("euc_jp", 31), "zh": ("gb2312", 39), "ko": ("euc_kr", 25)}[language]
    return bytes(byte for row in range(rows) for cell in range(94) for byte in (0xB0 + row, 0xA1 + cell)).decode(
        encoding
    )


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
