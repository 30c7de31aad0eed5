"""The inline markup of invented pages."""

from collections.abc import Callable

from training.synthetic.dice import Dice

Wrap = Callable[[str], str]
TAGS = {
    "bold": ("<b>{}</b>", "<strong>{}</strong>", '<span style="font-weight:bold">{}</span>'),
    "italic": ("<i>{}</i>", "<em>{}</em>"),
    "underline": ("<u>{}</u>",),
    "colour": ('<font color="navy">{}</font>',),
    "small": ("<small>{}</small>",),
    "span": ('<span class="x">{}</span>',),
    "title": ('<span class="title">{}</span>', '<span class="papertitle">{}</span>'),
    "author": ('<span class="author">{}</span>',),
    "venue": ('<span class="journal">{}</span>', '<span class="venue">{}</span>'),
}


def href(dice: Dice, kind: str | None = None) -> str:
    number = dice.randint(1000, 9999)
    addresses = {"file": f"files/{number}.pdf", "paper": f"https://doi.org/10.5555/{number}", "other": f"/p/{number}"}
    return addresses[kind or dice.choice(list(addresses))]


def link(dice: Dice, html: str, kind: str | None = None) -> str:
    return f'<a href="{href(dice, kind)}">{html}</a>'


def wrap(dice: Dice, weights: dict[str, float]) -> Wrap:
    """Pick one of the styles in `weights`, named by words such as "bold link". Return a function that applies it."""
    styles = dice.pick(weights).split()
    patterns = [dice.choice(TAGS[style]) for style in styles if style != "link"]
    linked, kind = dice.of(1, 1, 0.9, 0.6) * ("link" in styles), dice.of("file", "paper", "paper", "other", None)

    def apply(html: str) -> str:
        for pattern in patterns:
            html = pattern.format(html)
        return link(dice, html, kind) if dice.chance(linked) else html

    return apply
