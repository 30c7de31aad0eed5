"""Recognise ORCID iDs, bare or as addresses. The address of a record is always https://orcid.org/ID."""

import re

from pubwatch.errors import InputError

#: "0000-0002-1825-0097". The groups may also be joined, or parted by the dashes and spaces of a word processor.
DIGITS = r"(?P<id>[0-9]{4}(?:[-‐‑‒–—− ]?[0-9]{4}){2}[-‐‑‒–—− ]?[0-9]{3}[0-9X])(?![\w-])"
HOST = r"(?:https?://)?(?:www\.|pub\.)?orcid\.org/"
#: A record's page, its address in the API, and the address that its holder sees when signed in.
ADDRESS = rf"{HOST}(?:v[0-9.]{{1,4}}/|my-orcid/?\?orcid=)?"
LABEL = r"ORCID(?:[ -]?iD)?[ :：#=]{0,3}"  # "ORCID iD: "
#: An iD in running text. Without a label or an address, only its leading zeros tell it from other numbers.
TYPED_ID = re.compile(
    rf"(?<![\w/=.@-])(?:(?:{LABEL})?{ADDRESS}|{LABEL}|(?=000))(?:{DIGITS})(?:[/?#][^\s,;|<>()\"']*)?", re.IGNORECASE
)
#: The second alternative consumes the path of any other address, which may have an iD in it.
ID_OR_PATH = re.compile(rf"{TYPED_ID.pattern}|/\S*", re.IGNORECASE)
#: What is meant for an iD, but may lack digits: "orcid.org/0000-0002-1825", "ORCID: 1825", "0000-0002-1825-009".
ATTEMPT = re.compile(rf"(?:{ADDRESS}|{LABEL}|000[0-9]-)[0-9][0-9X-]*/?", re.IGNORECASE)


def parse_id(typed: str) -> str | None:
    """Return the iD that a text is, or None if it is something else. Raises `InputError` for a mistyped iD."""
    if not (found := TYPED_ID.fullmatch(typed)):
        if ATTEMPT.fullmatch(typed):
            raise InputError(f"{typed!r} is not an ORCID iD, which has 16 digits, as in 0000-0002-1825-0097.")
        return None
    if not is_valid_id(orcid := _hyphenate(found["id"])):
        raise InputError(f"{orcid} is not a valid ORCID iD: its check digit does not match, so a digit is mistyped.")
    return orcid


def id_at(url: str) -> str | None:
    """Return the iD of the record at a URL, if it is the address of one."""
    found = TYPED_ID.fullmatch(url)
    return orcid if found and is_valid_id(orcid := _hyphenate(found["id"])) else None


def record_url(orcid: str) -> str:
    return f"https://orcid.org/{orcid}"


def expand_ids(text: str) -> str:
    """Replace each iD in a text, with its label, by the address of its record. Check digits are not verified."""
    return ID_OR_PATH.sub(lambda found: record_url(_hyphenate(found["id"])) if found["id"] else found[0], text)


def is_valid_id(orcid: str) -> bool:
    """Verify the check digit of a hyphenated iD, by ISO 7064, MOD 11-2."""
    total = 0
    for digit in orcid[:-1].replace("-", ""):
        total = (total + int(digit)) * 2
    return orcid[-1] == "0123456789X"[(12 - total) % 11]


def _hyphenate(digits: str) -> str:
    return "-".join(re.findall(r"\w{4}", re.sub(r"\W", "", digits.upper())))
