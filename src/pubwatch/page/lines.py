"""The DOM flattened into the lines that a reader sees, each a row of styled runs."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Final, NamedTuple

from selectolax.lexbor import LexborNode

#: Stands in the text for a link that shows only an image.
ICON = "\ufffc"


class Style:
    """Bits of `Run.style`. Plain integers, since enum arithmetic would dominate the walk."""

    BOLD: Final = 1
    ITALIC: Final = 2
    UNDERLINE: Final = 4
    RAISED: Final = 8
    SMALL: Final = 16
    LARGE: Final = 32
    COLOURED: Final = 64
    CODE: Final = 128
    BUTTON: Final = 256
    HIDDEN: Final = 512
    CHROME: Final = 1024  # navigation, footer or sidebar
    LOWERED: Final = 2048
    COUNT: Final = 12


class Run(NamedTuple):
    """Text in one style. A space between two runs belongs to the second."""

    text: str
    style: int = 0
    href: str | None = None
    mark: str = ""  # the innermost class names, as in "span.author"
    label: str = ""  # what an ICON shows, going by its alt text, title or file name


@dataclass(frozen=True, slots=True)
class Line:
    """Text between two block boundaries or `<br>`s."""

    text: str
    runs: tuple[Run, ...]
    path: tuple[int, ...]  # a number for each enclosing block, outermost first
    tags: tuple[str, ...]  # each of those blocks, as in "li.paper"
    breaks: int  # <br>s and empty paragraphs since the line before
    ruled: bool  # an <hr> came since the line before
    pictured: bool  # an image came since the line before
    heading: int  # 1 to 6 inside <h1> to <h6>, else 0

    def shared_depth(self, other: "Line") -> int:
        """How many blocks enclose both lines."""
        depth = min(len(self.path), len(other.path))
        while depth and self.path[depth - 1] != other.path[depth - 1]:
            depth -= 1
        return depth


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


BLOCKS = _names(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hgroup legend li main menu nav ol p pre section summary table tbody td "
    "tfoot th thead tr ul"
)
PICTURES = _names("img svg video audio canvas iframe picture")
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
#: What a `style` or `class` attribute says about the look, as in "font-weight: 700" or "badge".
LOOKS = {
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
#: Zero-width characters, soft hyphens and the private-use glyphs of icon fonts.
INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff\ufffc\ue000-\uf8ff\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")
DIGITS = re.compile(r"\d+")
#: Blocks nested deeper than this share their ancestor's path, which keeps the walk linear.
MAX_PATH = 60
LONGEST_INLINE = 120
LEAST_CONTENT = 400  # characters
#: A run is not lengthened beyond this, since each time its text is copied.
LONGEST_RUN = 5000


def label_of(link: LexborNode) -> str:
    """What a link without text says of itself through its title, alt text or icon name."""
    nodes = [link, *link.css("img, i, span, svg")[:3]]
    words = (node.attrs.get(name) for node in nodes for name in ("title", "aria-label", "alt", "name"))
    icons = (node.attrs.get("class") or (node.attrs.get("src") or "").rpartition("/")[2][:60] for node in nodes[1:])
    return " ".join(" ".join(filter(None, words)).split()) or " ".join(filter(None, icons))


def plain_line(text: str) -> Line:
    """Text that came from no page, as a line without markup."""
    text = " ".join(visible(text).split())
    return Line(text, (Run(text),), (), (), 0, False, False, 0)


def flatten(body: LexborNode) -> tuple[Line, ...]:
    lines = _Walk().run(body)
    total = sum(len(line.text) for line in lines)
    for style in (Style.CHROME, Style.HIDDEN):
        # What holds nearly the whole page is its content: a <nav> left open, or a wrapper that a script will show.
        if total > LEAST_CONTENT and sum(len(line.text) for line in lines if line.runs[0].style & style) > 0.95 * total:
            lines = tuple(_without(style, line) for line in lines)
    return lines


def _without(style: int, line: Line) -> Line:
    return replace(line, runs=tuple(run._replace(style=run.style & ~style) for run in line.runs))


class _Context(NamedTuple):
    style: int = 0
    href: str | None = None
    mark: str = ""
    path: tuple[int, ...] = ()
    tags: tuple[str, ...] = ()
    heading: int = 0
    preformatted: bool = False


class _Walk:
    """One pass over the tree, without recursion since pages nest deeper than Python's stack."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.runs: list[Run] = []
        self.first = _Context()
        self.space = self.ruled = self.pictured = False
        self.breaks = self.blocks = self.texts = 0

    def run(self, body: LexborNode) -> tuple[Line, ...]:
        stack: list[tuple[LexborNode, str, _Context, int]] = []
        node, context = body.first_child, _Context()
        while node is not None or stack:
            if node is None:
                node, tag, outer, texts = stack.pop()
                self.leave(node, tag, context, outer, is_empty=texts == self.texts)
                context = outer
            elif (tag := node.tag or "-") == "-text":
                self.write(node.text_content or "", context)
            elif (inner := self.enter(node, tag, context)) is not None:
                stack.append((node, tag, context, self.texts))
                node, context = node.first_child, inner
                continue
            node = node.next
        self.end_line()
        return tuple(self.lines)

    def enter(self, node: LexborNode, tag: str, context: _Context) -> _Context | None:
        """The context inside an element, or None if it holds nothing to read."""
        if tag == "br" or tag == "hr":
            self.end_line()
            self.breaks += tag == "br"
            self.ruled |= tag == "hr"
            return None
        if tag in PICTURES:
            self.pictured |= not self.runs
            return None
        if tag[0] == "-":
            return None
        attributes = node.attributes
        classes = attributes.get("class") or ""
        if (look := _look(tag, classes, attributes.get("style") or "")) is None:
            return None
        style, name = look
        style |= context.style
        if "hidden" in attributes:
            style |= Style.HIDDEN
        if tag == "font":
            style |= _font_style(attributes)
        _, href, mark, path, tags, heading, preformatted = context
        # Hidden text that is long, such as an abstract or a BibTeX entry, is shown as a block when it is shown.
        if tag in BLOCKS or (style & ~context.style & Style.HIDDEN and len(node.text()) > LONGEST_INLINE):
            self.end_line()
            self.blocks += 1
            if len(path) < MAX_PATH:
                path, tags = (*path, self.blocks), (*tags, name)
            heading, preformatted = HEADINGS.get(tag, heading), preformatted or tag == "pre"
        elif tag == "a":
            href = attributes.get("href") or href
        if classes:
            mark = name
        return _Context(style, href, mark, path, tags, heading, preformatted)

    def leave(self, node: LexborNode, tag: str, context: _Context, outer: _Context, is_empty: bool) -> None:
        if tag in BLOCKS or context.path is not outer.path:
            self.end_line()
            self.breaks += is_empty and tag == "p"
        elif is_empty and tag == "a" and context.href and (label := label_of(node)):
            self.append(
                Run(" " + ICON if self.runs else ICON, context.style, context.href, context.mark, label), context
            )
            self.space = True

    def write(self, text: str, context: _Context) -> None:
        if context.preformatted and "\n" in text:
            for number, row in enumerate(text.split("\n")):
                if number:
                    self.end_line()
                    self.breaks += 1
                self.write(row, context)
            return
        if text.isspace():
            self.space = True
            return
        words = " ".join(text.split())
        if not (words.isascii() and words.isprintable()):
            text = visible(text)
            words = " ".join(text.split())
        if not words:
            self.space |= bool(text)
            return
        is_spaced = self.space or text[0].isspace()
        is_fused = bool(self.runs) and not is_spaced and _fused(self.runs[-1].text, words, context.style)
        if self.runs and (is_spaced or is_fused):
            words = " " + words
        self.space = text[-1].isspace()
        run = Run(words, context.style, context.href, context.mark)
        if self.runs and (last := self.runs[-1])[1:] == run[1:] and not is_fused and len(last.text) < LONGEST_RUN:
            self.runs[-1] = Run(last.text + words, *run[1:])
            self.texts += 1
        else:
            self.append(run, context)

    def append(self, run: Run, context: _Context) -> None:
        if not self.runs:
            self.first = context
        self.runs.append(run)
        self.texts += 1

    def end_line(self) -> None:
        if not self.runs:
            return
        text, first = "".join([run.text for run in self.runs]), self.first
        self.lines.append(
            Line(text, tuple(self.runs), first.path, first.tags, self.breaks, self.ruled, self.pictured, first.heading)
        )
        self.runs, self.breaks, self.ruled, self.pictured = [], 0, False, False


def visible(text: str) -> str:
    return unicodedata.normalize("NFC", INVISIBLE.sub("", text))


def _fused(before: str, after: str, style: int) -> bool:
    """Whether two elements hold separate words that only a style sheet sets apart: <span>Li</span><span>Ana</span>."""
    if not (before[-2:].isalpha() and len(before) > 1 and after[0].isalpha()) or style & Style.LOWERED:
        return False
    return bool(style & Style.RAISED) or (before[-1].islower() and after[0].isupper())


@lru_cache(maxsize=4096)
def _look(tag: str, classes: str, css: str) -> tuple[int, str] | None:
    """An element's style bits and its name, or None if only screen readers get its text."""
    classes = " ".join(classes.lower().split())
    if SCREEN_READER_ONLY.search(classes):
        return None
    style = TAG_STYLES.get(tag, 0)
    if described := f"{classes} {' '.join(css.lower().split())}".strip():
        style |= sum(bit for bit, pattern in LOOKS.items() if pattern.search(described))
    return style, ".".join([tag, *DIGITS.sub("", classes).split()[:3]])


def _font_style(attributes: dict[str, str | None]) -> int:
    size = attributes.get("size") or ""
    style = Style.COLOURED if attributes.get("color") else 0
    if size.startswith(("+", "4", "5", "6", "7")):
        return style | Style.LARGE
    return style | Style.SMALL if size.startswith(("-", "1", "2")) else style
