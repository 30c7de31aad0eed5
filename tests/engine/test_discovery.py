import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pubwatch import scan_archives
from pubwatch.cli import main
from pubwatch.discovery.archives import scanning
from pubwatch.discovery.archives.pipeline import discover_homepages
from pubwatch.discovery.archives.replaying import replay_sites
from pubwatch.discovery.homepages.method import Method
from tests import crawl_pages
from tests.warc_records import record

HOME = (
    "<title>Mei Li's Home Page</title><h1>Mei Li</h1>Professor, Department of Geology. "
    "<h2>Research interests</h2><a href=papers.html>Publications</a> <a href=cv.html>Curriculum vitae</a>"
)
PARTS = {"": HOME, "papers.html": "<h1>Publications</h1>", "cv.html": "<h1>Curriculum vitae</h1>"}
KILLED = "from tests.engine.test_discovery import run_until_killed; run_until_killed()"


def run_until_killed():
    """Run in a child process, which kills itself after reading the first file and part of the second."""

    def on_page(pages):
        if pages > 600:
            os.kill(os.getpid(), signal.SIGKILL)

    list(discover_homepages(sys.argv[2:], Method(), print, on_page, work=Path(sys.argv[1])))


@pytest.fixture
def files(tmp_path):
    """600 sites, each scattered over three files, and a later capture of one homepage."""
    for number, (part, html) in enumerate(PARTS.items()):
        records = (record(f"http://u{site}.example/~li/{part}", html) for site in range(600))
        (tmp_path / f"{number}.warc").write_bytes(b"".join(records))
    (tmp_path / "3.warc").write_bytes(record("http://u7.example/~li/", "Moved."))
    return sorted(map(str, tmp_path.glob("*.warc")))


@pytest.mark.parametrize("moment", ["reading", "judging"])
def test_discovery_on_workers_equals_that_here_although_a_worker_is_killed(two_workers, files, monkeypatch, moment):
    settings, kill = two_workers
    monkeypatch.setattr("pubwatch.discovery.archives.spool.BATCH_PAGES", 100)
    monkeypatch.setattr("pubwatch.discovery.archives.pipeline.MIN_TASKS", 8)
    here, counts, found = list(discover_homepages(files, Method(), pytest.fail)), [], []

    def on_page(pages):
        counts.append(pages)
        if moment == "reading" and len(counts) == 2:
            kill()

    for candidate in discover_homepages(files, Method(), pytest.fail, on_page, settings=settings):
        found.append(candidate)
        if moment == "judging" and len(found) == 1:
            kill()
    assert sum(each.verdict == "homepage" for each in here) == 599
    assert (found, counts[-1]) == (here, 1801)


def test_a_killed_run_is_resumed_without_reading_finished_files_again(files, tmp_path):
    whole, work = list(discover_homepages(files, Method(), pytest.fail)), tmp_path / "work"
    child = subprocess.run([sys.executable, "-c", KILLED, work, *files], cwd=Path(__file__).parents[2])
    assert child.returncode == -signal.SIGKILL
    status = (first := Path(files[0])).stat()
    first.write_bytes(bytes(status.st_size))
    os.utime(first, ns=(status.st_atime_ns, status.st_mtime_ns))
    counts = []
    assert list(discover_homepages(files, Method(), pytest.fail, counts.append, work=work)) == whole
    assert (counts[0], counts[-1]) == (600, 1801)


def test_the_command_line_reads_a_file_on_the_web_on_a_cluster(cluster, serve, tmp_path, capsys):
    cluster.scale(2)
    site = serve()
    site.pages["/crawl.warc"] = site.reply(200, record("http://u.example/~li/", HOME))
    assert main(["discover", site.url("/crawl.warc"), "--cluster", cluster.address, "--format", "jsonl"]) == 0
    assert json.loads(capsys.readouterr().out)["url"] == "http://u.example/~li/"
    assert main(["discover", site.url(), "--work", str(tmp_path)]) == 1
    assert "are for WARC files" in capsys.readouterr().err


def test_a_scan_on_workers_equals_that_here_although_a_worker_is_killed(two_workers, write_warc, monkeypatch):
    settings, kill = two_workers
    monkeypatch.setattr("pubwatch.discovery.archives.scanning.BYTES_PER_WORKER", 1)
    sites = (crawl_pages.site("Mei Li", f"http://u{number}.example/~li/") for number in range(8))
    path, found = write_warc([record(*page) for site in sites for page in site.items()]), []
    for scan in scan_archives(path, settings=settings):
        found.append(scan)
        if len(found) == 1:
            kill()
    assert [len(each.citations) for each in found] == [4] * 8
    assert found == list(scan_archives(path))


def replay_or_die(sites, options):
    if any("//u3." in territory.pages[0] for territory, _ in sites):
        os.kill(os.getpid(), signal.SIGKILL)
    return replay_sites(sites, options)


@pytest.mark.parametrize("two_workers", ["processes"], indirect=True)
def test_an_archived_site_that_kills_its_worker_fails_alone(two_workers, write_warc, monkeypatch):
    monkeypatch.setattr(scanning, "BYTES_PER_WORKER", 1)
    monkeypatch.setattr(scanning, "TASKS_PER_WORKER", 1)
    monkeypatch.setattr(scanning, "replay_sites", replay_or_die)
    homes, errors = [f"http://u{number}.example/~li/" for number in range(6)], []
    path = write_warc([record(*page) for home in homes for page in crawl_pages.site("Mei Li", home).items()])
    scans = list(scanning.scan_crawl([str(path)], two_workers[0], errors.append, pytest.fail))
    assert errors == [f"{homes.pop(3)} could not be scanned: its worker process died twice."]
    assert [(scan.homepage, len(scan.citations)) for scan in scans] == [(home, 4) for home in homes]
