"""The CPU time for a CV in PDF, against a web page with as many papers: python -m benchmarks.documents"""

import os
import random
import resource
import textwrap
import time
from io import BytesIO

from reportlab.pdfgen.canvas import Canvas

from benchmarks.madeup import TERMS

PAPERS_ON_A_PAGE = 16
NAMES = ("A. Lima", "M. Okafor", "T. Berg", "J. Tanaka", "R. Stone", "L. Moreau")


def invent_papers(count: int) -> list[str]:
    rng = random.Random(count)
    return [
        f"{', '.join(rng.sample(NAMES, 4))}. {' '.join(rng.choices(TERMS, k=10)).capitalize()}. "
        f"Journal of Coastal Studies, {rng.randint(1, 90)}({rng.randint(1, 9)}), 101-119, {rng.randint(1990, 2025)}."
        for _ in range(count)
    ]


def write_html(papers: list[str]) -> bytes:
    return f"<title>Ana Lima</title><h2>Publications</h2><ol><li>{'<li>'.join(papers)}</ol>".encode()


def write_pdf(papers: list[str]) -> bytes:
    canvas = Canvas(file := BytesIO())
    for y, size, text in ((800, 20, "Ana Lima"), (775, 14, "Publications")):
        canvas.setFont("Times-Bold", size)
        canvas.drawString(60, y, text)
    for number, paper in enumerate(papers):
        canvas.setFont("Times-Roman", 11)
        top = 750 - 44 * (number % PAPERS_ON_A_PAGE)
        canvas.drawString(60, top, f"{number % 999 + 1}.")
        for row, text in enumerate(textwrap.wrap(paper, 85)):
            canvas.drawString(90, top - 13 * row, text)
        if (number + 1) % PAPERS_ON_A_PAGE == 0:
            canvas.showPage()
    canvas.save()
    return file.getvalue()


def cpu_seconds(body: bytes, repeats: int) -> tuple[float, int]:
    """Return the CPU time of this process and of the converting one for a file, and the number of papers found.

    A process's time is known only when it has ended, so a run of one file is subtracted: it has the cost of starting.
    """
    from pubwatch.lists import find_items
    from pubwatch.page import read_page
    from pubwatch.page.conversion.process import close_idle

    def spent() -> float:
        close_idle()
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    found, costs = len(find_items(read_page(body))), []
    for count in (1, 1 + repeats):
        started = spent()
        for _ in range(count):
            find_items(read_page(body))
        costs.append(spent() - started)
    return (costs[1] - costs[0]) / repeats, found


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does, before numpy is loaded
    costs = []
    for pages, repeats in ((10, 20), (100, 3)):
        papers = invent_papers(pages * PAPERS_ON_A_PAGE)
        (pdf, found), (html, _) = (cpu_seconds(write(papers), repeats) for write in (write_pdf, write_html))
        print(f"{pages} pages, {found} of {len(papers)} papers: {pdf:.3f} s, {pdf / html:.1f} times a web page's CPU")
        costs.append(pdf)
    print(f"ten times the pages take {costs[1] / costs[0]:.1f} times as long")


if __name__ == "__main__":
    main()
