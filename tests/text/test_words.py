from typing import get_args

import pytest

from pubwatch.text import words


def test_every_language_has_the_same_tables_and_kinds():
    shapes = {
        name: {table: set(kinds) for table, kinds in tables.items()} for name, tables in words.languages().items()
    }
    assert set(shapes) == {"en", "ja", "zh", "ko", "de", "fr", "es", "pt", "it", "ru"}
    assert all(shape == shapes["en"] for shape in shapes.values())


@pytest.mark.parametrize("topic", get_args(words.Topic))
def test_every_topic_has_every_language_and_no_list_that_english_lacks(topic):
    languages = words.load(topic)
    assert list(languages) == ["de", "en", "es", "fr", "it", "ja", "ko", "pt", "ru", "zh"]
    assert all(lists.keys() <= languages["en"].keys() for lists in languages.values())


def test_keywords_are_lower_case_and_each_language_has_twelve_months():
    for tables in words.languages().values():
        assert len(tables["date"]["months"]) == 12
        assert all(word == word.lower() for kinds in tables.values() for found in kinds.values() for word in found)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Selected Publications", {"publications"}),
        ("Conference presentations", {"talks"}),  # the longer keyword wins over "conference"
        ("Newspapers", set()),  # "papers" inside a word
        ("これまでの論文一覧です", {"publications"}),  # no spaces to wait for
        ("Публикации", {"publications"}),
        ("İİİ talks", {"talks"}),
    ],
)
def test_headings_are_matched_as_whole_words_longest_first(text, kinds):
    assert words.find_kinds("heading", text) == kinds
