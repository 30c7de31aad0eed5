import signal
import subprocess
import sys
import threading

import pytest

PDF = b"%PDF-1.4\n" + b"% tide\n" * 30_000 + b"%%EOF\n"


@pytest.fixture
def watched(run, lab, monkeypatch):
    monkeypatch.setenv("PUBWATCH_ALLOW_PRIVATE", "1")
    run("add", lab.url())
    run("check")
    lab.pages.update({f"/files/{year}.pdf": PDF for year in range(2019, 2024)})
    return lab


def test_exports_point_at_the_saved_files_and_a_failure_sets_the_exit_code(run, watched, tmp_path):
    watched.pages["/files/2021.pdf"] = "<h1>Please log in</h1>"
    bibtex = run("papers", "--download", "my pdfs", "--format", "bibtex")
    ris = run("papers", "--download", "my pdfs", "--format", "ris")
    files = list((tmp_path / "my pdfs").iterdir())
    assert (bibtex.code, len(files), bibtex.out.count("file = ")) == (1, 4, 4)
    assert "a web page, not a PDF" in bibtex.err
    assert all(f":{path}:PDF" in bibtex.out and f"L1  - {path.as_uri()}" in ris.out for path in files)
    assert run("papers", "--download", "my pdfs", "--year", "2022").code == 0


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_run_leaves_no_half_pdf_and_is_resumed(run, watched, tmp_path, stop, code):
    started, done = threading.Event(), threading.Event()

    def stall(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n" + PDF[:100_000])
        started.set()
        done.wait()

    watched.pages["/files/2021.pdf"] = stall
    with subprocess.Popen([sys.executable, "-m", "pubwatch", "papers", "--download", "pdfs"]) as process:
        has_started = started.wait(60)
        process.send_signal(stop)
    done.set()
    assert (has_started, process.returncode) == (True, code)
    assert [path.read_bytes() for path in tmp_path.glob("pdfs/*.pdf")] == [PDF] * 2

    watched.pages["/files/2021.pdf"] = PDF
    watched.requests.clear()
    assert run("papers", "--download", "pdfs").code == 0
    assert len(watched.paths) == 3
    assert [path.read_bytes() for path in (tmp_path / "pdfs").iterdir()] == [PDF] * 5
