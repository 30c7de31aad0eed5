"""Reads the papers that a page holds in its inline scripts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pubwatch.changes.sections import Sections, split_sections
from pubwatch.errors import InputError
from pubwatch.lists import Item
from pubwatch.lists.data_files import DataFormat, read_data_file
from pubwatch.page import Page
from pubwatch.text.titles import letters_only

YEAR = re.compile(r"(?<![\w.-])(?:19|20)\d\d(?!\w)")
#: Shorter code holds no list.
MIN_CHARACTERS = 150
MAX_SCRIPTS = 10


def read_inline_items(page: Page, shown: Sequence[Item]) -> tuple[list[Item], str]:
    """Return the papers that the page does not show without its scripts, and the text of all that these hold."""
    items, texts = [], []
    seen = {letters_only(item.citation.title) for item in shown}
    for text, format in list(_find_candidates(page))[:MAX_SCRIPTS]:
        try:
            data, found = read_data_file(text.encode(errors="replace"), page.url, None, format, base_url=page.base_url)
        except InputError:
            continue
        kept = [item for item in found if not item.dropped]
        items += [replace(item, lines=range(0)) for item in kept if letters_only(item.citation.title) not in seen]
        seen |= {letters_only(item.citation.title) for item in kept}
        texts.append((split_sections(data) if kept else Sections()).listed)
    return items, " ".join(filter(None, texts))


def _find_candidates(page: Page) -> Iterator[tuple[str, DataFormat]]:
    scripts = [("script", code) for code in page.scripting.inline_code]
    for kind, text in (*scripts, *page.embedded.data_scripts):
        if len(text) >= MIN_CHARACTERS and YEAR.search(text):
            if kind == "script" or (kind.endswith("json") and "ld+" not in kind):
                yield text, "script" if kind == "script" else "json"
            elif "markdown" in kind:
                yield text, "markdown"
