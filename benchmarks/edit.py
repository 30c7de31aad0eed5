"""Reading a list that has gained one paper, beside its first reading: python -m benchmarks.edit"""

import argparse
import gc
import json
import os
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import replace
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter
from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from benchmarks.extract import WARM_UP
from pubwatch.fetch.fetcher import Response
from pubwatch.scan.reading import read_response
from pubwatch.scan.state import Hints, PageState
from pubwatch.text.titles import letters_only
from training.corpus import labelled_pages

TARGET = 1 / 3
STATE = TypeAdapter(PageState)


class Edit(NamedTuple):
    #: The page as the last scan stored it, in JSON.
    stored: bytes
    after: str


def read(html: str, last: PageState | None = None) -> PageState:
    response = Response("https://lab.example/papers.html", html.encode(), "", None, None, "text/html; charset=utf-8")
    return read_response(response, Hints(("Publications",)), is_sought=True, last=last, is_stored=True).state


def store(state: PageState) -> bytes:
    return STATE.dump_json(replace(state, content=None))


def cpu_seconds(html: str, stored: bytes | None = None) -> float:
    """Time all that a scan does with a fetched page."""
    last = STATE.validate_json(stored) if stored else None
    started = time.process_time()
    read(html, last)
    return time.process_time() - started


def warm_up() -> None:
    gc.set_threshold(50_000)  # as the command line does
    read(WARM_UP.decode())


def inserted_papers(corpus: Path) -> Iterator[Edit]:
    """Yield each labelled list, stored without its first paper, if that paper is an element of its own."""
    for page in labelled_pages(corpus):
        if len(titles := [letters_only(paper["title"]) for paper in page.labels.get("publications", ())]) < 2:
            continue
        tree = LexborHTMLParser(decode(page.file))
        after = tree.html or ""
        if tree.body and (element := find_element(tree.body, titles[0], set(titles) - {titles[0]})):
            element.decompose()
            before = read(tree.html or "")
            old, new = ({citation.text for citation in state.verdict.citations} for state in (before, read(after)))
            if old and old < new and len(new - old) == 1:
                yield Edit(store(before), after)


def find_element(node: LexborNode, title: str, others: set[str]) -> LexborNode | None:
    """Return the outermost element that has the title and none of the others."""
    text = letters_only(node.text())
    if title not in text:
        return None
    if not any(other in text for other in others):
        return node
    return next(filter(None, (find_element(child, title, others) for child in node.iter())), None)


def real_edits(corpus: Path) -> Iterator[Edit]:
    """Yield the edits in the corpus's histories that add one paper to a list. Many change other things too."""
    for file in sorted(corpus.glob("history/*.json")):
        for last, step in pairwise(json.loads(file.read_bytes())["steps"]):
            before, after = (decode(file.with_suffix("") / each["file"]) for each in (last, step))
            if len(step["new"]) == 1 and (state := read(before)).verdict.index:
                yield Edit(store(state), after)


def decode(file: Path) -> str:
    return html_to_unicode(None, file.read_bytes())[1]


def start_reader() -> Executor:
    return ProcessPoolExecutor(1, get_context("spawn"), warm_up)


def compare(name: str, edits: list[Edit]) -> None:
    """Time each kind of reading in a process of its own, so that neither finds the page in a cache."""
    with start_reader() as first, start_reader() as again:
        times = [
            (
                first.submit(cpu_seconds, edit.after).result(),
                again.submit(cpu_seconds, edit.after, edit.stored).result(),
            )
            for edit in edits
        ]
    whole, edited = (1000 * statistics.fmean(column) for column in zip(*times, strict=True))
    median = statistics.median(seconds / first_seconds for first_seconds, seconds in times)
    print(f"{name}: {len(edits)} lists, {whole:.1f} ms for a first reading, {edited:.1f} ms after the edit")
    print(
        f"that is {edited / whole:.2f} times, and {median:.2f} for the median list; the target is at most {TARGET:.2f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.edit", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    corpus = parser.parse_args().corpus
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for the readers' processes, as the command line does
    for name, find in (("one paper inserted", inserted_papers), ("real edits", real_edits)):
        if not (edits := list(find(corpus))):
            parser.error(f"{corpus} holds no edit to measure.")
        compare(name, edits)


if __name__ == "__main__":
    main()
