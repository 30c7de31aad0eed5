"""What links on a department's site are taken to say."""

import pytest

from pubwatch.discovery.department.findings import directory_id
from pubwatch.discovery.department.wording import are_different_people, is_directory_label, is_service, parse_name


@pytest.mark.parametrize(
    "text",
    [
        "Academic staff",
        "Mitarbeitende",
        "Profesorado",
        "Annuaire",
        "Docenti",
        "教員一覧",
        "교수진",
        "Pessoas",
        "Сотрудники",
        "师资队伍",
    ],
)
def test_a_directory_is_known_in_ten_languages(text):
    assert is_directory_label(text)


@pytest.mark.parametrize("text", ["Faculty of Law", "Former members", "Faculty awards", "Prospective students"])
def test_a_word_for_people_is_not_always_a_directory(text):
    assert not is_directory_label(text)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Prof. Dr. Ana Lima, PhD", "Ana Lima"),
        ("Lima, Ana", "Ana Lima"),
        ("山田 太郎 教授", "山田 太郎"),
        ("Our Team", None),
    ],
)
def test_an_entry_starts_with_a_name(text, name):
    assert parse_name(text) == name


def test_only_names_that_cannot_be_one_persons_tell_two_apart():
    others = ["LIMA Ana", "A. Lima", "山田 太郎", None, "Rui Lima"]
    assert [are_different_people("Ana B. Lima", other) for other in others] == [False, False, False, False, True]


def test_an_account_is_no_site_but_a_hosted_site_is():
    accounts = ["scholar.google.de/citations?user=x", "orcid.org/0000", "uk.linkedin.com/in/x", "github.com/x"]
    assert all(is_service(f"https://{address}") for address in accounts)
    assert not any(is_service(f"https://{address}") for address in ["x.github.io/", "sites.google.com/view/x"])


def test_the_pages_of_one_directory_share_an_id():
    paths = ["people/", "people/?page=2", "people/page/3/", "people/k/", "people-a-f.html", "people?letter=K"]
    assert {directory_id(f"https://example.edu/{path}") for path in paths} == {"example.edu/people?"}
    assert directory_id("https://example.edu/students/") == "example.edu/students?"
