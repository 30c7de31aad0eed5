"""Renders markup that was left in plain text: maths, TeX commands and braces, and escaped tags and entities.

Only what is surely markup is changed, so "p < 0.05", "$5 or $10", "{0,1}" and "the <b> tag" stay as they are.
"""

import re
from html import unescape
from html.entities import html5

from pubwatch.text.latex import formula_to_text, is_formula, latex_to_text

ENTITY = re.compile(r"&(?:amp;)*(#\d{2,6};|#[xX][\da-fA-F]{2,5};|[A-Za-z]\w{1,8};)")
#: An inline element with both its tags, in HTML, JATS or MathML: "<i>Salix</i>", "<mml:mi>k</mml:mi>".
ELEMENT = re.compile(
    r"(?i)<((?:jats:|mml:)?(?:[ibu]|em|strong|su[bp]|inf|span|scp?|tt|small|italic|bold|inline-formula|tex-math|tex"
    r"|math|m(?:[ino]|row|text|style|su[bp]|subsup|sqrt)))(?:\s[\w:-]+=[^<>]{0,200})?>(.{0,500}?)</\1>"
)
#: "$x$", "$$x$$", "\(x\)" or "\[x\]". A dollar sign before a digit begins a price, unless TeX comes before it.
FORMULA = re.compile(
    r"(?<![\\$])(\$\$?)(?P<dollars>[^$]{1,300})(?<!\\)\1(?:(?!\d)|(?<=\}\$)|(?<=[_^].\$))"
    r"|\\\((?P<inline>.{1,300}?)\\\)|\\\[(?P<display>.{1,300}?)\\\]"
)
GROUP = r"\{(?:[^{}]|\{[^{}]{0,200}\}){0,300}\}"
LETTER = r"(?:\\[ij]\b|[A-Za-z])"
ACCENT = rf"""\\(?:['"`^~](?:{LETTER}|\{{{LETTER}\}})|[=.uvHckr]\{{{LETTER}\}})"""
SYMBOL = (
    r"\\(?:(?:La|Bib)?TeX|ldots|text(?:e[nm]dash|quote\w{4,8}|degree|registered|trademark|mu)"
    r"|(?i:alpha|beta|gamma|delta|epsilon|theta|kappa|lambda|sigma|omega))(?![\w\\])"
)
#: A command in running text: {\"u}, \'e, \emph{in vivo}, {\it in vivo}, {\ss}, \&.
COMMAND = re.compile(
    rf"\{{(?:{ACCENT}|{SYMBOL}|\\[uvHckr] [A-Za-z]|\\(?:ss|[oOlLi]|ae|AE|oe|OE|aa|AA|&))\}}|{ACCENT}"
    rf"|\\(?:emph|text(?:it|bf|sc|rm|tt|sf|sl|superscript|subscript)|math(?:rm|bb|cal|bf|it)|mbox|ensuremath){GROUP}"
    rf"|\{{\\(?:em|it|bf|sc|rm|tt|sl|itshape) [^{{}}]{{1,300}}\}}|(?<![\w:]){SYMBOL}(?:\{{\}})?|\\[&%#]"
    r"|\\(?:ss|[oOlL]|ae|oe|aa)\{\}"
)
#: Braces around words, as in "{DNA}" or "{Monte Carlo}", and not around the members of a set.
BRACED_WORDS = re.compile(r"(?<![\\_^$])\{((?=[^{}]*[^\W\d_])\w[\w '’&./+:()-]*)\}")
#: Braces around a whole title, which may have commas.
BRACED_TITLE = re.compile(r"\{+((?:[^\s{}]+ ){2}[^{}]+)\}+")
#: A terminal's escape sequence for a colour, a cursor movement, a window title or a link.
TERMINAL_CODE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\(B")
MAX_NESTING = 6


def render_markup(text: str) -> str:
    """Return running text with its entities, inline tags, formulas and TeX commands as a reader would see them."""
    if "\x1b" in text:
        text = TERMINAL_CODE.sub("", text)
    if "&" in text:
        text = ENTITY.sub(_character, text)
    if "</" in text:
        text = _unwrap(ELEMENT, r"\2", text)
    if "$" in text or "\\" in text:
        text = COMMAND.sub(lambda found: latex_to_text(found[0]) or found[0], _render_formulas(text))
    return text


def clean_title(title: str) -> str:
    """Render a title's markup, and remove the braces with which BibTeX protects capitals."""
    title = render_markup(title)
    if 0 <= title.find("}") < title.find("{") and title.rfind("}") < title.rfind("{"):
        title = f"{{{title}}}"  # the outer braces of "{GPS} in {Wales}" were taken for punctuation
    if "{" in title and any(not words.islower() for words in BRACED_WORDS.findall(title)):
        title = _unwrap(BRACED_WORDS, r"\1", title)
    whole = BRACED_TITLE.fullmatch(title)
    return " ".join((whole[1] if whole else title).split())


def _character(entity: re.Match[str]) -> str:
    character = unescape(f"&{entity[1]}") if entity[1][0] == "#" else html5.get(entity[1], "")
    if character.isspace():
        return " "
    return character if character and character.isprintable() else entity[0]


def _unwrap(pattern: re.Pattern[str], content: str, text: str) -> str:
    for _ in range(MAX_NESTING):
        text, count = pattern.subn(content, text)
        if not count:
            break
    return text


def _render_formulas(text: str) -> str:
    parts, done, at = [], 0, 0
    while found := FORMULA.search(text, at):
        if found["dollars"] and not is_formula(found["dollars"]):
            at = found.start() + 1  # the second sign may open a formula
            continue
        parts += [text[done : found.start()], formula_to_text(found["dollars"] or found["inline"] or found["display"])]
        done = at = found.end()
    return "".join([*parts, text[done:]])
