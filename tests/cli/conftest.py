import io
import json
import sys
from typing import NamedTuple

import pytest

from pubwatch.cli import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(migrated, capsys, monkeypatch, tmp_path):
    def run_command(*words, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        return Outcome(main(words), *capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    return run_command


@pytest.fixture
def list_file(list_page, tmp_path):
    (tmp_path / "list.html").write_text(list_page)
    return "list.html"
