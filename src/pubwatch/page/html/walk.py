"""Flattens an HTML tree into the lines that a reader sees."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from pubwatch.page.html.links import icon_label
from pubwatch.page.html.tags import BLOCKS, tag_set
from pubwatch.page.lines import ICON, Line, Run, Style, strip_invisible
from pubwatch.text.markup import render_markup

PICTURES = tag_set("img svg video audio canvas iframe picture")
TEXTLESS = PICTURES | {"br", "hr"}
HEADINGS = {f"h{level}": level for level in range(1, 7)}
TAG_STYLES = {
    tag: style
    for style, tags in {
        Style.BOLD: "b strong th",
        Style.ITALIC: "i em cite",
        Style.UNDERLINE: "u ins",
        Style.RAISED: "sup",
        Style.LOWERED: "sub",
        Style.SMALL: "small",
        Style.LARGE: "big",
        Style.CODE: "code tt pre",
        Style.BUTTON: "button",
        Style.CHROME: "nav footer aside",
    }.items()
    for tag in tags.split()
}
#: What implies each style in a `style` or `class` attribute, as in "font-weight: 700" or "badge".
STYLE_PATTERNS = {
    Style.BOLD: re.compile(r"font-weight: *(bold|[6-9]00)|(^|[ -])(semi)?bold( |$)"),
    Style.ITALIC: re.compile(r"font-style: *italic|(^|[ -])italic( |$)"),
    Style.UNDERLINE: re.compile(r"text-decoration: *underline"),
    Style.RAISED: re.compile(r"vertical-align: *super"),
    Style.COLOURED: re.compile(r"(?<![\w-])color: *(?!black|#000|inherit|windowtext| )"),
    Style.BUTTON: re.compile(r"(^|[ _-])(btn|button|badge|tag|label|pill|chip)($|[ _-])"),
    Style.HIDDEN: re.compile(r"display: *none|(^| )(hidden|collapse|d-none|modal)( |$)"),
    Style.CHROME: re.compile(r"(^| )(site-|main-)?(nav|navbar|navigation|menu|footer|sidebar|breadcrumbs?)( |$)"),
}
SCREEN_READER_ONLY = re.compile(r"(^| )(sr-only|visually-?hidden|screen-reader-text|material-(icons|symbols)\S*)( |$)")
DIGITS = re.compile(r"\d+")
#: Blocks nested deeper than this share their ancestor's path, which keeps the walk linear.
MAX_PATH = 60
MAX_INLINE_LENGTH = 120
MIN_CONTENT_LENGTH = 400  # characters
#: A run is not lengthened beyond this, since each time its text is copied.
MAX_RUN_LENGTH = 5000


def flatten(body: LexborNode) -> tuple[Line, ...]:
    lines = _Walk().run(body)
    total = sum([len(line.text) for line in lines])
    for style in (Style.CHROME, Style.HIDDEN):
        # An element with nearly all the text is the content: a <nav> left open, or a wrapper that a script shows.
        styled = sum([len(line.text) for line in lines if line.runs[0].style & style])
        if total > MIN_CONTENT_LENGTH and styled > 0.95 * total:
            lines = tuple(_remove_style(style, line) for line in lines)
    return lines


def _remove_style(style: int, line: Line) -> Line:
    return line._replace(runs=tuple(run._replace(style=run.style & ~style) for run in line.runs))


#: The state inside an element: the style, href and mark of its runs, the path, tags and heading of its lines, and
#: whether it is preformatted. A plain tuple, since one is made for each element.
_Context = tuple[int, str | None, str, tuple[int, ...], tuple[str, ...], int, bool]
_OUTERMOST: _Context = (0, None, "", (), (), 0, False)
_PATH = 3
#: Builds a named tuple from all its fields in half the time of its constructor.
_new = tuple.__new__


class _Walk:
    """One pass over the tree, without recursion since pages nest deeper than Python's stack."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.runs: list[Run] = []
        self.first = _OUTERMOST
        self.space = self.ruled = self.pictured = False
        self.breaks = self.blocks = self.texts = 0

    def run(self, body: LexborNode) -> tuple[Line, ...]:
        stack: list[tuple[LexborNode, str, _Context, int]] = []
        node, context = body.first_child, _OUTERMOST
        while node is not None or stack:
            if node is None:
                node, tag, outer, texts = stack.pop()
                if self.runs and (tag in BLOCKS or context[_PATH] is not outer[_PATH]):
                    self.end_line()
                if texts == self.texts:
                    self.leave_empty(node, tag, context, outer)
                context = outer
            elif (text := node.text_content) is not None:
                if text.isspace() and not context[-1]:
                    self.space = True
                else:
                    self.write(text, context)
            elif (inner := self.enter(node, tag := node.tag or "-", context)) is not None:
                stack.append((node, tag, context, self.texts))
                node, context = node.first_child, inner
                continue
            node = node.next
        self.end_line()
        return tuple(self.lines)

    def enter(self, node: LexborNode, tag: str, context: _Context) -> _Context | None:
        """Return the context inside an element, or None if it has no text to read."""
        if tag in TEXTLESS or tag[0] == "-":
            self.skip_textless(tag)
            return None
        outer_style, href, mark, path, tags, heading, preformatted = context
        is_block = tag in BLOCKS
        if attributes := node.attributes:
            classes = attributes.get("class")
            if (look := _style_and_name(tag, classes, attributes.get("style"))) is None:
                return None
            style, name = look
            if "hidden" in attributes:
                style |= Style.HIDDEN
            if tag == "font":
                style |= _font_style(attributes)
            if classes:
                mark = name
            # Long hidden text, such as an abstract or a BibTeX entry, becomes a block when a reader expands it.
            if not is_block and style & ~outer_style & Style.HIDDEN:
                is_block = len(node.text()) > MAX_INLINE_LENGTH
        else:
            style, name = TAG_STYLES.get(tag, 0), tag
        if is_block:
            if self.runs:
                self.end_line()
            self.blocks += 1
            if len(path) < MAX_PATH:
                path, tags = (*path, self.blocks), (*tags, name)
            heading, preformatted = HEADINGS.get(tag, heading), preformatted or tag == "pre"
        elif tag == "a":
            href = attributes.get("href") or href
        return style | outer_style, href, mark, path, tags, heading, preformatted

    def skip_textless(self, tag: str) -> None:
        if tag in PICTURES:
            self.pictured |= not self.runs
        elif tag in TEXTLESS:
            self.end_line()
            self.breaks += tag == "br"
            self.ruled |= tag == "hr"

    def leave_empty(self, node: LexborNode, tag: str, context: _Context, outer: _Context) -> None:
        style, href, mark, path = context[:4]
        if tag == "p":
            self.breaks += 1
        elif tag == "a" and href and path is outer[_PATH] and (label := icon_label(node)):
            if not self.runs:
                self.first = context
            self.runs.append(Run(" " + ICON if self.runs else ICON, style, href, mark, label))
            self.texts += 1
            self.space = True

    def write(self, text: str, context: _Context) -> None:
        style, href, mark, _, _, _, preformatted = context
        if preformatted and "\n" in text:
            self.write_rows(text, context)
            return
        if ("&" in text or "<" in text or "$" in text or "\\" in text) and not style & Style.CODE:
            text = render_markup(text.replace("\n", " "))
        words = " ".join(text.split())
        if not (words.isascii() and words.isprintable()):
            text = strip_invisible(text)
            words = " ".join(text.split())
        if not words:
            self.space |= bool(text)
            return
        if runs := self.runs:
            before, last_style, last_href, last_mark, label = runs[-1]
            is_spaced = self.space or text[0].isspace()
            needs_space = not is_spaced and words[0].isalpha() and _needs_space(before, words, style)
            if is_spaced or needs_space:
                words = " " + words
            is_same_style = style == last_style and href == last_href and mark == last_mark and not label
            if is_same_style and not needs_space and len(before) < MAX_RUN_LENGTH:
                words = runs.pop().text + words
        else:
            self.first = context
        runs.append(_new(Run, (words, style, href, mark, "")))
        self.texts += 1
        self.space = text[-1].isspace()

    def write_rows(self, text: str, context: _Context) -> None:
        for number, row in enumerate(text.split("\n")):
            if number:
                self.end_line()
                self.breaks += 1
            self.write(row, context)

    def end_line(self) -> None:
        if runs := self.runs:
            text = runs[0].text if len(runs) == 1 else "".join([run.text for run in runs])
            _, _, _, path, tags, heading, _ = self.first
            self.lines.append(
                _new(Line, (text, tuple(runs), path, tags, self.breaks, self.ruled, self.pictured, heading))
            )
            self.runs, self.breaks, self.ruled, self.pictured = [], 0, False, False


def _needs_space(before: str, after: str, style: int) -> bool:
    """Return whether only a style sheet separates two words, as in <span>Li</span><span>Ana</span>."""
    if not (before[-2:].isalpha() and len(before) > 1) or style & Style.LOWERED:
        return False
    return bool(style & Style.RAISED) or (before[-1].islower() and after[0].isupper())


@lru_cache(maxsize=4096)
def _style_and_name(tag: str, classes: str | None, css: str | None) -> tuple[int, str] | None:
    """Return an element's style bits and its name, or None if only screen readers get its text."""
    classes = " ".join((classes or "").lower().split())
    if SCREEN_READER_ONLY.search(classes):
        return None
    style = TAG_STYLES.get(tag, 0)
    if described := f"{classes} {' '.join((css or '').lower().split())}".strip():
        style |= sum(bit for bit, pattern in STYLE_PATTERNS.items() if pattern.search(described))
    return style, ".".join([tag, *DIGITS.sub("", classes).split()[:3]])


def _font_style(attributes: dict[str, str | None]) -> int:
    size = attributes.get("size") or ""
    style = Style.COLOURED if attributes.get("color") else 0
    if size.startswith(("+", "4", "5", "6", "7")):
        return style | Style.LARGE
    return style | Style.SMALL if size.startswith(("-", "1", "2")) else style
