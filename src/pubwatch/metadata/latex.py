"""The LaTeX in a BibTeX value, as the text that it would print."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

#: Signs that LaTeX reserves and that people leave unescaped all the same: "50% of R&D".
UNESCAPED = re.compile(r"(?<!\\)[%&#]")
LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " ", "{": "", "}": ""}
LIGATURE = re.compile("|".join(LIGATURES))
#: A dotless i under an accent, as \'{\i} gives it, composes with nothing.
DOTLESS = re.compile("ı(?=[\u0300-\u036f])")
DOLLAR = re.compile(r"(?<!\\)\$")
LONGEST = 2000


def to_text(latex: str) -> str:
    """Empty if it cannot be read, since a gap is better than a field full of commands."""
    if "\\" not in latex and len(DOLLAR.findall(latex)) < 2:
        return LIGATURE.sub(lambda found: LIGATURES[found[0]], latex)
    return _decoded(latex) if len(latex) <= LONGEST else ""


@lru_cache(maxsize=4096)
def _decoded(latex: str) -> str:
    try:
        text = _converter().latex_to_text(UNESCAPED.sub(r"\\\g<0>", latex))
    except Exception:  # on a command that lacks its arguments, pylatexenc fails with whatever error comes first
        return ""
    return unicodedata.normalize("NFC", DOTLESS.sub("i", text))


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped]

    return LatexNodes2Text()
