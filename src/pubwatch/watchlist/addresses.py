"""Find web addresses in what people type, among names, punctuation, dates and numbers."""

import re
from typing import NamedTuple

from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url, looks_like_url
from pubwatch.fetch.orcid_ids import TYPED_ID, expand_ids

MAX_URL_LENGTH = 2_000

#: A prefix that only a URL can have: "https://", "www.".
EXPLICIT_START = re.compile(r"[a-z]{2,10}://|www\.", re.IGNORECASE)
#: A host without a scheme, "example.org" or "10.0.0.7", but not "3.14", "1.2.2024", "9:30" or "J.Smith".
BARE_HOST = re.compile(
    r"(([\w-]+\.)+([a-z]{2,}|xn--[\w-]+|[а-я]{2,})|([A-Z\d-]{2,}\.)+[A-Z]{2,}|(\d{1,3}\.){3}\d{1,3}|localhost"
    r"|\[[\da-f:.]+\]|[a-z][\w-]*(?=:\d))\.?(:\d+)?($|[/?#])"
)
#: A mistyped scheme: "http:/", "https//", "http:\\".
BROKEN_SCHEME = re.compile(r"(?<![\w/=])(https?)(?::[/\\]+|;?//)(?=[\w\[])", re.IGNORECASE)
MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\((?=\S)")  # the "[Nils Berg](" of "[Nils Berg](https://example.org)"
#: A separator that touches an address: the comma of "Berg,https://" or of "/~berg/,Nils".
TIGHT_SEPARATOR = re.compile(r"[,;|：](?=https?://|www\.)|(?<=/),(?=[^\W\d])")
HOST_AND_COMMA = re.compile(r"^((?:https?://)?[\w.:-]+),")  # "example.org,Nils Berg"
#: An address whose path has spaces in it: "example.org/my papers.html".
SPACED_PATH = re.compile(r"\S+/[\w%~-]+( [\w%~/-]+)+(/|\.[a-z]{3,4})")
#: Punctuation that may surround an address or a name, and the invisible characters that copying adds.
WRAPPING = "<>\"'“”‘’«»`,;:|，。\u200b\u200e\u200f\ufeff"
DASHES = "-–—="


class TypedAddress(NamedTuple):
    #: As typed, without what surrounds it.
    url: str
    #: The words beside it.
    name: str

    @property
    def canonical(self) -> str:
        return canonical_url(self.url)


def parse_address(typed: str) -> TypedAddress:
    """Read one address, such as `<http://example.org>` or `example.org/~berg/, Nils Berg`. An ORCID iD is one too."""
    if len(typed) > MAX_URL_LENGTH:
        raise InputError(f"The address is longer than {MAX_URL_LENGTH:,} characters, the limit.")
    text = expand_ids(typed.strip().strip(WRAPPING))
    addresses, name = split_addresses(text)
    if len(addresses) > 1:
        raise InputError("That is several addresses: give one at a time.")
    is_whole = not addresses or (is_address(text) and SPACED_PATH.fullmatch(text))
    found = TypedAddress(text, "") if is_whole else TypedAddress(addresses[0], name)
    if not found.url.isprintable() or "\n" in text:
        raise InputError("The address has a line break or an invisible character in it.")
    canonical_url(found.url)  # refuses what is no web address
    return found


def split_addresses(text: str) -> tuple[list[str], str]:
    """Return the addresses in a text, and the remaining words as a name."""
    text = BROKEN_SCHEME.sub(r"\1://", MARKDOWN_LINK.sub(r"\1 (", expand_ids(text)))
    words = TIGHT_SEPARATOR.sub(" ", HOST_AND_COMMA.sub(r"\1, ", text)).split()
    bare = {word: _unwrap(word) for word in words}
    has_explicit = any(is_explicit_address(word) and not is_orcid(word) for word in bare.values())
    is_wanted = is_explicit_address if has_explicit else is_address
    name = " ".join(word for word in words if not is_wanted(bare[word])).strip(f" {WRAPPING}{DASHES}")
    name = name[1:-1] if name.startswith("(") and name.endswith(")") else name
    return [word for word in bare.values() if is_wanted(word)], name


def find_addresses(text: str) -> list[str]:
    return split_addresses(text)[0]


def starts_with_address(text: str) -> bool:
    """Like `is_address`, for an address that may be wrapped in punctuation or have a mistyped scheme."""
    return is_address(text.lstrip(WRAPPING)) or bool(BROKEN_SCHEME.match(text))


def is_address(text: str) -> bool:
    return is_explicit_address(text) or bool(BARE_HOST.match(text) and looks_like_url(text))


def is_explicit_address(text: str) -> bool:
    return bool(EXPLICIT_START.match(text)) or is_orcid(text)


def is_orcid(text: str) -> bool:
    """Return whether a text starts with an ORCID iD, whose check digit may be wrong."""
    return bool(TYPED_ID.match(text))


def _unwrap(word: str) -> str:
    word = word.strip(WRAPPING).rstrip(".").strip(WRAPPING)
    return word[1:].removesuffix(")") if word.startswith("(") else word
