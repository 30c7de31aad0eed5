"""Decodes the escapes in a JavaScript string."""

import re

ESCAPE = re.compile(
    r"\\(?:u\{(10[0-9a-fA-F]{4}|[0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(\r\n|.))", re.S
)
CHARACTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": "", "\r\n": ""}


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    return join_surrogates(ESCAPE.sub(_character, text))


def join_surrogates(text: str) -> str:
    """Make one character of each surrogate pair, and leave out lone surrogates, which cannot be stored."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _character(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2] or escape[3]:
        return chr(int(code, 16))
    return CHARACTERS.get(escape[4], escape[4])
