"""Tells the format of a data file from its name, its media type and its first lines."""

import re
from typing import Literal

from pubwatch.metadata.bibtex import ENTRY
from pubwatch.metadata.data.tables import has_header
from pubwatch.text.decoding import decode

DataFormat = Literal["json", "yaml", "csv", "bibtex", "ris", "markdown", "script"]

ENDINGS: dict[str, DataFormat] = {
    **dict.fromkeys(("json", "jsonl", "ndjson", "csljson"), "json"),
    **dict.fromkeys(("yaml", "yml"), "yaml"),
    **dict.fromkeys(("csv", "tsv"), "csv"),
    **dict.fromkeys(("bib", "bibtex"), "bibtex"),
    "ris": "ris",
    **dict.fromkeys(("md", "markdown", "mdx", "qmd", "rmd"), "markdown"),
    **dict.fromkeys(("js", "mjs", "cjs", "jsx", "ts", "tsx"), "script"),
}
#: By the last word of the media type: "application/vnd.citationstyles.csl+json", "text/tab-separated-values".
MEDIA_TYPES: dict[str, DataFormat] = ENDINGS | {
    "values": "csv",
    "systems": "ris",
    "javascript": "script",
    "ecmascript": "script",
}
HTML_ENDINGS = frozenset({"html", "htm", "xhtml", "shtml"})
HTML_DOCUMENT = re.compile(r"(?i)<(?:!doctype|html|head|body|\?xml)\b")
HTML_TAG = re.compile(r"(?i)<(?:html|body|div|p|li|pre|h[1-6]|table|br)\b")
#: How a file of each format begins, or a line that only it has. The first match decides.
SIGNS: tuple[tuple[DataFormat, re.Pattern[str]], ...] = (
    ("json", re.compile(r'\A(?:\[\s*)*(?:\{\s*["}]|\[\s*["\]])')),
    ("ris", re.compile(r"(?m)^TY {1,2}- ")),
    ("script", re.compile(r"(?m)^(?:(?:export )?(?:var|let|const) \w+ ?=|export default |module\.exports ?=)")),
    ("bibtex", re.compile(rf"(?im)^[ \t]*{ENTRY.pattern}")),
    (
        "yaml",
        re.compile(r"""\A(?:(?:#.*|---\s?|\s?)\n)*(?:- +["']?[\w-]+["']?:\s|["']?\w[\w "'-]*:\s?\n\s*-? *\S+:\s)"""),
    ),
    ("markdown", re.compile(r"(?m)^#{1,6} \S|^(?:[-*+]|\d+\.) .*(?:\*\*|\]\()")),
)
SNIFFED_BYTES = 8000


def data_format(name_or_url: str, content_type: str | None, body: bytes) -> DataFormat | None:
    """Return the format of a data file, or None for HTML and anything else."""
    path = re.split("[?#]", name_or_url)[0] if "://" in name_or_url else name_or_url
    ending = path.rpartition(".")[2].lower() if "." in path else ""
    subtype = re.split("[/+-]", (content_type or "").partition(";")[0].strip().lower())[-1]
    start = decode(body[:SNIFFED_BYTES], content_type).lstrip()
    if HTML_DOCUMENT.match(start) or start.startswith(("%PDF-", "PK\x03\x04")):
        return None  # whatever its name: some sites answer every address with their entry page
    if found := ENDINGS.get(ending) or MEDIA_TYPES.get(subtype):
        return found
    if ending in HTML_ENDINGS or start.startswith("<") or "\0" in start:
        return None
    if subtype == "html" or HTML_TAG.search(start):
        return next((name for name, sign in SIGNS if name != "markdown" and sign.match(start)), None)
    found = next((name for name, sign in SIGNS if sign.search(start)), None)
    return found or ("csv" if has_header(start) else None)
