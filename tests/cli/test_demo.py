import subprocess
import sys
from urllib.request import HTTPCookieProcessor, build_opener

from pubwatch.cli import main


def test_the_demo_finds_just_the_new_paper_and_leaves_the_users_data_alone(capsys, tmp_path):
    assert main(["demo"]) == 0
    printed = capsys.readouterr()
    assert "Forecasting Flash Droughts from Soil Moisture Memory" in printed.out
    assert "Checked 3 sites: 1 new paper." in printed.err
    assert "DOI 10.5555/tei.2026.014 Crossref" in " ".join(printed.out.split())
    assert "warning" not in printed.err
    assert not (tmp_path / "home").exists()


def test_the_served_demo_logs_in_once_to_a_filled_folder_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with subprocess.Popen([sys.executable, "-m", "pubwatch", "demo", "--serve"], stdout=subprocess.PIPE) as demo:
        try:
            link = demo.stdout.readline().decode().split()[-1]
            first, second = (build_opener(HTTPCookieProcessor).open(link).read().decode() for _ in range(2))
        finally:
            demo.terminate()
        demo.communicate()
    assert "Listening to meltwater with fibre-optic cables" in first
    assert "https://doi.org/10.5555/tei.2026.014" in first
    assert "<h1>Log in</h1>" in second
    assert (demo.returncode, list(tmp_path.iterdir())) == (0, [])
