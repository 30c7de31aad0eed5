"""The small models on top of the networks: a page's verdict, and a citation's confidence.

They learn from how networks read sites that they have not seen, since that is what they meet in use.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from rapidfuzz import fuzz, process
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

from pubwatch.citations import Citation
from pubwatch.lists.classify.features import signs
from pubwatch.lists.items.blocks import Read, read_items, segment_page
from training.align import key
from training.corpus import LabelledPage
from training.gate import has_keyword_or_years

#: What a static host leaves out of an address: "a/", "a/index.html" and "a.html" are one page.
OPTIONAL_END = re.compile(r"(/index\.html?|\.html|/)$")
#: The networks are run before any confidence is fitted. These weights make every confidence a quarter.
UNFITTED = {"fields": np.zeros(11), "item": np.zeros(10)}
LEAST_LIKENESS = 70


@dataclass(frozen=True)
class Observation:
    question: str
    page: LabelledPage
    signs: Sequence[float]
    answer: bool
    weight: float = 1.0


def observe(pages: Sequence[LabelledPage]) -> list[Observation]:
    anchors, observed = defaultdict(set), []
    parsed = [(labelled, labelled.read()) for labelled in pages]
    for link in (link for _, page in parsed for link in page.links):
        anchors[OPTIONAL_END.sub("", link.url)].add(link.text)
    for labelled, page in parsed:
        index = labelled.labels["index"]
        if index == "unsure" or not has_keyword_or_years(page):
            continue
        found = segment_page(page)
        if not (kept := [read for read in read_items(found) if not read.item.dropped]):
            continue
        seen = signs(found, kept, anchors[OPTIONAL_END.sub("", labelled.url)], is_entry=labelled.is_entry)
        observed.append(Observation("list", labelled, list(seen.values()), index != "no"))
        if index != "no":
            observed.append(Observation("dedicated", labelled, list(seen.values()), index == "dedicated"))
        if labelled.labels.get("publications"):
            observed += _of_items(labelled, kept)
    return observed


def _of_items(page: LabelledPage, found: Sequence[Read]) -> Iterator[Observation]:
    publications, weight = page.labels["publications"], min(1, 40 / len(found))
    titles = [key(publication["title"]) for publication in publications]
    optional = [key(title) for title in page.labels.get("optional", [])]
    for read in found:
        title = key(read.item.citation.title or "")
        if process.extractOne(title, titles, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS):
            is_whole = any(_is_whole(read.item.citation, publication) for publication in publications)
            yield Observation("item", page, read.signs.item, True, weight)
            yield Observation("fields", page, read.signs.fields, is_whole, weight)
        elif not process.extractOne(title, optional, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS):
            yield Observation("item", page, read.signs.item, False, weight)


def _is_whole(citation: Citation, labels: dict[str, Any]) -> bool:
    names = [[sorted(key(name)) for name in names] for names in (citation.authors, labels["authors"])]
    return (
        key(citation.title or "") == key(labels["title"]) and citation.year == labels["year"] and names[0] == names[1]
    )


def regression(observed: Sequence[Observation], question: str) -> dict[str, np.ndarray]:
    """The weights, then the bias."""
    model = LogisticRegression(max_iter=2000).fit(*_columns(observed, question))
    return {question: np.append(model.coef_, model.intercept_)}


def forest(observed: Sequence[Observation], question: str) -> dict[str, np.ndarray]:
    """The nodes of all the trees, in the arrays that `pubwatch.models.vote` walks."""
    model = ExtraTreesClassifier(200, random_state=0).fit(*_columns(observed, question))
    trees = [estimator.tree_ for estimator in model.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = np.vstack(
        [np.c_[tree.children_left, tree.children_right] + root for tree, root in zip(trees, roots, strict=True)]
    )
    asked = np.concatenate([tree.feature for tree in trees])
    children[asked < 0] = np.flatnonzero(asked < 0)[:, None]
    parts = {
        "roots": roots,
        "children": children.astype(np.int32),
        "asked": np.maximum(asked, 0).astype(np.uint8),
        "limits": np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        "answers": np.concatenate([tree.value[:, 0, 1] for tree in trees]).astype(np.float16),
    }
    return {f"{question}.{name}": part for name, part in parts.items()}


def _columns(observed: Sequence[Observation], question: str) -> Iterator[tuple]:
    return zip(*((o.signs, o.answer, o.weight) for o in observed if o.question == question), strict=True)
