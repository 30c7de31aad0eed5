"""Read the labelled modern, WebKB, invented and disguised pages in the same way as discovery does."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

import numpy as np
from scipy.sparse import csr_matrix
from w3lib.encoding import html_to_unicode

from pubwatch.discovery.homepages.features import content_features
from pubwatch.discovery.homepages.records import Sketch
from pubwatch.discovery.homepages.sketching import SkimmedBatch
from pubwatch.discovery.keywords import researcher_keywords
from pubwatch.warc.batches import batched
from pubwatch.warc.pages import RawPage, normalise_archived_url
from pubwatch.warc.reader import read_raw_pages
from pubwatch.warc.storage import WarcFile
from training.corpus import references
from training.homepages.disguised import disguise
from training.homepages.invented import invented_site
from training.homepages.linear import build_matrix
from training.synthetic.content import Stock

INVENTED_SITES = 800
INDEX_FILE = re.compile(r"(^|/)index\.html$")


@dataclass(frozen=True)
class HomepageExample:
    suite: str
    #: The site, or in WebKB the institution. Pages of one source are never in both training and test.
    source: str
    #: "yes", "no" or "unsure".
    label: str
    #: Has no score or features, since those depend on the model.
    sketch: Sketch
    #: Its row of terms for each linear model.
    first: csr_matrix
    content: csr_matrix
    features: np.ndarray


#: A suite, a source, a label and the page.
Labelled = tuple[str, str, str, RawPage]


def examples(corpus: Path) -> list[HomepageExample]:
    modern = list(_read_modern(corpus))
    pages = [*modern, *_read_webkb(corpus), *_invent_pages(corpus), *map(_disguise_page, modern)]
    return [each for batch in batched(pages, lambda page: len(page[-1].html)) for each in _build_examples(batch)]


def webkb_labels(corpus: Path) -> dict[str, str]:
    with (corpus / "webkb/labels.tsv").open(encoding="utf-8") as table:
        return {row["url"]: row["homepage"] for row in csv.DictReader(table, delimiter="\t")}


def domain_of(url: str) -> str:
    return ".".join((urlsplit(url).hostname or "").split(".")[-2:])


def _read_modern(corpus: Path) -> Iterator[Labelled]:
    for file in sorted(corpus.glob("labels/*.json")):
        site = json.loads(file.read_bytes())
        for path, labels in site["pages"].items():
            url = site["base_url"] + quote(INDEX_FILE.sub(r"\1", path))
            html = html_to_unicode(None, (corpus / "sites" / file.stem / path).read_bytes())[1]
            yield "homepages", file.stem, labels["homepage"], RawPage(url, normalise_archived_url(url), html)


def _read_webkb(corpus: Path) -> Iterator[Labelled]:
    labels = webkb_labels(corpus)
    for file in sorted(corpus.glob("webkb/*.warc.gz")):
        for page in read_raw_pages(WarcFile(file.name, str(file)), print, print):
            yield "webkb", domain_of(page.reported), labels[page.reported], page


def _invent_pages(corpus: Path) -> Iterator[Labelled]:
    stock = Stock(references(corpus))
    for seed in range(INVENTED_SITES):
        for url, html, label in invented_site(stock, seed):
            yield "invented", str(seed), label, RawPage(url, normalise_archived_url(url), html)


def _disguise_page(labelled: Labelled) -> Labelled:
    """Return a copy on a host of its own. It keeps its source, and so stays in the fold of the original."""
    _, source, label, page = labelled
    host = (urlsplit(page.url).hostname or "").removeprefix("www.")
    moved = (text.replace(host, f"{host}.example") for text in (page.reported, page.url, disguise(page.html, source)))
    return "disguised", source, label, RawPage(*moved)


def _build_examples(pages: list[Labelled]) -> Iterator[HomepageExample]:
    bundle, size = SkimmedBatch([markup for *_, markup in pages], researcher_keywords()), len(pages)
    views = [bundle.view(at) for at in range(size)]
    look = content_features(views)
    first, content = build_matrix(bundle.terms(), size), build_matrix(look.terms, size)
    for at, sketch in enumerate(bundle.sketches([0.0] * size, are_worded=True)):
        profiled = sketch._replace(profile=views[at].profile)
        yield HomepageExample(*pages[at][:3], profiled, first[at], content[at], look.features[at])
