import random
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pubwatch.errors import InputError
from pubwatch.page import document_format, limits, read_page
from pubwatch.page.conversion import process, worker
from tests.cvs import PAPERS, Pdf, docx_cv, docx_files, pdf_cv, zipped

OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)


def picture():
    pdf = Pdf()
    pdf.canvas.rect(50, 50, 400, 600, fill=True)
    return pdf.save()


def test_the_format_is_known_by_the_first_bytes():
    heads = [pdf_cv()[:8], b"\n%PDF-1.4", docx_cv()[:8], b"<p>%PDF-1.4", b""]
    assert list(map(document_format, heads)) == ["pdf", "pdf", "docx", None, None]
    assert read_page(pdf_cv(), content_type="text/html").is_document
    assert not read_page(b"<p>Ana", content_type="application/pdf").is_document


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (picture, "has no text"),
        (lambda: Pdf(encrypt="secret").name().save(), "is encrypted"),
        (lambda: pdf_cv()[:300], "is a damaged PDF"),
        (lambda: docx_cv()[:300], "is a damaged Word"),
        (lambda: zipped({"word/document.xml": "<open>"}), "is a damaged Word"),
        (lambda: zipped({"notes.txt": "Tides"}), "is a ZIP file but no Word"),
        (lambda: OLD_OFFICE, "is in an old Office format"),
        (lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
    ],
)
def test_an_unreadable_file_gets_a_sentence_that_says_why(make, why):
    with pytest.raises(InputError, match=rf"^The CV {why}.*\.$"):
        read_page(make(), name="The CV")


def test_too_many_pages_are_refused():
    pdf = Pdf()
    for _ in range(limits.MAX_DOCUMENT_PAGES + 1):
        pdf.line("Tides").turn()
    with pytest.raises(limits.LimitError, match="more than 300 pages"):
        read_page(pdf.save())


def test_a_zip_bomb_is_refused():
    with pytest.raises(limits.LimitError, match="unpacks to more than"):
        read_page(zipped({"word/document.xml": " " * (limits.MAX_UNPACKED_XML_BYTES + 1)}))


@pytest.mark.parametrize(
    ("program", "seconds", "why"),
    [("import time; time.sleep(60)", 0.2, "takes more than"), ("import os; os._exit(9)", 20, "crashed the reader")],
)
def test_a_reader_that_hangs_or_crashes_costs_one_file(monkeypatch, program, seconds, why):
    process.close_idle()
    with monkeypatch.context() as patch:
        patch.setattr(process, "COMMAND", (sys.executable, "-c", program))
        patch.setattr(limits, "MAX_DOCUMENT_SECONDS", seconds)
        with pytest.raises(InputError, match=why):
            read_page(pdf_cv())
    assert read_page(pdf_cv()).title == "Ana Lima"


def test_files_are_read_on_a_platform_without_resource_limits(monkeypatch):
    program = f"import sys; sys.modules['resource'] = None; from {worker.__name__} import main; main()"
    process.close_idle()
    monkeypatch.setattr(process, "COMMAND", (sys.executable, "-c", program))
    assert read_page(pdf_cv()).title == "Ana Lima"
    process.close_idle()


def test_the_process_is_reused(monkeypatch):
    read_page(pdf_cv())
    monkeypatch.setattr(process, "COMMAND", (sys.executable, "-c", ""))
    assert read_page(docx_cv()).title == "Ana Lima"


def test_threads_get_their_own_answers():
    bodies = [Pdf().line(paper).save() for paper in PAPERS]
    with ThreadPoolExecutor(3) as pool:
        assert [page.lines[-1].text for page in pool.map(read_page, bodies)] == PAPERS


def mutated(rng, body):
    body = bytearray(body)
    for _ in range(rng.randint(1, 6)):
        at, source = rng.randrange(len(body)), rng.randrange(len(body))
        body[at : at + rng.randint(0, 4)] = body[source : source + rng.randint(0, 4)]
    return bytes(body)


def scattered_pdf(rng):
    pieces = ["1.", "•", "2020", "Publications", "Ana Lima", "-", "estu-", "´", "(", "http://a.", " ", *PAPERS]
    pdf = Pdf()
    for _ in range(rng.randint(1, 40)):
        pdf.y -= rng.choice([0, 0, 3, 12, 12, 30, -40])
        font, size = rng.choice(["Times-Roman", "Times-Bold", "ZapfDingbats"]), rng.choice([0, 6, 10, 10, 20])
        pdf.put(rng.choice(pieces), rng.choice([60, 60, 70, 130, 320]), font, size)
        if rng.random() < 0.05:
            pdf.turn()
    return pdf.save()


def odd_files(rng):
    yield "pdf", scattered_pdf(rng)
    yield "pdf", mutated(rng, Pdf(pageCompression=0).name().section("Publications", PAPERS).save())
    yield "docx", mutated(rng, docx_cv())
    yield "docx", zipped({"word/document.xml": mutated(rng, docx_files()["word/document.xml"].encode())})


@pytest.mark.parametrize("seed", range(25))
def test_an_odd_file_gives_a_page_or_a_reason(seed):
    for file_format, body in odd_files(random.Random(seed)):
        outcome, text = worker.answer(file_format, body)
        assert read_page(text.encode()).is_document if outcome == "html" else text.startswith(("is ", "has "))
