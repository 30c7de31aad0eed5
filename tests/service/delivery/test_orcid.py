"""A researcher who is followed by both their homepage and their ORCID iD."""

from datetime import UTC, datetime

import pytest

from tests.orcid_server import Orcid, work

ID, TITLE, YEAR = "0000-0002-1825-0097", "Eelgrass meadows damp winter waves", datetime.now(UTC).year


@pytest.mark.parametrize("order", [("page", "record"), ("record", "page"), ("page record",)])
def test_a_paper_on_both_is_mailed_and_printed_once(smtp, run, records, serve, list_page, monkeypatch, tmp_path, order):
    orcid, home = Orcid(serve()), serve({"/": list_page})
    orcid.records[ID] = [work("An atlas of tidal flats", 2015, type="book")]
    monkeypatch.setenv("PUBWATCH_ORCID_URL", orcid.url)
    (staff := tmp_path / "staff.csv").write_text(f"Name,Homepage,ORCID\nMei Li,{home.url()},{ID}\n")
    run("user", "add", "ada", "--email", "ada@example.org")
    run("add", str(staff))
    run("check")
    printed = ""
    for places in order:
        if "page" in places:
            item = f"<li>M. Li and A. Sousa. {TITLE}. <i>Marine Geology</i>, 14(1):5-17, {YEAR}.</li>"
            home.pages["/"] = list_page.replace("<ul>", f"<ul>{item}")
        if "record" in places:
            orcid.records[ID].append(work(TITLE, YEAR, ["Mei Li", "Ana Sousa"], doi="10.5555/eel.1"))
        printed += run("check", "--all").out
    [mail] = smtp.take()
    assert mail.get_body(("plain",)).get_content().count(TITLE) == printed.count(TITLE) == 1
    assert [each["doi"] for each in records("papers") if each["title"] == TITLE] == ["10.5555/eel.1"]
