import pytest

from tests.lab import lab


def test_a_user_is_added_changed_and_listed(run, records):
    assert "PUBWATCH_SMTP_URL" in run("user", "add", "ada", "--email", "ada@example.org", "--keyword", "ice").err
    run("user", "set", "ADA", "--digest", "weekly", "--published")
    wishes = {"name": "ada", "email": "ada@example.org", "digest": "weekly", "keywords": ["ice"], "published": True}
    assert records("user", "list") == [wishes | {"sites": 0, "trouble": None}]
    run("user", "set", "--keyword", "")
    assert records("user", "list")[0]["keywords"] == []
    assert "ada@example.org" in run("user", "list").out


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        (("add", "Ada"), "already"),
        (("add", "two words"), "cannot be a user's name"),
        (("add", ""), "cannot be a user's name"),
        (("add", "bo", "--email", "bo@example.org\nBcc: x@example.org"), "not a mail address"),
        (("set", "ada", "--email", "ada"), "not a mail address"),
        (("set", "bo"), "There is no user bo"),
        (("remove", "bo"), "There is no user bo"),
    ],
)
def test_bad_input_gets_one_sentence_and_changes_nothing(run, records, words, sentence):
    run("user", "add", "ada")
    before = records("user", "list")
    (line,) = run("user", *words, code=1).err.splitlines()
    assert sentence in line
    assert records("user", "list") == before


def test_a_removed_user_takes_only_their_own_sites_along(run, watch):
    run("user", "add", "bo")
    shared, own = watch(), watch("--user", "bo")
    run("add", shared.url(), "--user", "bo")
    run("user", "remove", "bo")
    own.requests.clear()
    assert "Checked 1 site" in run("check", "--all").err
    assert own.requests == []


def test_a_check_can_be_limited_to_one_users_sites(run, watch, serve):
    adas, bos = watch(), serve(lab())
    run("user", "add", "bo")
    run("add", bos.url(), "--user", "bo")
    adas.requests.clear()
    run("check", "--all", "--user", "bo")
    assert bos.requests
    assert not adas.requests
