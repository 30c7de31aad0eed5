"""Fits the gate's logistic regressions, which need no network. python -m training.gate shows what they drop."""

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from pubwatch.lists.classify import gate
from pubwatch.page import Page, read_page
from training.corpus import FOLDS, LabelledPage, fold_of, labelled_pages

#: Strong regularisation, so that no single feature can reject a list.
INVERSE_PENALTY = 0.1
#: Citation formats for the synthetic short lists that are built from the labels.
FORMS = (
    "{authors}. {title}. <i>{venue}</i>, {year}.",
    "<b>{title}</b><br>{authors}<br>{venue} {year}",
    "{authors} ({year}) “{title}”, <i>{venue}</i>.",
)

Examples = Sequence[tuple[LabelledPage, list[float]]]


def has_keyword_or_years(page: Page) -> bool:
    """Return whether a page passes the rules before the regression. The gate and verdict train on only such pages."""
    return gate.is_called_a_list(page) or gate.has_years(page)


def examples(corpus: Path) -> Examples:
    read = ((labelled, labelled.read()) for labelled in labelled_pages(corpus))
    return [(labelled, gate.gate_features(page)) for labelled, page in read if has_keyword_or_years(page)]


def short_lists(corpus: Path) -> Iterator[tuple[LabelledPage, list[float]]]:
    """Yield a few papers of each list as a page without keywords. The corpus has too few such pages to train on."""
    dice = random.Random(0)
    for labelled in labelled_pages(corpus):
        papers = [paper for paper in labelled.labels.get("publications") or () if paper["year"] and paper["venue"]]
        if len(papers) >= gate.MIN_YEARS:
            form, chosen = dice.choice(FORMS), dice.sample(papers, min(len(papers), dice.randint(3, 6)))
            fields = ({**paper, "authors": ", ".join(paper["authors"])} for paper in chosen)
            items = (form.format_map({name: escape(str(value)) for name, value in each.items()}) for each in fields)
            yield replace(labelled, labels={"index": "dedicated"}), gate.gate_features(read_page("<p>".join(items)))


def model(pages: Examples, short: Examples, fold: int | None) -> dict[str, np.ndarray]:
    """Fit two regressions. A single one that is also trained on short lists misses a few papers on a long page."""
    return {"list": _fit_regression(pages, fold), "short list": _fit_regression([*pages, *short], fold)}


def _fit_regression(pages: Examples, fold: int | None) -> np.ndarray:
    """Fit a regression without the fold's sites. Return its weights, followed by the bias."""
    known = [
        (page, features) for page, features in pages if fold_of(page.site) != fold and page.labels["index"] != "unsure"
    ]
    fitted = LogisticRegression(C=INVERSE_PENALTY, max_iter=2000)
    fitted.fit([features for _, features in known], [page.labels["index"] != "no" for page, _ in known])
    return np.append(fitted.coef_, fitted.intercept_)


def _reaches_regression(labelled: LabelledPage) -> bool:
    page = labelled.read()
    return not (labelled.is_entry or gate.is_called_a_list(page) or gate.is_about_research(page))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.gate", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"), help="the labelled corpus")
    corpus = parser.parse_args().corpus
    pages, short = examples(corpus), list(short_lists(corpus))
    weights = [model(pages, short, fold) for fold in range(FOLDS)]
    scored = [(page.labels["index"], page, features) for page, features in pages if _reaches_regression(page)]
    totals, dropped = Counter[str](), Counter[str]()
    for label, page, features in scored + [("made-up short lists", *each) for each in short]:
        probabilities = {
            name: 1 / (1 + np.exp(-row @ [*features, 1])) for name, row in weights[fold_of(page.site)].items()
        }
        totals[label] += 1
        dropped[label] += all(probabilities[name] < minimum for name, minimum in gate.MIN_PROBABILITIES.items())
    for label, count in sorted(totals.items()):
        print(f"{label}: {dropped[label]} of {count} pages dropped by models that have not seen their site")


if __name__ == "__main__":
    main()
