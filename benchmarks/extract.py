"""How fast the corpus's labelled lists are extracted: python -m benchmarks.extract"""

import argparse
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path


def cpu_seconds(work: Callable[[bytes], object], bodies: Sequence[bytes]) -> float:
    """One pass, so that no cache knows a page in advance. Only loading the models is left out."""
    work(bodies[0])
    started = time.process_time()
    for body in bodies[1:]:
        work(body)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.extract", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    corpus = parser.parse_args().corpus
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does, before numpy is loaded
    import pubwatch
    from pubwatch.page import Page
    from training.corpus import labelled_pages

    bodies = [page.file.read_bytes() for page in labelled_pages(corpus) if page.labels.get("publications")]
    if not bodies:
        parser.error(f"{corpus} holds no labelled list.")
    extracting = cpu_seconds(lambda body: pubwatch.extract_html(body, base_url="https://lab.example/"), bodies)
    parsing = cpu_seconds(lambda body: Page(body).text, bodies)
    print(f"extract: {(len(bodies) - 1) / extracting:.1f} lists a CPU second")
    print(f"that is {extracting / parsing:.0f} times the CPU of decoding and parsing them")


if __name__ == "__main__":
    main()
