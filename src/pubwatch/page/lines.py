"""The DOM flattened into the lines that a reader sees, each a row of styled runs."""

import re
import unicodedata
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


class Line(NamedTuple):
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
        ours, theirs = self.path, other.path
        depth = len(ours) if len(ours) < len(theirs) else len(theirs)
        while depth and ours[depth - 1] != theirs[depth - 1]:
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
    total = sum([len(line.text) for line in lines])
    for style in (Style.CHROME, Style.HIDDEN):
        # What holds nearly the whole page is its content: a <nav> left open, or a wrapper that a script will show.
        styled = sum([len(line.text) for line in lines if line.runs[0].style & style])
        if total > LEAST_CONTENT and styled > 0.95 * total:
            lines = tuple(_without(style, line) for line in lines)
    return lines


def _without(style: int, line: Line) -> Line:
    return line._replace(runs=tuple(run._replace(style=run.style & ~style) for run in line.runs))


#: What holds inside an element: the style, href and mark of its runs, the path, tags and heading of its lines, and
#: whether it is preformatted. A plain tuple, since one is made for each element.
_Context = tuple[int, str | None, str, tuple[int, ...], tuple[str, ...], int, bool]
_OUTERMOST: _Context = (0, None, "", (), (), 0, False)
_PATH = 3
#: Makes a named tuple of all its fields, in half the time that its class takes.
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
        """The context inside an element, or None if it holds nothing to read."""
        if tag in TEXTLESS or tag[0] == "-":
            self.pass_over(tag)
            return None
        outer_style, href, mark, path, tags, heading, preformatted = context
        is_block = tag in BLOCKS
        if attributes := node.attributes:
            classes = attributes.get("class")
            if (look := _look(tag, classes, attributes.get("style"))) is None:
                return None
            style, name = look
            if "hidden" in attributes:
                style |= Style.HIDDEN
            if tag == "font":
                style |= _font_style(attributes)
            if classes:
                mark = name
            # Hidden text that is long, such as an abstract or a BibTeX entry, is shown as a block when it is shown.
            if not is_block and style & ~outer_style & Style.HIDDEN:
                is_block = len(node.text()) > LONGEST_INLINE
        else:
            style, name = TAG_STYLES.get(tag, 0), tag
        if is_block:
            if self.runs:
                self.end_line()
            self.blocks += 1
            if len(path) < MAX_PATH:
                path, tags = path + (self.blocks,), tags + (name,)  # noqa: RUF005, twice as quick as unpacking
            heading, preformatted = HEADINGS.get(tag, heading), preformatted or tag == "pre"
        elif tag == "a":
            href = attributes.get("href") or href
        return style | outer_style, href, mark, path, tags, heading, preformatted

    def pass_over(self, tag: str) -> None:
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
        elif tag == "a" and href and path is outer[_PATH] and (label := label_of(node)):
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
        words = " ".join(text.split())
        if not (words.isascii() and words.isprintable()):
            text = visible(text)
            words = " ".join(text.split())
        if not words:
            self.space |= bool(text)
            return
        if runs := self.runs:
            before, last_style, last_href, last_mark, label = runs[-1]
            is_spaced = self.space or text[0].isspace()
            is_fused = not is_spaced and words[0].isalpha() and _fused(before, words, style)
            if is_spaced or is_fused:
                words = " " + words
            is_alike = style == last_style and href == last_href and mark == last_mark and not label
            if is_alike and not is_fused and len(before) < LONGEST_RUN:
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


def visible(text: str) -> str:
    return unicodedata.normalize("NFC", INVISIBLE.sub("", text))


def _fused(before: str, after: str, style: int) -> bool:
    """Whether two elements hold separate words that only a style sheet sets apart: <span>Li</span><span>Ana</span>."""
    if not (before[-2:].isalpha() and len(before) > 1) or style & Style.LOWERED:
        return False
    return bool(style & Style.RAISED) or (before[-1].islower() and after[0].isupper())


@lru_cache(maxsize=4096)
def _look(tag: str, classes: str | None, css: str | None) -> tuple[int, str] | None:
    """An element's style bits and its name, or None if only screen readers get its text."""
    classes = " ".join((classes or "").lower().split())
    if SCREEN_READER_ONLY.search(classes):
        return None
    style = TAG_STYLES.get(tag, 0)
    if described := f"{classes} {' '.join((css or '').lower().split())}".strip():
        style |= sum(bit for bit, pattern in LOOKS.items() if pattern.search(described))
    return style, ".".join([tag, *DIGITS.sub("", classes).split()[:3]])


def _font_style(attributes: dict[str, str | None]) -> int:
    size = attributes.get("size") or ""
    style = Style.COLOURED if attributes.get("color") else 0
    if size.startswith(("+", "4", "5", "6", "7")):
        return style | Style.LARGE
    return style | Style.SMALL if size.startswith(("-", "1", "2")) else style
