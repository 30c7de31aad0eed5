"""Prints a paper as the lines of an item, in a style that is consistent across a page."""

from pubwatch.citations.parser.tagger import Tag
from training.synthetic import markup, references
from training.synthetic.authors import NameStyle
from training.synthetic.content import CJK, Content, SyntheticPaper, capital
from training.synthetic.details import SEASONS, DetailStyle
from training.synthetic.marked import aside, field, text, visible_text

#: Authors, Title, Details, Year, "With" co-authors, the details in (P)arentheses, and the title (R)epeated.
#: A "/" starts a line. V is "Published in" a venue, and C is the label of a recommended citation.
ONE_LINE = {
    **{"ATD": 24, "AYTD": 17, "TAD": 5, "TWD": 4, "TDW": 2.5, "WTD": 0.7, "TD": 3, "T": 2, "TYD": 1, "TYDW": 0.7},
    **{"YATD": 1.2, "TP": 2.2, "TAYD": 0.8, "ADT": 0.5, "YTD": 0.5, "TDA": 0.5, "YTWD": 0.5, "TW": 0.7, "AT": 0.3},
}
MANY_LINES = {
    **{"T/A/D": 24, "A/T/D": 7, "T/AD": 2, "AT/D": 2, "A/TD": 1.5, "AY/T/D": 1.5, "AY/TD": 1.5, "T/W/D": 3},
    **{"TW/D": 3.5, "T/WD": 1.5, "T/DW": 1, "T/D/W": 1, "T/D/A": 2, "T/D": 3, "T/AYD": 1.2, "T/A": 1.2, "T/AY/D": 1},
    **{"D/T/A": 1.2, "Y/T/A/D": 1, "T/A/D/Y": 1, "Y/ATD": 1, "TY/A/D": 0.5, "AYT/D": 1, "T/W": 0.6, "TA/D": 0.7},
    **{"T": 1.2, "T/ARD": 1.2, "T/Y": 0.4, "T/AYRD": 0.3, "T/P": 0.3, "TD/A": 0.4, "A/T/D/Y": 0.8},
    **{"T/V/CAYRD": 1.8, "T/V/CARD": 0.5, "T/V": 0.4},
}
TITLE_STYLES = {
    "": 10,
    "bold": 4,
    "italic": 3,
    "link": 5,
    "bold link": 3,
    "italic link": 0.7,
    "title": 1,
    "colour": 0.4,
}
QUOTES = {"": 30, '""': 5, "“”": 5, "‘’": 0.7, "''": 0.4, "«»": 0.2, "„“": 0.2}
CJK_QUOTES = {"": 8, "「」": 5, '""': 1.5, "“”": 2, "『』": 0.5, "《》": 0.5}
LINK_KINDS = {"fulltext": 6, "publisher": 3, "code": 2, "slides": 1, "bibtex": 2, "abstract": 1, "project": 1}
LINK_KINDS |= {"video": 0.7, "supplement": 0.7, "data": 0.5, "poster": 0.3}
REMARKS = ("in Japanese", "in Chinese", "in Portuguese", "PDF", "PDF:984KB", "invited", "2nd ed.", "Job Market Paper")
REMARKS += ('<a href="a.html">abstract</a>', '<a href="a.pdf">PDF</a>', '<a href="a.bib">bib</a>', "short paper")
REMARKS += ("3rd ed.", "Second edition", "Runner-up, 2019 Student Challenge", "Best Paper Award", "with discussion")
EDITED = (
    " (Ed.)",
    " (Eds.)",
    " (eds.)",
    ", ed.",
    ", eds.",
    " (Hrsg.)",
    " (Hg.)",
    ", editors",
    " (dir.)",
    " (a cura di)",
)
BADGES = ("Journal Article", "New", "NEW!", "Oral", "Spotlight", "Preprint", "Open Access", "Conference", "↗", "[J]")


class ItemStyle:
    def __init__(self, content: Content, language: str, order: str, *, dated: bool) -> None:
        self.content, self.language, self.order = content, language, order
        self.dice = dice = content.dice
        is_cjk, alone = language in CJK, "T" in order.split("/")
        self.names = NameStyle(content, language, upright="W" in order or (order[0] == "T" and dice.chance(0.6)))
        self.details = DetailStyle(content, language, prints_year=dated and "Y" not in order)
        self.title = markup.wrap(dice, TITLE_STYLES | {"": 4 if order[0] == "T" else 14})
        self.quotes = dice.pick((CJK_QUOTES if is_cjk else QUOTES) | ({"": 100} if alone else {}))
        stops = {". ": 10, ", ": 8} | ({"，": 5, "、": 3, "．": 2, "。": 1, ",": 1} if is_cjk else {})
        stop = dice.pick(stops)
        odd = {" ": 1.2, " – ": 0.3, " - ": 0.3, " | ": 0.2, "; ": 0.3, ", ": 1.5, ". ": 1.5, " · ": 0.1}
        self.after = {letter: dice.pick(odd | {stop: 14}) for letter in "ATDYWPRV"} | {"C": " "}
        if dice.chance(0.05):
            self.after["A"] = " "
        if is_cjk and self.quotes in ("「」", "『』") and dice.chance(0.6):
            self.after |= {"A": "", "T": "", "Y": ""}
        self.repeated = dice.of("———", "—", "---", "______", "––") if order[0] == "A" and dice.chance(0.03) else ""
        if dice.chance(0.15):
            self.after["A"] = dice.of("：", ": ") if is_cjk else dice.of(": ", ": ", " : ")
        if language == "ru" and dice.chance(0.5):
            self.after["T"] = " // "
        self.year = dice.pick({"({})": 10, "{}": 4, "[{}]": 0.4, "（{}）": 4 * is_cjk, "<b>{}</b>": 0.5})
        if "(" in self.year and dice.chance(0.4):
            self.after["Y"] = " "
        self.line_end = dice.pick({"": 5, ".": 3, ",": 1}) if "/" in order else dice.pick({".": 3, "": 1})
        self.stop_inside, self.typo_rate = dice.chance(0.5), dice.rate(0.4) / 8
        self.coauthor_pattern, self.remarks = self._pick_coauthor_pattern(), max(0.015, dice.rate(0.08) / 2)
        self.first_line = markup.wrap(dice, {"": 40, "link": 1.5, "bold": 0.7, "italic": 0.2, "colour": 0.5})
        self.label = dice.pick(
            {"": 60, "Authors: ": 1, "Authors:<br>": 1.5 * ("/A" in order), "by ": 1.5 * (order[0] == "T")}
        )
        self.title_label = dice.pick({"": 100, "Title: ": 60 if order == "ADT" else 0.7})
        self.type_marks = dice.chance(0.3 if language == "zh" else 0.01)
        self.is_upper, self.real = dice.chance(0.008), dice.of(0, 0, 0, 0.3, 1) * (language == "en" and "ATD" in order)

    def _pick_coauthor_pattern(self) -> str:
        dice = self.dice
        word = self.content.keyword("name", "with", self.language)
        if self.language in CJK:
            return dice.of(f"（{{}}{'との' * (self.language == 'ja')}{word}）", f"（{word}：{{}}）", "(with {})")
        word = dice.of(word, word, "with") if self.language == "en" else word
        return dice.pick({f"({word} {{}})": 6, f"{word} {{}}": 4, f"{capital(word)} {{}}": 2, f"({word}: {{}})": 0.3})

    def lines(self, paper: SyntheticPaper) -> list[str]:
        if self.dice.chance(self.real):
            return self._real_lines()
        printed = ([(letter, self._part(letter, paper)) for letter in line] for line in self.order.split("/"))
        lines = [self._join(kept) for parts in printed if (kept := [part for part in parts if part[1]])]
        return [self.first_line(lines[0]), *lines[1:]]

    def _real_lines(self) -> list[str]:
        wraps = {"title": self.title, "venue": self.details.venue}
        segments = references.mark_segments(self.dice.choice(self.content.stock.references), wraps)
        return [" ".join(html for label, html in segments if label != "other")]

    def _part(self, letter: str, paper: SyntheticPaper) -> str:
        match letter:
            case "A":
                if self.repeated and self.dice.chance(0.6):
                    return self.repeated
                if paper.kind == "book" and paper.language not in CJK and self.dice.chance(0.35):
                    return self.names.print(paper.authors[:3]) + self.dice.choice(EDITED)
                return self.label + self.names.print(paper.authors)
            case "C":
                return self.dice.of("Recommended citation:", "Recommended citation:", "Cite as:", "Citation:")
            case "V":
                venue = field(Tag.VENUE, text(paper.venue or "arXiv"))
                return f"Published in <i>{venue}</i>, {field(Tag.YEAR, str(paper.year))}"
            case "W":
                others = [p for p in paper.authors if p != self.content.circles[paper.language][0]][:5]
                return self.coauthor_pattern.format(self.names.print(others)) if others else ""
            case "Y":
                if self.dice.chance(0.04):
                    return self.year.format(
                        text(self.content.keyword("status", self.dice.of("to_appear", "submitted")))
                    )
                if self.dice.chance(0.03):
                    when, year = self.dice.of(*SEASONS, self.content.month()), field(Tag.YEAR, str(paper.year))
                    return self.year.format(self.dice.of("{0} {1}", "{1}, {0}").format(field(Tag.DATE, when), year))
                return self.year.format(field(Tag.YEAR, str(paper.year)) + self.dice.pick({"": 40, "a": 1, "b": 1}))
            case "R":
                return self.dice.of("“{}”", "{}", "<i>{}</i>").format(text(paper.title))
            case "T":
                return self._title(paper)
            case _:
                details = self.details.print(paper)
                return f"({details})" if details and letter == "P" else details

    def _title(self, paper: SyntheticPaper) -> str:
        title = paper.title.upper() if self.is_upper else paper.title
        words = title.rstrip("?!)”")
        parts = [text(word) for word in words.split(" ")]
        if len(parts) > 3 and self.dice.chance(0.05):
            at = self.dice.randrange(len(parts))
            parts[at] = self.dice.of("<i>{}</i>", "<i>{}</i>", "{}<sub>2</sub>", "{}<sup>+</sup>").format(parts[at])
        html = self.title(field(Tag.TITLE, " ".join(parts)) + title[len(words) :])
        html = self.title_label + self.quotes[:1] + html + self.quotes[1:]
        if self.type_marks:
            html += "[J]" if paper.kind == "article" else "[C]"
        if self.dice.chance(self.remarks):
            html += self.dice.of(" ({})", " ({})", " [{}]").format(self.dice.choice(REMARKS))
        return html

    def _join(self, parts: list[tuple[str, str]]) -> str:
        line = ""
        for number, (letter, html) in enumerate(parts, 1):
            stop = self.line_end if number == len(parts) else self.after[letter]
            if number < len(parts) and self.dice.chance(self.typo_rate):
                stop = self.dice.of(" ", " ", ". ", ", ", ".", ",", " , ")
            if number < len(parts) and visible_text(parts[number][1])[0] in "(（" and self.after["P"] != ", ":
                stop = " "
            if stop[:1] == "." and visible_text(html)[-1] in ".?!":
                stop = stop[1:] or " "
            if (
                letter == "T"
                and self.quotes
                and self.stop_inside
                and html.endswith(self.quotes[1])
                and stop[:1] in (",", ".")
            ):
                html, stop = html[:-1] + stop[:1] + self.quotes[1], stop[1:] or " "
            line += html + stop
        return line


class Extras:
    """What a page prints around its citations: links, badges and notes."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self.dice = dice = content.dice
        self.language = dice.of("en", content.language)
        kinds = [dice.pick(LINK_KINDS) for _ in range(dice.randint(1, 5))]
        case = dice.of(str.lower, capital, capital, str.title, lambda word: word.upper() if len(word) < 5 else word)
        self.labels = [(kind, case(content.keyword("link", kind, self.language))) for kind in kinds]
        self.link_rate, self.note_rate, self.badge_rate = dice.rate(0.7), dice.rate(0.45) / 3, dice.rate(0.08)
        self.pattern = dice.pick({"[{}]": 5, "{}": 5, "({})": 1.5, "button": 2, "icon": 1})
        self.is_file_list = dice.chance(0.04)  # hardly more than titles, each with its file
        if self.is_file_list or dice.chance(0.08):
            label = dice.of("Download", "Download", "PDF", "Read the full paper here", "read more", "Download Paper")
            self.labels, self.link_rate = [("fulltext", label)], max(self.link_rate, self.is_file_list)
        self.between = " " if self.pattern != "{}" else dice.of(" | ", " / ", ", ", " ", " · ")
        self.note = markup.wrap(dice, {"": 4, "bold": 1, "colour": 1, "italic": 1, "link": 1, "bold colour": 1})

    def links(self) -> str:
        if not self.dice.chance(self.link_rate):
            return ""
        return self.between.join(self._link(*label) for label in self.labels if self.dice.chance(0.8))

    def _link(self, kind: str, label: str) -> str:
        href = markup.href(self.dice, {"fulltext": "file", "slides": "file", "publisher": "paper"}.get(kind, "other"))
        if self.pattern == "icon":
            return f'<a href="{href}"><img alt="{kind}"></a>'
        if self.pattern == "button":
            return f'<a class="btn" href="{href}">{text(label)}</a>'
        return self.pattern.format(f'<a href="{href}">{text(label)}</a>')

    def notes(self) -> str:
        if not self.dice.chance(self.note_rate):
            return ""
        name, journal = self.content.full_name("en"), self.content.any("journals", "en")
        naming = (
            f"Collaboration with Prof. {name}",
            f"News & Views by {name} in {journal} 56: 587-8",
            f"Advisor: {name}",
        )
        note = text(
            self.dice.choice(naming) if self.dice.chance(0.1) else self.content.sentence("notes", self.language)
        )
        return self.note(self.dice.of(note, note, f"({note})", f"[{note}]"))

    def panel(self) -> list[str]:
        """Return the lines of a collapsed box of press coverage or earlier versions."""
        dice, content = self.dice, self.content
        label, rows = dice.of("Media coverage", "Other versions", "Press", "Reviews"), []
        for _ in range(dice.randint(1, 4)):
            version = f"{content.acronym()} Working Paper No. {dice.randint(100, 30000)} ({content.date(2020, 'en')})"
            rows.append(
                markup.link(dice, text(version if label == "Other versions" else content.sentence("media", "en")))
            )
        return [f"<button>{label}</button>", *map(aside, rows)]

    def badge(self) -> str:
        return f' <span class="badge">{self.dice.choice(BADGES)}</span> ' if self.dice.chance(self.badge_rate) else ""
