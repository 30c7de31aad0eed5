"""Runs the stages of training in parallel, and caches each stage's result in a work folder."""

import argparse
import multiprocessing
import os
import pickle
import shutil
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from training import calibration, corpus, gate, parity, recipe
from training.csl.templates import Template, render_templates, style_names
from training.homepages.fitting import Fitting
from training.homepages.pages import examples

NETWORKS = {
    "tagger": (recipe.pretrain_tagger, recipe.tune_tagger),
    "segmenter": (recipe.pretrain_segmenter, recipe.tune_segmenter),
}


@dataclass(frozen=True)
class Build:
    corpus: Path
    work: Path

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"), help="the labelled corpus")
        parser.add_argument("--work", type=Path, default=Path("build/training"), help="where stages keep their results")
        parser.add_argument("--resume", action="store_true", help="keep the stages that are already there")

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> "Build":
        if not (arguments.corpus / "labels").is_dir():
            sys.exit(f"{arguments.corpus} is no corpus: it has no labels folder.")
        stages = arguments.work.resolve() / "stages"
        if not arguments.resume and stages.exists():
            shutil.rmtree(stages)
        stages.mkdir(parents=True, exist_ok=True)
        return cls(arguments.corpus.resolve(), stages)

    def models(self, folds: Iterable[int | None]) -> list[Path]:
        """Train the extraction models for each fold without its sites, and return their folders. None uses all."""
        folds = list(folds)
        in_parallel([(self.templates, 0), (self.templates, 1)])
        in_parallel([(self.generate, 0), (self.generate, 1), (self.sites,)])
        in_parallel([*((self.pretrained, name) for name in NETWORKS), (self.replay_data,)])
        in_parallel([(self.tune, name, fold) for name in NETWORKS for fold in {*folds, *range(corpus.FOLDS)}])
        in_parallel([(self.observations, fold) for fold in range(corpus.FOLDS)])
        for fold in folds:
            self.calibrate(fold)
            self.fit_gate(fold)
        return [self.folder(fold) for fold in folds]

    def homepage_models(self, folds: Iterable[int | None], *, with_neighbours: bool = True) -> list[Path]:
        """Train the discovery model for each fold, like `models`. It needs none of the other models."""
        fitting = Fitting(self._cached("homepages", lambda: examples(self.corpus)))
        folders = {fold: self.folder(fold, "" if with_neighbours else "single-pages-") for fold in folds}
        for fold, folder in folders.items():
            np.savez_compressed(folder / "homepages.npz", **fitting.model(fold, with_neighbours=with_neighbours))
        return list(folders.values())

    def folder(self, fold: int | None, prefix: str = "") -> Path:
        folder = self.work / (prefix + ("all" if fold is None else f"fold-{fold}"))
        folder.mkdir(exist_ok=True)
        return folder

    def generated(self) -> recipe.Generated:
        return self.generate(0) + self.generate(1)

    def generate(self, half: int) -> recipe.Generated:
        templates = self.templates(0) + self.templates(1)
        return self._cached(f"generated-{half}", lambda: recipe.generate(self.corpus, templates, half))

    def templates(self, half: int) -> list[Template]:
        return self._cached(f"templates-{half}", lambda: render_templates(style_names(held_out=False)[half::2]))

    def replay_data(self) -> recipe.Generated:
        return self._cached("replay", lambda: recipe.replay_data(self.generate(0)))

    def sites(self) -> list:
        return self._cached("sites", lambda: recipe.label_sites(self.corpus))

    def pretrained(self, name: str) -> Any:
        return self._cached(name, lambda: NETWORKS[name][0](self.generated()))

    def tune(self, name: str, fold: int | None) -> None:
        if (file := self.folder(fold) / f"{name}.npz").exists():
            return
        network, data = self.pretrained(name), self.replay_data()
        NETWORKS[name][1](network, data, [(site, page) for site, page in self.sites() if corpus.fold_of(site) != fold])
        np.savez(file, **network.export())
        parity.check(network, file, data.pages[0])

    def observations(self, fold: int) -> list[calibration.Observation]:
        """Return the results of a fold's networks on the sites that they were not trained on."""

        def observe() -> list[calibration.Observation]:
            os.environ["PUBWATCH_MODELS"] = str(self.folder(fold))
            np.savez(self.folder(fold) / "confidence.npz", **calibration.UNFITTED)
            return calibration.observe(
                [p for p in corpus.labelled_pages(self.corpus) if corpus.fold_of(p.site) == fold]
            )

        return self._cached(f"observed-{fold}", observe)

    def calibrate(self, fold: int | None) -> None:
        observed = [row for other in range(corpus.FOLDS) if other != fold for row in self.observations(other)]
        verdict = calibration.fit_regression(observed, "list") | calibration.fit_forest(observed, "dedicated")
        confidence = calibration.fit_regression(observed, "fields") | calibration.fit_regression(observed, "item")
        np.savez(self.folder(fold) / "verdict.npz", **verdict)
        np.savez(self.folder(fold) / "confidence.npz", **confidence)

    def fit_gate(self, fold: int | None) -> None:
        pages, short = self._cached("gate", lambda: (gate.examples(self.corpus), list(gate.short_lists(self.corpus))))
        np.savez(self.folder(fold) / "gate.npz", **gate.model(pages, short, fold))

    def _cached(self, name: str, make: Callable[[], Any]) -> Any:
        file = self.work / f"{name}.pickle"
        if file.exists():
            return pickle.loads(file.read_bytes())
        file.write_bytes(pickle.dumps(result := make()))
        return result


def in_parallel(calls: list[tuple]) -> None:
    """Run the calls in processes with one thread each, which is faster than sharing threads and is reproducible."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        list(pool.map(_run, calls))


def _run(call: tuple) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    started = time.process_time()
    call[0](*call[1:])
    print(call[0].__name__, *call[1:], f"took {time.process_time() - started:.0f} s", file=sys.stderr)
