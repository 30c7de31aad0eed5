"""Copies of real pages in a language that no model knows. They teach it to use names, addresses and links."""

import re
from hashlib import blake2b
from string import ascii_lowercase

#: A tag or an entity, which is kept, or else a word in lower case. Names and most titles begin with capitals.
LOWER_CASE_WORD = re.compile(r"<[^<>]*+>|&\w++;|(\b[a-z]++\b)")


def disguise(html: str, site: str) -> str:
    """Return the page with the letters of its lower-case words exchanged, in a way of its site's own."""
    letters = sorted(ascii_lowercase, key=lambda letter: blake2b(f"{site} {letter}".encode()).digest())
    cipher = str.maketrans(ascii_lowercase, "".join(letters))
    return LOWER_CASE_WORD.sub(lambda match: match[0].translate(cipher) if match[1] else match[0], html)
