"""How the program starts and ends."""

import os
import signal
import subprocess
import sys
import threading

import pytest

from pubwatch.cli import main
from pubwatch.cli.commands.index import COMMANDS


def start(*words, stdout=subprocess.PIPE):
    return subprocess.Popen(
        [sys.executable, "-m", "pubwatch", *words], stdout=stdout, stderr=subprocess.PIPE, text=True
    )


def test_help_names_every_command_and_loads_nothing_heavy():
    code = "import sys; from pubwatch.cli import main; main(['--help']); print(*sys.modules)"
    words = set(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split())
    assert {"extract", "parse", "scan", "add", "sites", "remove", "check", "papers", "demo"} <= words
    assert not {"numpy", "aiohttp", "django", "selectolax", "cyclopts"} & words


def test_extract_of_a_file_loads_neither_the_http_client_nor_django(list_file, tmp_path, titles):
    code = "import sys; from pubwatch.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code, "extract", tmp_path / list_file], text=True)
    assert titles[0] in printed
    assert not {"aiohttp", "django"} & set(printed.split())


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_a_help_of_its_own(name, capsys):
    assert main([name, "--help"]) == 0
    assert f"Usage: pubwatch {name}" in capsys.readouterr().out


@pytest.mark.parametrize("words", ["scna", "scan", "scan localhost --max-pages 0", "extract - --formt jsonl"])
def test_a_misused_command_is_one_line(words, capsys):
    assert main(words.split()) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("error: ")
    assert line.endswith("--help.")


def test_a_bad_setting_is_one_line(monkeypatch, capsys, dead_url):
    monkeypatch.setenv("PUBWATCH_DELAY", "soon")
    assert main(["scan", dead_url]) == 1
    assert capsys.readouterr().err == "error: PUBWATCH_DELAY must be a number of seconds, 0 or more, not 'soon'.\n"


def test_ctrl_c_ends_a_scan_without_a_traceback(serve):
    asked = threading.Event()
    site = serve({"/": lambda handler: (asked.set(), handler.rfile.read(1))})
    process = start("scan", site.url())
    assert asked.wait(60)
    process.send_signal(signal.SIGINT)
    assert process.communicate() == ("", "Interrupted.\n")
    assert process.returncode == 130


def test_a_closed_pipe_ends_the_program_silently(lab):
    reading, writing = os.pipe()
    os.close(reading)
    process = start("scan", lab.url(), stdout=writing)
    os.close(writing)
    assert process.communicate()[1] == ""
    assert process.returncode == 141
