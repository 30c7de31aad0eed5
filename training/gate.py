"""The gate's logistic regressions, which need no network: python -m training.gate shows what they drop."""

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
from pubwatch.page import Page
from training.corpus import FOLDS, LabelledPage, fold_of, labelled_pages

#: Strong shrinking, so that no one sign can shut a list out.
INVERSE_PENALTY = 0.1
#: Ways to print a publication on the short lists that are made up from the labels.
FORMS = (
    "{authors}. {title}. <i>{venue}</i>, {year}.",
    "<b>{title}</b><br>{authors}<br>{venue} {year}",
    "{authors} ({year}) “{title}”, <i>{venue}</i>.",
)

Examples = Sequence[tuple[LabelledPage, list[float]]]


def has_keyword_or_years(page: Page) -> bool:
    """The rules that come before the regression. The gate and the verdict both learn from the pages that meet them."""
    return gate.is_called_a_list(page) or gate.has_years(page)


def examples(corpus: Path) -> Examples:
    read = ((labelled, labelled.read()) for labelled in labelled_pages(corpus))
    return [(labelled, gate.signs(page)) for labelled, page in read if has_keyword_or_years(page)]


def short_lists(corpus: Path) -> Iterator[tuple[LabelledPage, list[float]]]:
    """A few papers of each list on a page that nothing names. The corpus has too few of those to learn from."""
    dice = random.Random(0)
    for labelled in labelled_pages(corpus):
        papers = [paper for paper in labelled.labels.get("publications") or () if paper["year"] and paper["venue"]]
        if len(papers) >= gate.LEAST_YEARS:
            form, chosen = dice.choice(FORMS), dice.sample(papers, min(len(papers), dice.randint(3, 6)))
            fields = ({**paper, "authors": ", ".join(paper["authors"])} for paper in chosen)
            items = (form.format_map({name: escape(str(value)) for name, value in each.items()}) for each in fields)
            yield replace(labelled, labels={"index": "dedicated"}), gate.signs(Page("<p>".join(items)))


def model(pages: Examples, short: Examples, fold: int | None) -> dict[str, np.ndarray]:
    """One regression cannot do both: what it learns from short lists makes it miss a few papers on a long page."""
    return {"list": _regression(pages, fold), "short list": _regression([*pages, *short], fold)}


def _regression(pages: Examples, fold: int | None) -> np.ndarray:
    """The weights, then the bias, learned without the sites of the fold."""
    known = [(page, signs) for page, signs in pages if fold_of(page.site) != fold and page.labels["index"] != "unsure"]
    fitted = LogisticRegression(C=INVERSE_PENALTY, max_iter=2000)
    fitted.fit([signs for _, signs in known], [page.labels["index"] != "no" for page, _ in known])
    return np.append(fitted.coef_, fitted.intercept_)


def _is_weighed(labelled: LabelledPage) -> bool:
    page = labelled.read()
    return not (labelled.is_entry or gate.is_called_a_list(page) or gate.is_about_research(page))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.gate", description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"), help="the labelled corpus")
    corpus = parser.parse_args().corpus
    pages, short = examples(corpus), list(short_lists(corpus))
    weights = [model(pages, short, fold) for fold in range(FOLDS)]
    weighed = [(page.labels["index"], page, signs) for page, signs in pages if _is_weighed(page)]
    asked, dropped = Counter[str](), Counter[str]()
    for label, page, signs in weighed + [("made-up short lists", *each) for each in short]:
        chances = {name: 1 / (1 + np.exp(-row @ [*signs, 1])) for name, row in weights[fold_of(page.site)].items()}
        asked[label] += 1
        dropped[label] += all(chances[name] < least for name, least in gate.LEAST_CHANCES.items())
    for label, count in sorted(asked.items()):
        print(f"{label}: {dropped[label]} of {count} pages dropped by models that have not seen their site")


if __name__ == "__main__":
    main()
