import json

import pytest
from django.utils import timezone

from pubwatch.citations import Citation
from pubwatch.service import delivery
from pubwatch.service.db import database
from pubwatch.service.delivery import keywords
from pubwatch.service.models import Digest
from pubwatch.settings import Settings
from tests.lab import NEW, OLD, TITLES, lab, list_page

LATER = "Meltwater pulses recorded by seismic tremor on an ice cap"


def body(mail, kind="plain"):
    return mail.get_body((kind,)).get_content()


def test_a_round_makes_one_digest_grouped_by_site_and_none_when_nothing_is_new(smtp, watch, run):
    berg, moss = watch("--name", "Nils Berg"), watch("--name", "Kari Moss")
    assert smtp.take() == []
    berg.pages["/papers.html"] = list_page(TITLES).replace("</li></ol>", ' <a href="new.pdf">PDF</a></li></ol>')
    moss.pages |= lab([*OLD, LATER])
    assert "Sent a digest for ada to ada@example.org" in run("check", "--all").err
    run("check", "--all")
    (mail,) = smtp.take()
    assert (mail["To"], mail["Subject"]) == ("ada@example.org", "2 new papers from 2 sites")
    for text in (body(mail), body(mail, "html")):
        places = [text.index(part) for part in ("Kari Moss", LATER, "Nils Berg", NEW, berg.url("/new.pdf"))]
        assert places == sorted(places)
        assert "N. Berg, K. Moss" in text
        assert "Journal of Alpine Ice, 2024" in text
        assert OLD[0] not in text


def test_a_paper_is_told_once_however_many_sites_list_it_and_whenever(smtp, watch, run):
    sites = [watch(), watch(), watch()]
    sites[0].pages |= lab(TITLES)
    sites[1].pages |= lab(TITLES)
    run("check", "--all")
    (mail,) = smtp.take()
    assert body(mail).count(NEW) == 1
    run("remove", sites[0].url(), sites[1].url())
    sites[2].pages |= lab(TITLES)
    run("check", "--all")
    assert smtp.take() == []


def test_each_user_hears_of_their_own_sites_and_not_of_their_past(smtp, watch, run):
    site = watch()
    for name in ("bo", "cy"):
        run("user", "add", name, "--email", f"{name}@example.org")
    site.pages |= lab(TITLES)
    run("check", "--all")
    run("add", site.url(), "--user", "bo")
    site.pages |= lab([*TITLES, LATER])
    run("check", "--all")
    assert [(mail["To"][:2], mail["Subject"]) for mail in smtp.take()] == [
        ("ad", f"New paper: {NEW}"),
        ("ad", f"New paper: {LATER}"),
        ("bo", f"New paper: {LATER}"),
    ]
    assert NEW in run("papers", "--user", "bo").out
    assert run("papers", "--user", "cy").out == ""


def test_keywords_narrow_the_digest_but_not_the_folder(smtp, watch, run):
    site = watch()
    run("user", "set", "--keyword", "SEISMIC", "--keyword", "lava")
    site.pages |= lab([*TITLES, LATER])
    run("check", "--all")
    assert smtp.subjects() == [f"New paper: {LATER}"]
    assert NEW in run("papers").out


@pytest.mark.parametrize(
    ("keyword", "passes"),
    [("sea ice", True), ("ICEBERG", True), ("berg", False), ("muller", True), ("氷河", True), ("c++", False)],
)
def test_a_keyword_begins_a_word_in_any_case_and_accent(keyword, passes):
    paper = Citation(title="Sea-ice and icebergs", authors=("K. Müller",), venue="日本氷河学会誌")
    assert keywords.matches([keyword], paper) == passes


def test_a_weekly_digest_waits_for_the_next_week(smtp, watch, run, days_pass):
    site = watch()
    run("user", "set", "--digest", "weekly")
    for titles in (TITLES, [*TITLES, LATER]):
        site.pages |= lab(titles)
        run("check", "--all")
    assert smtp.take() == []
    for _ in range(2):
        days_pass(7)
        run("check")
    assert smtp.subjects() == [f"2 new papers from {site.host}"]


@pytest.mark.parametrize("wanted", [False, True])
def test_now_published_is_told_only_to_those_who_ask(smtp, watch, run, wanted):
    pending = f"<li>N. Berg and K. Moss. {NEW}. Submitted, 2024.</li></ol>"
    site = watch(pages={"/": list_page(OLD).replace("</ol>", pending)})
    run("user", "set", "--published" if wanted else "--no-published")
    site.pages["/"] = list_page(TITLES)
    run("check", "--all")
    assert smtp.subjects() == [f"Now published: {NEW}"] * wanted


@pytest.mark.parametrize("lacking", ["server", "address", "wish"])
def test_news_waits_for_a_mail_server_but_not_for_an_address_or_a_wish(smtp, watch, run, monkeypatch, lacking):
    site = watch()
    site.pages |= lab(TITLES)
    with monkeypatch.context() as patch:
        if lacking == "server":
            patch.delenv("PUBWATCH_SMTP_URL")
        else:
            run("user", "set", *(("--email", "") if lacking == "address" else ("--digest", "never")))
        printed = run("check", "--all")
    assert NEW in printed.out
    assert ("PUBWATCH_SMTP_URL" in printed.err) == (lacking == "server")
    run("user", "set", "--email", "ada@example.org", "--digest", "each-check")
    run("check", "--all")
    assert smtp.subjects() == [f"New paper: {NEW}"] * (lacking == "server")


@pytest.mark.parametrize("answer", ["451 Try later", "hang up"])
def test_a_mail_that_is_not_accepted_is_sent_by_a_later_check(smtp, watch, run, answer):
    site = watch()
    smtp.answer = answer
    for titles in (TITLES, [*TITLES, LATER]):
        site.pages |= lab(titles)
        assert "1 digest will be tried again" in run("check", "--all").err
    assert "A digest for ada is waiting" in run("user", "list").err
    smtp.answer = None
    run("check")
    assert smtp.subjects() == [f"New paper: {NEW}", f"New paper: {LATER}"]


def test_retries_between_checks_back_off(smtp, watch, run, days_pass):
    watch().pages |= lab(TITLES)
    smtp.answer = "451 Try later"
    run("check", "--all")
    settings, waits = Settings.from_environment(), []
    with database.open_database(settings):
        for _ in range(3):
            assert list(delivery.send_due(settings, back_off=True)) == []
            waits.append(Digest.objects.get(sent_at=None).due_at - timezone.now())
            days_pass(1)
            assert len(list(delivery.send_due(settings, back_off=True))) == 1
    assert waits[0] < waits[1] < waits[2]


def test_a_refused_address_holds_up_nobody_and_can_be_mended(smtp, watch, run):
    site = watch()
    run("user", "add", "bo", "--email", "bo@example.org")
    run("add", site.url(), "--user", "bo")
    smtp.unknown = {"ada@example.org"}
    site.pages |= lab(TITLES)
    assert "refused the address ada@example.org" in run("check", "--all").err
    run("user", "set", "ada", "--email", "ada@example.com")
    run("check")
    assert [mail["To"] for mail in smtp.take()] == ["bo@example.org", "ada@example.com"]


def test_text_from_a_page_stays_text(smtp, watch, run):
    site = watch("--name", "<b>Berg</b>")
    title = "Calving &lt;img src=x&gt; rates =?utf-8?q?=0D=0ABcc=3A_x@example.org?= of glaciers in Tromsø"
    link = ' <a href="javascript:alert(1)//.pdf">PDF</a></li></ol>'
    site.pages["/papers.html"] = list_page([*OLD, title]).replace("</li></ol>", link)
    run("check", "--all")
    (mail,) = smtp.take()
    assert "<img src=x>" in mail["Subject"]
    assert "Tromsø" in body(mail)
    assert "Bcc" not in mail
    assert not [part for part in ("<img", "<b>", "javascript:") if part in body(mail, "html")]


def test_a_failing_channel_is_retried_alone(smtp, watch, run, serve, monkeypatch, tmp_path):
    hooks, posts, status = serve(), [], 500

    def post(handler):
        posts.append((handler.path, status, json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))))
        handler.send_response(status)
        handler.send_header("Content-Length", "0")
        handler.end_headers()

    monkeypatch.setattr(hooks.server.RequestHandlerClass, "do_POST", post, raising=False)
    (tmp_path / "channels.txt").write_text(f"Ada=json://{hooks.host}/ada\nbo=json://{hooks.host}/bo\n")
    monkeypatch.setenv("PUBWATCH_NOTIFY_CONFIG", str(tmp_path / "channels.txt"))
    watch().pages |= lab(TITLES)
    assert "The JSON channel did not take the message" in run("check", "--all").err
    status = 200
    run("check")
    run("check")
    assert [post[:2] for post in posts] == [("/ada", 500), ("/ada", 200)]
    assert NEW in posts[1][2]["message"]
    assert len(smtp.take()) == 1
