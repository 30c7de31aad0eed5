"""Writes the HTML that stands for a PDF or Word file: a flat row of headings and paragraphs."""

from collections.abc import Iterable
from html import escape
from itertools import groupby

from pubwatch.page.lines import Run, Style

#: `read_page` knows a converted document by this start. Stored documents have it, so it must not change.
PROLOGUE = '<!doctype html><meta charset="utf-8"><meta name="pubwatch" content="document">'
STYLE_TAGS = {Style.BOLD: "b", Style.ITALIC: "i", Style.UNDERLINE: "u", Style.RAISED: "sup", Style.LOWERED: "sub"}


def write_document(title: str, blocks: Iterable[str], author: str = "") -> str:
    head = f'{PROLOGUE}<meta name="author" content="{escape(author)}"><title>{escape(title)}</title>'
    return "\n".join([head, *blocks])


def write_block(tag: str, lines: Iterable[Iterable[Run]]) -> str:
    return f"<{tag}>{'<br>'.join(map(_write_line, lines))}</{tag}>"


def _write_line(runs: Iterable[Run]) -> str:
    parts = []
    for href, linked in groupby(runs, lambda run: run.href):
        html = "".join(map(_write_run, linked))
        parts.append(f'<a href="{escape(href)}">{html}</a>' if href else html)
    return "".join(parts)


def _write_run(run: Run) -> str:
    html = f'<img alt="{escape(run.label)}">' if run.label else escape(run.text, quote=False)
    if run.style:
        for style, tag in STYLE_TAGS.items():
            if run.style & style:
                html = f"<{tag}>{html}</{tag}>"
    return html
