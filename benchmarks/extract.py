"""How fast the corpus's labelled lists are extracted: python -m benchmarks.extract"""

import argparse
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

#: A page that triggers all lazy loading, so that loading is not timed.
WARM_UP = b"""<title>Ana Lima</title><h2>Papers</h2><p>"Tides in narrow bays" (with Mei Li), Coastal Letters, 2020.
<a href="a.pdf">PDF</a><pre>@article{a, title = {Tides in narrow bays}, author = {Lim\\'a, Ana}}</pre>"""


def cpu_seconds(work: Callable[[bytes], object], bodies: Sequence[bytes]) -> float:
    """Time a single pass, so that no page is cached. Loading code and models is not counted."""
    work(WARM_UP)
    started = time.process_time()
    for body in bodies:
        work(body)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.extract", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    corpus = parser.parse_args().corpus
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does, before numpy is loaded
    import pubwatch
    from pubwatch.page import read_page
    from training.corpus import labelled_pages

    bodies = [page.file.read_bytes() for page in labelled_pages(corpus) if page.labels.get("publications")]
    if not bodies:
        parser.error(f"{corpus} holds no labelled list.")
    extracting = cpu_seconds(lambda body: pubwatch.extract_html(body, base_url="https://lab.example/"), bodies)
    parsing = cpu_seconds(lambda body: read_page(body).text, bodies)
    print(f"extract: {len(bodies) / extracting:.1f} lists a CPU second")
    print(f"that is {extracting / parsing:.0f} times the CPU of decoding and parsing them")


if __name__ == "__main__":
    main()
