"""Turns a record's values into text and addresses, whatever their shape."""

import html
import re
from collections.abc import Iterator

from pubwatch.metadata.data.keys import is_language, key_words, split_key
from pubwatch.metadata.record import NO_VALUE, UNWRITABLE
from pubwatch.page.lines import strip_invisible
from pubwatch.text.latex import latex_to_text
from pubwatch.text.markup import TERMINAL_CODE

MAX_TEXT_LENGTH, MAX_NESTING, MAX_LINKS = 20_000, 4, 50
BLOCK_TAG = re.compile(r"(?i)</?(?:br|p|div|li|[ou]l|h[1-6]|t[dhr]|d[dlt]|img)\b[^<>]*>")
INLINE_TAG = re.compile(
    r"(?i)</?(?:[abiu]|em|strong|span|su[bp]|font|small|mark|cite|code|scp|ins)(?:\s+[\w:-]+=[^<>]*)?\s*/?>"
)
HTML_LINK = re.compile(r"""(?i)<a\s[^<>]{0,200}?href=["']([^"'<>]+)["'][^<>]{0,200}>([^<]*)""")
MARKDOWN_LINK = re.compile(r"\[([^\[\]]+)\]\(((?:[^\s()\[]|\([^\s()]*\))+)\)")
MARKDOWN_EMPHASIS = re.compile(r"(?<![\w*])(\*\*|__|\*)(?=\w)([^*_]+)(?<=\S)\1(?!\w)")
ENTITY = re.compile(r"&#?\w{1,8};")
LATEX = re.compile(r"""\\[`'"^~&]|\{\\|\\(?:text[a-z]{2}|emph)\{|\{[A-Z]\w*\}""")
#: "https://...", "/papers/a", "files/My paper.pdf".
ADDRESS = re.compile(r"(?i)(?:https?://|www\.|\.{0,2}/)\S+|[^:<>\n]+\.(?:pdf|html?|pptx?|bib|zip|mp4|ps)")


def unwrap(value: object) -> object:
    """Return the text in `{"en": ..., "fr": ...}`, `{"name": ...}` or `{"value": ...}`. English is preferred."""
    for _ in range(MAX_NESTING):
        if not isinstance(value, dict):
            break
        filled = {key: each for key, each in value.items() if each}
        named = {" ".join(split_key(key)): each for key, each in filled.items()}
        translations = sorted(filter(is_language, filled), key=lambda key: not key.lower().startswith("en"))
        texts = [*(filled[key] for key in translations), *(named[key] for key in key_words("text") if key in named)]
        if not texts:
            break
        value = texts[0]
    return value


def raw_text(value: object, depth: int = 0) -> str:
    """Return a value's text with its markup. The values of a list are joined by commas."""
    value = unwrap(value)
    if isinstance(value, list) and depth < MAX_NESTING:
        value = ", ".join(filter(None, (raw_text(each, depth + 1) for each in value)))
    if isinstance(value, bool) or not isinstance(value, str | int):
        return ""
    text = str(value).strip()
    return (
        ""
        if len(text) > MAX_TEXT_LENGTH or text.lower() in NO_VALUE
        else UNWRITABLE.sub(" ", TERMINAL_CODE.sub("", text))
    )


def plain_text(value: object) -> str:
    """Return a value's text without HTML, Markdown or LaTeX."""
    text = INLINE_TAG.sub("", BLOCK_TAG.sub(" ", raw_text(value)))
    text = MARKDOWN_EMPHASIS.sub(r"\2", MARKDOWN_LINK.sub(r"\1", text)).replace("**", "")
    text = replace_entities(text)
    if LATEX.search(text):
        text = latex_to_text(text) or text
    return " ".join(strip_invisible(text).split())


def replace_entities(text: str) -> str:
    """Replace "&amp;" and the like. Without its semicolon, the "&copy" in an address is not one."""
    return ENTITY.sub(lambda found: html.unescape(found[0]), text)


def is_address(text: str) -> bool:
    return ADDRESS.fullmatch(text) is not None


def iter_links(label: str, value: object, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Yield the label and address of each link: `"pdf": "a.pdf"`, `{"type": "pdf", "url": "a.pdf"}` or markup."""
    if depth > MAX_NESTING:
        return
    if isinstance(value, str) and (text := raw_text(value)):
        if is_address(text):
            yield label, f"https://{text}" if text.startswith("www.") else text
        else:
            yield from ((found[2], html.unescape(found[1])) for found in HTML_LINK.finditer(text))
            yield from ((found[1], found[2]) for found in MARKDOWN_LINK.finditer(text))
    elif isinstance(value, list):
        if len(value) == 2 and isinstance(value[0], str) and not is_address(value[0]):  # ["Slides", "a.pdf"]
            label = value[0]
        for each in value[:MAX_LINKS]:
            yield from iter_links(label, each, depth + 1)
    elif isinstance(value, dict):
        name = plain_text(value) or plain_text(value.get("kind") or value.get("type")) or label
        for key, each in value.items():
            yield from iter_links(name if key.lower() in ("url", "href", "link", "to") else key, each, depth + 1)
