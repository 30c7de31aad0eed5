"""Finds DOIs and arXiv numbers. Links are searched first, because in text the next word may be joined to the end."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

DOI = re.compile(r"\b10\.\d{4,9}/[!#-~]+")
#: What a publisher's address adds after the DOI: ".../10.1002/x.123/abstract", "...123v2.full.pdf?download=1".
AFTER_DOI = re.compile(
    r"(?i)(?:[?#&].*|/(?:abstract|full|fulltext|meta|html|e?pdf|suppinfo)\b.*|(?:\.(?:full|abstract|short|pdf))+.*|/)$"
)
PAGE_NUMBER = re.compile(r"(/[a-z]+/[a-z]+\d+)/\d{6,}$")  # a publisher's page id: "10.5555/tides/abc044/8268163"
PREPRINT_VERSION = re.compile(r"(?<=^10\.1101/)(.*\d)v\d+$")
#: "arXiv:2101.00001v2", "arxiv.org/pdf/hep-th/9901001", "abs/2101.00001", or a bare "math.GT/0309136".
ARXIV = re.compile(
    r"(?i)(?:arxiv|\babs/)[^\d]{0,24}?(?<![\d.])(\d\d(?:0[1-9]|1[0-2])\.\d{4,5})(?!\d)"
    r"|\b((?:astro-ph|cond-mat|gr-qc|hep-(?:ex|lat|ph|th)|math-ph|nucl-(?:ex|th)|quant-ph|q-bio|q-alg|alg-geom|dg-ga"
    r"|chao-dyn|solv-int|cmp-lg|physics|math|nlin|cs)(?:\.[a-z]{2})?/\d\d(?:0[1-9]|1[0-2])\d{3})(?!\d)"
)
ARXIV_DIGITS = re.compile(r"[./]\d{4}")  # a quick check, so that most texts skip the slower pattern above
SUBJECT_CLASS = re.compile(r"\.[a-z]{2}(?=/)")  # math.GT/0309136 is math/0309136


def find_doi(text: str, urls: Sequence[str]) -> str | None:
    for url in sorted((url for url in urls if "10." in url), key=lambda url: "doi.org/" not in url):
        if found := DOI.search(unquote(url)):
            doi = PREPRINT_VERSION.sub(r"\1", _strip_punctuation(AFTER_DOI.sub("", found[0])))
            return doi if "doi.org/" in url else PAGE_NUMBER.sub(r"\1", doi)
    found = DOI.search(text) if "10." in text else None
    return _strip_punctuation(AFTER_DOI.sub("", unquote(found[0]))) if found else None


def find_arxiv(text: str, urls: Sequence[str]) -> str | None:
    for source in (*(unquote(url) for url in urls if "arxiv" in url.lower()), text):
        if ARXIV_DIGITS.search(source) and (found := ARXIV.search(source)):
            return found[1] or SUBJECT_CLASS.sub("", found[2].lower())
    return None


def _strip_punctuation(doi: str) -> str:
    """Strip the sentence's punctuation from a DOI. A closing bracket stays only if the DOI also opens it."""
    for opener, closer in ("()", "[]", "{}", "<>"):
        if closer not in doi:
            continue
        depth = 0
        for at, character in enumerate(doi):
            depth += (character == opener) - (character == closer)
            if depth < 0:
                doi = doi[:at]
                break
    return doi.rstrip(".,;:'([")
