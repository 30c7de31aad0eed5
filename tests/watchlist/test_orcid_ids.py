"""ORCID iDs, typed and in lists of sites."""

import pytest

from pubwatch.errors import InputError
from pubwatch.fetch import canonical_url
from pubwatch.watchlist import read
from pubwatch.watchlist.addresses import parse_address

ID, OTHER = "0000-0002-1694-233X", "0000-0002-1825-0097"
URL, OTHER_URL, HOME = f"https://orcid.org/{ID}", f"https://orcid.org/{OTHER}", "https://example.org/~li/"


@pytest.mark.parametrize(
    "typed",
    [
        *(ID, ID.lower(), ID.replace("-", ""), ID.replace("-", " "), ID.replace("-", "–")),
        *(f"ORCID: {ID}", f"orcid:{ID}", f"ORCID iD {ID}", f"ORCID: {URL}"),
        *(URL, f"orcid.org/{ID}", f"http://www.ORCID.org/{ID}/", f"{URL}?lang=de#works", f"{URL}/print"),
        *(f"https://orcid.org/my-orcid?orcid={ID}", f"https://pub.orcid.org/v3.0/{ID}/works"),
    ],
)
def test_every_spelling_gives_the_address_of_the_record(typed):
    assert canonical_url(typed) == URL
    assert parse_address(typed) == (URL, "")
    assert parse_address(f"Mei Li <{typed}>") == (URL, "Mei Li")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("0000-0002-1825-0098", "check digit"),
        ("https://orcid.org/0000-0002-1825-0079", "check digit"),
        ("0000-0002-1825-009", "16 digits"),
        ("orcid.org/0000-0002-1825-00977", "16 digits"),
        ("4111 1111 1111 1111", "not a web address"),
    ],
)
def test_a_mistyped_id_is_refused(typed, words):
    with pytest.raises(InputError, match=words):
        parse_address(typed)


@pytest.mark.parametrize(
    "url",
    [f"https://example.org/{ID}", f"https://example.org/?a=1,{ID}", f"https://notorcid.org/{ID}", f"{HOME}#x:{ID}"],
)
def test_an_id_in_another_address_is_left_alone(url):
    assert parse_address(url) == (url, "")


@pytest.mark.parametrize(
    "text",
    [
        f"Name,Homepage,ORCID\nMei Li,{HOME},{ID}\nNils Berg,,{OTHER}\n",
        f"ORCID URL;Name;Lab website\n{URL};Mei Li;{HOME}\n{OTHER_URL};Nils Berg;n/a\n",
        f"Name,Where,Supervisor ORCID,ORCID iD\nMei Li,{HOME},{OTHER},{ID}\nNils Berg,-,,{OTHER}\n",
        f"Mei Li\t{HOME}\t{ID}\nNils Berg\t\t{OTHER}\n",
        f"Mei Li {HOME} ORCID: {ID}\n{OTHER} Nils Berg\n",
    ],
)
def test_a_homepage_and_an_id_are_followed_under_one_name(text):
    found = read(text.encode(), "staff")
    assert [(each.url, each.name) for each in found.entries] == [
        (HOME, "Mei Li"),
        (URL, "Mei Li"),
        (OTHER_URL, "Nils Berg"),
    ]
    assert not found.refusals


def test_a_list_may_have_only_ids():
    found = read(f"Name,ORCID,Tags\nMei Li,{ID},tides\n".encode(), "staff")
    assert [(each.url, each.name, each.tags) for each in found.entries] == [(URL, "Mei Li", ("tides",))]
    assert found.notes == ["Read ORCID iDs from 'ORCID', names from 'Name', tags from 'Tags'."]


def test_a_bad_id_does_not_cost_the_homepage():
    rows = (
        f"Name,URL,ORCID\nMei Li,{HOME},0000-0002-1825-0098\nNils Berg,example.net,none\nBo,example.com,0000-0002-18\n"
    )
    found = read(rows.encode(), "staff")
    assert [each.name for each in found.entries] == ["Mei Li", "Nils Berg", "Bo"]
    assert ["check digit" in row.remark or "16 digits" in row.remark for row in found.refusals] == [True, True]
