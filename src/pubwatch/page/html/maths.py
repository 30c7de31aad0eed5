"""Replaces each formula with its text, once.

KaTeX and MathJax put a formula on the page up to three times: as glyphs, as MathML for screen readers, and as TeX.
"""

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pubwatch.text.latex import formula_to_text, script

SOURCES = 'script[type^="math/tex"], script[type^="math/asciimath"]'
#: The elements that hold a formula's glyphs, and usually its MathML too.
RENDERINGS = (
    ".katex, mjx-container, .MathJax, .MathJax_CHTML, .MathJax_SVG, .MathJax_MathML, .MathJax_Preview, "
    ".MathJax_Display, .MathJax_SVG_Display, .MJXc-display, .mwe-math-element"
)
TEX_ANNOTATION = 'annotation[encoding="application/x-tex"]'
#: The marks of the scripts that follow the base of each MathML element.
SCRIPT_MARKS = {"msup": "^", "msub": "_", "msubsup": "_^"}
UNSEEN = frozenset({"annotation", "annotation-xml", "mphantom"})
MAX_DEPTH = 30


def flatten_maths(html: str, tree: LexborHTMLParser) -> None:
    """Call this while the tree still has its scripts. Inner elements come first, so none is used once replaced."""
    has_sources, has_mathml = "math/" in html, "<math" in html
    if not (has_sources or has_mathml):
        return
    renderings = list({node.mem_id: node for node in tree.css(RENDERINGS)}.values())
    sources = tree.css(SOURCES)
    copies = _copies_before(sources, {node.mem_id for node in renderings})
    for node in sources:
        node.replace_with(formula_to_text(node.text()))
    for node in reversed(renderings):
        if node.mem_id in copies:
            node.replace_with("")
        elif math := node.css_first("math"):
            node.replace_with(_formula(math))
    for node in reversed(tree.tags("math")):
        node.replace_with(_formula(node))


def _copies_before(sources: list[LexborNode], renderings: set[int]) -> set[int]:
    """Return the ids of the previews and renderings that MathJax 2 inserts before each script."""
    copies = set()
    for source in sources:
        node = source.prev
        while node is not None and (node.mem_id in renderings or (node.text_content or "").isspace()):
            copies.add(node.mem_id)
            node = node.prev
    return copies


def _formula(math: LexborNode) -> str:
    tex = math.css_first(TEX_ANNOTATION)
    return formula_to_text(tex.text()) if tex else _mathml(math, 0)


def _mathml(node: LexborNode, depth: int) -> str:
    if node.tag in UNSEEN:
        return ""
    if node.tag == "mspace":
        return " "
    children = [child for child in node.iter() if child.is_element_node]
    if not children or depth > MAX_DEPTH:
        return node.text() if node.tag == "mtext" else node.text().strip()
    parts = [_mathml(child, depth + 1) for child in children]
    if marks := SCRIPT_MARKS.get(node.tag or ""):
        return parts[0] + "".join(map(script, marks, parts[1:]))
    if node.tag in ("mfrac", "msqrt"):
        operands = parts if node.tag == "mfrac" else ["".join(parts)]
        return "√" * (node.tag == "msqrt") + "/".join(each if each.isalnum() else f"({each})" for each in operands)
    return "".join(parts)
