"""Invented sites in ten languages. The corpus has few homepages outside English, and few people who do no research."""

from collections.abc import Callable, Iterator
from html import escape
from typing import NamedTuple

from pubwatch.text import words
from training.synthetic.content import CJK, Content, Stock, capital
from training.synthetic.dice import Dice

LANGUAGES = {"en": 5, "ja": 2, "zh": 1.5, "ko": 1, "de": 1, "fr": 1, "es": 1, "pt": 0.7, "it": 0.7, "ru": 1}
#: The pages of a site besides its homepages: the cue list that names each, and the sentences that fill it.
PARTS = {
    "publications": ("publications", None),
    "teaching": ("teaching", "teaching"),
    "news": ("posts", "news"),
    "research": ("topic", "abstracts"),
    "talks": ("topic", "talks"),
    "software": ("topic", "software"),
}


class Invented(NamedTuple):
    url: str
    html: str
    #: "yes", "no" or "unsure", as in the corpus.
    label: str


def invented_site(stock: Stock, seed: int) -> list[Invented]:
    dice = Dice(seed)
    site = _Site(Content(dice, stock, dice.pick(LANGUAGES)), seed)
    kind: Callable[[], Iterator[Invented]] = dice.pick({site.researcher: 5, site.lab: 3, site.business: 2})
    return list(kind())


class _Site:
    def __init__(self, content: Content, seed: int) -> None:
        self.content, self.dice = content, content.dice
        dice = self.dice
        self.root = f"https://site{seed}.example/" + dice.pick({"": 8, "web/": 1, f"{content.language}/": 1})
        self.ending = dice.of(".html", "/")
        self.parts = {part: self.cue(PARTS[part][0]) for part in dice.sample(list(PARTS), dice.randint(2, 5))}
        self.title_form = dice.of("{page} | {site}", "{page} - {site}", "{site} | {page}", "{page}", "{site}")
        self.heading = dice.of("h1", "h1", "h2", "h3", "div")
        self.name_tag = dice.of(self.heading, self.heading, self.heading, "b")
        self.name = self.sidebar = ""
        self.voice = "myself"
        self.menu_tag = dice.of("nav", "div")
        self.footer = dice.pick({"<footer>": 3, f"<h3>{self.cue('contact')}</h3>{self.contact()}<p>": 1})
        self.menu = {"": self.cue("home")} | {part + self.ending: text for part, text in self.parts.items()}

    def researcher(self) -> Iterator[Invented]:
        dice, self.name = self.dice, self.person()
        if dice.chance(0.2):
            self.root += dice.of(f"~{self.slug()}/", f"~{self.slug()}/", f"{self.content.coinage().lower()}/")
        if dice.chance(0.35):
            self.sidebar = self.card(self.name)
        if dice.chance(0.6):
            self.menu[dice.of("cv.pdf", "cv" + self.ending)] = self.cue("cv")
        is_thin = dice.chance(0.35)
        if dice.chance(0.5 if is_thin else 0.15):  # says more about the person than the homepage does
            self.menu["about" + self.ending] = title = self.cue("about")
            about = self.card(self.name) + self.biography(self.name, "myself")
        body = "" if self.sidebar else self.card(self.name) * dice.chance(0.85)
        if is_thin and dice.chance(0.4):
            body = f"<{self.name_tag}>{self.name}</{self.name_tag}>{self.thin_introduction()}"
            self.parts["publications"] = self.menu["publications" + self.ending] = self.cue("publications")
        elif is_thin:
            body += self.thin_introduction()
        else:
            body += self.biography(self.name, dice.of("myself", "myself", "myself", "themself", ""))
        if dice.chance(0.15):  # the latest posts, in full
            body += "".join(f"<h2>{self.content.title('en')}</h2>{self.items('abstracts', 5)}" for _ in "123")
        translation = dice.of("index-j.html", "en/", "index_cn.html", f"{self.slug()}.html") * dice.chance(0.3)
        if translation:
            self.menu[translation] = self.cue("language")
        for path in {"": None, translation: None}:
            yield self.page(path, dice.of("", "", self.cue("home"), self.cue("about")), body, label="yes")
        if (path := "about" + self.ending) in self.menu:
            yield self.page(path, title, about, label="unsure")
        if (path := "cv" + self.ending) in self.menu:
            yield self.page(
                path, self.menu[path], self.section("education", "career") + self.section("career", "career")
            )
        if dice.chance(0.2):
            yield self.page("contact" + self.ending, self.cue("contact"), self.card(self.name) + self.contact())
        yield from self.inner_pages()
        if translation.endswith("/"):
            self.root += translation
            yield from self.inner_pages()

    def lab(self) -> Iterator[Invented]:
        dice, content = self.dice, self.content
        about = dice.of(capital(content.topic(content.language)), content.person(content.language).family)
        head, self.voice = self.person(), "ourselves"
        self.name = f"{dice.of(about, about, about, head)} {self.cue('group')}"
        if dice.chance(0.3):
            self.sidebar = f"<h1>{self.name}</h1><p>{content.any('institutions')}<p>{content.any('institutions')}"
        folder = dice.of("people/", "members/", "team/", "author/", "staff/", "", "about-", "profile_")
        members = {folder + self.slug() + self.ending: self.person() for _ in range(dice.of(0, 1, 3, 3, 6))}
        self.menu["people" + self.ending] = directory = self.cue("people")
        if dice.chance(0.3):
            path = dice.of("pi", "professor", "profile", "about-pi", self.slug()) + self.ending
            self.menu[path] = title = self.cue(dice.of("rank", "about"))
            body = self.card(head) + self.biography(head, dice.of("myself", "themself", ""))
            yield self.page(path, title, body + self.section("career", "career"), label="yes")
        body = self.sentences("ourselves", 3) * dice.chance(0.8) + self.section("posts", "news") * dice.chance(0.6)
        body += f"<p>{self.cue('rank')} {head}" * dice.chance(0.4)
        for path in ["", "index-j.html"][: dice.of(1, 1, 2)]:
            yield self.page(path, "", body + self.contact() * dice.chance(0.5))
        if dice.chance(0.3):
            yield self.page("about" + self.ending, self.cue("about"), self.sentences("ourselves", 8) + self.contact())
        yield from self.directories(directory, folder, members)
        voice, is_thin, is_titled = dice.of("myself", "themself", ""), dice.chance(0.3), dice.chance(0.75)
        for path, name in members.items():
            body = self.card(name) + (self.sentences(voice or "myself", 1) if is_thin else self.biography(name, voice))
            yield self.page(path, name * is_titled, body, label="yes", titled=False)
        yield from self.inner_pages()

    def directories(self, title: str, folder: str, members: dict[str, str]) -> Iterator[Invented]:
        """Yield pages that list many people, and so have all the words of a homepage."""
        dice, content = self.dice, self.content
        rows = (f"<p><a href='{self.root}{path}'>{name}</a> {self.cue('rank')}" for path, name in members.items())
        others = "".join(self.card(self.person()) for _ in range(dice.randint(0, 8)))
        yield self.page("people" + self.ending, title, "".join(rows) + others + self.section("people", "people"))
        if dice.chance(0.6):
            details = dice.sample(["rank", "student", "education", "contact", "career"], dice.randint(1, 2))
            table = "".join(
                f"<p><b>{self.person()}</b>, {' '.join(map(self.cue, details))} {content.topic(content.language)}"
                for _ in range(dice.randint(5, 30))
            )
            former = dice.of(table, self.items("people", 30) + self.items("career") * dice.chance(0.4))
            path = dice.of("alumni", "former", "students", "all", content.coinage().lower())
            yield self.page(folder + path + self.ending, dice.of(title, self.cue("people"), ""), former)

    def business(self) -> Iterator[Invented]:
        """Yield the site of a firm, or of a person who is not a researcher."""
        dice, content = self.dice, self.content
        is_person = dice.chance(0.7)
        self.name = self.person() if is_person else content.coinage()
        self.parts = {"news": self.cue("posts"), "software": self.cue("trade")}
        self.menu = {"": self.cue("home")} | {part + self.ending: text for part, text in self.parts.items()}
        self.voice = voice = "myself" if is_person else "ourselves"
        lines = (f"<p>{self.cue(voice)} {self.cue('trade')}, {content.coinage()}. {self.cue('trade')}" for _ in "123")
        body = f"<{self.heading}>{self.name}</{self.heading}>{''.join(lines)}{self.section('trade', 'software')}"
        if is_person and dice.chance(0.5):
            body += f"<h3>{self.cue('education')}</h3><p>{content.any('institutions')}, {dice.randint(2005, 2025)}"
            body += f"<h3>{self.cue('career')}</h3><p>{self.cue('trade')}, {content.coinage()}"
        yield self.page(dice.of("", "", "en/"), "", body + self.contact() * dice.chance(0.5))
        yield from self.inner_pages()

    def inner_pages(self) -> Iterator[Invented]:
        for part, text in self.parts.items():
            introduction = self.sentences(self.voice, 2) * self.dice.chance(0.25)
            yield self.page(part + self.ending, text, introduction + self.items(PARTS[part][1], self.dice.of(3, 20)))
        for _ in range(self.dice.randint(0, 3)):
            path = self.dice.of("", "", "posts/", "project/") + self.content.topic("en").split()[0] + self.ending
            body = self.items(self.dice.of("abstracts", "news", None), 3)
            body += self.sentences("myself", 1) * self.dice.chance(0.2)
            yield self.page(path, self.content.title(self.content.language), body)

    def page(self, path: str, title: str, body: str, *, label: str = "no", titled: bool = True) -> Invented:
        whole_title = self.title_form.format(page=title, site=self.name) if title else self.name
        menu = " ".join(f"<a href='{self.root}{to}'>{text}</a>" for to, text in self.menu.items())
        heading = f"<{self.heading}>{escape(title)}</{self.heading}>" * bool(title and titled)
        top = f"<{self.menu_tag}><a href='{self.root}'>{self.name}</a> {menu}</{self.menu_tag}>"
        html = f"<title>{escape(whole_title)}</title>{top}{self.sidebar}{heading}{body}{self.footer}© {self.name}"
        return Invented(self.root + path, html, label)

    def card(self, name: str) -> str:
        dice = self.dice
        post = f"<p>{self.cue(dice.of('rank', 'rank', 'rank', 'student'))}" * dice.chance(0.85)
        place = f"<p>{self.content.any('institutions')}" * dice.chance(0.6)
        service = self.cue("identifiers", "en")
        address = f"https://{service.lower().replace(' ', '.')}.example/"
        ids = f"<p><a href='{address}'>{dice.of(service, '<img src=icon.png>')}</a>" * dice.chance(0.5)
        card = f"<img src=me.jpg><{self.name_tag}>{name}</{self.name_tag}>{post}{place}{ids}"
        return card + self.contact() * dice.chance(0.5)

    def thin_introduction(self) -> str:
        """Return the little that some homepages have besides a name and a menu."""
        content = self.content
        choices = (
            f"<p>{self.cue('home')}",
            f"<p>{content.any('institutions')}, {content.any('places')}",
            f"<p>{content.topic(content.language)}, {content.topic(content.language)}",
            self.sentences("myself", 1),
            self.section("publications", None),
            self.section("posts", "news"),
        )
        return "".join(self.dice.sample(choices, self.dice.randint(1, 2)))

    def biography(self, name: str, voice: str) -> str:
        dice, content = self.dice, self.content
        story = (f"<p>{name} " * (voice == "themself") + self.sentences(voice, 4)) if voice else ""
        interests = f"<h3>{self.cue('interests')}</h3>{', '.join(content.topic(content.language) for _ in '123')}"
        sections = {
            interests: 0.5 if voice else 0.9,
            self.section("education", "career"): 0.4,
            self.section("career", "career"): 0.25,
            self.section("publications", None): 0.35,
            self.section("posts", "news"): 0.2,
        }
        return story + "".join(section for section, chance in sections.items() if dice.chance(chance))

    def sentences(self, voice: str, max_count: int) -> str:
        """Return sentences with plausible words but no grammar, since the models see only the words."""
        content = self.content
        endings = (
            lambda: f"{self.cue('rank') * (voice != 'ourselves')} {content.any('institutions')}",
            lambda: f"{content.topic(content.language)}, {content.topic(content.language)}",
            lambda: content.sentence("abstracts"),
        )
        return "".join(
            f"<p>{self.cue(voice)} {self.dice.choice(endings)()}." for _ in range(self.dice.randint(1, max_count))
        )

    def section(self, cue: str, key: str | None) -> str:
        return f"<h3>{self.cue(cue)}</h3>{self.items(key, 6)}"

    def items(self, key: str | None, max_count: int = 20) -> str:
        lines = (
            self.content.sentence(key) if key else self.reference() for _ in range(self.dice.randint(1, max_count))
        )
        return f"<ul>{''.join(f'<li>{escape(line)}' for line in lines)}</ul>"

    def reference(self) -> str:
        paper = self.content.paper(self.dice.of("en", self.content.language), "article", self.dice.randint(2000, 2026))
        names = ", ".join(f"{author.given} {author.family}" for author in paper.authors[:6])
        return f"{names}. {paper.title}. {paper.venue}, {paper.year}."

    def contact(self) -> str:
        return f"<p>{self.cue('contact')}: someone@example.org<p>{self.cue('contact')}: {self.content.any('places')}"

    def person(self) -> str:
        """Return a name. Japanese, Chinese and Korean sites also print names with a space, or in Latin letters."""
        content = self.content
        if content.language not in CJK:
            return content.full_name(content.language)
        person = content.person(content.language)
        name = person.family + self.dice.of("", " ", "\u3000") + person.given
        return self.dice.pick({name: 6, f"{name} ({content.full_name('en')})": 2, content.full_name("en"): 1})

    def slug(self) -> str:
        return self.content.person("en").family.lower().replace(" ", "-")

    def cue(self, name: str, language: str | None = None) -> str:
        language = language or ("en" if self.content.language in CJK and self.dice.chance(0.1) else None)
        found = words.load("cues")[language or self.content.language][name]["words"]
        return capital(found[int(len(found) * self.dice.random() ** 2)].rstrip("*"))
