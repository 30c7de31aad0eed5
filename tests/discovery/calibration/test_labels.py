import pytest

from pubwatch.discovery.calibration.labels import read_labels
from pubwatch.errors import InputError

A, B, C = "http://u.example/~a/", "http://u.example/b?x=1,2", "http://u.example/c"


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        return read_labels(tmp_path / "labels.csv")

    return read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f'url,label\n{A},yes\n"{B}",no\n{C},unsure\n{A},Yes',
        f"note\tURL\tHomepage\r\nx\t{A}\t1\r\n\r\ny\t{B}\t0\r\nz\t{C}\r\n",
        f"sep=;\nOur sample;\n Label ; url\nTRUE; {A}\nFALSE;{B}\n;{C}\n;\n",
    ],
)
def test_labels_read_the_same_however_they_were_saved(read, text, encoding):
    sure, unsure = read(text, encoding)
    assert ([(label.url, label.is_homepage) for label in sure], unsure) == ([(A, True), (B, False)], 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header row"),
        (f"{A},yes", "needs a header row"),
        (f"url,class\n{A},yes", "one column named homepage or label"),
        (f"url,label,homepage\n{A},yes,no", "one column named homepage or label"),
        (f"url,label\n{A},yes\n{C},faculty", "line 3: 'faculty' is no label"),
        (f"url,label\n{A},yes\n{A},no", "line 3: .* both yes and no"),
        (f"url,label\n{A},yes\n{B},no", "line 3: Its cells do not fit"),
        (f"url,label\n{A},yes\n,no", "line 3: It has a label but no address"),
        (f"url,label\n{A},yes\nJo Li,no", "line 3: .* is not a web address"),
        (f"url,label\n{A},no", "labels no page yes"),
        ("WARC/1.0\r\n", "name the labels first"),
        pytest.param("\n" * 200_001, "more than 200,000 lines", id="long"),
    ],
)
def test_faulty_labels_are_refused_with_their_fault(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
