import pytest

from pubwatch.metadata.scripts import find_string_literals, read_script


@pytest.mark.parametrize(
    ("source", "strings"),
    [
        ("fetch('data/' + 'papers.json')", {"data/papers.json"}),
        ("const base = '/data'; load(`${base}/a.bib`)", {"/data/a.bib"}),
        ("for (const kind of kinds) load('bib/' + kind + '.bib')", {"bib/", ".bib"}),
        ("x = {load() { return ok ? 'a.csv' : f(g || 'b.csv') }}", {"a.csv", "b.csv"}),
        (r"x = 'caf\u00e9\x2f\ud83c\udf0a\ud800'", {"café/🌊"}),
        ("let = = ; fetch('a.yml')", {"a.yml"}),
        ("x = " + "[" * 3000 + "'a.md'" + "]" * 3000, {"a.md"}),
    ],
    ids=range(7),
)
def test_string_literals_are_found_and_joined(source, strings):
    assert strings <= set(find_string_literals(source.encode()))


def test_comments_are_not_read():
    assert read_script(b"var a = [/* 'old', */ 'new'] // 'note'").values == [("a", ["new"])]


def test_names_cannot_multiply_a_string():
    source = "a = 'xx';" + "a = a + a;" * 60
    assert max(map(len, find_string_literals(source.encode()))) < 1000
    source = f"a = '{'x' * 200}'; b = a" + "+a" * 5000
    assert max(map(len, find_string_literals(source.encode()))) < 5 * len(source)
