"""Prints lists of names in many formats."""

import re

from pubwatch.citations.parser.tagger import Tag
from training.synthetic import markup
from training.synthetic.content import CJK, Content, Person
from training.synthetic.marked import field, text
from training.synthetic.organisations import organisation

#: G is the given names and F the family name; the initials are "J. R." (I), "J.R." (T), "JR" (B) or "J R" (S).
FORMS = {
    "G F": 34,
    "I F": 14,
    "T F": 5,
    "F, I": 14,
    "F, T": 6,
    "F B": 12,
    "F T": 3,
    "F I": 2,
    "F, G": 5,
    "B F": 1.5,
    "S F": 0.7,
    "F, B": 1,
    "TF": 0.5,
    "G U": 0.7,
    "U, G": 0.4,
    "U T": 0.3,
    "U B": 0.7,
    "F,T": 0.4,
}
UPRIGHT = {"F, I": "I F", "F, T": "T F", "F, G": "G F"}
ORGANISATIONS = ("The {} Consortium", "{} Collaboration", "{} Team", "the {} Study Group", "{} Working Group")
DEGREES = ("PhD", "Ph.D.", "MD", "M.D.", "MPH", "MSc", "RN", "MD, PhD", "DVM", "PharmD", "MS")
NOTES = ("equal contribution", "co-first author", "corresponding author", "joint first author", "presenter", "student")
SUFFIXES = ("Jr.", "Jr", "Sr.", "II", "III", "IV", "2nd", "3rd")


class NameStyle:
    def __init__(self, content: Content, language: str, *, upright: bool = False) -> None:
        self.content, self.language = content, language
        self.dice = dice = content.dice
        self.form = dice.pick({"G F": 8, "I F": 2, "T F": 0.5, "F": 0.4}) if upright else dice.pick(FORMS)
        if language == "ru":
            self.form = dice.of("F T", "F T", "T F", "F I", "F, T", "G F")
        self.later_form = UPRIGHT.get(self.form, self.form) if dice.chance(0.3) else self.form
        self.between = dice.pick(
            {", ": 16, "; ": 8 if "," in self.later_form else 1, " and ": 0.5, " · ": 0.3, " / ": 0.2}
        )
        if self.later_form == "F, G" and dice.chance(0.7):
            self.between = dice.of("; ", " ; ", " and ", " / ")
        conjunction = dice.of("and", content.keyword("name", "and", language)) if language not in CJK else "and"
        self.last = dice.pick({self.between: 8, f" {conjunction} ": 6, f", {conjunction} ": 5, " & ": 1.5, ", & ": 2})
        if language in CJK:
            self.form = self.later_form = dice.of("FG", "FG", "F G") if language == "ja" else "FG"
            self.between = self.last = dice.of(", ", ", ", ", ", "，", "，", "、", "・", ",", "; ", " and ")
        self.owner = markup.wrap(dice, {"": 5, "bold": 5, "underline": 1.5, "bold underline": 0.3, "italic": 0.3})
        self.each = markup.wrap(dice, {"": 16, "link": 2, "author": 1, "span": 0.5})
        self.all = markup.wrap(dice, {"": 24, "italic": 1, "author": 2, "bold": 0.5, "small": 0.5})
        self.marks, self.typo_rate = dice.rate(0.3) / 4, dice.rate(0.3) / 14
        self.max_names = dice.of(1, 3, 6, 10) if dice.chance(0.12) else 100
        self.is_stacked = dice.chance(0.008)  # a name on each line
        self.is_fused, self.honorifics = dice.chance(0.012), dice.rate(0.02)
        self.degrees, self.notes = dice.rate(0.025), dice.rate(0.06) / 4

    def print(self, people: list[Person], tag: Tag = Tag.NAME) -> str:
        dice, parts = self.dice, []
        shown = people[: self.max_names]
        for number, person in enumerate(shown):
            name = field(tag, text(self._name(person, self.later_form if number else self.form)))
            name = self.owner(name) if person == self.content.circles[self.language][0] else self.each(name)
            if dice.chance(self.honorifics):
                name = name + "氏" if self.language == "ja" else dice.of("Dr. ", "Prof. ", "Ms. ", "Dr ") + name
            if self.language == "en" and dice.chance(self.degrees):
                name += dice.of(", ", ", ", " ") + dice.choice(DEGREES)
            if dice.chance(self.notes):
                name += f" ({dice.choice(NOTES)})"
            if dice.chance(self.marks):
                mark = dice.of(
                    "*", "*", "*", "†", "#", "+", "‡", "∗", "**", "*†", "<sup>1</sup>", "<sup>a,b</sup>", "(*)"
                )
                mark = f"<sup>{mark}</sup>" if dice.chance(0.3) else mark
                name = dice.of("*", "^", "○", "#") + name if dice.chance(0.12) else name + mark
            if number:
                parts.append(self._separator(number == len(people) - 1, tag))
            parts.append(f'<span class="a">{name}</span>' if self.is_fused else name)
        if len(people) > self.max_names:
            more = dice.of(
                " et al.",
                ", et al.",
                " <i>et al.</i>",
                " et al",
                ", etc…",
                " and others",
                f", and {dice.randint(2, 9)} more authors",
            )
            parts.append(self.content.keyword("name", "et_al", self.language) if self.language in CJK else more)
        return self.all("".join(parts))

    def _separator(self, is_last: bool, tag: Tag) -> str:
        separator = "" if self.is_fused else self.last if is_last else self.between
        if self.dice.chance(self.typo_rate):
            separator = self.dice.of(" ", ",", " , ", ". ", ", ... ", ", … & ", "; ", ", ")
        elif is_last and separator and self.dice.chance(0.015):
            separator = self.dice.of(", . . . ", ", ... ", ", … ", " ... & ", ", [...], ")
        return field(Tag.BETWEEN_NAMES if tag == Tag.NAME else tag, text(separator)) + "<br>" * self.is_stacked

    def _name(self, person: Person, form: str) -> str:
        if self.language == "en" and self.dice.chance(0.008):
            return self.dice.of(self.dice.choice(ORGANISATIONS).format(self.content.coinage()), organisation(self.dice))
        if self.language not in CJK and self.dice.chance(self.typo_rate):
            form = self.dice.pick(FORMS)
        initials = ["-".join(part[:1] + "." for part in name.split("-")) for name in person.given.split()]
        bare = [re.sub(r"\W", "", initial) for initial in initials]
        values = {"G": person.given, "F": person.family, "U": person.family.upper(), "B": "".join(bare)}
        values |= {"I": " ".join(initials), "T": "".join(initials), "S": " ".join(bare)}
        if self.dice.chance(0.004):
            form = "F"
        if self.language == "en" and self.dice.chance(0.008):
            values["X"] = self.dice.choice(SUFFIXES)
            form = self.dice.of(form + " X", form + ", X", form.replace("F,", self.dice.of("F, X,", "F X,")))
        return "".join(values.get(letter, letter) for letter in form)
