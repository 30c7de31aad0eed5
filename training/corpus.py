"""Reads the labelled corpus and divides its sites into folds."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote
from zlib import crc32

from pubwatch.page import Page, read_page
from pubwatch.page.lines import strip_invisible

FOLDS = 5
#: The references that `parse` is tested on. No model may see them.
UNSEEN_REFERENCES = "umass"

Segments = list[tuple[str, str]]


@dataclass(frozen=True)
class LabelledPage:
    site: str
    url: str
    file: Path
    labels: dict[str, Any]
    is_entry: bool

    def read(self) -> Page:
        return read_page(self.file.read_bytes(), self.url)


def fold_of(site: str) -> int:
    """Return a site's fold. The edit history with the same name is in the same fold."""
    return crc32(site.encode()) % FOLDS


def labelled_pages(corpus: Path) -> list[LabelledPage]:
    pages = []
    for file in sorted(corpus.glob("labels/*.json")):
        site = json.loads(file.read_bytes())
        for path, labels in site["pages"].items():
            url, is_entry = site["base_url"] + quote(path), path in ("index.html", "index.htm")
            pages.append(LabelledPage(file.stem, url, corpus / "sites" / file.stem / path, labels, is_entry))
    return pages


def references(corpus: Path) -> list[Segments]:
    """Return each reference string as (field, text) pairs."""
    files = [file for file in sorted(corpus.glob("citations/*.jsonl")) if file.stem != UNSEEN_REFERENCES]
    rows = (json.loads(line)["segments"] for file in files for line in file.read_bytes().splitlines())
    return [[(label, strip_invisible(text)) for label, text in row] for row in rows]
