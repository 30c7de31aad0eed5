import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from pubwatch.service.accounts.keyword_syntax import format_keywords, parse_keywords
from pubwatch.service.db import database
from pubwatch.settings import Settings

CASES = {
    "fairness, glacier": ["fairness", "glacier"],
    "fairness;glacier\r\n sea  ice,": ["fairness", "glacier", "sea ice"],
    "氷河、海氷，公平；「深層 学習」": ["氷河", "海氷", "公平", "深層 学習"],
    '"sea ice"': ["sea ice"],
    "“Berg, K.” glacier „dünnes Eis“": ["Berg, K.", "glacier", "dünnes Eis"],
    "'Taylor's law', Moore's law, O'Neil": ["Taylor's law", "Moore's law", "O'Neil"],
    '"sea ice, firn': ["sea ice", "firn"],
    "1,3-butadiene, C++, Ice, ice": ["1,3-butadiene", "C++", "Ice"],
    '"" , -': [],
}


@pytest.mark.parametrize(("typed", "keywords"), CASES.items())
def test_keywords_are_read_as_meant_and_read_back(typed, keywords):
    assert parse_keywords(typed) == keywords
    assert parse_keywords(format_keywords(keywords)) == keywords


def test_stored_keywords_are_split_by_the_migration(own_environment):
    with database.open_database(Settings.from_environment()):
        loader = MigrationExecutor(connection).loader
        [operation] = loader.get_migration("service", "0005_split_keywords").operations
        apps = loader.project_state().apps
        users = apps.get_model("service", "User").objects
        for number, typed in enumerate(CASES):
            users.create(username=f"user{number}", keywords=typed.splitlines())
        operation.code(apps, connection.schema_editor())
        assert [user.keywords for user in users.order_by("id")] == list(CASES.values())
