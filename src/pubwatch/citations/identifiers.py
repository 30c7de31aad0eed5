"""Finds DOIs and arXiv numbers. Links are searched first, because in text the next word may be joined to the end."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

DOI = re.compile(r"\b10\.\d{4,9}/[!#-~]+")
#: Where a line break left a space in a DOI: "10. 1016/", "10.1016 /j", "10.1016/ j".
BROKEN_PREFIX = re.compile(r"\b10\. ?(\d{4,9}) ?/ ?(?=[A-Za-z\d(])")
#: The rest of a DOI after a space: "007" or "j.tide.2016", but no year, word, address or other identifier.
CONTINUATION = re.compile(
    r" (?!(?:19|20)\d\d[a-z]?\W*(?: |$)|(?i:https?:|www\.|doi|arxiv|pm[ic]|is[sb]n|pp?\.|vol|no\.)|10\.\d{4,9}/)"
    r"(?=[\w./()-]{0,40}\d)[a-zA-Z\d][\w./()-]*(?=[,;]?(?: |$))"
)
#: A DOI built from a SICI ends in a check character, which may be "#".
SICI = re.compile(r"(?i).*?;2-[\dA-Z#]")
#: What a publisher's address adds after the DOI: ".../10.1002/x.123/abstract", "...123v2.full.pdf?download=1".
AFTER_DOI = re.compile(
    r"(?i)(?:[?#&].*|/(?:abstract|full|fulltext|meta|html|e?pdf|suppinfo|summary|references|figures|tables|metrics)\b.*"
    r"|\.(?:fulltext|full|abstract|short|long|pdf|supplementary-material|article-info|article-metrics)(?![a-z]).*"
    r"|[.,;](?:pmid|pmcid|epub|accessed|retrieved|https?:).*|/)$"
)
PAGE_NUMBER = re.compile(
    r"(/[a-z]+/[a-z\d.]*\d)/\d{5,}(?:/.*)?$"
)  # a publisher's page id: "10.5555/tides/abc044/8268163"
PREPRINT_VERSION = re.compile(r"^(10\.(?:1101|64898)/[\d.]*\d)v\d+$")
#: DOIs of preprint servers and repositories: arXiv, SSRN, bioRxiv, Research Square, OSF, Zenodo, NBER and the like.
PREPRINT_DOI = re.compile(
    r"10\.(48550/|2139/|1101/\d|64898/|21203/|312[12]9/|3123[45]/|31223/|5281/|3386/|26434/|36227/|20944/|13140/)"
)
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
            return _cut(found[0], is_in_publisher_address="doi.org/" not in url)
    if "10." not in text or not (found := DOI.search(text := BROKEN_PREFIX.sub(r"10.\1/", unquote(text)))):
        return None
    doi, address = found[0], text[: found.start()].rpartition(" ")[2]
    if (more := CONTINUATION.match(text, found.end())) and _is_broken(doi, more[0][1:], text[more.end() :]):
        doi += more[0][1:]
    return _cut(doi, is_in_publisher_address="/" in address and "doi.org/" not in address)


def _is_broken(doi: str, more: str, after: str) -> bool:
    """Return whether `more` continues a DOI. After a full stop it may instead begin a sentence, as in "12 pages"."""
    if doi.endswith(("/", "-", "_")) or more.startswith("j.") or (more.count(".", 0, -1) > 1 and doi[-1].isalpha()):
        return not doi.endswith((",", ";"))
    is_last = not after.strip() or more.endswith(".") or more[0] == "0" or "." in more
    return doi.endswith(".") and not more[0].isupper() and is_last


def _cut(doi: str, *, is_in_publisher_address: bool) -> str:
    if sici := SICI.match(doi):
        return sici[0]
    doi = PREPRINT_VERSION.sub(r"\1", _strip_punctuation(AFTER_DOI.sub("", doi)))
    return PAGE_NUMBER.sub(r"\1", doi) if is_in_publisher_address else doi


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
