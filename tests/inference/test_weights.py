import shutil

import pytest

from pubwatch import inference
from pubwatch.errors import ModelError
from pubwatch.inference.weights import NAMES, SHIPPED
from pubwatch.lists import extractor_version


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name in NAMES:
        shutil.copy(SHIPPED / f"{name}.npz", tmp_path)
    monkeypatch.setenv("PUBWATCH_MODELS", str(tmp_path))
    return tmp_path


def test_shipped_models_total_at_most_ten_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED.glob("*.npz")) <= 10_000_000


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[:9000] + bytes(64) + b[9064:]]
)
def test_a_damaged_model_is_named(folder, damage):
    file = folder / "tagger.npz"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(ModelError, match=r"tagger\.npz is missing or damaged"):
        inference.load("tagger")


def test_other_models_have_another_version(folder, monkeypatch):
    (folder / "verdict.npz").write_bytes(b"other")
    other = extractor_version()
    monkeypatch.delenv("PUBWATCH_MODELS")
    assert extractor_version() != other
