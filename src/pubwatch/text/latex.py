"""Converts LaTeX, such as a BibTeX value or a formula, to the text that it would print."""

import logging
import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache, partial

#: Characters that LaTeX reserves but that people often leave unescaped: "50% of R&D".
UNESCAPED = re.compile(r"(?<!\\)[%&#]")
LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " ", "{": "", "}": ""}
LIGATURE = re.compile("|".join(LIGATURES))
#: A dotless i under an accent, as \'{\i} gives it, has no composed form in Unicode.
DOTLESS = re.compile("ı(?=[\u0300-\u036f])")
DOLLAR = re.compile(r"(?<!\\)\$")
#: "$x$", "$$x$$" or "\(x\)".
FORMULA = re.compile(r"(?<!\\)\$\$?([^$]+)(?<!\\)\$\$?|\\\((.{1,300}?)\\\)")
#: "^2", "_{ij}", "^\infty".
SCRIPT = re.compile(r"(?<!\\)([_^]) ?(\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+(?:\{[^{}]*\})?|[^\s{}\\])")
SCRIPT_CHARACTERS = "0123456789+-−"
SCRIPTS = {
    "^": str.maketrans(SCRIPT_CHARACTERS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
    "_": str.maketrans(SCRIPT_CHARACTERS, "₀₁₂₃₄₅₆₇₈₉₊₋₋"),
}
#: Marks that need no "^" to be read as raised.
RAISED_MARKS = {"∘": "°", "*": "*", "∗": "*", "′": "′", "'": "′", "†": "†", "®": "®"}
#: Commands that print their own name.
OPERATOR = re.compile(r"\\(log|ln|lg|exp|sin|cos|tan|min|max|det|dim|lim|sup|inf|gcd|deg|ker|mod)(?![A-Za-z])")
LOGO = re.compile(r"\\((?:La|Bib|Xe|Lua)?TeX)(?![A-Za-z])")
#: Commands that only set the font of their argument, and that pylatexenc would drop with it.
FONT = re.compile(r"\\(?:texttt|textsf|textup|textnormal|mbox|operatorname|mathbf|mathit|mathsf|mathtt)(?![A-Za-z])")
TEXT_SCRIPT = re.compile(r"\\text(super|sub)script(\{[^{}]*\})")
MAX_LENGTH = 2000

# Otherwise the library reports each broken command on standard error.
logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def latex_to_text(latex: str) -> str:
    """Return "" if the LaTeX cannot be read, since an empty field is better than one full of commands."""
    if "\\" not in latex and len(DOLLAR.findall(latex)) < 2:
        return LIGATURE.sub(lambda found: LIGATURES[found[0]], latex)
    if len(latex) > MAX_LENGTH:
        return ""
    latex = TEXT_SCRIPT.sub(lambda found: _script_text("^" if found[1] == "super" else "_", found[2]), latex)
    return _convert(FORMULA.sub(_formula_or_prices, latex))


def formula_to_text(formula: str) -> str:
    """Return a formula, given without its delimiters, as one line. One that cannot be read is returned as it is."""
    text = _convert(f"${_prepare(formula)}$") if len(formula) <= MAX_LENGTH else ""
    return " ".join((text or formula).split())


def is_formula(text: str) -> bool:
    """Return whether the text between two dollar signs is maths, unlike that in "$5 to $9" or "A$AP and Ke$ha"."""
    if re.search(r"\\[A-Za-z]", text):
        return True
    has_prose = " " in text and re.search(r"(?!log|mod)\b[^\W\d_]{3}|\b[a-z]{2} ", re.sub(r"\{[^{}]*\}", "", text))
    return not has_prose and re.fullmatch(r"[^\s,;:/.].*(?<![\s,;:/.=>(–])(?<![^_^]-)", text) is not None


def script(mark: str, text: str) -> str:
    """Return raised ("^") or lowered ("_") text: "²" for a number, else "^p" or "^(n+1)"."""
    if not text.strip(SCRIPT_CHARACTERS):
        return text.translate(SCRIPTS[mark])
    if mark == "^" and text in RAISED_MARKS:
        return RAISED_MARKS[text]
    return mark + (text if len(text) == 1 or text.isalnum() or text.startswith("(") else f"({text})")


def _formula_or_prices(found: re.Match[str]) -> str:
    if found[2] or is_formula(found[1].strip() if found[1].startswith(" ") == found[1].endswith(" ") else found[1]):
        return f"${_prepare(found[1] or found[2])}$"
    return found[0].replace("$", r"\$")


def _prepare(formula: str) -> str:
    def operator(found: re.Match[str]) -> str:
        return " " * formula[found.start() - 1 : found.start()].isalnum() + "{" + found[1] + "}"

    spelled = OPERATOR.sub(operator, formula)
    return SCRIPT.sub(lambda found: "{" + script(found[1], _convert(f"${found[2]}$").strip()) + "}", spelled)


def _script_text(mark: str, argument: str) -> str:
    """Return the "2" of "CO2" lowered, and the "th" of "5th" as it is."""
    return argument if argument[1:-1].strip(SCRIPT_CHARACTERS) else script(mark, argument[1:-1])


@lru_cache(maxsize=4096)
def _convert(latex: str) -> str:
    latex = UNESCAPED.sub(r"\\\g<0>", LOGO.sub(r"{\1}", FONT.sub(r"\\textrm", latex)))
    try:
        text = _converter()(latex)
    except Exception:  # on a command that lacks its arguments, pylatexenc fails with whatever error comes first
        return ""
    return unicodedata.normalize("NFC", DOTLESS.sub("i", text))


@cache
def _converter() -> Callable[[str], str]:
    from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped]
    from pylatexenc.latexwalker import get_default_latex_context_db  # type: ignore[import-untyped]

    # Without a context, the library builds its table of commands again for each text.
    return partial(LatexNodes2Text().latex_to_text, latex_context=get_default_latex_context_db())
