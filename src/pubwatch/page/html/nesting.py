"""Checks a page's tags in linear time, and refuses markup that would take the parser minutes or gigabytes.

The parser cannot be interrupted. Its time grows with the square of the nesting, and in each new paragraph it opens
again every formatting tag that was left unclosed. So this follows HTML's rules for closing tags just far enough to
estimate both.
"""

import re
from collections import Counter, defaultdict

from pubwatch.page import limits
from pubwatch.page.html.tags import tag_set
from pubwatch.page.limits import LimitError, check_count

ATTRIBUTES = r"""((?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))*+)"""
#: A comment, or a tag with its slash, name and attributes: `<a title="a > b">`.
TAG = re.compile(rf"<!--(?:-?>|.*?(?:--!?>|\Z))|<(/?)([a-zA-Z][^\s/>]*+){ATTRIBUTES}", re.DOTALL | re.ASCII)
ATTRIBUTE = re.compile(r"""[^\s/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""", re.ASCII)
#: A page whose length times its number of tags is below this is harmless whatever it holds.
HARMLESS = 5_000_000
#: The sum of the depth over all characters, with each tag counted as `TAG_WEIGHT` more of them.
MAX_WORK = 10_000_000_000
TAG_WEIGHT = 40
#: Elements and attributes that the parser would copy.
MAX_COPIES = 1_500_000
#: The parser compares each attribute with those before it in its tag. This many comparisons take about a second.
MAX_COMPARISONS = 300_000_000
#: A shorter page cannot need that many comparisons.
SHORT_LENGTH = 70_000
#: A longer page is always followed tag by tag.
MAX_QUICK_CHECK_LENGTH = 2_000_000
#: A formatting tag stays open after its end tag if it contains this many open blocks.
TOO_MANY_BLOCKS = 8
#: Each attribute follows white space, a slash or a quote. These are all the other bytes but ">".
NO_GAPS = bytes(set(range(256)) - set(b" \t\n\r\f/\"'>"))
#: A ">" that may not end its tag: `title="a >`.
QUOTED_END = re.compile(r"""=\s*+(?:"[^">]*+|'[^'>]*+)>""", re.ASCII)
#: The attributes of all such tags end up on one element.
MERGED_TAG = re.compile(r"<(?:html|body)", re.IGNORECASE | re.ASCII)


RAW_TEXT_ENDS = {
    tag: re.compile(rf"</{tag}[\s/>]|\Z", re.IGNORECASE | re.ASCII)
    for tag in tag_set("script style textarea title xmp iframe noembed noframes")
}
NEVER_OPEN = tag_set(
    "area base basefont body br col embed frame head hr html img input link meta param source track wbr"
)
FORMATTING = tag_set("a b big code em font i nobr s small strike strong tt u")
#: The rest of a tag that can be read in only one way: ` href="a.pdf" target=_top>`.
PLAIN_REST = r"""(?:[ \t\r\n]++[\w:-]++(?:="[^"<>]*+"|='[^'<>]*+'|=[^\s<>"']++)?+)*+\s*+/?>"""
#: A formatting tag and its attributes, unless it plainly ends within its line: `<a href="a.pdf"><b>PDF</b></a>`.
UNCLOSED = re.compile(
    rf"<(?=[abcefinstu])({'|'.join(sorted(FORMATTING))})(?=[\s/>])"
    rf"(?!{PLAIN_REST}[^<]*+(?:</?(?!\1\b)(?:span|img|br|b|i|em|strong|font){PLAIN_REST}[^<]*+){{0,6}}</\1>)"
    + ATTRIBUTES,
    re.IGNORECASE | re.ASCII,
)
#: Formatting does not reach into or out of these.
CELLS = tag_set("td th caption applet marquee object template")
#: No end tag closes anything outside these, except for the parts of a table.
SCOPE_BOUNDARIES = CELLS | tag_set("table foreignobject button select")
TABLE_PARTS = tag_set("td th tr tbody thead tfoot caption colgroup")
BLOCKS = tag_set(
    "address article aside blockquote center dd details dir div dl dt fieldset figcaption figure footer form h1 header "
    "hgroup li listing main menu nav ol p pre section summary ul"
)
SPECIAL = BLOCKS | SCOPE_BOUNDARIES | TABLE_PARTS | {"noscript"}
#: These end an unclosed <svg> or <math>.
ONLY_HTML = BLOCKS | (FORMATTING - {"a"}) | tag_set("body br embed head hr img meta ruby span sub sup table var")
#: Tags that close each other.
ALIASES = {"th": "td", "dt": "dd", "thead": "tbody", "tfoot": "tbody", "math": "svg"} | {f"h{n}": "h1" for n in "23456"}


def check_nesting(name: str, html: str) -> None:
    """Raise `LimitError` if the markup is too much for the parser."""
    tags = html.count("<")
    if max(tags, 100) * len(html) <= HARMLESS:
        return
    check_count(name, tags, limits.MAX_TAGS, "tags")
    if not _passes_quick_check(html, tags):
        _follow_tags(name, html, tags)


def _follow_tags(name: str, html: str, tags: int) -> None:
    tree = _OpenElements()
    merged: set[str] = set()
    at = work = attributes = options = 0
    while found := TAG.search(html, at):
        depth = tree.depth + tree.formatting.count
        work += depth * (found.end() - at + TAG_WEIGHT)
        at = found.end()
        if depth > limits.MAX_DEPTH:
            raise LimitError(name, f"nests its tags more than {limits.MAX_DEPTH:,} deep")
        is_end, tag, rest = found.groups()
        if tag is None:
            continue
        tag = tag.lower()
        count = len(ATTRIBUTE.findall(rest)) if rest else 0
        attributes += count
        if tag in ("html", "body"):
            merged.update(ATTRIBUTE.findall(rest))
            count = len(merged)
        check_count(name, count, limits.MAX_ATTRIBUTES_IN_A_TAG, "attributes in one tag")
        if is_end:
            tree.end(ALIASES.get(tag, tag))
        elif tag in RAW_TEXT_ENDS and not tree.is_in_svg:
            at = next(RAW_TEXT_ENDS[tag].finditer(html, at)).start()
        else:
            tree.start(ALIASES.get(tag, tag), rest, _weight(rest, count))
            options += tag == "option"
    check_count(name, options, limits.MAX_OPTIONS, "options in its menus")
    check_count(name, attributes, limits.MAX_ATTRIBUTES, "attributes")
    check_count(name, tree.copies, MAX_COPIES, "repeats of formatting tags that it leaves unclosed")
    if work > MAX_WORK:
        raise LimitError(name, f"nests its tags more than {MAX_WORK // (at + tags * TAG_WEIGHT):,} deep on average")


def _passes_quick_check(html: str, tags: int) -> bool:
    """Return whether a page is harmless even if its end tags close almost nothing. Nearly all pages are."""
    depth = tags - html.count("</")
    if (
        depth > limits.MAX_DEPTH
        or len(html) > MAX_QUICK_CHECK_LENGTH
        or depth * (len(html) + tags * TAG_WEIGHT) > MAX_WORK
    ):
        return False
    if len(html) > SHORT_LENGTH and _max_comparisons(html) > MAX_COMPARISONS:
        return False
    unclosed = Counter(UNCLOSED.findall(html))
    if any("<" in rest for _, rest in unclosed):  # it may be no tag at all, and hide real ones
        return False
    weights = (min(count, 3) * _weight(rest, len(ATTRIBUTE.findall(rest))) for (_, rest), count in unclosed.items())
    return tags * sum(weights) <= MAX_COPIES


def _max_comparisons(html: str) -> int:
    """Return an upper bound on the pairs of attributes that share an element."""
    gaps = html.encode(errors="replace").translate(None, NO_GAPS)
    if len(gaps) ** 2 <= MAX_COMPARISONS:
        return len(gaps) ** 2
    stretches = sorted(map(len, gaps.split(b">")), reverse=True)
    joined = len(QUOTED_END.findall(html)) + len(MERGED_TAG.findall(html))
    return sum(stretches[: 1 + joined]) * len(gaps)


def _weight(attributes: str, count: int) -> int:
    """Return the cost of one copy of a formatting tag."""
    return 1 + count + len(attributes) // 100


class _Formatting:
    """The unclosed formatting tags of one cell. Of identical ones the parser remembers three."""

    def __init__(self) -> None:
        self.count = self.weight = 0
        self._open: defaultdict[str, list[tuple[str, int, int]]] = defaultdict(list)
        self._identical: Counter[tuple[str, str]] = Counter()

    def add(self, tag: str, attributes: str, weight: int, blocks: int) -> None:
        if self._identical[tag, attributes] < 3:
            self._identical[tag, attributes] += 1
            self._open[tag].append((attributes, weight, blocks))
            self.count, self.weight = self.count + 1, self.weight + weight

    def remove(self, tag: str, blocks: int) -> bool:
        if not self._open[tag]:
            return False
        attributes, weight, outer_blocks = self._open[tag].pop()
        if blocks - outer_blocks >= TOO_MANY_BLOCKS:
            return False
        self._identical[tag, attributes] -= 1
        self.count, self.weight = self.count - 1, self.weight - weight
        return True


class _OpenElements:
    """The elements that are open. Formatting tags add to the depth, but are not on the stack."""

    def __init__(self) -> None:
        self.depth = self.copies = 0
        self.formatting = _Formatting()
        #: Each element's tag, and the depth and formatting outside it.
        self._stack: list[tuple[str, int, _Formatting]] = []
        #: The stack positions of each tag and of each group of tags. Each list starts with the sentinel -1.
        self._positions: defaultdict[str, list[int]] = defaultdict(lambda: [-1])
        self._specials, self._boundaries, self._lists = [-1], [-1], [-1]

    @property
    def is_in_svg(self) -> bool:
        return self._positions["svg"][-1] > self._specials[-1]

    def start(self, tag: str, attributes: str, weight: int) -> None:
        while tag in ONLY_HTML and self.is_in_svg:
            self.end("svg")
        if self.is_in_svg or tag == "svg":
            if not attributes.endswith("/"):
                self._push(tag)
        elif tag in FORMATTING:
            if tag == "a":
                self.end(tag)
            self.formatting.add(tag, attributes, weight, len(self._specials))
            self.depth += 1
        elif tag == "hr":
            self.end("p")
        elif tag not in NEVER_OPEN and (tag not in TABLE_PARTS or self._positions["table"][-1] >= 0):
            self._close_before(tag)
            self._push(tag)

    def end(self, tag: str) -> None:
        if tag in FORMATTING and self.formatting.remove(tag, len(self._specials)):
            self.depth = max(self.depth - 1, len(self._stack))
        elif tag in TABLE_PARTS or tag == "table":
            self._close(tag, within=self._positions["table"][-1])
        else:
            self._close(tag, within=(self._boundaries if tag in SPECIAL else self._specials)[-1])

    def _close_before(self, tag: str) -> None:
        if tag in TABLE_PARTS:
            self.end("td")
            self.end(tag)
        elif tag in ("li", "dd"):
            self._close(tag, within=self._lists[-1])
        elif tag in ("option", "optgroup", "rt", "rp", "h1"):
            self._close(tag, within=len(self._stack) - 1)
        if tag in BLOCKS:
            self.end("p")

    def _push(self, tag: str) -> None:
        place = len(self._stack)
        self._stack.append((tag, self.depth, self.formatting))
        self._positions[tag].append(place)
        self.depth += 1
        if tag in SPECIAL:
            self._specials.append(place)
            if tag not in ("address", "div", "p"):  # the only blocks through which one <li> closes another
                self._lists.append(place)
            if tag in SCOPE_BOUNDARIES:
                self._boundaries.append(place)
            if tag in CELLS:
                self.formatting = _Formatting()

    def _close(self, tag: str, within: int) -> None:
        """Close the innermost such element and all inside it, unless it lies outside the position `within`."""
        place = self._positions[tag][-1]
        if place < 0 or place < within:
            return
        while len(self._stack) > place:
            inner, self.depth, outside = self._stack.pop()
            self._positions[inner].pop()
            if inner in CELLS:
                self.formatting = outside
        for places in (self._specials, self._boundaries, self._lists):
            while places[-1] >= place:
                places.pop()
        self.copies += self.formatting.weight
