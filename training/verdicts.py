"""The two logistic regressions that weigh a page's signs: is it a list, and is that list all it holds."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from pubwatch.lists.blocks import segment_page
from pubwatch.lists.evidence import may_be_list, signs
from training.corpus import LabelledPage

#: What a static host leaves out of an address: "a/", "a/index.html" and "a.html" are one page.
OPTIONAL_END = re.compile(r"(/index\.html?|\.html|/)$")


def observe(pages: Sequence[LabelledPage]) -> list[tuple[LabelledPage, dict[str, float]]]:
    """The signs of each page that holds an item."""
    anchors, observed = defaultdict(set), []
    for labelled in pages:
        for link in labelled.read().links:
            anchors[OPTIONAL_END.sub("", link.url)].add(link.text)
    for labelled in pages:
        page = labelled.read()
        if labelled.labels["index"] != "unsure" and may_be_list(page) and (found := segment_page(page)).spans:
            seen = signs(found, anchors[OPTIONAL_END.sub("", labelled.url)], is_entry=labelled.is_entry)
            observed.append((labelled, seen))
    return observed


def fit(pages: Sequence[LabelledPage]) -> dict[str, np.ndarray]:
    observed = observe(pages)
    rows = np.array([list(seen.values()) for _, seen in observed])
    index = np.array([page.labels["index"] for page, _ in observed])
    is_list = index != "no"
    fitted = [
        LogisticRegression(C=1, max_iter=1000).fit(rows, is_list),
        LogisticRegression(C=2, max_iter=1000).fit(rows[is_list], index[is_list] == "dedicated"),
    ]
    return {"weight": np.vstack([m.coef_ for m in fitted]).T, "bias": np.hstack([m.intercept_ for m in fitted])}
