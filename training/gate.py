"""The gate's logistic regression, which needs no network: python -m training.gate shows what it drops."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from pubwatch.lists import gate
from pubwatch.page import Page
from training.corpus import FOLDS, LabelledPage, fold_of, labelled_pages

#: Strong shrinking, so that no one sign can shut a list out.
INVERSE_PENALTY = 0.1

Examples = Sequence[tuple[LabelledPage, list[float]]]


def has_keyword_or_years(page: Page) -> bool:
    """The rules that come before the regression. The gate and the verdict both learn from the pages that meet them."""
    return gate.is_called_a_list(page) or gate.has_years(page)


def examples(corpus: Path) -> Examples:
    read = ((labelled, labelled.read()) for labelled in labelled_pages(corpus))
    return [(labelled, gate.signs(page)) for labelled, page in read if has_keyword_or_years(page)]


def model(pages: Examples, fold: int | None) -> dict[str, np.ndarray]:
    """The weights, then the bias, learned without the sites of the fold."""
    known = [(page, signs) for page, signs in pages if fold_of(page.site) != fold and page.labels["index"] != "unsure"]
    fitted = LogisticRegression(C=INVERSE_PENALTY, max_iter=2000)
    fitted.fit([signs for _, signs in known], [page.labels["index"] != "no" for page, _ in known])
    return {"list": np.append(fitted.coef_, fitted.intercept_)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.gate", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"), help="the labelled corpus")
    pages = examples(parser.parse_args().corpus)
    weights = [model(pages, fold)["list"] for fold in range(FOLDS)]
    asked, dropped = Counter[str](), Counter[str]()
    for page, signs in pages:
        if not (page.is_entry or gate.is_called_a_list(read := page.read()) or gate.is_about_research(read)):
            chance = 1 / (1 + np.exp(-weights[fold_of(page.site)] @ [*signs, 1]))
            asked[page.labels["index"]] += 1
            dropped[page.labels["index"]] += bool(chance < gate.LEAST_CHANCE)
    for label, count in sorted(asked.items()):
        print(f"{label}: {dropped[label]} of {count} pages dropped by models that have not seen their site")


if __name__ == "__main__":
    main()
