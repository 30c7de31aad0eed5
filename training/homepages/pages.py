"""The labelled pages of today's sites and of WebKB, read once as discovery reads them."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

from pubwatch.discovery.addresses import address_of, web_url
from pubwatch.discovery.keywords import normalised, researchers
from pubwatch.discovery.links import worded_links
from pubwatch.discovery.profile import profile_of
from pubwatch.discovery.records import Sketch
from pubwatch.discovery.signs import Look, look_at
from pubwatch.discovery.terms import Terms, first_terms
from pubwatch.discovery.warc import pages_in
from pubwatch.page import Page
from training.corpus import references
from training.homepages.invented import invented_site
from training.synthetic.content import Stock

INVENTED_SITES = 800
INDEX_FILE = re.compile(r"(^|/)index\.html$")


@dataclass(frozen=True)
class Example:
    suite: str
    #: The site, or in WebKB the institution. Pages of one source are never in both training and test.
    source: str
    #: "yes", "no" or "unsure".
    label: str
    #: Without a score or signs, since those depend on the model.
    sketch: Sketch
    terms: Terms
    look: Look


def examples(corpus: Path) -> list[Example]:
    return [*_of_today(corpus), *_of_webkb(corpus), *_invented(corpus)]


def webkb_labels(corpus: Path) -> dict[str, str]:
    with (corpus / "webkb/labels.tsv").open(encoding="utf-8") as table:
        return {row["url"]: row["homepage"] for row in csv.DictReader(table, delimiter="\t")}


def domain_of(url: str) -> str:
    return ".".join((urlsplit(url).hostname or "").split(".")[-2:])


def _of_today(corpus: Path) -> Iterator[Example]:
    for file in sorted(corpus.glob("labels/*.json")):
        site = json.loads(file.read_bytes())
        for path, labels in site["pages"].items():
            url = site["base_url"] + quote(INDEX_FILE.sub(r"\1", path))
            page = Page((corpus / "sites" / file.stem / path).read_bytes(), web_url(url))
            yield _example("homepages", file.stem, labels["homepage"], url, page)


def _of_webkb(corpus: Path) -> Iterator[Example]:
    labels = webkb_labels(corpus)
    for file in sorted(corpus.glob("webkb/*.warc.gz")):
        for url, page in pages_in(str(file), print):
            yield _example("webkb", domain_of(url), labels[url], url, page)


def _invented(corpus: Path) -> Iterator[Example]:
    stock = Stock(references(corpus))
    for seed in range(INVENTED_SITES):
        for url, html, is_homepage in invented_site(stock, seed):
            yield _example("invented", str(seed), "yes" if is_homepage else "no", url, Page(html, web_url(url)))


def _example(suite: str, source: str, label: str, url: str, page: Page) -> Example:
    address, title, text = address_of(web_url(url)), normalised(page.title), normalised(page.text)
    vector, profile = researchers().vector(title + text), profile_of(page)
    links, anchors = worded_links(page, address.site)
    sketch = Sketch(url, address, vector, links, anchors=anchors, profile=profile)
    terms = first_terms(address, title, text, vector)
    return Example(suite, source, label, sketch, terms, look_at(page, address, profile))
