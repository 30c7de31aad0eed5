"""Reads Markdown, and the HTML and Markdown in strings, with the extractor for pages."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from textwrap import dedent
from typing import TYPE_CHECKING

from pubwatch.lists.classify.verdict import classify_with_items
from pubwatch.lists.results import Item
from pubwatch.metadata.data.entries import Labels, nearest_kinds
from pubwatch.metadata.data.keys import split_key
from pubwatch.metadata.scripts.strings import join_surrogates
from pubwatch.page import Page, read_page
from pubwatch.page.limits import MAX_LINES, check_count, check_text

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w#])(.*?\n)---[ \t]*$", re.S | re.M)
#: What a site's generator would fill in or act on: "{#papers}", "{: .wide}", "{% include x %}", "{{ item.title }}".
TEMPLATE_MARK = re.compile(r"\{[#:.%][^{}\n]*\}|\{\{[^{}\n]*\}\}")
HEADING = re.compile(r"(?i)<h[1-6]\b")


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def render_inline(text: str) -> str:
    return str(_markdown().renderInline(text)) if "*" in text or "](" in text else text


def split_front_matter(text: str) -> tuple[str, str]:
    """Return the YAML at the top of a Markdown file, on its own line numbers, and the rest."""
    text = re.sub(r"\r\n?", "\n", text)
    found = FRONT_MATTER.match(text)
    return ("\n" * text.count("\n", 0, found.start(1)) + found[1], text[found.end() :]) if found else ("", text)


def read_documents(
    documents: Sequence[tuple[str, str, Labels]], base_url: str | None, name: str, *, is_list: bool
) -> tuple[Page, tuple[Item, ...]]:
    """Read the documents as one page. Unless it `is_list`, it has items only if the classifier takes it for one."""
    parts, last = [], ""
    markdown = "\n".join(text for format, text, _ in documents if format == "markdown")
    check_text(name, markdown)
    check_count(name, markdown.count("\n"), 2 * MAX_LINES, "lines")
    for format, text, labels in documents:
        text = TEMPLATE_MARK.sub("", join_surrogates(text))
        html = _markdown().render(dedent(text)) if format == "markdown" else text
        label = " ".join(split_key(nearest_kinds(labels)[0]))
        if label != last and not HEADING.search(html[:300]):
            parts.append(f"<h2>{escape(label.capitalize()) or '…'}</h2>")
        parts.append(html if len(documents) == 1 else f"<div>{html}</div>")
        last = label
    page = read_page("".join(parts), base_url, name=name)
    return page, classify_with_items(page, is_entry=True, is_marked=is_list)[1]
