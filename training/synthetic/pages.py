"""Generates whole pages: lists of papers among the other sections of a researcher's site."""

from training.csl.printer import Printer
from training.csl.templates import MAIN_STYLES
from training.synthetic import distractors, markup
from training.synthetic.content import Content, Stock, SyntheticPaper, capital
from training.synthetic.dice import Dice
from training.synthetic.items import MANY_LINES, ONE_LINE, Extras, ItemStyle
from training.synthetic.layouts import ListStyle
from training.synthetic.marked import aside, text

LANGUAGES = {"en": 66, "ja": 14, "zh": 5, "ko": 2.5, "ru": 2.5, "de": 3, "fr": 2, "es": 1.5, "pt": 1.5, "it": 1}
KINDS = {"article": 10, "conference": 6, "preprint": 2.5, "chapter": 1.5, "book": 1.2, "thesis": 0.5, "report": 0.4}
OTHER_SECTIONS = ("talks", "talks", "news", "news", "grants", "awards", "teaching", "people", "career", "service")
OTHER_SECTIONS += ("software", "media", "patents", "projects", "references")
#: Sections whose entries are often printed exactly like papers. The segmenter is trained to find these as items. A
#: rule about their heading drops them later: it can be explained, and a misread heading cannot hide a whole list.
LOOK_ALIKES = {"talks": 0.4, "patents": 0.3, "references": 1}
NUMBERS = {"": 24, "[{}] ": 2, "{}. ": 3, "({}) ": 0.4, "{}) ": 0.4, "[J{}] ": 0.4, "• ": 0.7, "- ": 0.4}


CV_SECTIONS = ("talks", "talks", "grants", "awards", "teaching", "people", "service", "patents", "media")
CV_SHARE = 0.08
#: The share of English pages whose items are real records in a CSL style.
CSL_SHARE = 0.17


def page(stock: Stock, printer: Printer, seed: int) -> tuple[str, str]:
    """Return the head and the marked body of one page."""
    generator = _PageGenerator(Dice(seed), stock, printer)
    return generator.cv() if generator.is_cv else generator.page()


class _PageGenerator:
    def __init__(self, dice: Dice, stock: Stock, printer: Printer) -> None:
        self.dice, self.language = dice, dice.pick(LANGUAGES)
        self.printer, self.is_cv = printer, dice.chance(CV_SHARE)
        style = dice.choice([name for name in printer.styles for _ in range(4 if name in MAIN_STYLES else 1)])
        has_style = self.language == "en" and dice.chance(CSL_SHARE)
        self.templates = [each for each in printer.styles[style] if has_style and "qtitle" in each.html.lower()]
        self.distractor_rate, self.press_rate = dice.of(0, 0, 0.15, 0.5), dice.rate(0.06) / 2
        self.content = Content(dice, stock, self.language)
        self.native_share = dice.of(0.3, 0.6, 0.9, 1)
        self.level, self.heading_case = dice.randint(1, 4), dice.of(capital, capital, str.title, str.title, str.upper)
        self.heading_form = dice.pick({"h": 14, "<p><b>{}</b></p>": 3, "<div>{}</div>": 1.5, "<br><b>{}</b><br>": 1})
        self.grouping = dice.pick({"none": 4, "year": 4, "kind": 4, "topic": 1.3, "kind and year": 0.7, "story": 0.6})
        self.year = dice.randint(1998, 2027)
        self.kinds = {kind: weight * dice.random() ** 2 for kind, weight in KINDS.items()}
        self.extras = Extras(self.content)
        self.restyle()

    def restyle(self) -> None:
        dice = self.dice
        self.many_lines = not self.templates and dice.chance(0.15 if self.is_cv else 0.5)
        self.layout = ListStyle(dice, many_lines=self.many_lines, name="paragraphs" * self.is_cv)
        order = dice.pick(MANY_LINES if self.many_lines else ONE_LINE)
        if self.extras.is_file_list:
            order = dice.of("T", "T", "T", "T/Y", "T/D")
        dated = "year" not in self.grouping or dice.chance(0.65)
        self.styles = {
            language: ItemStyle(self.content, language, order, dated=dated) for language in ("en", self.language)
        }
        self.drift, self.number = dice.of(0, 0, 0, 0.1, 0.4), dice.pick(NUMBERS)
        self.links_at = dice.pick({"end": 5, "line": 6 if self.many_lines else 1.5, "first": self.many_lines * 1.5})
        self.links_at = dice.of("line", self.links_at) if self.extras.is_file_list else self.links_at
        self.abstracts, self.bibtex = dice.rate(0.3 if self.many_lines else 0.08), dice.rate(0.05)
        self.abstract_form = dice.of("{}", "{}", "Abstract: {}", "<i>{}</i>", '<span class="abstract hidden">{}</span>')
        self.summary_first, self.panels, self.tags = dice.chance(0.2), dice.rate(0.04), dice.rate(0.04)
        self.side = dice.of("", "picture", "picture", "number", "badge", "linked picture")

    def page(self) -> tuple[str, str]:
        dice, content = self.dice, self.content
        sort = dice.pick({"dedicated": 5, "mixed": 3.5, "none": 1.5})
        name = text(content.full_name(self.language))
        others = [self.other_section() for _ in range(dice.randint(1, 5) if sort != "dedicated" else dice.of(0, 0, 1))]
        if sort == "dedicated":
            sections = [self.papers(dice.randint(3, 22), is_named=dice.chance(0.85)), *others]
        else:
            sections = others + [self.papers(dice.randint(1, 12), is_named=dice.chance(0.85))] * (sort == "mixed")
            dice.shuffle(sections)
            sections.insert(0, f"<h1>{name}</h1>" + self.prose(3))
        around = dice.of("{}", "{}", "<section>{}</section>", "<div><div>{}</div></div>")
        body = "".join(around.format(section) for section in sections)
        footer = dice.of("<footer>{}</footer>", "<hr><p>{}</p>", "<div>{}</div>").format(
            text(content.sentence("intros"))
        )
        address = (
            content.any("institutions"),
            f"{dice.randint(1, 999)} {content.full_name('en')} Street",
            content.place("en"),
        )
        footer += f"<div>{dice.of(', ', '<br>', ' - ').join(map(text, address))}</div>" * dice.chance(0.2)
        title = self.heading_text("publications") + " | " if sort == "dedicated" and dice.chance(0.7) else ""
        body = dice.of("{}", "<main>{}</main>", "<div><div>{}</div></div>").format(body)
        return f"<title>{title}{name}</title>", self.menu() + body + footer * dice.chance(0.7)

    def cv(self) -> tuple[str, str]:
        """Return a CV as it is converted from a PDF or Word file: a flat row of headings and paragraphs."""
        dice, content = self.dice, self.content
        self.heading_form = dice.of("h", "h", "h", "<p><b>{}</b></p>", "<p>{}</p>")
        self.grouping, self.level = dice.of("none", "kind", "kind", "year"), 2
        self.extras.badge_rate = self.bibtex = self.panels = self.tags = 0
        self.extras.link_rate *= dice.chance(0.2)
        self.abstracts *= dice.chance(0.3)
        name = text(content.full_name(self.language))
        phone = f"+{dice.randint(1, 90)} {dice.randint(200, 999)} {dice.randint(1000, 9999)}"
        contact = (content.any("institutions"), content.place(self.language), phone, "name@example.org")
        start = f"<h1>{name}</h1><p>Curriculum Vitae</p><p>{dice.of('<br>', ' | ').join(map(text, contact))}</p>"
        sections = [self.other_section(kind) for kind in dice.sample(CV_SECTIONS, dice.randint(2, 4))]
        if dice.chance(0.9):
            sections.insert(dice.randint(0, 2), self.papers(dice.randint(2, 16), is_named=True))
        sections.insert(dice.randint(1, len(sections)), f"<p>{name} – Page 2 of 5</p>" * dice.chance(0.3))
        return f"<title>{name}</title>", start + self.other_section("career") + "".join(sections)

    def menu(self) -> str:
        entries = [
            markup.link(self.dice, text(self.content.sentence("menu")), "other") for _ in range(self.dice.randint(0, 7))
        ]
        listed = "<ul>" + "".join(f"<li>{entry}</li>" for entry in entries) + "</ul>"
        return self.dice.of(f"<nav>{listed}</nav>", listed, f"<p>{' | '.join(entries)}</p>")

    def prose(self, max_paragraphs: int) -> str:
        return "".join(
            f"<p>{text(self.content.paragraph('prose', 3))}</p>" for _ in range(self.dice.randint(1, max_paragraphs))
        )

    def heading_text(self, kind: str) -> str:
        language = self.dice.of(self.language, self.language, "en")
        if self.dice.chance(0.12):  # a heading without any known keyword
            return text(self.heading_case(self.content.topic(language)))
        return text(self.heading_case(self.content.keyword("heading", kind, language)))

    def heading(self, words: str, depth: int = 0) -> str:
        level = self.level + depth
        return f"<h{level}>{words}</h{level}>" if self.heading_form == "h" else self.heading_form.format(words)

    def papers(self, count: int, *, is_named: bool) -> str:
        dice, content = self.dice, self.content
        html = self.heading(self.heading_text(dice.pick({"publications": 8, "research": 1}))) if is_named else ""
        html += f"<p>{text(content.paragraph('intros', 2))}</p>" * dice.chance(0.4)
        while count > 0:
            size = count if self.grouping == "none" else min(count, dice.randint(1, 7))
            if self.grouping == "story":  # each paper under a headline of its own, or between paragraphs about it
                size = 1
                html += self.heading(text(content.title("en")), 1) if self.level % 2 else self.prose(2)
            kind = dice.pick(KINDS) if "kind" in self.grouping else None
            if kind:
                html += self.heading(self.heading_text(kind), int(is_named))
                if dice.chance(0.15):
                    self.restyle()
            if "year" in self.grouping:
                self.year -= 1
                html += self.heading(str(self.year), 1 + bool(kind))
            elif self.grouping == "topic":
                topic = (
                    dice.of("Education", "Media", "Software", "Data")
                    if dice.chance(0.1)
                    else content.topic(self.language)
                )
                html += self.heading(text(capital(topic)), 1) + self.prose(1) * dice.chance(0.3)
            entries = [self.entry(self.paper(kind), number) for number in range(count, count - size, -1)]
            if dice.chance(self.distractor_rate):
                at, line = dice.of(0, size, dice.randint(0, size)), distractors.between_items(content)
                if dice.chance(0.5):
                    entries.insert(at, self.layout.item([line], "", is_paper=False))
                else:
                    html += (self.layout.block(entries[:at]) if at else "") + f"<p>{line}</p>"
                    entries = entries[at:]
            html += self.layout.block(entries) if entries else ""
            count -= size
        return html

    def paper(self, kind: str | None) -> SyntheticPaper:
        language = self.language if self.dice.chance(self.native_share) else "en"
        self.year -= "year" not in self.grouping and self.dice.chance(0.4)
        return self.content.paper(language, kind or self.dice.pick(self.kinds), self.year)

    def entry(self, paper: SyntheticPaper, number: int) -> str:
        dice, style = self.dice, self.styles[paper.language]
        if dice.chance(self.drift):
            order = style.order if self.many_lines or dice.chance(0.5) else dice.pick(ONE_LINE)
            style = ItemStyle(self.content, paper.language, order, dated=True)
        if self.templates:
            lines = [self.printer.print(dice, dice.choice(self.templates), paper.year).html]
        else:
            lines = style.lines(paper)
        lines[0] = self.number.format(number) + lines[0]
        lines[0] = lines[0] + self.extras.badge() if self.links_at != "line" else self.extras.badge() + lines[0]
        for extra, place in ((self.extras.notes(), dice.of("end", "line")), (self.extras.links(), self.links_at)):
            if extra and place == "line":
                lines.append(extra)
            elif extra:
                lines[0 if place == "first" else -1] += " " + extra
        if dice.chance(self.abstracts):
            abstract = self.abstract_form.format(text(self.content.paragraph("abstracts", 4, paper.language)))
            label = ["Abstract"] * (self.abstract_form == "{}" and self.side == "")
            at = 1 if self.summary_first and style.order.startswith("T/") else len(lines)
            at = 2 if style.order.startswith("T/V") else at
            lines[at:at] = [*label, aside(abstract)]
        if dice.chance(self.press_rate):
            lines.append(aside(distractors.under_item(self.content)))
        if dice.chance(self.tags):
            tags = (
                markup.link(dice, text(self.content.topic("en").title()), "other") for _ in range(dice.randint(1, 4))
            )
            lines.append(dice.of("", "Tags: ", "Keywords: ") + dice.of(" ", ", ").join(tags))
        if dice.chance(self.panels):
            lines += self.extras.panel()
        if dice.chance(self.bibtex):
            lines += [aside(f'<code class="bibtex">{line}</code>') for line in self.bibtex_lines(paper)]
        picture = '<img src="t.png" alt="teaser">'
        sides = {"picture": picture, "number": f"[{number}]", "badge": text(paper.acronym)}
        side = markup.link(dice, picture) if self.side == "linked picture" else sides.get(self.side, "")
        return self.layout.item(lines, side, is_paper=True)

    def bibtex_lines(self, paper: SyntheticPaper) -> list[str]:
        authors = " and ".join(f"{person.family}, {person.given}" for person in paper.authors[:6])
        fields = {"title": paper.title, "author": authors, "journal": paper.venue, "year": str(paper.year)}
        lines = [f"@article{{key{paper.year},", *(f"{key} = {{{text(value)}}}," for key, value in fields.items()), "}"]
        return lines if self.bibtex > 0.5 else [" ".join(lines)]

    def other_section(self, kind: str = "") -> str:
        dice, content = self.dice, self.content
        kind, count = kind or dice.choice(OTHER_SECTIONS), dice.randint(1, 7)
        html = self.heading(self.heading_text(kind))
        if dice.chance(LOOK_ALIKES.get(kind, 0)):
            venue = {"talks": "conference", "references": None}.get(kind, "report")
            return html + self.layout.block([self.entry(self.paper(venue), n + 1) for n in range(count)])
        if kind in ("news", "talks", "awards") and dice.chance(0.15):
            html = ""
        layout = self.layout if self.is_cv or dice.chance(0.5) else ListStyle(dice, many_lines=dice.chance(0.3))
        first = markup.wrap(dice, {"": 3, "bold": 2, "link": 2 * (not self.is_cv), "italic": 0.5})
        has_cards = kind == "projects" or dice.chance(0.15)
        entries, has_dates = [], dice.chance(0.5)
        for _ in range(count):
            if has_cards:
                name = content.title(self.language) if dice.chance(0.5) else capital(content.topic(self.language))
                about = content.paragraph("prose", 2) if kind == "projects" else content.sentence(kind)
                lines = [first(text(name)), text(about)]
            else:
                start, comma, rest = text(content.sentence(kind)).partition(dice.of(", ", ": "))
                lines = [first(start), rest] if rest and self.many_lines else [first(start) + comma + rest]
            if self.is_cv and has_dates:
                year = dice.randint(1995, 2024)
                when = dice.of(str(year), f"{year}–{year + dice.randint(1, 5)}", f"{year} – present")
                lines[0] = f"{when} {lines[0]}" if self.summary_first or count % 2 else f"{lines[0]} {when}"
            entries.append(layout.item(lines, "", is_paper=False))
        return html + layout.block(entries)
