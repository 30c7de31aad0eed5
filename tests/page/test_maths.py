import pytest

from pubwatch.page.html.document import HtmlPage

MATHML = "<math>\n <msup>\n <mi>x</mi> <mn>2</mn> </msup>\n</math>"
ANNOTATED = (
    "<math><semantics><msup><mi>x</mi><mn>2</mn></msup>"
    '<annotation encoding="application/x-tex">x^2</annotation></semantics></math>'
)
SCRIPT = '<script type="math/tex; mode=display">x^{2}</script>'


def text_of(html):
    return [line.text for line in HtmlPage(html, None, "page").lines]


@pytest.mark.parametrize(
    "formula",
    [
        "$x^2$",
        r"\(x^2\)",
        MATHML,
        ANNOTATED,
        SCRIPT,
        f'<span class="katex"><span class="katex-mathml">{ANNOTATED}</span><span class="katex-html">x2</span></span>',
        f'<span class="MathJax_Preview">x^2</span><span class="MathJax"><nobr>x2</nobr>{MATHML}</span>{SCRIPT}',
        f'<div class="MathJax_Display"><span class="MathJax">x2</span></div>{SCRIPT}',
        f'<mjx-container class="MathJax">x2<mjx-assistive-mml>{MATHML}</mjx-assistive-mml></mjx-container>',
    ],
)
def test_a_formula_is_read_once(formula):
    assert text_of(f"<div>The {formula}-test of fit</div>") == ["The x²-test of fit"]


def test_fractions_and_roots_keep_their_meaning():
    formula = "<math><mfrac><mn>1</mn><msqrt><mi>n</mi></msqrt></mfrac></math>"
    assert text_of(f"<p>A rate of {formula}</p>") == ["A rate of 1/(√n)"]


def test_escaped_tags_are_kept_only_in_code():
    escaped = "&lt;i&gt;Poa&lt;/i&gt;"
    assert text_of(f"<p>{escaped} is <code>{escaped}</code></p>") == ["Poa is <i>Poa</i>"]
