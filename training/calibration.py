"""Fits the small models on top of the networks: a page's verdict, and a citation's confidence.

They are trained on the networks' output for held-out sites, because in use the networks also see only new sites.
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
from pubwatch.lists.classify.features import page_features
from pubwatch.lists.items.blocks import ParsedItem, parse_items, segment_page
from training.align import normalise
from training.corpus import LabelledPage
from training.gate import has_keyword_or_years

#: What a static host leaves out of an address: "a/", "a/index.html" and "a.html" are one page.
OPTIONAL_END = re.compile(r"(/index\.html?|\.html|/)$")
#: The networks are run before any confidence is fitted. These weights make every confidence a quarter.
UNFITTED = {"fields": np.zeros(11), "item": np.zeros(10)}
MIN_TITLE_SIMILARITY = 70


@dataclass(frozen=True)
class Observation:
    target: str
    page: LabelledPage
    features: Sequence[float]
    label: bool
    weight: float = 1.0


def observe(pages: Sequence[LabelledPage]) -> list[Observation]:
    anchors, observed = defaultdict(set), []
    loaded = [(labelled, labelled.read()) for labelled in pages]
    for link in (link for _, page in loaded for link in page.links):
        anchors[OPTIONAL_END.sub("", link.url)].add(link.text)
    for labelled, page in loaded:
        index = labelled.labels["index"]
        if index == "unsure" or not has_keyword_or_years(page):
            continue
        found = segment_page(page)
        if not (kept := [parsed for parsed in parse_items(found) if not parsed.item.dropped]):
            continue
        features = page_features(found, kept, anchors[OPTIONAL_END.sub("", labelled.url)], is_entry=labelled.is_entry)
        observed.append(Observation("list", labelled, list(features.values()), index != "no"))
        if index != "no":
            observed.append(Observation("dedicated", labelled, list(features.values()), index == "dedicated"))
        if labelled.labels.get("publications"):
            observed += _observe_items(labelled, kept)
    return observed


def _observe_items(page: LabelledPage, found: Sequence[ParsedItem]) -> Iterator[Observation]:
    publications, weight = page.labels["publications"], min(1, 40 / len(found))
    titles = [normalise(publication["title"]) for publication in publications]
    optional = [normalise(title) for title in page.labels.get("optional", [])]
    for parsed in found:
        assert parsed.features  # only a recalled item has none
        title = normalise(parsed.item.citation.title or "")
        if process.extractOne(title, titles, scorer=fuzz.ratio, score_cutoff=MIN_TITLE_SIMILARITY):
            is_correct = any(_is_correct(parsed.item.citation, publication) for publication in publications)
            yield Observation("item", page, parsed.features.item, True, weight)
            yield Observation("fields", page, parsed.features.fields, is_correct, weight)
        elif not process.extractOne(title, optional, scorer=fuzz.ratio, score_cutoff=MIN_TITLE_SIMILARITY):
            yield Observation("item", page, parsed.features.item, False, weight)


def _is_correct(citation: Citation, labels: dict[str, Any]) -> bool:
    names = [[sorted(normalise(name)) for name in names] for names in (citation.authors, labels["authors"])]
    return (
        normalise(citation.title or "") == normalise(labels["title"])
        and citation.year == labels["year"]
        and names[0] == names[1]
    )


def fit_regression(observed: Sequence[Observation], target: str) -> dict[str, np.ndarray]:
    """Fit a logistic regression. Return its weights, followed by the bias."""
    model = LogisticRegression(max_iter=2000).fit(*_columns(observed, target))
    return {target: np.append(model.coef_, model.intercept_)}


def fit_forest(observed: Sequence[Observation], target: str) -> dict[str, np.ndarray]:
    """Fit a forest. Return the nodes of all its trees, in the arrays that `pubwatch.inference.predict_forest` reads."""
    model = ExtraTreesClassifier(200, random_state=0).fit(*_columns(observed, target))
    trees = [estimator.tree_ for estimator in model.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = np.vstack(
        [np.c_[tree.children_left, tree.children_right] + root for tree, root in zip(trees, roots, strict=True)]
    )
    split_features = np.concatenate([tree.feature for tree in trees])
    children[split_features < 0] = np.flatnonzero(split_features < 0)[:, None]
    parts = {
        "roots": roots,
        "children": children.astype(np.int32),
        "asked": np.maximum(split_features, 0).astype(np.uint8),
        "limits": np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        "answers": np.concatenate([tree.value[:, 0, 1] for tree in trees]).astype(np.float16),
    }
    return {f"{target}.{name}": part for name, part in parts.items()}


def _columns(observed: Sequence[Observation], target: str) -> Iterator[tuple]:
    return zip(*((o.features, o.label, o.weight) for o in observed if o.target == target), strict=True)
