"""Recognises text that was decoded with the wrong encoding. Nothing here guesses the right one."""

import re

from pubwatch.text.patterns import HintedPattern

#: The bytes 0x80 to 0xBF, which continue a character in UTF-8, as Windows-1252 shows them.
CONTINUATION = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
GARBLED = HintedPattern(
    "\N{REPLACEMENT CHARACTER}"
    f"|[ÂÃÄÅÎÏÐÑ]{CONTINUATION}|[à-ï]{CONTINUATION}{{2}}"  # UTF-8 as Windows-1252: "Ã©", "â€™"
    "|[¡-ÿƒ„…†‡ˆ‰Š‹ŒŽ]{5}"  # Cyrillic or CJK as Windows-1252: "Ïðèâåò"
    "|(?:[РС][Ђ-Џђ-џ°±µ¶·№‚‡€]){2}",  # UTF-8 as Windows-1251: "РџСЂ"
    hint="[\N{REPLACEMENT CHARACTER}¡-ÿƒ„…†‡ˆ‰Š‹ŒŽРС]",
    lead=0,
)
NOT_ASCII_WORD = re.compile(r"[^a-zA-Z0-9]+")


def is_garbled(text: str) -> bool:
    return not text.isascii() and GARBLED.search(text) is not None


def ascii_skeleton(text: str) -> str:
    """Return the ASCII letters and digits, which read the same in every common encoding."""
    return NOT_ASCII_WORD.sub("", text).lower()
