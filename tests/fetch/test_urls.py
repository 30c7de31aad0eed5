import pytest
from hypothesis import given
from hypothesis import strategies as st

from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url, host_of, looks_like_url, page_key


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("lab.example", "http://lab.example/"),
        (" HTTPS://Lab.Example:443/a/../~li/#papers ", "https://lab.example/~li/"),
        ("localhost:8000/my papers.html", "http://localhost:8000/my%20papers.html"),
        ("lab.example:443", "https://lab.example/"),
        ("[::1]:81", "http://[::1]:81/"),
        ("bücher.example/?p=1", "http://xn--bcher-kva.example/?p=1"),
    ],
)
def test_a_typed_url_is_made_absolute(typed, url):
    assert canonical_url(typed) == url


@pytest.mark.parametrize(
    "typed", ["", "papers", "papers.html", "/tmp/a.html", "ftp://lab.example/", "mailto:li@lab.example", "http://"]
)
def test_what_is_no_web_address_is_refused(typed):
    with pytest.raises(InputError, match="not a web address"):
        canonical_url(typed)


def test_a_password_is_refused_without_being_repeated():
    with pytest.raises(InputError, match="login") as raised:
        canonical_url("https://li:sesame@lab.example/")
    assert "sesame" not in str(raised.value)


@pytest.mark.parametrize("typed", ["list.html", "saved/list.html", "./lab.example", "paper.pdf", "-"])
def test_file_names_do_not_look_like_urls(typed):
    assert not looks_like_url(typed)


@given(st.sampled_from(["", "http://", "lab.example/", "https://lab.example"]), st.text(max_size=20))
def test_any_text_is_refused_or_gives_a_stable_url(start, rest):
    try:
        url = canonical_url(start + rest)
    except InputError:
        return
    assert canonical_url(url) == url
    assert page_key(url).host in host_of(url)


@pytest.mark.parametrize(
    "other",
    [
        "http://www.lab.example/~li/?a=1&b=2",
        "https://lab.example/%7Eli/index.html?b=2&a=1",
        "https://lab.example/~li/?a=1&utm_source=mail&b=2",
    ],
)
def test_spellings_of_one_page_share_a_key(other):
    assert page_key(other) == page_key("https://lab.example/~li/?a=1&b=2")


def test_different_pages_have_different_keys():
    paths = ["/", "/a", "/a/", "/A", "/a?page=2", "/myindex.html", "/my", "/%E9", "/%E8", ":81/"]
    assert len({page_key(f"http://lab.example{path}") for path in paths}) == len(paths)
