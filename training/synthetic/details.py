"""Prints what follows an item's title and authors: venue, volume, pages, date and identifiers."""

import re

from pubwatch.citations.parser.tagger import Tag
from training.synthetic import markup, numbers
from training.synthetic.authors import NameStyle
from training.synthetic.content import CJK, SLOT, Content, SyntheticPaper, capital
from training.synthetic.marked import UNKNOWN, field, text

# A part in <angle brackets> is left out as a whole when one of its slots is empty.
ARTICLE = (
    "{V}<, {Y}>",
    "{V}<, {Y}>",
    "{V}< ({Y})>",
    "{V}< {Y}>",
    "{V}<, {M} {Y}>",
    "{V}<, {vol}({no})><, {P}><, {Y}>",
    "{V}<, {vol}({no})><, {P}>< ({Y})>",
    "{V}<, {vol}><, {P}><, {Y}>",
    "{V}< {vol}><, {P}>< ({Y})>",
    "{V}< {vol}><, {N}>< ({Y})>",
    "{V}< {vol}>< ({Y})><, {P}>",
    "{V}< {vol}>< ({Y})>< {P}>",
    "{V}< {vol}>< ({Y})><, no. {no}><, {P}>",
    "{V}< {vol}, no. {no}>< ({Y})><: {P}>",
    "{V}< {vol}({no})><:{P}><, {Y}>",
    "{V}<, {vol}:{P}><, {M} {Y}>",
    "{V}< {vol} ({no})><: {P}><. {Y}>",
    "{V}<, vol. {vol}, no. {no}><, pp. {P}><, {M} {Y}>",
    "{V}<, Vol. {vol}, No. {no}><, pp.{P}>< ({Y})>",
    "{V}<, Volume {vol}, Issue {no}><, {M} {Y}><, Pages {P}>",
    "{V}<. {Y}><;{vol}({no})><:{P}>",
    "{V}<. {Y} {M} {D}><;{vol}({no})><:{P}><. Epub {y} {M} {D}>",
    "{V}< {Y} {M}><; {vol}><: {N}>",
    "{V}< {Y}><, {vol}><, {P}>",
    "{V}<, {Y}><, {vol}({no})><: {P}>",
    "{V}<, {vol}({no})><, Article {N}>< ({Y})>",
    "{V}< • {Y}>",
    "{V}",
    "{V}<. {Y}>",
    "{V}<, {Y}><, {vol}><, {N}>",
    "{V}< {vol}><:{N}>< ({Y})>",
    "{V}<, vol {vol}>< ({Y})>< {P}>",
    "appeared in {V}<, {Y}>",
    "Journal: {V}< | Year: {Y}>",
    "{V}< ({A})><, {Y}>",
    "<{Y}, >{V}<, {vol}><, {P}>",
    "<{vol} >{V}< {N}>< ({Y})>",
    "<Published on {M} {D}, {Y} · >{V}",
    "Published in {V}<, {Y}>",
    "{V}< · {M} {D}, {Y}>",
    "{V}<, v. {vol}, n. {no}><, p. {P}><, {Y}>",
    "In: {V}<, vol. {vol}><, pp. {P}><, {Y}>",
    "{V}<, {vol}({no})><, {P}><, {publisher}><, {Y}>",
    "{V}<. {Y} {M} {D}><;{vol}({no})><:{N}>",
    "{V}<. {Y}><;{vol}({no})><:{N}>",
    "{V}<. {Y} {M}><;{vol}><:{P}><. Epub {y} {M} {D}>",
    "{V}<. {Y} {M}-{M}><;{vol} Suppl {D}><:{P}>",
    "{V}< {vol}, no. {no}>< ({season} {Y})><: {P}>",
    "{V}< {vol}.{no}>< ({season} {Y}/{next})><: {P}>",
    "<({Y}) ><{vol} >{V}< {N}>",
    "{V}<, {vol}({no})><, {N}><, {Y}>",
    "In: {V}< {vol}>< ({Y})><, H. {no}><, S. {P}>",
    "{V}<, arXiv:{id}>",
)
CONFERENCE = (
    "{C}< {Y}>",
    "{C}< {Y}>",
    "{C}<, {Y}>",
    "{C}<{Y}>",
    "{C}< '{yy}>",
    "{C}<'{yy}><, LNCS {vol}><, pp. {P}>",
    "{C}< {Y}>; {A} Workshop {y}",
    "{C}< {Y}> Workshop on {topic}",
    "In {C}<, {Y}>",
    "{V}<, {Y}>",
    "{V} ({A})<, {Y}>",
    "{V} ({A})<, {Y}>",
    "In {V} ({A}< {Y}>)<, pp. {P}>",
    "{V} ({A}<'{yy}>)<, {place}><, {M} {Y}>",
    "In {V}<, pages {P}><, {place}><, {Y}><. {publisher}>",
    "In {V}< (pp. {P})><. {publisher}><, {Y}>",
    "{V}<, pp. {P}><, {place}><, {M} {D}-{D}, {Y}>",
    "In: {V}<, {place}><, {D}-{D} {M} {Y}><, {P}>",
    "in {V}<, {Y}><, pp. {P}>",
    "{V}<, LNCS {vol}><, pp. {P}><, {publisher}><, {Y}>",
    "{V}<, {place}>< ({Y})>",
    "In {editors} (Eds.), {V}< (pp. {P})><. {place}: {publisher}><, {Y}>",
)
CHAPTER = (
    "In {editors} (Eds.), {V}< (pp. {P})><. {place}: {publisher}><, {Y}>",
    "In: {editors} (eds) {V}<. {publisher}, {place}><, pp {P}><, {Y}>",
    "In {V}, {edited} {editors}<, {P}><. {place}: {publisher}><, {Y}>",
    "in {editors}, eds., {V}<, {publisher}><, {Y}><, {P}>",
    "In: {V}. {edited} {editors}<. {place}: {publisher}>< {Y}><, S. {P}>",
    "Chapter {no} in {V}< ({publisher}, {Y})>",
    "In {V} ({editors}, eds.)<, {publisher}><, pp. {P}><, {Y}>",
    "{V}<, {publisher}><, {Y}>",
    "In {V}, eds. {editors}<, {publisher}><, pp. {P}><, {Y}>",
    "Chapter {D} of {V}, {edition}, edited by {editors}<. {publisher}><, {Y}>",
    "In: {editors} (Hrsg.): {V}<. {place}: {publisher}>< {Y}><, S. {P}>",
    "In: {editors}, editors. {V}. {edition}<. {place}: {publisher}><; {Y}><. p. {P}>",
    "in {editors} (dir.), {V}<, {place}, {publisher}><, {Y}><, p. {P}>",
)
BOOK = (
    "{place}: {publisher}<, {Y}>",
    "{publisher}<, {Y}>",
    "{publisher}, {place}< ({Y})><, {N} pp>",
    "{publisher}< {Y}>",
    "{place}: {publisher}<, {Y}>",
    "{edition}<, {place}>: {publisher}<, {Y}>",
    "({edition}). {publisher}<, {Y}>",
    "{translated} {editors}. {place}: {publisher}<, {Y}>",
    "({editors}, Trans.). {publisher}<, {Y}>. (Original work published {earlier})",
)
THESIS = ("{thesis}, {institution}<, {Y}>", "{thesis}< ({Y})>", "{thesis}. {institution}<, {place}><, {M} {Y}>")
REPORT = ("{report} {A}-{no}, {institution}<, {Y}>", "{institution}, {report}< {N}><, {M} {Y}>", "{report}< ({Y})>")
PREPRINT = (
    "{arXiv} preprint arXiv:{id}<, {Y}>",
    "{arXiv}:{id}< ({Y})>",
    "{arXiv}<, {Y}>",
    "{server}<, {Y}>",
    "{server}< {Y}>",
    "{server}< ({Y})>",
    "{status}<, {Y}>",
    "{status}< ({M} {Y})>",
    "Preprint<, {Y}>",
    "{series} No. {N}<, {M} {Y}>",
    "<{Y}>",
    "<{{Y} reprint}>",
    "{status} ({server})",
    "{arXiv}:{id}, {status}",
    "<{M} {Y}>",
)
IN_CJK = (
    "{V}<, Vol.{vol}, No.{no}><, pp.{P}><, {Y}>",
    "{V}<，Vol. {vol}，No. {no}><，pp. {P}><，{Y}年{m}月>",
    "{V}<, {vol}({no})><, {P}>< ({Y})>",
    "『{V}』<{vol}({no})><、{publisher}><、pp.{P}><、{Y}年{m}月>",
    "『{V}』<, 第{vol}巻, 第{no}号><, {P}><, {Y}>",
    "{V}<，{vol}巻{no}号><，{P}頁><（{Y}）>",
    "{V}<, {Y}><, {vol}({no})><: {P}>",
    "《{V}》<，{Y}年第{no}期><，{P}页>",
    "{V}<, {place}><, {Y}年{m}月{D}日>",
    "{V}<, pp. {P}>< ({Y}.{m})>",
    "{V}<, {Y}>",
    "{V} ({A})<, {Y}>",
    "{V}< ({A}{Y})><, pp.{P}><, {place}><, {Y}年{m}月>",
    "{V}<{vol}><, pp.{P}><, {publisher}><, {Y}>",
    "{V}<, {A}-{no}><, {Y}.{m}.{D}>",
)
CHAPTER_IN_CJK = ("{editors}編『{V}』<, {publisher}><, pp.{P}><, {Y}>", "{editors}（編）, {V}<, {publisher}><, {Y}年>")
IN_RUSSIAN = (
    "{V}<. {Y}><. Т. {vol}, № {no}><. С. {P}>",
    "{V}<, {Y}><, № {no}><, с. {P}>",
    "{V}<, {vol}({no}):{P}><, {Y}>",
)
PATTERNS = {
    "article": ARTICLE,
    "conference": CONFERENCE,
    "chapter": CHAPTER,
    "book": BOOK,
    "thesis": THESIS,
    "report": REPORT,
    "preprint": PREPRINT,
}
SEASONS = ("Spring", "Summer", "Fall", "Autumn", "Winter")
EDITIONS = ("2nd ed.", "3rd ed.", "4th edn", "2nd edition", "Second Edition", "Third edition", "Rev. ed.", "2. Aufl.")
EDITIONS += ("3., überarb. Auflage", "2e éd.", "2. ed.")
OPTIONAL = re.compile(r"<([^<>]*)>")
SERVERS = ("bioRxiv", "medRxiv", "arXiv", "Arxiv", "ChemRxiv", "PsyArXiv", "SSRN", "Research Square", "CoRR")


class DetailStyle:
    def __init__(self, content: Content, language: str, *, prints_year: bool) -> None:
        self.content, self.language, self.prints_year = content, language, prints_year
        self.dice = dice = content.dice
        self.patterns = {kind: dice.choice(patterns) for kind, patterns in self._choices().items()}
        self.venue = markup.wrap(dice, {"": 8, "italic": 10, "bold": 1, "bold italic": 1, "link": 1, "venue": 1})
        self.volume = markup.wrap(dice, {"": 6, "bold": 2, "italic": 1})
        self.year = markup.wrap(dice, {"": 12, "bold": 1})
        self.editors = NameStyle(content, language, upright=dice.chance(0.8))
        self.dash, self.drift = dice.of("-", "-", "–", "–", "--", " - "), dice.of(0, 0.1, 0.1, 0.5)
        self.identifiers, self.statuses = dice.rate(0.3), dice.of(0.02, 0.05, 0.2)

    def _choices(self) -> dict[str, tuple[str, ...]]:
        if self.language in CJK:
            return PATTERNS | {"article": IN_CJK, "conference": IN_CJK, "chapter": CHAPTER_IN_CJK}
        return PATTERNS | {"article": IN_RUSSIAN, "conference": IN_RUSSIAN} if self.language == "ru" else PATTERNS

    def print(self, paper: SyntheticPaper) -> str:
        dice = self.dice
        pattern = dice.choice(self._choices()[paper.kind]) if dice.chance(self.drift) else self.patterns[paper.kind]
        empty = set() if self.prints_year else {"Y", "yy"}
        empty |= {slot for slot in ("P", "place", "vol") if dice.chance(0.12)}
        if is_pending := paper.venue and dice.chance(self.statuses):
            empty |= {"vol", "P", "N"} | ({"Y", "yy"} if dice.chance(0.5) else set())
        pattern = OPTIONAL.sub(lambda part: "" if empty & set(SLOT.findall(part[1])) else part[1], pattern)
        if is_pending:
            before = dice.of("To appear in ", "Accepted at ", "Forthcoming, ", "Revise and resubmit, ", "Submitted to ")
            pattern = dice.of(before + pattern, pattern + ", {status}", pattern + " ({status})")
        html = SLOT.sub(lambda slot: self._slot(slot[1], paper), pattern)
        return html + self._identifier() if html and dice.chance(self.identifiers) else html

    def _slot(self, name: str, paper: SyntheticPaper) -> str:
        dice, content, language = self.dice, self.content, paper.language
        match name:
            case "V" | "C":
                return self.venue(field(Tag.VENUE, text(paper.venue if name == "V" else paper.acronym)))
            case "arXiv" | "server" | "series":
                series = dice.of("NBER", "CEPR", paper.acronym) + dice.of(" Working Paper", " Discussion Paper")
                return field(Tag.VENUE, {"server": dice.choice(SERVERS), "series": series}.get(name, name))
            case "topic":
                return field(UNKNOWN, text(content.topic("en").title()))
            case "A":
                return text(paper.acronym)
            case "Y":
                return self.year(field(Tag.YEAR, str(paper.year)))
            case "yy":
                return field(Tag.YEAR, str(paper.year)[2:])
            case "y":
                return str(paper.year - dice.randint(0, 1))
            case "M":
                return field(Tag.DATE, content.month("en" if language in CJK else language))
            case "m" | "D":
                return field(Tag.DATE, str(dice.randint(1, 12 if name == "m" else 28)))
            case "vol":
                return self.volume(field(Tag.VOLUME, numbers.volume(dice)))
            case "no":
                return field(Tag.VOLUME, numbers.issue(dice))
            case "P":
                return field(Tag.PAGES, numbers.page_range(dice, self.dash))
            case "N":
                return field(Tag.PAGES, numbers.article_number(dice, paper.year))
            case "season":
                return field(Tag.DATE, dice.choice(SEASONS))
            case "next":
                return field(Tag.DATE, str(paper.year + 1)[dice.of(0, 2) :])
            case "earlier":
                return str(paper.year - dice.randint(5, 90))
            case "edition":
                return dice.choice(EDITIONS)
            case "translated":
                return dice.of("Translated by", "translated by", "Trans.", "trans.", "Übers. von", "Traduit par")
            case "id":
                return self.arxiv_number(paper.year)
            case "place":
                return field(Tag.PLACE, text(content.place(language)))
            case "publisher":
                return field(Tag.PUBLISHER, text(content.publisher(language)))
            case "institution":
                return field(Tag.PUBLISHER, text(content.any("institutions", language)))
            case "editors":
                return self.editors.print([content.person(language) for _ in range(dice.randint(1, 4))], Tag.EDITOR)
            case "edited":
                return dice.of("edited by", "ed.", "Hg. von", "eds.", content.keyword("name", "editors", language))
            case "status":
                status = content.keyword("status", dice.of("submitted", "to_appear"), language)
                return text(dice.of(status, capital(status)))
            case _:
                return text(capital(content.keyword("cue", name, language)))

    def arxiv_number(self, year: int) -> str:
        date = f"{year % 100:02}{self.dice.randint(1, 12):02}"
        if year < 2007:
            return f"{self.dice.of('math', 'hep-th', 'cond-mat')}/{date}{self.dice.randint(1, 999):03}"
        return f"{date}.{self.dice.randint(1, 19999):05}"

    def _identifier(self) -> str:
        dice = self.dice
        doi = f"10.{dice.randint(1000, 9999)}/x{dice.randint(1, 99999)}"
        choices = {f"doi: {doi}": 3, f"DOI:{doi}": 2, markup.link(dice, f"https://doi.org/{doi}", "paper"): 4}
        choices |= {
            f"PMID: {dice.randint(10**7, 10**8)}": 1,
            f"ISSN {dice.randint(1000, 2999)}-{dice.randint(1000, 9999)}": 0.5,
        }
        choices |= {f"arXiv:{self.arxiv_number(dice.randint(1995, 2026))}": 2, f"(IF {dice.uniform(1, 20):.1f})": 0.5}
        number, year = dice.randint(10000, 99999), dice.randint(1995, 2026)
        codes = (
            f"ISBN 978-3-{number}-652-2",
            f"pii: S0092-8674({year % 100:02}){number}-5",
            f"{dice.randint(1, 3)}A1-C0{year % 9}",
        )
        stamps = (
            f"({year}/08/31, {year + 1}/05/25)",
            f"(updated {self.content.date(year, 'en')})",
            f"({year % 60} pages)",
        )
        choices |= dict.fromkeys((*codes, *stamps), 0.5)
        return dice.of(". ", ". ", ", ", " ") + dice.pick(choices)
