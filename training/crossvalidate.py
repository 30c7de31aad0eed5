"""Score the command line on sites that its models have not seen: python -m training.crossvalidate"""

import argparse
import importlib
import os
import shlex
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean
from types import ModuleType
from unittest.mock import patch

from training.build import Build
from training.corpus import FOLDS, UNSEEN_REFERENCES, fold_of
from training.csl import evaluation
from training.csl.printer import Printer
from training.csl.records import read_records
from training.csl.templates import render_templates, style_names
from training.homepages.pages import domain_of, webkb_labels

SUITES = ("extract", "documents", "parse", "styles", "scan", "alerts")
DISCOVERY_SUITES = ("homepages", "webkb")
Figures = dict[str, float]


class Folds:
    """Runs the corpus's scorer once for each fold, and pools what it counted."""

    def __init__(self, corpus: Path, models: list[Path], *, misses: bool) -> None:
        sys.path.insert(0, str(corpus.parent / "tools"))
        self.score: ModuleType = importlib.import_module("score")
        self.corpus, self.models, self.misses = corpus, models, misses

    def extract(self) -> dict[str, Figures]:
        records: list[tuple[float, bool]] = []
        rows, score_page = defaultdict(list), self.score.Scorer.score_page

        def keep(scorer: object, name: str, page: dict, found: list[dict]) -> Figures:
            row = score_page(scorer, name, page, found)
            rows["extract"].append(row)
            records.extend(self._check_records(page, found))
            if languages[name.partition("/")[0]] != "en":
                rows["extract, sites not in English"].append(row)
            return row

        languages = {site.name: site.labels["language"] for site in self.score.load_sites(self.corpus)}
        with patch.object(self.score.Scorer, "score_page", keep):
            self._run_folds("extract", "labels")
        return {name: {"lists": len(group)} | _means(group) for name, group in rows.items()} | _by_confidence(records)

    def _check_records(self, page: dict, found: list[dict]) -> Iterator[tuple[float, bool]]:
        """Yield each record's confidence and whether it is correct. Records that are labelled optional are skipped."""
        pairs = self.score.pair_up(page["publications"], found)
        for wanted, got in pairs.items():
            right = self.score.right_fields(page["publications"][wanted], found[got])
            yield found[got]["confidence"], right["title"] and right["authors"] and right["year"]
        for record in self.score.unwanted(found, pairs, page.get("optional", [])):
            yield record["confidence"], False

    def documents(self) -> dict[str, Figures]:
        with patch.object(self.score, "means", wraps=self.score.means) as means:
            self._run_folds("documents", "documents")
        rows = [row for call in means.call_args_list for row in call.args[0]]
        return {"documents": {"files": len(rows)} | _means(rows)}

    def styles(self) -> dict[str, Figures]:
        printer = Printer(render_templates(style_names(held_out=True)), read_records(self.corpus, held_out=True))
        references = evaluation.sample_references(printer, evaluation.REFERENCES)
        with patch.dict(os.environ, PUBWATCH_MODELS=str(self.models[0])):
            return {"styles": evaluation.score_references(references, misses=self.misses)}

    def parse(self) -> dict[str, Figures]:
        return {"parse": self._run("parse", self.models[0], [UNSEEN_REFERENCES])}

    def scan(self) -> dict[str, Figures]:
        count = self._counts("scan", "labels")
        shares = {"type": count["type"] / count["right"], "others": self.score.share(count["spared"], count["others"])}
        return {"scan": self.score.detection(count) | shares}

    def alerts(self) -> dict[str, Figures]:
        count = self._counts("alerts", "history")
        return {"alerts": self.score.detection(count) | {"silent": count["silent"] / count["quiet"]}}

    def homepages(self) -> dict[str, Figures]:
        sites = self.score.load_sites(self.corpus)
        folds = {site.public_url(path): fold_of(site.name) for site in sites for path in site.pages}
        return self._discovery("homepages", folds)

    def webkb(self) -> dict[str, Figures]:
        return self._discovery("webkb", {url: fold_of(domain_of(url)) for url in webkb_labels(self.corpus)})

    def _discovery(self, suite: str, folds: dict[str, int]) -> dict[str, Figures]:
        """Run each fold's model on the whole crawl, and pool its verdicts on the pages of its own fold."""
        pooled, run = [], self.score.Scorer.pubwatch

        def each_fold(scorer: object, *words: object) -> list[dict]:
            for fold, models in enumerate(self.models):
                with patch.dict(os.environ, PUBWATCH_MODELS=str(models)):
                    pooled.extend(record for record in run(scorer, *words) if folds[record["url"]] == fold)
            return pooled

        with patch.object(self.score.Scorer, "pubwatch", each_fold):
            return {suite: self._run(suite, self.models[0], [])}

    def _counts(self, suite: str, folder: str) -> Counter[str]:
        with patch.object(self.score, "detection", wraps=self.score.detection) as detection:
            self._run_folds(suite, folder)
        return sum((call.args[0] for call in detection.call_args_list), Counter())

    def _run_folds(self, suite: str, folder: str) -> None:
        for fold, models in enumerate(self.models):
            if names := [file.stem for file in (self.corpus / folder).glob("*.json") if fold_of(file.stem) == fold]:
                self._run(suite, models, names)

    def _run(self, suite: str, models: Path, only: list[str]) -> Figures:
        command = shlex.join([sys.executable, "-m", "pubwatch"])
        arguments = argparse.Namespace(command=command, corpus=self.corpus, only=only, misses=self.misses)
        with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, PUBWATCH_MODELS=str(models)):
            return getattr(self.score.Scorer(arguments, Path(home)), suite)()


def _by_confidence(records: list[tuple[float, bool]]) -> dict[str, Figures]:
    table = {}
    for low, high in [*((low, 1) for low in (0, 0.5, 0.8, 0.9, 0.95)), (0, 0.5), (0.5, 0.8), (0.8, 0.95)]:
        chosen = [record for record in records if low <= record[0] and (record[0] < high or high == 1)]
        if not chosen:
            continue
        stated, whole = map(fmean, zip(*chosen, strict=True))
        table[f"confidence {low} to {high}"] = {"share": len(chosen) / len(records), "stated": stated, "whole": whole}
    return table


def _means(rows: list[Figures]) -> Figures:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: fmean(row[name] for row in rows if name in row) for name in names}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.crossvalidate", description=__doc__)
    parser.add_argument("--suites", nargs="+", choices=SUITES + DISCOVERY_SUITES, default=SUITES + DISCOVERY_SUITES)
    parser.add_argument("--single-pages", action="store_true", help="let discovery ignore the pages around a page")
    parser.add_argument("--misses", action="store_true", help="print every error")
    Build.add_arguments(parser)
    arguments = parser.parse_args()
    build = Build.from_arguments(arguments)
    for_discovery = partial(build.homepage_models, with_neighbours=not arguments.single_pages)
    for kind, train in ((SUITES, build.models), (DISCOVERY_SUITES, for_discovery)):
        if suites := [suite for suite in arguments.suites if suite in kind]:
            folds = Folds(build.corpus, train(range(FOLDS)), misses=arguments.misses)
            for name, figures in (row for suite in suites for row in getattr(folds, suite)().items()):
                print(f"{name}:", *(f"{figure}={round(value, 3)}" for figure, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()
