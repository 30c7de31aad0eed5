"""Validate a corrected field of a citation. The spreadsheet, the form and the API all use these rules."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, get_args
from urllib.parse import unquote

from pubwatch.citations.citation import Citation, LinkKind, Resource
from pubwatch.citations.identifiers import find_arxiv
from pubwatch.errors import InputError
from pubwatch.formats.records import STATUS_WORDS, one_line

TYPES = {
    "article": "Journal article",
    "conference": "Conference paper",
    "preprint": "Preprint",
    "book": "Book",
    "chapter": "Book chapter",
    "thesis": "Thesis",
    "report": "Report",
}
STATUSES = {"submitted": "Submitted", "to_appear": "To appear", "published": "Published"}
MAX_NAMES_LENGTH = 200_000
MAX_LINKS = 50
#: "https://doi.org/" or "doi:", which often precedes a pasted DOI.
DOI_PREFIX = re.compile(r"^((https?://)?(dx\.|www\.)?doi\.org/|doi:?\s*)", re.IGNORECASE)
WHOLE_DOI = re.compile(r"10\.\d[\d.]*/\S+")
WEB_ADDRESS = re.compile(r"https?://[^\s/]+(/.*)?", re.IGNORECASE)
#: Since 2015, an arXiv number has five digits after its point.
SHORT_ARXIV = re.compile(r"(1[5-9]|[2-9]\d)\d\d\.\d{4}")


def clean(field: str, value: object) -> Any:
    """Return the value as a citation holds it. Raises `InputError` with a sentence that says what is wrong."""
    return RULES[field](value)


def set_byline(citation: Citation, names: Sequence[str], *, et_al: bool, omits_owner: bool) -> dict[str, object]:
    """Return the fields for a full list of authors. If it still begins with the omitted owner, they stay omitted."""
    names = clean("authors", names)
    if citation.omits_owner and names and names[0] == citation.owner:
        names, omits_owner = names[1:], True
    return {"authors": names, "et_al": et_al, "omits_owner": omits_owner}


def _text(value: object, limit: int = 1000) -> str | None:
    text = "" if value is None else one_line(value)
    if len(text) > limit:
        raise InputError(f"It has {len(text):,} characters, and the limit is {limit:,}.")
    return text or None


def _title(value: object) -> str:
    if not (title := _text(value, 2000)):
        raise InputError("A paper needs a title.")
    return title


def _names(values: Sequence[str]) -> tuple[str, ...]:
    _text("".join(values), MAX_NAMES_LENGTH)
    names = tuple(filter(None, map(_text, values)))
    for name in names:
        if not any(map(str.isalpha, name)):
            raise InputError(f"{name[:40]!r} is not a name.")
    return names


def _integer(value: object, allowed: range, kind: str) -> int | None:
    if not (text := _text(value)):
        return None
    if not text.isdecimal() or int(text) not in allowed:
        raise InputError(f"{text[:40]!r} is not {kind}.")
    return int(text)


def _choice(value: object, labels: Mapping[str, str], synonyms: Mapping[str, str]) -> str | None:
    if not (text := _text(value)):
        return None
    for name, label in labels.items():
        if text.casefold() in (name, label.casefold(), synonyms.get(name)):
            return name
    raise InputError(f"{text[:40]!r} is not one of {', '.join(labels)}.")


def _doi(value: object) -> str | None:
    if not (text := _text(value)):
        return None
    doi = unquote(DOI_PREFIX.sub("", text)) if "doi.org/" in text else DOI_PREFIX.sub("", text)
    if not (WHOLE_DOI.fullmatch(doi) and doi.isprintable()):
        raise InputError("A DOI starts with 10., as in 10.1000/182.")
    return doi


def _arxiv(value: object) -> str | None:
    if not (text := _text(value)):
        return None
    if not (number := find_arxiv(f"arXiv:{text}", ())) or SHORT_ARXIV.fullmatch(number):
        raise InputError(f"{text[:40]!r} is not an arXiv number. Write it as in arXiv:2101.00010.")
    return number


def _address(value: object) -> str | None:
    if (url := _text(value, 4000)) and not WEB_ADDRESS.fullmatch(url):
        raise InputError("The address must start with http:// or https://.")
    return url


def _links(pairs: Sequence[tuple[Any, str]]) -> tuple[Resource, ...]:
    if len(pairs) > MAX_LINKS:
        raise InputError(f"There are more than {MAX_LINKS} links, the limit.")
    for kind, _ in pairs:
        if kind not in get_args(LinkKind):
            raise InputError(f"{kind[:40]!r} is not one of {', '.join(get_args(LinkKind))}.")
    return tuple(Resource(kind, _address(url.strip() or "none") or "") for kind, url in pairs)


RULES: dict[str, Callable[[Any], object]] = {
    "title": _title,
    **dict.fromkeys(("authors", "editors", "translators"), _names),
    **dict.fromkeys(("et_al", "is_retracted"), bool),
    "year": partial(_integer, allowed=range(1000, 10_000), kind="a year of four digits"),
    "month": partial(_integer, allowed=range(1, 13), kind="a month from 1 to 12"),
    **dict.fromkeys(("venue", "publisher"), _text),
    **dict.fromkeys(("volume", "issue", "pages", "article_number", "edition"), partial(_text, limit=100)),
    "type": partial(_choice, labels=TYPES, synonyms={}),
    "status": partial(_choice, labels=STATUSES, synonyms=STATUS_WORDS),
    "doi": _doi,
    "arxiv": _arxiv,
    **dict.fromkeys(("url", "pdf_url"), _address),
    "links": _links,
    "abstract": partial(_text, limit=30_000),
}
