from ipaddress import ip_network

import pytest

from pubwatch.errors import InputError
from pubwatch.settings import EVERY_NETWORK, Settings


def test_the_defaults_are_polite_and_safe():
    settings = Settings.from_environment({"PUBWATCH_DELAY": " "})
    assert (settings.delay, settings.allow_private, settings.models) == (1, (), None)


def test_the_data_folder_follows_xdg(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert Settings.from_environment({}).home == tmp_path / "pubwatch"


def test_each_variable_sets_its_field(tmp_path):
    given = {"PUBWATCH_HOME": str(tmp_path / "new"), "PUBWATCH_DELAY": "0.5", "PUBWATCH_MODELS": str(tmp_path)}
    assert Settings.from_environment(given) == Settings(home=tmp_path / "new", delay=0.5, models=tmp_path)


@pytest.mark.parametrize(
    ("text", "networks"),
    [
        ("0", ()),
        ("1", EVERY_NETWORK),
        ("10.1.0.0/16, 192.168.1.5", (ip_network("10.1.0.0/16"), ip_network("192.168.1.5/32"))),
    ],
)
def test_private_networks_are_none_all_or_listed(text, networks):
    assert Settings.from_environment({"PUBWATCH_ALLOW_PRIVATE": text}).allow_private == networks


@pytest.mark.parametrize(
    ("variable", "text"),
    [
        ("PUBWATCH_DELAY", "soon"),
        ("PUBWATCH_DELAY", "-1"),
        ("PUBWATCH_DELAY", "nan"),
        ("PUBWATCH_DELAY", "inf"),
        ("PUBWATCH_ALLOW_PRIVATE", "perhaps"),
        ("PUBWATCH_MODELS", "no/such/folder"),
        ("PUBWATCH_HOME", __file__),
    ],
)
def test_a_bad_value_is_named_with_its_variable(variable, text):
    with pytest.raises(InputError, match=f"^{variable} must be ") as raised:
        Settings.from_environment({variable: text})
    assert repr(text) in str(raised.value)
