"""Converts the LaTeX in a BibTeX value to the text that it would print."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

#: Characters that LaTeX reserves but that people often leave unescaped: "50% of R&D".
UNESCAPED = re.compile(r"(?<!\\)[%&#]")
LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " ", "{": "", "}": ""}
LIGATURE = re.compile("|".join(LIGATURES))
#: A dotless i under an accent, as \'{\i} gives it, has no composed form in Unicode.
DOTLESS = re.compile("ı(?=[\u0300-\u036f])")
DOLLAR = re.compile(r"(?<!\\)\$")
MAX_LENGTH = 2000


def latex_to_text(latex: str) -> str:
    """Return "" if the LaTeX cannot be read, since an empty field is better than one full of commands."""
    if "\\" not in latex and len(DOLLAR.findall(latex)) < 2:
        return LIGATURE.sub(lambda found: LIGATURES[found[0]], latex)
    return _convert(latex) if len(latex) <= MAX_LENGTH else ""


@lru_cache(maxsize=4096)
def _convert(latex: str) -> str:
    try:
        text = _converter().latex_to_text(UNESCAPED.sub(r"\\\g<0>", latex))
    except Exception:  # on a command that lacks its arguments, pylatexenc fails with whatever error comes first
        return ""
    return unicodedata.normalize("NFC", DOTLESS.sub("i", text))


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped]

    return LatexNodes2Text()
