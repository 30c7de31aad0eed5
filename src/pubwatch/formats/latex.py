"""Escape text for LaTeX. Nothing from a page is ever run as a command, not even maths."""

import re

ESCAPES = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    **{mark: f"\\{mark}" for mark in "{}%&$#_"},
}
#: BibTeX counts braces even when they are escaped, so a lone one needs an invisible partner.
LONE_BRACES = {"{": r"\{\vphantom{\}}", "}": r"\vphantom{\{}\}"}
#: The position between two characters that TeX would print as a ligature, such as "--".
LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=[`!?])(?=`)|(?<=,)(?=,)|(?<=<)(?=<)|(?<=>)(?=>)")


def escape(text: str) -> str:
    lone = _lone_braces(text)
    pieces = (LONE_BRACES[char] if at in lone else ESCAPES.get(char, char) for at, char in enumerate(text))
    return LIGATURE.sub("{}", "".join(pieces)).replace('"', '{"}')


def verbatim(address: str) -> str:
    """Percent-encode the unsafe characters of a URL or a DOI, which styles print verbatim."""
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
