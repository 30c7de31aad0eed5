"""Text as LaTeX that prints that very text. Nothing from a page is ever a command, not even maths."""

import re

ESCAPES = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    **{mark: f"\\{mark}" for mark in "{}%&$#_"},
}
#: BibTeX counts braces even when they are escaped, so a lone one needs an invisible partner.
LONE_BRACES = {"{": r"\{\vphantom{\}}", "}": r"\vphantom{\{}\}"}
#: The middle of a pair that TeX would print as one sign, such as "--".
LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=[`!?])(?=`)|(?<=,)(?=,)|(?<=<)(?=<)|(?<=>)(?=>)")


def escaped(text: str) -> str:
    lone = _lone_braces(text)
    pieces = (LONE_BRACES[sign] if at in lone else ESCAPES.get(sign, sign) for at, sign in enumerate(text))
    return LIGATURE.sub("{}", "".join(pieces)).replace('"', '{"}')


def verbatim(address: str) -> str:
    """For a URL or a DOI, which styles print as they stand."""
    return re.sub(r"[{}\\ ]", lambda found: f"%{ord(found[0]):02X}", address)


def _lone_braces(text: str) -> set[int]:
    opened, unopened = [], []
    for found in re.finditer("[{}]", text):
        if found[0] == "{":
            opened.append(found.start())
        elif opened:
            opened.pop()
        else:
            unopened.append(found.start())
    return {*opened, *unopened}
