import pytest

from pubwatch.citations import parse_references
from pubwatch.text.latex import latex_to_text
from pubwatch.text.markup import clean_title


@pytest.mark.parametrize(
    ("printed", "title"),
    [
        ("Stable $k$-cores", "Stable k-cores"),
        (r"An $O(n \log n)$ bound", "An O(n log n) bound"),
        (r"An $O(n\log n)$ bound", "An O(n log n) bound"),
        (r"\(\alpha\)-helices in $\mathbb{R}^3$", "α-helices in ℝ³"),
        ("CO$_2$ and $^{13}$C in $L^p$", "CO₂ and ¹³C in L^p"),
        (r"Ice at $-5^\circ$C", "Ice at -5°C"),
        ("A $5 test of $k$-means", "A $5 test of k-means"),
        ("$3$-colouring when $a + b < c$", "3-colouring when a + b < c"),
        ("{M}arkov chains for {mRNA} in {New Zealand}", "Markov chains for mRNA in New Zealand"),
        ("{{Tides, moons and shores}}", "Tides, moons and shores"),
        ("{Boolean} maps on {0,1}", "Boolean maps on {0,1}"),
        (r"G{\"o}del, Erd\H{o}s \& Poincar\'e", "Gödel, Erdős & Poincaré"),
        (r"\emph{Poa} grown {\it in vitro} with \texttt{seedr}", "Poa grown in vitro with seedr"),
        (r"Setting tables in \LaTeX{}", "Setting tables in LaTeX"),
        ("<b><i>Poa annua</i></b> and N<sub>2</sub>O", "Poa annua and N2O"),
        ("&lt;em&gt;Poa&lt;/em&gt; &amp;amp; the bee&#8217;s year", "Poa & the bee’s year"),
    ],
)
def test_markup_is_rendered(printed, title):
    assert clean_title(printed) == title


@pytest.mark.parametrize(
    "title",
    [
        "Why p < 0.05 and n > 30 mislead",
        "From $5 to $10 a day",
        "Loans of US$5-US$10 and $1/$2 bets",
        "Micro$oft and Ke$ha",
        "The US$/CA$ rate",
        "Matrices over {0,1} and {a, b}-trees",
        "Filling in {name} and {{place}}",
        "The <b> tag and List<T>",
        "R&D; AT&T and &copyright;",
        r"Files in C:\Users\alpha",
    ],
)
def test_text_that_only_resembles_markup_is_kept(title):
    assert clean_title(title) == title


def test_a_bibtex_value_has_the_same_maths_and_keeps_its_prices():
    assert latex_to_text(r"{CO}$_2$ at $O(n\log n)$") == "CO₂ at O(n log n)"
    assert latex_to_text("From $5 to $10") == "From $5 to $10"


@pytest.mark.parametrize(
    ("printed", "title"),
    [
        ("<i>Poa annua</i> on the dunes of <i>Texel</i>", "Poa annua on the dunes of Texel"),
        (r"$\beta$-decay in {Penning} traps", "β-decay in Penning traps"),
        ("{GPS} tracks of herons in {Wales}", "GPS tracks of herons in Wales"),
    ],
)
def test_a_reference_has_a_clean_title(printed, title):
    [citation] = parse_references([f"A. Lima and B. King. {printed}. Coastal Letters, 3(1):1-9, 2021."])
    assert citation.title == title
